"""Defines the main island's outline and pond, and renders its turf textures."""

from dataclasses import replace

import numpy as np
from PIL import Image

from maxiyatzy.desktop.scene.physics import lawn
from tools.art import model_builder
from tools.art.bake import LightBaker
from tools.art.colour_maps import apply_gaussian_blur, mix_colours, to_albedo, to_image
from tools.art.island_shape import IslandShape
from tools.art.mesh import Array, Mesh, sample_noise, smoothstep
from tools.art.season_themes import SeasonTheme

ISLAND = IslandShape(half_width=10.2, front_radius=7.5, back_radius=9.9, depth=11.4, seed=11)
SEGMENT_COUNT = 336
WATERFALL_DEGREES = 221  # where the stream crosses the rim
POND_CENTRE = np.array([-8.65, -2.55])
_TEXTURE_ORIGIN = np.array([-11.0, 10.6])  # world position of the textures' top-left corner
_TEXTURE_EXTENT = np.array([22.0, -18.8])
_COLOUR_MAP_SIZE = (896, 576)
_LAWN_FILL_LIGHT = 0.17
_LIGHTMAP_SIZE = (448, 288)


def build_turf() -> Mesh:
    top_mesh = ISLAND.build_top(SEGMENT_COUNT)
    return replace(top_mesh, uvs=(top_mesh.points[:, :2] - _TEXTURE_ORIGIN) / _TEXTURE_EXTENT * (1, -1) + (0, 1))


def compute_radial_fraction(points: Array) -> Array:
    """Return the normalized radius of `points`: 0 at the island's centre, 1 at the flat turf's edge."""
    x, y = points[:, 0], points[:, 1]
    angles = np.arctan2(y / np.where(y > 0, ISLAND.back_radius, ISLAND.front_radius), x / ISLAND.half_width)
    return np.asarray(np.hypot(x, y) / np.linalg.norm(ISLAND.sample_outline(angles), axis=-1))


def compute_water_distance(positions: Array) -> Array:
    """Return the signed distance from `positions` to the edge of the pond and the stream, negative in the water."""
    pond_distance = np.linalg.norm((positions - POND_CENTRE) / (0.75, 1.1), axis=-1) - 1
    stream_vector = ISLAND.get_point(WATERFALL_DEGREES, 1.05)[:2] - POND_CENTRE
    stream_fraction = np.clip((positions - POND_CENTRE) @ stream_vector / (stream_vector @ stream_vector), 0, 1)
    curve_offset = np.sin(stream_fraction * np.pi)[..., None] * (0.1, 0)
    return np.asarray(
        np.minimum(
            pond_distance,
            np.linalg.norm(positions - POND_CENTRE - stream_fraction[..., None] * stream_vector - curve_offset, axis=-1)
            - 0.48,
        )
    )


def render_colour_map(theme: SeasonTheme) -> Image.Image:
    positions = _compute_texel_positions(_COLOUR_MAP_SIZE)
    lawn_radius = _compute_lawn_radius(positions)
    meadow_colours = mix_colours(
        theme.grass_colour, theme.light_grass_colour, smoothstep(-1.2, 0.7, sample_noise(positions / 2.2, 5))
    )
    if theme.has_snow:
        snow_edge_radius = (
            lawn_radius + 0.018 * sample_noise(positions / 1.3, 1) + 0.006 * sample_noise(positions / 0.35, 2)
        )
        pixel_colours = mix_colours(
            _render_ice(positions, theme), meadow_colours, smoothstep(0.9, 0.99, snow_edge_radius) ** 3
        )
    else:
        pixel_colours = mix_colours(
            _render_lawn_grass(positions, lawn_radius, theme), meadow_colours, smoothstep(1.0, 1.04, lawn_radius)
        )
        grass_noise = apply_gaussian_blur(np.random.default_rng(1).normal(size=lawn_radius.shape), 1.1)
        pixel_colours *= (1 + 0.045 * grass_noise / grass_noise.std())[..., None]
    for seed, litter_colour in enumerate(theme.litter_colours):
        pixel_colours = mix_colours(
            pixel_colours,
            to_albedo(litter_colour),
            _render_speckle_mask(smoothstep(0.72, 1.05, lawn_radius) ** 2 * 0.004, seed),
        )
    shore_distance = compute_water_distance(positions) + 0.04 * sample_noise(positions / 0.6, 6)
    if theme.has_snow:
        water_colours = mix_colours(to_albedo("#c5e2ea"), to_albedo("#8cc6e0"), smoothstep(-0.03, -0.5, shore_distance))
    else:
        pixel_colours = mix_colours(to_albedo("#dcc591"), pixel_colours, smoothstep(0.12, 0.2, shore_distance))
        water_colours = mix_colours(to_albedo("#a5e0e2"), to_albedo("#4fb0d0"), smoothstep(-0.03, -0.5, shore_distance))
    return to_image(
        model_builder.encode_albedo(mix_colours(water_colours, pixel_colours, smoothstep(-0.02, 0.02, shore_distance)))
    )


