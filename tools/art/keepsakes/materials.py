"""Colours and primitive shapes shared by the keepsake builders."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tools.art import shapes
from tools.art.colour_maps import to_albedo
from tools.art.mesh import Array, Mesh, merge_meshes
from tools.art.season_themes import SNOW

RED = to_albedo("#dc5a48")
WHITE = to_albedo("#f1e8da")
YELLOW = to_albedo("#f5cf4e")
BLUE = to_albedo("#5f8fe0")
TEAL = to_albedo("#5aa9ad")
SLATE = to_albedo("#5f6f94")
LEAF = to_albedo("#6cb050")
WOOD = to_albedo("#d59c62")
BARK = to_albedo("#8a5a3e")
STONE = to_albedo("#b9ada8")
DARK = to_albedo("#33384a")


@dataclass(frozen=True)
class KeepsakeMeshes:
    """A keepsake's mesh, at the origin and facing -Y, and its optional winter snow mesh."""

    mesh: Mesh
    snow: Mesh | None = None


def build_box(size: tuple[float, float, float], position: ArrayLike, colour: Array) -> Mesh:
    return shapes.build_box(size, min(0.03, min(size) / 3)).with_translation(position).with_colours(colour)


def build_ellipsoid(radii: ArrayLike, position: ArrayLike, colour: Array, subdivision_count: int = 1) -> Mesh:
    return shapes.build_sphere(subdivision_count).with_scale(radii).with_translation(position).with_colours(colour)


def build_rod(
    start_point: ArrayLike, end_point: ArrayLike, radius: float, colour: Array, segment_count: int = 6
) -> Mesh:
    """Build a cylinder of `radius` with rounded ends, from `start_point` to `end_point`."""
    path_fractions = np.array([0, 0.04, 0.5, 0.96, 1])[:, None]
    path = np.asarray(start_point) * (1 - path_fractions) + np.asarray(end_point) * path_fractions
    return shapes.build_tube(path, np.array([0, 1, 1, 1, 0]) * radius, segment_count).with_colours(colour)


def build_disc(radius: float, position: ArrayLike, colour: Array, segment_count: int = 10) -> Mesh:
    """Build a slightly domed disc of `radius` at `position`, facing -Y."""
    dome = shapes.build_lathe([(radius, 0), (radius * 0.7, radius * 0.2), (0, radius * 0.28)], segment_count)
    return dome.with_rotation(90, 0).with_translation(position).with_colours(colour)


def build_torus(radius: float, thickness: float, segment_count: int = 12) -> Mesh:
    """Build a torus in the XY plane, with major radius `radius` and minor radius `thickness`."""
    angles = np.linspace(-np.pi, np.pi, 6)
    return shapes.build_lathe(
        np.stack([radius + thickness * np.cos(angles), thickness * np.sin(angles)], -1), segment_count
    )


def build_cloth(corners: ArrayLike, bulge_depth: float, colour: Array) -> Mesh:
    """Build a one-sided cloth mesh that faces -Y and curves toward it by `bulge_depth`.

    `corners` are ordered anticlockwise from the bottom left.
    """
    bottom_left, bottom_right, top_right, top_left = np.asarray(corners, dtype=float)
    v, u = (fractions[..., None] for fractions in np.meshgrid(*[np.linspace(0, 1, 5)] * 2, indexing="ij"))
    bottom_edge_points = bottom_left + (bottom_right - bottom_left) * u
    top_edge_points = top_left + (top_right - top_left) * u
    bulge_offset = np.sin(u * np.pi) * (1 - v**2) * (0, -bulge_depth, 0)
    return shapes.build_grid(
        bottom_edge_points + (top_edge_points - bottom_edge_points) * v + bulge_offset
    ).with_colours(colour)


def build_snow_cap(size: tuple[float, float, float], position: ArrayLike) -> Mesh:
    """Build a snow-coloured rounded box of `size`, centred on `position`."""
    return shapes.build_box(size, min(size) * 0.48).with_translation(position).with_colours(SNOW)


def add_rotated_copy(mesh: Mesh) -> Mesh:
    """Return `mesh` merged with a copy rotated 180° about Z."""
    return merge_meshes([mesh, mesh.with_rotation(180)])
