"""Generates the application icon: a die in a soap bubble against the evening sky."""

from pathlib import Path

import numpy as np
from PIL import Image

from tools.art.colour_maps import mix_colours, parse_rgb, to_image
from tools.art.mesh import Array, normalize_vectors, smoothstep

_ICON_SIZE = 1024
_PIP_POSITIONS_BY_AXIS = {  # the three visible faces: top, left and right
    2: [(0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1)],
    1: [(0, 0)],
    0: [(-1, -1), (0, 0), (1, 1)],
}


def generate_assets(models_directory: Path) -> None:
    pixel_centres = (np.arange(_ICON_SIZE) + 0.5) / _ICON_SIZE * 2 - 1
    x, y = np.meshgrid(pixel_centres, -pixel_centres)
    pixel_colours = mix_colours(parse_rgb("#f7a98a"), parse_rgb("#3f6fc0"), smoothstep(-1.25, 0.55, y + 0.2 * x))
    die_pixel_colours, die_mask = _render_die(x, y)
    pixel_colours = _render_bubble(mix_colours(pixel_colours, die_pixel_colours, die_mask), x, y)
    superellipse_radius = (np.abs(x / 0.9) ** 5 + np.abs(y / 0.9) ** 5) ** 0.2
    icon = to_image(np.dstack([pixel_colours, smoothstep(1.003, 0.997, superellipse_radius)]))
    icons_directory = models_directory / "icons"
    icons_directory.mkdir(exist_ok=True)
    for size_pixels in (64, 256, 512):
        icon.resize((size_pixels, size_pixels), Image.Resampling.LANCZOS).save(
            icons_directory / f"maxiyatzy-{size_pixels}.png", optimize=True
        )
    # The launcher crops this opaque icon. The bubble is inside the safe zone, a circle of 0.8 of the width.
    web_directory = models_directory.parent / "web" / "edition"
    web_directory.mkdir(parents=True, exist_ok=True)
    icon.convert("RGB").resize((512, 512), Image.Resampling.LANCZOS).save(
        web_directory / "maskable-512.png", optimize=True
    )
    icon.save(
        icons_directory / "maxiyatzy.ico",
        sizes=[(size_pixels, size_pixels) for size_pixels in (16, 32, 48, 64)],
        bitmap_format="bmp",
    )


def _render_die(x: Array, y: Array) -> tuple[Array, Array]:
    forward_vector = normalize_vectors((-0.52, 0.62, -0.66))
    right_vector = normalize_vectors(np.cross(forward_vector, (0.2, 0.12, 1)))
    ray_positions = (
        x[..., None] * right_vector + y[..., None] * np.cross(right_vector, forward_vector)
    ) * 1.42 - forward_vector * 2
    for _ in range(60):
        core_offset = np.sign(ray_positions) * np.maximum(np.abs(ray_positions) - 0.35, 0)
        surface_distance = np.linalg.norm(core_offset, axis=-1) - 0.15
        ray_positions = ray_positions + forward_vector * np.minimum(surface_distance, 0.5)[..., None]
    diffuse_factor = np.clip(normalize_vectors(core_offset) @ normalize_vectors((-0.1, -0.5, 0.85)), -0.2, 1)
    pixel_colours = mix_colours(parse_rgb("#c5b6c8"), parse_rgb("#fffaf0"), smoothstep(-0.2, 0.85, diffuse_factor))
    for axis, pip_positions in _PIP_POSITIONS_BY_AXIS.items():
        face_coordinates = np.delete(ray_positions, axis, axis=-1)
        pip_distance = np.min(
            [np.linalg.norm(face_coordinates - np.multiply(pip, 0.235), axis=-1) for pip in pip_positions], axis=0
        )
        pip_radius = 0.15 if len(pip_positions) == 1 else 0.1
        pixel_colours = mix_colours(
            pixel_colours, parse_rgb("#2e2648"), (pip_distance < pip_radius) * (np.abs(ray_positions[..., axis]) > 0.48)
        )
    return pixel_colours, (surface_distance < 0.004).astype(float)


def _render_bubble(background_colours: Array, x: Array, y: Array) -> Array:
    normalized_radius = np.hypot(x, y) / 0.77
    fresnel_factor = 1 - np.sqrt(np.maximum(1 - normalized_radius**2, 0))
    film_phase = 1.3 * fresnel_factor - 0.9 * y + 0.25 * np.sin(x * 5 + 2 * np.sin(y * 4))
    film_colours = 0.76 + 0.24 * np.cos(np.pi * 2 * (film_phase[..., None] * 0.8 + (0, 0.33, 0.62)))
    bubble_mask = smoothstep(1.004, 0.996, normalized_radius)
    pixel_colours = mix_colours(
        background_colours, film_colours, np.minimum(0.04 + 1.3 * fresnel_factor**1.7, 0.92) * bubble_mask
    )
    highlight_distance = np.hypot(
        (normalized_radius - 0.85) / 0.045, np.maximum(np.abs(np.arctan2(y, x) - 2.35) - 0.2, 0) / 0.053
    )
    return mix_colours(
        pixel_colours,
        1,
        np.maximum(
            smoothstep(0.97, 0.985, normalized_radius) * bubble_mask * 0.9, smoothstep(1.05, 0.95, highlight_distance)
        ),
    )
