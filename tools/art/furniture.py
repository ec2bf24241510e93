"""Generates the prop meshes: the tray and its locks, the board frames and the bubble."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from maxiyatzy.desktop.scene.board import BEAM_CORNER_RADIUS
from maxiyatzy.desktop.scene.tray import LOCK_BOX
from tools.art import glb, shapes
from tools.art.colour_maps import mix_colours, to_albedo, to_srgb_image
from tools.art.mesh import Mesh, merge_meshes, sample_noise, smoothstep

_BRASS = to_albedo("#f0c04c")


def generate_assets(models_directory: Path) -> None:
    wood_material = glb.Material("wood", roughness=0.85, colour_map=_render_wood_texture(), is_lossy=True)
    metal_material = glb.Material("polished", roughness=0.4)
    glb.write_model(
        models_directory / "furniture.bam",
        {
            # The game stretches these two at run time by translating their ends.
            "beam": (shapes.build_box((2, 1, 1), BEAM_CORNER_RADIUS, 3), wood_material),
            "tray": (shapes.build_box((2, 1.84, 0.5), 0.2, 3).with_translation((0, 0.1, -0.27)), wood_material),
            "nail": (shapes.build_sphere(2).with_scale((0.2, 0.1, 0.2)).with_colours(_BRASS), metal_material),
            "felt": (_build_socket(), glb.MATTE_MATERIAL),
            "collar": (_build_collar(), metal_material),
            "lock": (shapes.build_box(*LOCK_BOX, 3), metal_material),  # white, tinted at run time
            "keyhole": (_build_keyhole(), glb.MATTE_MATERIAL),
            "shackle": (_build_shackle(), metal_material),
            "bubble": (shapes.build_sphere(4), glb.Material("film", roughness=0.0)),
        },
    )


def _render_wood_texture() -> Image.Image:
    u, v = np.meshgrid(np.linspace(0, 1, 512), np.linspace(0, 1, 96))
    sample_points = np.stack([u * 3, v * 2.2], -1)
    ring_pattern = np.sin(
        (v + 0.06 * sample_noise(sample_points, 1)) * 34 + 1.5 * sample_noise(sample_points * (0.5, 2), 2)
    )
    fibre_noise = sample_noise(np.stack([u * 6, v * 40], -1), 3)
    pixel_colours = mix_colours(to_albedo("#b47a45"), to_albedo("#a0663a"), smoothstep(0.1, 1.1, ring_pattern))
    return to_srgb_image(pixel_colours * (1 + 0.06 * fibre_noise + 0.07 * sample_noise(sample_points, 4))[..., None])


def _sample_rounded_square(half_size: float, corner_radius: float, height: float) -> np.ndarray:
    angles = np.linspace(0, np.pi / 2, 7)
    corner_arc = half_size - corner_radius + corner_radius * np.stack([np.cos(angles), np.sin(angles)], -1)
    corner_arcs = [corner_arc, corner_arc @ [[0, 1], [-1, 0]], -corner_arc, corner_arc @ [[0, -1], [1, 0]]]
    return np.column_stack([np.concatenate(corner_arcs), np.full(28, height)])


def _build_socket() -> Mesh:
    """Build a tray socket, with vertex colours that darken toward its edge to suggest depth."""
    rings = [(0.65, 0.22, "#6b4028"), (0.62, 0.2, "#1f4a4c"), (0.47, 0.12, "#2f6f6a"), (0.001, 0.001, "#347670")]
    mesh = shapes.build_grid(
        np.stack([_sample_rounded_square(half_size, radius, -0.005) for half_size, radius, _ in rings]), is_closed=True
    )
    return mesh.with_colours(np.repeat([to_albedo(colour) * 0.8 for *_, colour in rings], 28, axis=0))


def _build_collar() -> Mesh:
    """Build the brass rim around a kept die."""
    rings = [
        _sample_rounded_square(0.62 + 0.065 * np.cos(angle), 0.2 + 0.065 * np.cos(angle), 0.03 + 0.065 * np.sin(angle))
        for angle in np.linspace(-1.2, np.pi + 1.2, 11)
    ]
    return shapes.build_grid(np.stack(rings), is_closed=True).with_colours(_BRASS)


def _build_keyhole() -> Mesh:
    def build_recess(size: tuple[float, float, float], height: float) -> Mesh:
        # Keep the sphere's normals, so that the shader antialiases the edge without multisampling.
        recess = replace(shapes.build_sphere(2), points=shapes.build_sphere(2).points * size)
        return recess.with_translation((0, -0.17, height)).with_colours(0.004)

    return merge_meshes([build_recess((0.075, 0.03, 0.075), 0.045), build_recess((0.04, 0.03, 0.11), -0.04)])


def _build_shackle() -> Mesh:
    """Build the lock's shackle, with its longer leg on the Z axis as the pivot."""
    angles = np.linspace(np.pi, 0, 11)
    arc_points = np.stack([0.18 + 0.18 * np.cos(angles), 0 * angles, 0.15 + 0.18 * np.sin(angles)], -1)
    return shapes.build_tube(
        [(0, 0, -0.2), (0, 0, 0.05), *arc_points, (0.36, 0, 0.05), (0.36, 0, -0.03)], 0.06, 12
    ).with_colours((0.07, 0.08, 0.13))
