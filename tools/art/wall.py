"""Mesh builder for the stone wall, which matches the wall's collision geometry."""

import itertools
from dataclasses import replace

import numpy as np

from maxiyatzy.desktop.scene.physics import lawn
from tools.art import nature, shapes
from tools.art.mesh import Array, Mesh, Rng, merge_meshes
from tools.art.season_themes import SNOW

_STONE_DEGREES = 8


def build_wall(has_snow: bool, rng: Rng) -> tuple[Mesh, Mesh]:
    """Return the wall mesh, and a low-polygon occluder that covers the same screen area as its front half."""
    stone_meshes = []
    occluders = []
    for layer in lawn.WALL_LAYERS:
        edge_angles = np.cumsum(rng.uniform(0.7, 1.25, round(layer.half_span_degrees / _STONE_DEGREES * 2)))
        edge_angles = np.interp(edge_angles, edge_angles[[0, -1]], (-layer.half_span_degrees, layer.half_span_degrees))
        for start_degrees, end_degrees in itertools.pairwise(edge_angles):
            block = lawn.build_wall_block(start_degrees, end_degrees)
            length = block.length + 0.03
            thickness = lawn.WALL_THICKNESS + rng.uniform(-0.04, 0.08)
            height = layer.top - layer.bottom + rng.uniform(0.02, 0.08)
            stone = nature.build_wall_stone((length, thickness, height), rng)
            if has_snow and block.height == layer.top:
                snow_cap = shapes.build_box((length + 0.1, thickness - 0.04, 0.24), 0.115).with_translation(
                    (0, 0, height / 2 - 0.04)
                )
                stone = merge_meshes([stone, snow_cap.with_colours(SNOW)])
            heading_degrees = block.heading + rng.uniform(-4, 4)
            centre = (block.x, block.y, (layer.bottom + layer.top) / 2)
            stone_meshes.append(stone.with_rotation(heading_degrees).with_translation(centre))
            if block.y < 0:
                occluders.append(
                    _build_occluder_box((length, thickness - 0.08, height - 0.04))
                    .with_rotation(heading_degrees)
                    .with_translation(centre)
                )
    return merge_meshes(stone_meshes), merge_meshes(occluders)


def get_top_position(angle_degrees: float) -> Array:
    """Return the centre of the wall's top surface at `angle_degrees` clockwise from +Y."""
    block = lawn.build_wall_block(angle_degrees - 1, angle_degrees + 1)
    return np.array([block.x, block.y, block.height])


def _build_occluder_box(size: tuple[float, float, float]) -> Mesh:
    """Build a box mesh of `size`, without a bottom face."""
    corners = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])
    sides_mesh = shapes.build_grid(
        np.stack([np.column_stack([corners, np.full(4, z)]) for z in (-1.0, 1.0)]), is_closed=True
    )
    return replace(sides_mesh, triangles=np.vstack([sides_mesh.triangles, (4, 5, 6), (4, 6, 7)])).with_scale(
        np.divide(size, 2)
    )
