"""Screen-space particle bursts: droplets, leaves, stars, confetti and sparks."""

import random
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from panda3d.core import NodePath, PTA_LVecBase4f

from maxiyatzy.common.animation import Animator, apply_linear_easing
from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.render.view import CAMERA_DISTANCE

Palette = tuple[tuple[float, float, float, float], ...]  # four colours

_VARIANT_COUNT = 3
_OVERLAY_SORT = 40  # above the panels in the overlay


class _ParticleShape(IntEnum):
    """A particle's sprite shape. The values must match those in the shaders."""

    DROPLET = 0
    FLAKE = 1
    STAR = 2
    SPARK = 3


@dataclass(frozen=True)
class BurstSpec:
    """The parameters of one burst type. Lengths are multiples of the `pixels_per_unit` passed to `emit_burst`."""

    shape: _ParticleShape
    count: int
    seconds: float
    start_radius: float
    travel_distance: float
    fall_distance: float
    size: float
    palette: Palette
    has_flutter: bool = False


_SOAP_PALETTE = ((1, 1, 1, 0.95), (0.7, 0.93, 1, 0.9), (1, 0.74, 0.92, 0.9), (1, 0.96, 0.7, 0.9))
_GRASS_PALETTE = ((0.72, 0.85, 0.4, 1), (0.36, 0.6, 0.27, 1), (0.62, 0.8, 0.35, 1), (0.82, 0.88, 0.52, 1))
_GOLD_PALETTE = ((1, 0.76, 0.2, 1), (1, 0.87, 0.42, 1), (0.96, 0.6, 0.16, 1), (1, 0.95, 0.75, 1))
_CONFETTI_PALETTE = ((0.93, 0.36, 0.33, 1), (1, 0.8, 0.25, 1), (0.25, 0.68, 0.75, 1), (0.62, 0.45, 0.86, 1))
_RUBY_PALETTE = ((1, 0.25, 0.35, 1), (1, 0.42, 0.55, 1), (0.92, 0.2, 0.5, 1), (1, 0.9, 0.85, 1))
_TURQUOISE_PALETTE = ((0.1, 0.8, 0.8, 1), (0.35, 0.95, 0.85, 1), (0.15, 0.6, 0.95, 1), (0.9, 1, 1, 1))
# Colours of each season's falling particles: petals, seeds, leaves and snow.
SEASONAL_PALETTES: dict[str, Palette] = {
    "spring": ((1, 0.76, 0.82, 1), (0.98, 0.62, 0.73, 1), (1, 0.92, 0.93, 1), (1, 0.82, 0.87, 1)),
    "summer": ((1, 1, 0.9, 1), (0.85, 0.93, 0.5, 1), (1, 0.95, 0.65, 1), (0.72, 0.86, 0.4, 1)),
    "autumn": ((0.92, 0.5, 0.18, 1), (0.97, 0.75, 0.25, 1), (0.8, 0.27, 0.2, 1), (0.88, 0.4, 0.2, 1)),
    "winter": ((1, 1, 1, 1), (0.95, 0.97, 1, 1), (1, 1, 1, 0.85), (0.9, 0.95, 1, 0.9)),
}