def render_lightmap(baker: LightBaker) -> Image.Image:
    positions = _compute_texel_positions(_LIGHTMAP_SIZE)
    points = np.column_stack([positions.reshape(-1, 2), np.zeros(positions.size // 2)])
    light_factors = baker.compute_lighting(points, np.tile((0.0, 0, 1), (len(points), 1)), ray_count=32).reshape(
        *positions.shape[:2], 3
    )
    # Add fill light beyond the lamps' real range, so that dark dice stay visible on the lawn at dusk.
    fill_light = _LAWN_FILL_LIGHT * smoothstep(1.1, 0.55, _compute_lawn_radius(positions))
    light_factors[..., 2] = np.sqrt(light_factors[..., 2] ** 2 + fill_light)
    return to_image(
        np.stack(
            [
                apply_gaussian_blur(light_factors[..., channel_index], sigma_pixels)
                for channel_index, sigma_pixels in enumerate((1.0, 1.5, 2.0))
            ],
            -1,
        )
    )


def _compute_texel_positions(texture_size: tuple[int, int]) -> Array:
    """Return the ground position of each texel's centre in a texture of `texture_size`."""
    u, v = np.meshgrid(*((np.arange(texel_count) + 0.5) / texel_count for texel_count in texture_size))
    return np.asarray(_TEXTURE_ORIGIN + np.stack([u, v], -1) * _TEXTURE_EXTENT)


def _compute_lawn_radius(positions: Array) -> Array:
    return np.asarray(np.vectorize(lawn.compute_normalized_radius)(positions[..., 0], positions[..., 1]))


def _render_speckle_mask(probability: Array, seed: int) -> Array:
    """Return a mask of small round spots, each seeded at a pixel with `probability`."""
    spot_centre_mask = np.random.default_rng(seed + 40).random(probability.shape) < probability
    return smoothstep(0.014, 0.028, apply_gaussian_blur(spot_centre_mask.astype(float), 2.0))


def _render_lawn_grass(positions: Array, lawn_radius: Array, theme: SeasonTheme) -> Array:
    dark_colour, light_colour, worn_colour = map(to_albedo, theme.lawn_colours)
    stripe_mask = smoothstep(-0.12, 0.12, np.sin((positions[..., 0] + positions[..., 1] * 0.55) * 1.75))
    pixel_colours = (
        mix_colours(dark_colour, light_colour, stripe_mask) * (1 + 0.05 * sample_noise(positions / 4, 2))[..., None]
    )
    pixel_colours = mix_colours(
        pixel_colours, worn_colour, 0.7 * smoothstep(0.75, 0.05, lawn_radius + 0.07 * sample_noise(positions / 1.6, 7))
    )
    clover_density = smoothstep(0.35, 0.9, sample_noise(positions / 2.4, 9)) * smoothstep(0.4, 0.7, lawn_radius)
    return mix_colours(
        pixel_colours, dark_colour * (0.62, 0.8, 0.95), 0.7 * _render_speckle_mask(clover_density * 0.022, 9)
    )


def _render_ice(positions: Array, theme: SeasonTheme) -> Array:
    """Return the winter lawn's ice colours at `positions`, with highlights and skate marks."""
    dark_colour, light_colour, pale_colour = map(to_albedo, theme.lawn_colours)
    diagonal_coordinate = positions[..., 0] - positions[..., 1] * 0.8
    pixel_colours = mix_colours(dark_colour, light_colour, smoothstep(-0.6, 0.6, sample_noise(positions / 3, 2)))
    pixel_colours = mix_colours(
        pixel_colours, pale_colour, 0.75 * smoothstep(0.15, 0.4, sample_noise(diagonal_coordinate[..., None] / 3.2, 4))
    )
    for centre, radii in (((-2.6, 0.6), (2.7, 3.1)), ((2.7, -0.3), (2.7, 3.3)), ((0.3, 0.2), (5.9, 4.5))):
        loop_distance = np.abs(np.linalg.norm((positions - centre) / radii, axis=-1) - 1) * min(radii)
        scratch_mask = smoothstep(0.05, 0.01, loop_distance) * smoothstep(
            -0.7, 0.5, sample_noise(positions / 3, round(radii[1] * 10))
        )
        pixel_colours = mix_colours(pixel_colours, to_albedo("#b5d8e8"), 0.45 * scratch_mask)
    return pixel_colours
