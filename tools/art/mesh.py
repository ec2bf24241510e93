"""An immutable triangle mesh type and vector helpers. Z is up; one unit is a die's edge length."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rng = np.random.Generator


def normalize_vectors(vectors: ArrayLike) -> Array:
    float_vectors = np.asarray(vectors, dtype=float)
    return np.asarray(float_vectors / np.maximum(np.linalg.norm(float_vectors, axis=-1, keepdims=True), 1e-9))


def smoothstep(low: ArrayLike, high: ArrayLike, value: ArrayLike) -> Array:
    fraction = np.clip(np.subtract(value, low) / np.subtract(high, low), 0, 1)
    return np.asarray(fraction * fraction * (3 - 2 * fraction))


def sample_noise(points: Array, seed: int, wave_count: int = 10) -> Array:
    """Sample smooth noise of amplitude about 1 and feature size about 1 at `points`, in any number of dimensions."""
    rng = np.random.default_rng(seed)
    directions = normalize_vectors(rng.normal(size=(wave_count, points.shape[-1]))) * rng.uniform(
        1.5, 4.5, (wave_count, 1)
    )
    return np.asarray(
        np.sin(points @ directions.T + rng.uniform(0, np.pi * 2, wave_count)).sum(axis=-1) / np.sqrt(wave_count)
    )


@dataclass(frozen=True)
class Mesh:
    """An indexed triangle mesh with per-vertex attributes."""

    points: Array
    triangles: Array
    normals: Array
    colours: Array  # linear albedo
    uvs: Array | None = None
    tangents: Array | None = None
    sway: Array | None = None  # wind displacement weight in [0, 1]
    glow: Array | None = None  # emission when the lamps are lit, in [0, 1]

    @classmethod
    def from_triangles(cls, points: Array, triangles: Array) -> "Mesh":
        normals = np.zeros_like(points, dtype=float)
        for corner_index in range(3):
            np.add.at(normals, triangles[:, corner_index], _compute_area_vectors(points, triangles))
        return cls(points, triangles, normalize_vectors(normals), np.ones_like(normals))

    def with_flat_shading(self, softness: float = 0.0) -> "Mesh":
        """Return a copy with per-triangle normals, blended toward the smooth normals by `softness`."""
        corner_indices = self.triangles.ravel()
        face_normals = np.repeat(normalize_vectors(_compute_area_vectors(self.points, self.triangles)), 3, axis=0)
        normals = normalize_vectors(face_normals * (1 - softness) + self.normals[corner_indices] * softness)
        return Mesh(
            self.points[corner_indices],
            np.arange(len(corner_indices)).reshape(-1, 3),
            normals,
            self.colours[corner_indices],
        )

    def with_colours(self, colours: ArrayLike) -> "Mesh":
        return replace(self, colours=np.broadcast_to(colours, self.points.shape).copy())

    def with_emission(self) -> "Mesh":
        return replace(self, glow=np.ones(len(self.points)))

    def with_sway(self, max_sway: float = 1.0) -> "Mesh":
        """Return a copy whose sway weight increases from 0 at Z = 0 to `max_sway` at the top."""
        height = np.maximum(self.points[:, 2], 0)
        return replace(self, sway=max_sway * (height / height.max()) ** 1.5)

    def select_triangles(self, triangle_indices: Array) -> "Mesh":
        """Return a copy with only the triangles at `triangle_indices`, and the vertices that they use."""
        used_vertex_indices, corner_indices = np.unique(self.triangles[triangle_indices], return_inverse=True)
        attributes = {
            name: attribute_array[used_vertex_indices]
            for name, attribute_array in vars(self).items()
            if attribute_array is not None and name != "triangles"
        }
        return Mesh(triangles=corner_indices.reshape(-1, 3), **attributes)

    def merge_duplicate_vertices(self) -> "Mesh":
        """Return a copy in which vertices with the same position, normal and colour are merged."""
        vertex_keys = np.hstack([self.points, self.normals, self.colours]).round(3) + 0.0
        _, first_indices, inverse_indices = np.unique(vertex_keys, axis=0, return_index=True, return_inverse=True)
        return replace(self, triangles=first_indices[inverse_indices.ravel()][self.triangles]).select_triangles(
            np.arange(len(self.triangles))
        )

    def with_translation(self, offset: ArrayLike) -> "Mesh":
        return replace(self, points=self.points + np.asarray(offset))

    def with_scale(self, factors: ArrayLike) -> "Mesh":
        return replace(
            self,
            points=self.points * np.asarray(factors),
            normals=normalize_vectors(self.normals / np.asarray(factors)),
        )

    def with_rotation(self, angle_degrees: float, axis: int = 2) -> "Mesh":
        cos, sin = np.cos(np.radians(angle_degrees)), np.sin(np.radians(angle_degrees))
        first_axis = (axis + 1) % 3
        second_axis = (axis + 2) % 3
        rotation_matrix = np.eye(3)
        rotation_matrix[
            [first_axis, first_axis, second_axis, second_axis], [first_axis, second_axis, first_axis, second_axis]
        ] = cos, sin, -sin, cos
        return replace(self, points=self.points @ rotation_matrix, normals=self.normals @ rotation_matrix)

    def with_noise_displacement(self, amplitude: float, feature_size: float, seed: int) -> "Mesh":
        """Return a copy with each vertex displaced along its normal by noise scaled by `amplitude`."""
        displacement = sample_noise(self.points / feature_size, seed)[:, None] * amplitude
        return Mesh.from_triangles(self.points + self.normals * displacement, self.triangles).with_colours(self.colours)


def merge_meshes(meshes: Iterable[Mesh]) -> Mesh:
    source_meshes = list(meshes)
    vertex_offsets = np.cumsum([0] + [len(mesh.points) for mesh in source_meshes])

    def concatenate_optional_arrays(arrays: list[Array | None]) -> Array | None:
        defined_arrays = [array for array in arrays if array is not None]
        return np.concatenate(defined_arrays) if len(defined_arrays) == len(arrays) else None

    return Mesh(
        np.concatenate([mesh.points for mesh in source_meshes]),
        np.concatenate(
            [mesh.triangles + vertex_offset for mesh, vertex_offset in zip(source_meshes, vertex_offsets, strict=False)]
        ),
        np.concatenate([mesh.normals for mesh in source_meshes]),
        np.concatenate([mesh.colours for mesh in source_meshes]),
        concatenate_optional_arrays([mesh.uvs for mesh in source_meshes]),
        concatenate_optional_arrays([mesh.tangents for mesh in source_meshes]),
        np.concatenate([np.zeros(len(mesh.points)) if mesh.sway is None else mesh.sway for mesh in source_meshes]),
        np.concatenate([np.zeros(len(mesh.points)) if mesh.glow is None else mesh.glow for mesh in source_meshes]),
    )


def _compute_area_vectors(points: Array, triangles: Array) -> Array:
    a, b, c = (points[triangles[:, corner_index]] for corner_index in range(3))
    return np.cross(b - a, c - a)
