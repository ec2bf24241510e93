"""Generates the die: a rounded cube with recessed, glossy pips or numerals, and one texture per colour."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from maxiyatzy.desktop.scene.physics.bodies import CORNER_RADIUS
from maxiyatzy.desktop.scene.physics.rotation import FACE_NORMALS
from tools.art import glb, shapes
from tools.art.colour_maps import mix_colours, to_albedo, to_image, to_srgb_image
from tools.art.mesh import Array, merge_meshes, normalize_vectors, smoothstep

_FACE_PIXELS = 128
_PIP_RADIUS = 0.103
_PIP_SPACING = 0.245
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIP_POSITIONS = {1: [(0, 0)], 2: _CORNERS[:2], 3: [*_CORNERS[:2], (0, 0)], 4: _CORNERS}
_PIP_POSITIONS |= {5: [*_CORNERS, (0, 0)], 6: [*_CORNERS, (-1, 0), (1, 0)]}
_DARK_PIP_COLOUR = np.array([0.002, 0.002, 0.008])
_LIGHT_PIP_COLOUR = np.ones(3)
# Light dice have dark pips and dark dice have light pips, so that every colour is legible in greyscale.
_COLOURS = {
    "ivory": (np.array([1.0, 0.9, 0.62]), _DARK_PIP_COLOUR),
    "coral": (to_albedo("#cc3a30"), _LIGHT_PIP_COLOUR),
    "ocean": (to_albedo("#245a9e"), _LIGHT_PIP_COLOUR),
    "honey": (to_albedo("#f2cb55"), _DARK_PIP_COLOUR),
    "plum": (to_albedo("#68368a"), _LIGHT_PIP_COLOUR),
    "mint": (to_albedo("#a6e6cf"), _DARK_PIP_COLOUR),
    "slate": (to_albedo("#33384a"), _LIGHT_PIP_COLOUR),
    "rose": (to_albedo("#f7b3cb"), _DARK_PIP_COLOUR),
}


def generate_assets(models_directory: Path) -> None:
    pip_offsets = _pack_atlas([_compute_pip_offsets(face) for face in FACE_NORMALS])
    pip_distances = np.linalg.norm(pip_offsets, axis=-1)
    pip_mask = smoothstep(1.05, 0.95, pip_distances)
    surface_gradient = (
        0.85 * smoothstep(1.12, 0.95, pip_distances)[..., None] * pip_offsets / np.maximum(pip_distances, 1)[..., None]
    )
    _write_die_assets(
        models_directory, "die", "", pip_mask, surface_gradient, rim_mask=smoothstep(1.35, 1.0, pip_distances)
    )

    numeral_images = [_render_numeral(face, models_directory) for face in FACE_NORMALS]
    sharp_mask, blurred_mask = (
        _pack_atlas(
            [np.asarray(numeral.filter(ImageFilter.GaussianBlur(blur_radius))) / 255 for numeral in numeral_images]
        )
        for blur_radius in (0, 2)
    )
    _write_die_assets(
        models_directory,
        "numeral-die",
        "-numerals",
        sharp_mask,
        -4 * np.dstack([np.gradient(blurred_mask, axis=axis) for axis in (1, 0)]),
        rim_mask=blurred_mask,
    )


def _pack_atlas(face_images: list[Array]) -> Array:
    images_by_face = dict(zip(FACE_NORMALS, face_images, strict=True))
    return np.concatenate(
        [
            np.concatenate([images_by_face[row_index * 3 + column_index + 1] for column_index in range(3)], 1)
            for row_index in (0, 1)
        ]
    )


def _render_numeral(face: int, models_directory: Path) -> Image.Image:
    font = ImageFont.truetype(models_directory / "fonts" / "Nunito-ExtraBold.ttf", _FACE_PIXELS * 0.92)
    mask = Image.new("L", (_FACE_PIXELS, _FACE_PIXELS))
    ImageDraw.Draw(mask).text((_FACE_PIXELS / 2, _FACE_PIXELS * 0.825), str(face), 255, font, "ms")
    return mask


def _write_die_assets(
    models_directory: Path,
    model_name: str,
    filename_suffix: str,
    pip_mask: Array,
    surface_gradient: Array,
    rim_mask: Array,
) -> None:
    normals = normalize_vectors(
        np.dstack([-surface_gradient[..., 0], surface_gradient[..., 1], np.ones_like(pip_mask)])
    )
    rim_shade = (1 - 0.3 * rim_mask)[..., None]
    colour_maps = {
        colour_name: to_srgb_image(mix_colours(body_colour * rim_shade, pip_colour, pip_mask))
        for colour_name, (body_colour, pip_colour) in _COLOURS.items()
    }
    (models_directory / "dice").mkdir(exist_ok=True)
    for colour_name, colour_map in colour_maps.items():
        colour_map.save(models_directory / "dice" / f"{colour_name}{filename_suffix}.png")

    side_meshes = []
    for face, normal in FACE_NORMALS.items():
        side_mesh = shapes.build_box_side(tuple(normal), 1, radius=CORNER_RADIUS, corner_segment_count=4)
        assert side_mesh.uvs is not None
        side_meshes.append(replace(side_mesh, uvs=(side_mesh.uvs + ((face - 1) % 3, (face - 1) // 3)) / (3, 2)))
    material = glb.Material(
        "die",
        colour_map=colour_maps["ivory"],
        normal_map=to_image(normals / 2 + 0.5),
        roughness_map=to_image(mix_colours((1, 0.42, 0), (1, 0.24, 0), pip_mask)),
    )
    glb.write_model(models_directory / f"{model_name}.bam", {"die": (merge_meshes(side_meshes), material)})


def _compute_pip_offsets(face: int) -> Array:
    """Return each pixel's offset from the nearest pip centre of `face`, in pip radii."""
    pixel_centres = (np.arange(_FACE_PIXELS) + 0.5) / _FACE_PIXELS - 0.5
    pixel_coordinates = np.stack(np.meshgrid(pixel_centres, pixel_centres), -1)
    offsets = pixel_coordinates - np.array(_PIP_POSITIONS[face])[:, None, None] * _PIP_SPACING
    nearest_pip_index = np.linalg.norm(offsets, axis=-1).argmin(axis=0)
    pip_radius = _PIP_RADIUS * (1.45 if face == 1 else 1)
    return np.asarray(np.take_along_axis(offsets, nearest_pip_index[None, ..., None], 0)[0] / pip_radius)
