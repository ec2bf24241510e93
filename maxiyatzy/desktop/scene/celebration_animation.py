"""The island's celebration effects."""

import random
from dataclasses import replace

from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.animation import apply_ease_in_out, interpolate_linear
from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.render.view import CAMERA_DISTANCE, CameraView
from maxiyatzy.desktop.scene import particles
from maxiyatzy.desktop.scene.landscape import get_island_model_name

_MIN_LEAVES_STRENGTH = 0.45
_MIN_FIREWORKS_STRENGTH = 0.75
_ISLAND_HALF_WIDTH = 10.5
_SPARKLE_SPEED = 24.0  # propagation between lamps, in die widths per second
_RAMP_UP_S = 0.15
_ROCKET_INTERVAL_S = 0.27
# Burst positions, as (right, up) from the lawn's centre in die widths.
_FIREWORK_OFFSETS = ((2.0, 6.2), (-9.0, 6.6), (7.5, 6.8), (-8.6, 1.5), (8.4, 2.0), (-1.5, 6.6))
_LAUNCH_HEIGHT = 3.0  # below the burst


class CelebrationAnimation:
    """Shakes the trees and flashes the lamps. Higher strengths add leaves and sparkles, and then fireworks."""

    def __init__(self, view: CameraView, particle_system: particles.ParticleSystem, rng: random.Random) -> None:
        self._view = view
        self._particle_system = particle_system
        self._rng = rng
        self.intensity = 0.0  # shader input in [0, 1]
        self._strength = 0.0
        self._remaining_seconds = 0.0

    def start_animation(self, strength: float, season: str) -> None:
        if strength < self._compute_target_intensity():
            return
        self._strength = strength
        self._remaining_seconds = _compute_duration_s(strength)
        pixels_per_unit = 1 / self._view.get_pixel_size(CAMERA_DISTANCE)
        if strength >= _MIN_LEAVES_STRENGTH:
            leaf_burst_spec = replace(particles.LEAVES, palette=particles.SEASONAL_PALETTES[season])
            for tree_crown_position, crown_radius in models.find_markers(get_island_model_name(season), "crown"):
                self._particle_system.emit_burst(
                    leaf_burst_spec,
                    self._view.project_point(tree_crown_position),
                    pixels_per_unit * crown_radius * interpolate_linear(0.7, 1, strength),
                )
            for lamp_position, _ in models.find_markers(get_island_model_name(season), "lamp"):
                delay_s = (lamp_position.x + _ISLAND_HALF_WIDTH) / _SPARKLE_SPEED
                self._particle_system.emit_burst(
                    particles.GLINT, self._view.project_point(lamp_position), pixels_per_unit * 1.7, delay_s=delay_s
                )
        if strength >= _MIN_FIREWORKS_STRENGTH:
            self._launch_fireworks(_FIREWORK_OFFSETS[: round(len(_FIREWORK_OFFSETS) * strength**3)], pixels_per_unit)

    def stop_animation(self) -> None:
        self.intensity = self._remaining_seconds = 0.0

    def update_frame(self, delta_seconds: float) -> None:
        self._remaining_seconds = max(self._remaining_seconds - delta_seconds, 0)
        self.intensity = min(self._compute_target_intensity(), self.intensity + delta_seconds / _RAMP_UP_S)

    def _compute_target_intensity(self) -> float:
        """Return the intensity envelope: constant for the first half of the duration, then easing to 0."""
        return self._strength * apply_ease_in_out(
            min(2 * self._remaining_seconds / _compute_duration_s(self._strength), 1)
        )

    def _launch_fireworks(self, burst_offsets: tuple[tuple[float, float], ...], pixels_per_unit: float) -> None:
        centre_x, centre_y = self._view.project_point(Vec3(0))
        for firework_index, (offset_x, offset_y) in enumerate(burst_offsets):
            x, y = (
                centre_x + (offset_x + self._rng.uniform(-0.6, 0.6)) * pixels_per_unit,
                centre_y - offset_y * pixels_per_unit,
            )
            launch_delay_s = firework_index * _ROCKET_INTERVAL_S
            ascent_pixels = _LAUNCH_HEIGHT * pixels_per_unit
            self._particle_system.emit_burst(
                particles.ROCKET,
                (x, y + ascent_pixels),
                pixels_per_unit,
                drift=(0, -ascent_pixels * 0.8),
                delay_s=launch_delay_s,
            )
            firework_spec = particles.FIREWORKS[firework_index % len(particles.FIREWORKS)]
            self._particle_system.emit_burst(
                firework_spec, (x, y), pixels_per_unit, delay_s=launch_delay_s + particles.ROCKET.seconds * 0.7
            )


def _compute_duration_s(strength: float) -> float:
    return interpolate_linear(0.6, 3.2, strength)
