"""Mesh builder for the red cottage, which faces -Y."""

import numpy as np

from tools.art import shapes
from tools.art.colour_maps import to_albedo
from tools.art.mesh import Mesh, merge_meshes
from tools.art.season_themes import SNOW

_RED = to_albedo("#c9503e")
_WHITE = to_albedo("#f1e8da")
_ROOF_COLOUR = to_albedo("#5f6f94")
_STONE_COLOUR = to_albedo("#b9ada8")
_GLASS_COLOUR = to_albedo("#6f94b8")
_WIDTH = 2.0
_LENGTH = 2.3
_EAVES_HEIGHT = 1.55
_RIDGE_HEIGHT = 2.5
FOUNDATION_HEIGHT = 0.5  # extends below Z = 0, and raises the windows above the wall
CHIMNEY_TOP = (0.42, 0.4, _RIDGE_HEIGHT + 0.45)
# Just outside the windows that face the camera.
WINDOW_LIGHT_POSITIONS = ((-0.42, -_LENGTH / 2 - 0.3, 1.0), (0, -_LENGTH / 2 - 0.3, 1.85), (_WIDTH / 2 + 0.3, 0, 0.98))


def _build_box(size: tuple[float, float, float], position: tuple[float, float, float], colour: np.ndarray) -> Mesh:
    return shapes.build_box(size, min(0.04, min(size) / 3)).with_translation(position).with_colours(colour)


def _build_window(side_length: float) -> Mesh:
    frame_mesh = _build_box((side_length, 0.08, side_length), (0, 0, 0), _WHITE)
    pane = _build_box((side_length * 0.34, 0.11, side_length * 0.34), (0, 0, 0), _GLASS_COLOUR).with_emission()
    pane_offset = side_length * 0.21
    return merge_meshes(
        [frame_mesh, *(pane.with_translation((x * pane_offset, 0, z * pane_offset)) for x in (-1, 1) for z in (-1, 1))]
    )


def build_cottage(has_snow: bool) -> Mesh:
    meshes = [
        _build_box((_WIDTH + 0.15, _LENGTH + 0.15, FOUNDATION_HEIGHT), (0, 0, -FOUNDATION_HEIGHT / 2), _STONE_COLOUR)
    ]
    for plank_index, plank_z in enumerate(np.arange(0.11, _RIDGE_HEIGHT - 0.15, 0.22)):
        plank_width = _WIDTH * min(1, (_RIDGE_HEIGHT - plank_z - 0.08) / (_RIDGE_HEIGHT - _EAVES_HEIGHT))
        meshes.append(_build_box((plank_width, _LENGTH, 0.23), (0, 0, plank_z), _RED * (1 - 0.1 * (plank_index % 2))))
    slope_degrees = np.degrees(np.arctan2(_RIDGE_HEIGHT - _EAVES_HEIGHT, _WIDTH / 2))
    for side_sign in (-1, 1):
        meshes += [
            _build_box(
                (0.17, 0.17, _EAVES_HEIGHT), (side_sign * _WIDTH / 2, y * _LENGTH / 2, _EAVES_HEIGHT / 2), _WHITE
            )
            for y in (-1, 1)
        ]
        roof_meshes = [
            _build_box((0.5, _LENGTH + 0.4, 0.1), (0, 0, 0), _ROOF_COLOUR * (1 + 0.12 * (row_index % 2)))
            .with_rotation(-6 * side_sign, 1)
            .with_translation((side_sign * (0.22 + 0.42 * row_index), 0, 0.05))
            for row_index in range(4)
        ]
        if has_snow:
            roof_meshes.append(
                shapes.build_box((1.7, _LENGTH + 0.4, 0.3), 0.14, 2)
                .with_translation((side_sign * 0.76, 0, 0.2))
                .with_colours(SNOW)
            )
        bargeboard = _build_box((1.74, 0.1, 0.17), (side_sign * 0.84, -_LENGTH / 2 - 0.2, 0), _WHITE)
        meshes.append(
            merge_meshes([*roof_meshes, bargeboard])
            .with_rotation(side_sign * slope_degrees, 1)
            .with_translation((0, 0, _RIDGE_HEIGHT + 0.03))
        )
        meshes.append(_build_window(0.66).with_rotation(90).with_translation((side_sign * _WIDTH / 2, 0, 0.98)))
    front_y = -_LENGTH / 2
    meshes += [
        _build_window(0.62).with_translation((-0.42, front_y, 1.0)),
        _build_window(0.4).with_translation((0, front_y, 1.85)),
        _build_box((0.64, 0.08, 1.3), (0.44, front_y, 0.65), _WHITE),
        _build_box((0.46, 0.12, 1.2), (0.44, front_y, 0.6), to_albedo("#4f8f96")),
        _build_box((0.38, 0.38, 0.9), (*CHIMNEY_TOP[:2], _RIDGE_HEIGHT), to_albedo("#d8c8b8")),
    ]
    return merge_meshes(meshes)
