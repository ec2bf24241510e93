"""Primitive mesh builders."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from tools.art.mesh import Array, Mesh, merge_meshes, normalize_vectors


def build_grid(points: Array, is_closed: bool = False) -> Mesh:
    """Build a surface from a 2D array of `points`. Seen from outside, rows go upward and columns go to the right."""
    row_count, column_count = points.shape[:2]
    row_indices, column_indices = np.meshgrid(
        np.arange(row_count - 1), np.arange(column_count - (not is_closed)), indexing="ij"
    )
    a, b = row_indices * column_count + column_indices, row_indices * column_count + (column_indices + 1) % column_count
    triangles = np.stack([a, b, b + column_count, a, b + column_count, a + column_count], axis=-1).reshape(-1, 3)
    return Mesh.from_triangles(points.reshape(-1, 3), triangles)


def sample_circle_angles(segment_count: int) -> Array:
    return np.linspace(0, 2 * np.pi, segment_count, endpoint=False)


def build_lathe(profile: ArrayLike, segment_count: int) -> Mesh:
    """Revolve `profile`, a bottom-to-top sequence of (radius, height) pairs, around Z."""
    radius, height = np.asarray(profile, dtype=float).T[:, :, None]
    azimuth_angles = sample_circle_angles(segment_count)
    return build_grid(
        np.stack(np.broadcast_arrays(radius * np.cos(azimuth_angles), radius * np.sin(azimuth_angles), height), -1),
        is_closed=True,
    )


@cache
def build_sphere(subdivision_count: int) -> Mesh:
    """Build a unit sphere from an octahedron by splitting each face into four, `subdivision_count` times."""
    axes = np.eye(3)
    octant_signs = [(x, y, z) for x in (1, -1) for y in (1, -1) for z in (1, -1)]
    faces = np.array([(axes * np.array(sign)[:, None])[:: int(np.prod(sign))] for sign in octant_signs])
    for _ in range(subdivision_count):
        a, b, c = faces.transpose(1, 0, 2)
        ab, bc, ca = normalize_vectors(a + b), normalize_vectors(b + c), normalize_vectors(c + a)
        faces = np.concatenate(
            [
                np.stack(triangle_corners, 1)
                for triangle_corners in ((a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca))
            ]
        )
    points, corner_indices = np.unique(faces.reshape(-1, 3).round(6) + 0.0, axis=0, return_inverse=True)
    return Mesh(points, corner_indices.reshape(-1, 3), points, np.ones_like(points))


def build_tube(path: ArrayLike, radii: ArrayLike, segment_count: int = 6) -> Mesh:
    path_points = np.asarray(path, dtype=float)
    tangents = normalize_vectors(np.gradient(path_points, axis=0))
    normals = normalize_vectors(np.cross(tangents, (0.03, 1, 0.02)))
    ring_angles = sample_circle_angles(segment_count)[None, :, None]
    rings = normals[:, None] * np.cos(ring_angles) + np.cross(tangents, normals)[:, None] * np.sin(ring_angles)
    return build_grid(
        path_points[:, None] + rings * np.broadcast_to(radii, len(path_points))[:, None, None], is_closed=True
    )


def build_box_side(normal: ArrayLike, size: ArrayLike, radius: float, corner_segment_count: int) -> Mesh:
    """Build the side of a rounded box that faces `normal`, with texture coordinates in [0, 1]."""
    outward_vector = np.asarray(normal, dtype=float)
    up_vector = np.array([0.0, 1, 0]) if outward_vector[2] else np.array([0.0, 0, 1])
    right_vector = np.cross(up_vector, outward_vector)
    half_size = np.asarray(size, dtype=float) / 2 * np.ones(3)

    def sample_coordinates(direction: Array) -> Array:
        corner_coordinates = (
            np.abs(direction) @ half_size
            - radius
            + radius * np.tan(np.linspace(0, np.pi / 4, corner_segment_count + 1))
        )
        return np.concatenate([-corner_coordinates[::-1], corner_coordinates])

    v, u = np.meshgrid(sample_coordinates(up_vector), sample_coordinates(right_vector), indexing="ij")
    plane_points = outward_vector * half_size + u[..., None] * right_vector + v[..., None] * up_vector
    core_points = np.clip(plane_points, radius - half_size, half_size - radius)
    normals = normalize_vectors(plane_points - core_points)
    mesh = build_grid(core_points + normals * radius)
    uvs = np.stack([u / u.max(), -v / v.max()], -1).reshape(-1, 2) / 2 + 0.5
    return replace(mesh, normals=normals.reshape(-1, 3), uvs=uvs, tangents=np.tile(right_vector, (len(uvs), 1)))


def build_box(size: ArrayLike, corner_radius: float, corner_segment_count: int = 1) -> Mesh:
    return merge_meshes(
        build_box_side(axis * sign, size, corner_radius, corner_segment_count) for axis in np.eye(3) for sign in (1, -1)
    )
