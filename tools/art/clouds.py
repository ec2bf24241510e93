"""Generates three horizontally tiling cloud bands. The grey channel is sunlight; the sky shader applies the colours."""

from pathlib import Path

import numpy as np

from tools.art import panda_export
from tools.art.colour_maps import apply_gaussian_blur, to_image
from tools.art.mesh import Array, Rng, normalize_vectors, smoothstep

_WIDTH, _HEIGHT = 1536, 256
CloudSphere = tuple[float, float, float, float]  # x, y (down), z (toward the viewer), radius


def generate_assets(models_directory: Path) -> None:
    rng = np.random.default_rng(7)
    cloud_bands = [_render_small_clouds(rng), _render_cloud_bank(rng, 26, 30), _render_cloud_bank(rng, 13, 58)]
    panda_export.write_texture(models_directory / "clouds.txo", to_image(np.concatenate(cloud_bands)))


def _build_sphere_cluster(sphere: CloudSphere, rng: Rng, recursion_depth: int = 2) -> list[CloudSphere]:
    """Return `sphere` and smaller spheres added recursively on its upper side."""
    x, y, z, radius = sphere
    spheres = [sphere]
    for _ in range(5 if recursion_depth else 0):
        angle = rng.uniform(-0.15, np.pi + 0.15)
        forward_fraction = rng.uniform(0, 0.75)
        radial_offset = radius * 0.82 * np.sqrt(1 - forward_fraction**2)
        child_centre = (
            x + radial_offset * np.cos(angle) * 1.25,
            y - radial_offset * np.sin(angle) * 0.8,
            z + radius * 0.75 * forward_fraction,
        )
        spheres += _build_sphere_cluster((*child_centre, radius * rng.uniform(0.32, 0.52)), rng, recursion_depth - 1)
    return spheres


def _rasterize_spheres(spheres: list[CloudSphere]) -> tuple[Array, Array]:
    x, y = np.arange(_WIDTH)[None], np.arange(_HEIGHT)[:, None]
    depth_buffer = np.full((_HEIGHT, _WIDTH), -np.inf)
    sunlight_intensity = np.ones((_HEIGHT, _WIDTH))
    sun_direction = normalize_vectors((-0.55, -0.75, 0.35))
    for sphere_x, sphere_y, z, radius in spheres:
        dx, dy = ((x - sphere_x + _WIDTH / 2) % _WIDTH - _WIDTH / 2) / (radius * 1.2), (y - sphere_y) / radius
        dz_squared = 1 - dx**2 - dy**2
        dz = np.sqrt(np.maximum(dz_squared, 0))
        visible_mask = (dz_squared > 0) & (z + dz * radius > depth_buffer)
        depth_buffer = np.where(visible_mask, z + dz * radius, depth_buffer)
        sunlight_intensity = np.where(
            visible_mask,
            0.5 + 0.5 * (dx * sun_direction[0] + dy * sun_direction[1] + dz * sun_direction[2]),
            sunlight_intensity,
        )
    coverage = np.isfinite(depth_buffer).astype(float)
    return 0.45 * apply_gaussian_blur(sunlight_intensity, 2.2) + 0.55 * apply_gaussian_blur(
        sunlight_intensity, 9
    ), apply_gaussian_blur(coverage, 1.6) * 0.7 + apply_gaussian_blur(coverage, 5) * 0.3


def _render_cloud_bank(rng: Rng, clusters_per_row: int, cloud_radius: float) -> Array:
    """Render rows of `clusters_per_row` cumulus clouds, of about `cloud_radius` pixels, above mist."""
    spheres = []
    for row_index in range(3):
        for cluster_index in range(clusters_per_row):
            x = (cluster_index + rng.uniform(0, 0.9)) / clusters_per_row * _WIDTH
            y_offset = 22 * np.sin(x / _WIDTH * 2 * np.pi * 2 + cloud_radius) + rng.uniform(-12, 12)
            spheres += _build_sphere_cluster(
                (
                    x,
                    46 + cloud_radius * (1.15 + 0.95 * row_index) + y_offset,
                    row_index * cloud_radius,
                    cloud_radius * rng.uniform(0.7, 1.2),
                ),
                rng,
            )
    sunlight_intensity, coverage = _rasterize_spheres(spheres)
    y = np.arange(_HEIGHT)[:, None]
    mist_mask = smoothstep(50 + cloud_radius * 1.4, min(70 + cloud_radius * 3.6, _HEIGHT - 8), y)
    return np.dstack(
        [
            sunlight_intensity * (1 - mist_mask) + 0.5 * mist_mask,
            np.maximum(coverage * smoothstep(2, 14, y), smoothstep(0, 0.4, mist_mask)),
        ]
    )


def _render_small_clouds(rng: Rng) -> Array:
    """Render a band of small clouds with flat, fading undersides."""
    sunlight_intensity = np.ones((_HEIGHT, _WIDTH))
    coverage = np.zeros((_HEIGHT, _WIDTH))
    y = np.arange(_HEIGHT)[:, None]
    for x, base_y, cloud_radius in (
        (110, 130, 34),
        (420, 205, 22),
        (640, 85, 20),
        (900, 170, 38),
        (1250, 100, 27),
        (1420, 215, 16),
    ):
        spheres = []
        for x_fraction in np.linspace(-1, 1, 7):
            radius = cloud_radius * (1 - 0.68 * abs(x_fraction)) * rng.uniform(0.85, 1.15)
            spheres += _build_sphere_cluster(
                (x + x_fraction * cloud_radius * 2.7, base_y - radius * 0.45, rng.uniform(0, 8), radius), rng
            )
        cloud_light, cloud_coverage = _rasterize_spheres(spheres)
        cloud_coverage *= smoothstep(base_y + cloud_radius * 0.25, base_y - cloud_radius * 0.45, y)
        sunlight_intensity = np.where(cloud_coverage > coverage + 1e-4, cloud_light, sunlight_intensity)
        coverage = np.maximum(coverage, cloud_coverage)
    return np.dstack([sunlight_intensity, coverage])
