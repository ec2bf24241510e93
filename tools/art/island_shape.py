"""Mesh builder for a floating island: turf with an overhanging lip, soil layers and a tapering rock base."""

from dataclasses import dataclass

import numpy as np

from tools.art import shapes
from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.mesh import Array, Mesh, Rng, merge_meshes, normalize_vectors, sample_noise, smoothstep
from tools.art.season_themes import SeasonTheme

_SOIL_COLOURS = [to_albedo(colour) for colour in ("#96603f", "#d59c62", "#bb7a4e", "#dfb07c")]
_ROCK_TOP_COLOUR = to_albedo("#bd917c")
_ROCK_TIP_COLOUR = to_albedo("#6f6aa0")


@dataclass(frozen=True)
class IslandShape:
    """The dimensions of one island, with builders for its top, lip and underside."""

    half_width: float
    front_radius: float
    back_radius: float
    depth: float
    seed: int
    thickness: float = 1.0  # scale of the turf and the soil layers

    def sample_outline(self, angles: Array) -> Array:
        """Return the rim points at `angles` (radians from +X), at Z = 0."""
        directions = np.stack([np.cos(angles), np.sin(angles)], -1)
        radius_noise = (
            1 + 0.028 * sample_noise(directions * 1.1, self.seed) + 0.01 * sample_noise(directions * 3.5, self.seed + 1)
        )
        y_radius = np.where(directions[..., 1] > 0, self.back_radius, self.front_radius)
        return np.stack(
            [
                directions[..., 0] * self.half_width * radius_noise,
                directions[..., 1] * y_radius * radius_noise,
                0 * angles,
            ],
            -1,
        )

    def get_point(self, angle_degrees: float, radial_fraction: float) -> Array:
        """Return the point at `angle_degrees` and `radial_fraction` of the distance from centre to rim."""
        return np.asarray(self.sample_outline(np.radians(np.array([angle_degrees])))[0] * radial_fraction)

    def build_top(self, segment_count: int) -> Mesh:
        rim_points = self.sample_outline(shapes.sample_circle_angles(segment_count))
        return shapes.build_grid(np.stack([rim_points, rim_points * 0.001]), is_closed=True)

    def build_lip(self, segment_count: int, theme: SeasonTheme) -> Mesh:
        """Build the turf's scalloped overhang from `segment_count` segments, in the colours of `theme`."""
        angles = shapes.sample_circle_angles(segment_count)
        rim_points = self.sample_outline(angles)
        directions = np.stack([np.cos(angles), np.sin(angles)], -1)
        scallop_wave = np.abs(
            np.sin(angles * (segment_count // 14) + 1.4 * sample_noise(directions * 2.2, self.seed + 2))
        )
        overhang_depth = 0.45 + scallop_wave**0.7 * (0.42 + 0.22 * sample_noise(directions * 3, self.seed + 3))
        profile = [
            (-0.3, -overhang_depth + 0.05),
            (0.2, -overhang_depth),
            (0.33, -overhang_depth + 0.12),
            (0.34, -0.26),
            (0.22, -0.07),
            (0.0, 0.0),
        ]
        vertex_rings = [
            rim_points
            + (normalize_vectors(rim_points) * outward_offset + np.outer(z_offset * np.ones(segment_count), (0, 0, 1)))
            * self.thickness
            for outward_offset, z_offset in profile
        ]
        mesh = shapes.build_grid(np.stack(vertex_rings), is_closed=True)
        mesh.normals[-segment_count:] = (0, 0, 1)
        depth_fraction = smoothstep(-0.05, -0.7, mesh.points[:, 2] / self.thickness)
        return mesh.with_colours(mix_colours(theme.light_grass_colour, theme.dark_grass_colour, depth_fraction))

    def build_underside(self, segment_count: int) -> Mesh:
        rng = np.random.default_rng(self.seed)
        soil_depth = 0.72 * len(_SOIL_COLOURS) * self.thickness
        rock_spikes = [self._build_rock_spike(np.zeros(3), 0.86, self.depth, segment_count * 2 // 5, rng)]
        for spike_index, angle_degrees in enumerate(range(168, 380, 22)):
            is_near_rim = spike_index % 2 == 0
            position = self.get_point(angle_degrees + rng.uniform(-5, 5), 0.64 if is_near_rim else 0.36)
            depth_factor = rng.uniform(0.34, 0.46) if is_near_rim else rng.uniform(0.58, 0.72)
            rock_spikes.append(
                self._build_rock_spike(
                    position, 0.22 if is_near_rim else 0.3, self.depth * depth_factor + 1.5 * self.thickness, 8, rng
                )
            )
        rock_mesh = merge_meshes(rock_spikes)
        depth_fraction = smoothstep(soil_depth, self.depth * 0.95, -rock_mesh.points[:, 2])
        facet_brightness = np.repeat(rng.uniform(0.86, 1.14, len(rock_mesh.triangles)), 3)[:, None]
        soil_layer_meshes = [
            self._build_soil_layer(spike_index, segment_count, rng) for spike_index in range(len(_SOIL_COLOURS))
        ]
        return merge_meshes(
            [
                *soil_layer_meshes,
                rock_mesh.with_colours(
                    mix_colours(_ROCK_TOP_COLOUR, _ROCK_TIP_COLOUR, depth_fraction) * facet_brightness
                ),
            ]
        )

    def _build_soil_layer(self, layer_index: int, segment_count: int, rng: Rng) -> Mesh:
        angles = shapes.sample_circle_angles(segment_count) + layer_index * 0.3
        rim_points = self.sample_outline(angles) * (1 + rng.uniform(-0.014, 0.014, (segment_count, 1)))
        radial_fraction = 0.985 - 0.018 * layer_index - 0.003 * layer_index**2

        def sample_ring(layer_depth: float, inset: float) -> Array:
            depth_noise = (
                0.2
                * min(layer_depth, 1)
                * sample_noise(rim_points[:, :2] / self.half_width * 2.5, self.seed + round(layer_depth))
            )
            return np.asarray(
                rim_points * (radial_fraction - inset)
                - np.outer((0.72 * layer_depth + 0.2 + depth_noise) * self.thickness, (0, 0, 1))
            )

        rings = [
            sample_ring(layer_index + 1, 0.2),
            sample_ring(layer_index + 1, 0.02),
            sample_ring(layer_index + 0.75, 0),
            sample_ring(layer_index + 0.2, 0),
        ]
        layer_mesh = shapes.build_grid(np.stack([*rings, sample_ring(layer_index - 0.1, 0.03)]), is_closed=True)
        return layer_mesh.with_flat_shading(0.35).with_colours(_SOIL_COLOURS[layer_index])

    def _build_rock_spike(
        self, position: Array, radial_fraction: float, depth: float, segment_count: int, rng: Rng
    ) -> Mesh:
        start_depth = 2.2 * self.thickness
        tip_offset = np.array([rng.uniform(-0.03, 0.03) * depth, 0, 0]) - position * 0.06
        taper_exponent = 0.95 if segment_count > 8 else 1.5
        radius_jitter = rng.uniform(0.88, 1.1, (segment_count, 1))
        rings = []
        for depth_fraction in np.linspace(1, 0, 8 if segment_count > 8 else 5):
            angles = shapes.sample_circle_angles(segment_count) + rng.uniform(-1.2, 1.2, segment_count) / segment_count
            ring_scale = (
                radial_fraction
                * (1 - depth_fraction**taper_exponent)
                * radius_jitter
                * rng.uniform(0.93, 1.07, (segment_count, 1))
            )
            vertex_depths = start_depth + (depth - start_depth) * (
                depth_fraction + rng.uniform(-0.035, 0.035, segment_count) * (0 < depth_fraction < 1)
            )
            rings.append(
                position
                + tip_offset * depth_fraction
                + self.sample_outline(angles) * ring_scale
                - np.outer(vertex_depths, (0, 0, 1))
            )
        return shapes.build_grid(np.stack(rings), is_closed=True).with_flat_shading(0.15)
