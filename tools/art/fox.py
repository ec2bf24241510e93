"""Generates the fox, facing -Y, as separately animated parts. All are round, so that the shader can antialias them."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tools.art import shapes
from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.mesh import Array, Mesh, merge_meshes, smoothstep
from tools.art.model_builder import ModelBuilder

_FUR_COLOUR = to_albedo("#ec7f35")
_CREAM = to_albedo("#f3e9dc") * 1.2
_DARK = to_albedo("#4a3138")
_BAKED_LIGHT = (1, 0.95, 0.62)  # sun, sky and lamp factors
_HEAD_PIVOT = (0, -0.06, 0.86)
_EYES_PIVOT = (0, 0, 1.2)
_TAIL_PIVOT = (0.1, 0.2, 0.18)


def generate_assets(models_directory: Path) -> None:
    builder = ModelBuilder()
    builder.add_part("body", _build_body(), _BAKED_LIGHT)
    builder.add_part("head", _build_head(), _BAKED_LIGHT, origin=_HEAD_PIVOT)
    builder.add_part("eyes", _build_eyes(), _BAKED_LIGHT, origin=_EYES_PIVOT)
    builder.add_part("tail", _build_tail(), _BAKED_LIGHT, origin=_TAIL_PIVOT)
    builder.write_model(models_directory / "fox.bam")


def _build_ellipsoid(radii: ArrayLike, centre: ArrayLike, colour: Array, subdivision_count: int = 1) -> Mesh:
    return shapes.build_sphere(subdivision_count).with_scale(radii).with_translation(centre).with_colours(colour)


def _build_body() -> Mesh:
    torso = shapes.build_lathe([(0, 0), (0.3, 0.03), (0.41, 0.2), (0.37, 0.45), (0.27, 0.72), (0.2, 0.95)], 12)
    meshes = [torso.with_colours(_FUR_COLOUR), _build_ellipsoid((0.21, 0.16, 0.3), (0, -0.19, 0.6), _CREAM, 2)]
    for side_sign in (-1, 1):
        leg = shapes.build_sphere(1).with_scale((0.1, 0.11, 0.28)).with_translation((side_sign * 0.14, -0.33, 0.22))
        meshes.append(leg.with_colours(mix_colours(_DARK, _FUR_COLOUR, smoothstep(0.15, 0.4, leg.points[:, 2]))))
    return merge_meshes(meshes)


def _build_head() -> Mesh:
    meshes = [
        _build_ellipsoid((0.42, 0.35, 0.33), (0, -0.08, 1.15), _FUR_COLOUR, 2),
        _build_ellipsoid((0.15, 0.24, 0.115), (0, -0.39, 1.04), _CREAM),
        _build_ellipsoid((0.07, 0.06, 0.055), (0, -0.62, 1.08), _DARK),
    ]
    for side_sign in (-1, 1):
        cheek = (
            shapes.build_sphere(1)
            .with_scale((0.29, 0.22, 0.15))
            .with_rotation(side_sign * -8, 1)
            .with_translation((side_sign * 0.22, -0.19, 1.02))
        )
        ear = shapes.build_lathe([(0.17, 0), (0.17, 0.15), (0.09, 0.36), (0, 0.5)], 8).with_scale((1, 0.6, 1))
        ear = ear.with_colours(mix_colours(_FUR_COLOUR, _DARK, smoothstep(0.25, 0.42, ear.points[:, 2])))
        inner_ear = _build_ellipsoid((0.09, 0.05, 0.14), (0, -0.075, 0.17), _CREAM)
        meshes += [
            cheek.with_colours(_CREAM),
            merge_meshes([ear, inner_ear])
            .with_rotation(side_sign * 20, 1)
            .with_translation((side_sign * 0.22, -0.04, 1.33)),
        ]
    return merge_meshes(meshes)


def _build_eyes() -> Mesh:
    return merge_meshes(
        _build_ellipsoid((0.06, 0.05, 0.078), (side * 0.175, -0.385, _EYES_PIVOT[2]), _DARK * 0.3) for side in (-1, 1)
    )


def _build_tail() -> Mesh:
    path_fractions = np.linspace(0, 1, 9)
    tail_path = _TAIL_PIVOT + np.stack(
        [0.72 * np.sin(path_fractions * 1.9), 0.05 * path_fractions, 0.95 * path_fractions**2], -1
    )
    tail_mesh = shapes.build_tube(tail_path, [0.08, 0.13, 0.19, 0.23, 0.25, 0.24, 0.2, 0.12, 0.005], 10)
    return tail_mesh.with_colours(mix_colours(_FUR_COLOUR, _CREAM, np.repeat(path_fractions > 0.7, 10)))
