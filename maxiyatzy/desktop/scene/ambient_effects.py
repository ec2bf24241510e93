"""Ambient effects around the island: smoke, birds, lamp halos and seasonal particles."""

import random
from dataclasses import dataclass

from panda3d.core import LVector3f as Vec3
from panda3d.core import NodePath

from maxiyatzy.desktop.render import models, shaders, view
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.scene.landscape import get_island_model_name
from maxiyatzy.desktop.scene.particles import SEASONAL_PALETTES, convert_palette_to_shader_input
from maxiyatzy.desktop.scene.physics import lawn

_OVERLAY_SORT = -100  # below everything else in the overlay
_SMOKE_PUFF_COUNT = 14
# Per bird: phase lag behind the leader in radians, height above the leader, and half wingspan.
_BIRD_PARAMETERS = ((0.0, 0.0, 0.56), (0.22, 0.55, 0.48), (0.55, -0.3, 0.44))
_FIREFLY_MODE = -1.0


@dataclass(frozen=True)
class _AmbientParticleSpec:
    """Parameters of one season's ambient particles. Lengths are in die widths."""

    count: int
    fall_speed: float  # per second
    drift_amplitude: float
    size: float
    tumble_mode: float  # 1 for flat particles, 0 for round, `_FIREFLY_MODE` for round that glow at dusk


_PARTICLE_SPEC_BY_SEASON = {
    "spring": _AmbientParticleSpec(count=34, fall_speed=0.55, drift_amplitude=0.5, size=0.15, tumble_mode=1),
    "summer": _AmbientParticleSpec(
        count=30, fall_speed=0.08, drift_amplitude=0.7, size=0.06, tumble_mode=_FIREFLY_MODE
    ),
    "autumn": _AmbientParticleSpec(count=26, fall_speed=0.8, drift_amplitude=0.6, size=0.22, tumble_mode=1),
    "winter": _AmbientParticleSpec(count=120, fall_speed=0.75, drift_amplitude=0.25, size=0.1, tumble_mode=0),
}


class AmbientEffects:
    """Sprites in the image plane, animated entirely in shaders so that they need no per-frame Python code."""

    def __init__(self, layers: SceneLayers) -> None:
        root = layers.overlay.attach_new_node("air", _OVERLAY_SORT)
        root.set_p(-view.CAMERA_PITCH)
        layers.deferred_nodes.append(root)
        self._anchored_root = root.attach_new_node("lasting")
        self._airborne_root = root.attach_new_node("passing")

    def set_season(self, season: str) -> None:
        self._anchored_root.get_children().detach()
        self._airborne_root.get_children().detach()
        rng = random.Random(1)
        model_name = get_island_model_name(season)
        chimney_position = view.project_to_image_plane(models.find_markers(model_name, "chimney")[0][0])
        _add_sprite_batch(
            "smoke",
            [
                (*chimney_position, puff_index / _SMOKE_PUFF_COUNT, rng.random())
                for puff_index in range(_SMOKE_PUFF_COUNT)
            ],
            self._anchored_root,
        )
        lamp_attributes = [
            (*view.project_to_image_plane(lamp_position), lamp_size, rng.random())
            for lamp_position, lamp_size in models.find_markers(model_name, "lamp")
        ]
        _add_sprite_batch("halo", lamp_attributes, self._anchored_root)
        _add_sprite_batch("bird", [(*bird, rng.random()) for bird in _BIRD_PARAMETERS], self._airborne_root)
        particle_spec = _PARTICLE_SPEC_BY_SEASON[season]
        random_seeds = [(rng.random(), rng.random(), rng.random(), rng.random()) for _ in range(particle_spec.count)]
        _add_sprite_batch("mote", random_seeds, self._airborne_root).set_shader_inputs(
            motion=(
                particle_spec.fall_speed,
                particle_spec.drift_amplitude,
                particle_spec.size,
                particle_spec.tumble_mode,
            ),
            palette=convert_palette_to_shader_input(SEASONAL_PALETTES[season]),
            lawn=(lawn.HALF_WIDTH, -view.project_to_image_plane(Vec3(0, -lawn.HALF_DEPTH, 0))[1]),
        )

    def set_airborne_visible(self, is_visible: bool) -> None:
        """Show the birds and particles if `is_visible` is true, and hide them otherwise.

        Hide them when the ambient animation is disabled, since they would be motionless in mid-air.
        """
        if is_visible:
            self._airborne_root.show()
        else:
            self._airborne_root.hide()


def _add_sprite_batch(
    program_name: str, sprite_attributes: list[tuple[float, float, float, float]], parent: NodePath
) -> NodePath:
    batch_node = models.create_sprite_batch(program_name, sprite_attributes, parent)
    batch_node.set_shader(shaders.load_program(program_name))
    return batch_node