DROPLETS = BurstSpec(
    _ParticleShape.DROPLET,
    70,
    0.6,
    start_radius=1,
    travel_distance=0.75,
    fall_distance=0.8,
    size=0.06,
    palette=_SOAP_PALETTE,
)
GRASS = BurstSpec(
    _ParticleShape.FLAKE,
    7,
    0.4,
    start_radius=0.4,
    travel_distance=0.8,
    fall_distance=0.7,
    size=0.13,
    palette=_GRASS_PALETTE,
)
GLINT = BurstSpec(
    _ParticleShape.STAR,
    8,
    0.5,
    start_radius=0.3,
    travel_distance=0.7,
    fall_distance=0.1,
    size=0.17,
    palette=_GOLD_PALETTE,
)
STARS = BurstSpec(
    _ParticleShape.STAR,
    44,
    1.1,
    start_radius=0.2,
    travel_distance=2.6,
    fall_distance=1.0,
    size=0.26,
    palette=_GOLD_PALETTE,
)
CONFETTI = BurstSpec(
    _ParticleShape.FLAKE,
    170,
    3.0,
    start_radius=0,
    travel_distance=0.75,
    fall_distance=1.3,
    size=0.015,
    palette=_CONFETTI_PALETTE,
    has_flutter=True,
)
LEAVES = BurstSpec(
    _ParticleShape.FLAKE,
    30,
    1.8,
    start_radius=0.9,
    travel_distance=1.3,
    fall_distance=1.6,
    size=0.15,
    palette=_GOLD_PALETTE,
    has_flutter=True,
)
ROCKET = BurstSpec(
    _ParticleShape.DROPLET,
    8,
    0.45,
    start_radius=0,
    travel_distance=0.04,
    fall_distance=0,
    size=0.13,
    palette=_GOLD_PALETTE,
)
FIREWORKS = tuple(
    BurstSpec(
        _ParticleShape.SPARK,
        70,
        1.2,
        start_radius=0.1,
        travel_distance=2.7,
        fall_distance=0.7,
        size=0.42,
        palette=palette,
    )
    for palette in (_RUBY_PALETTE, _GOLD_PALETTE, _TURQUOISE_PALETTE)
)
BURST_SPECS = (DROPLETS, GRASS, GLINT, STARS, CONFETTI, LEAVES, ROCKET, *FIREWORKS)


class ParticleSystem:
    """Emits particle bursts in the overlay, and removes each one when it finishes."""

    def __init__(self, layers: SceneLayers, animator: Animator, rng: random.Random) -> None:
        self._layers = layers
        self._animator = animator
        self._rng = rng
        self.enabled = True
        self.season = "summer"

    def emit_burst(
        self,
        burst_spec: BurstSpec,
        origin: Point,
        pixels_per_unit: float,
        spawn_half_size: Point = (0, 0),
        drift: Point = (0, 0),
        delay_s: float = 0.0,
    ) -> None:
        """Emit `burst_spec` at `origin` after `delay_s`.

        `origin`, `spawn_half_size` and `drift` are in pixels.
        """
        if not self.enabled:
            return
        sprite_batch = _build_sprite_batch(burst_spec.count, self._rng.randrange(_VARIANT_COUNT))
        burst_node = sprite_batch.copy_to(self._layers.overlay, _OVERLAY_SORT)
        self._layers.view.position_billboard(burst_node, origin, CAMERA_DISTANCE)
        burst_node.set_shader(shaders.load_program("particle"))
        use_snow_palette = burst_spec is GRASS and self.season == "winter"
        lengths = (burst_spec.start_radius, burst_spec.travel_distance, burst_spec.fall_distance, burst_spec.size)
        palette = SEASONAL_PALETTES["winter"] if use_snow_palette else burst_spec.palette
        burst_node.set_shader_inputs(
            motion=tuple(length * pixels_per_unit for length in lengths),
            field=(*spawn_half_size, drift[0], -drift[1]),
            palette=convert_palette_to_shader_input(palette),
            flutter=float(burst_spec.has_flutter),
            shape=float(burst_spec.shape),
        )
        self._animator.start_animation(
            object(),
            burst_spec.seconds,
            lambda progress: burst_node.set_shader_input("age", progress),
            apply_linear_easing,
            delay_s,
            burst_node.remove_node,
        )


def convert_palette_to_shader_input(palette: Palette) -> PTA_LVecBase4f:
    colour_array = PTA_LVecBase4f.empty_array(len(palette))
    for index, colour in enumerate(palette):
        colour_array[index] = colour
    return colour_array


def prebuild_burst_geometry(burst_spec: BurstSpec) -> None:
    for variant_index in range(_VARIANT_COUNT):
        _build_sprite_batch(burst_spec.count, variant_index)


@cache
def _build_sprite_batch(sprite_count: int, variant_index: int) -> NodePath:
    rng = random.Random(variant_index)
    random_values = ([rng.random() for _ in range(4)] for _ in range(sprite_count))
    return models.create_sprite_batch("particles", random_values, NodePath())
