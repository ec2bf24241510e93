"""The dice inside the bubble, which float while it is idle and collide while it is dragged."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.animation import AnimatedValue, Animator, apply_ease_out, apply_ease_out_back
from maxiyatzy.desktop.scene.bubble import Bubble
from maxiyatzy.desktop.scene.die import Die
from maxiyatzy.desktop.scene.physics import rotation
from maxiyatzy.desktop.scene.physics.bodies import Impact, Surface
from maxiyatzy.desktop.scene.physics.rotation import UP, Pose
from maxiyatzy.desktop.scene.physics.shake_simulation import ShakeSimulation

# At the vertices of an octahedron, the dice can't touch each other or the bubble.
FLOAT_OFFSETS = [normal * 1.32 for normal in rotation.FACE_NORMALS.values()]
_ORBIT_TILT = rotation.convert_vector_to_quat(Vec3(0.5, 0.62, 0))
_ORBIT_RATE = 0.3  # radians per second
_TUMBLE_RATE = 0.45
_GHOST_SCALE = 0.84
_HIDDEN_SCALE = 0.001
_GHOST_TRANSITION_S = 0.25
_FULL_RIPPLE_IMPULSE = 16.0


class BubbleDice:
    """Positions the dice to be thrown, and a translucent ghost of each such die that is still in the tray."""

    def __init__(self, bubble: Bubble, dice: Sequence[Die], animator: Animator, rng: random.Random) -> None:
        self._bubble = bubble
        self._dice = dice
        self._tumble_axes = [rotation.sample_unit_vector(rng) for _ in dice]
        self._selection_weights = [AnimatedValue(animator, 0.0) for _ in dice]  # 1 for a die that will be thrown
        self._ghost_indices: set[int] = set()
        self._shake_simulation: ShakeSimulation | None = None
        self._poses: dict[int, Pose] = {}  # in world space, by die index
        self._scale = 1.0
        self.die_indices: list[int] = []  # dice (not ghosts) that are in the bubble or moving to it
        self._update_floating_poses(ambient_time=0.0)

    @property
    def have_all_arrived(self) -> bool:
        return not any(self._dice[die_index].is_moving for die_index in self.die_indices)

    @property
    def poses(self) -> list[Pose]:
        """The world poses of the dice in `die_indices`."""
        return [self._poses[die_index] for die_index in self.die_indices]

    def show_ghosts(self, die_indices: Sequence[int]) -> None:
        """Remove all opaque dice from the bubble, and show translucent copies of `die_indices`."""
        self._shake_simulation = None
        self.die_indices = []
        self._ghost_indices.update(die_indices)
        self._set_selection_weights(die_indices, _GHOST_TRANSITION_S)

    def collect_dice(self, die_indices: Sequence[int], duration_s: float, is_visible: bool) -> None:
        """Move `die_indices` into the bubble over `duration_s`. Each die replaces its ghost on arrival."""
        self._scale = 1.0 if is_visible else _HIDDEN_SCALE
        if list(die_indices) == self.die_indices and self._shake_simulation is None:
            return
        self._shake_simulation = None
        self.die_indices = list(die_indices)
        self._set_selection_weights(die_indices, duration_s)
        for die_index in die_indices:
            self._dice[die_index].move_to_target(partial(self._get_target_transform, die_index), duration_s)

    def clear_dice(self) -> None:
        """Remove all dice and ghosts immediately, for when the bubble bursts."""
        self._shake_simulation = None
        self.die_indices = []
        self._ghost_indices.clear()
        self._set_selection_weights((), 0)
        self._update_ghost_poses()

    def update_frame(self, delta_seconds: float, ambient_time: float, on_impact: Callable[[Impact], object]) -> None:
        """Advance the bubble's spring and dice by `delta_seconds`, calling `on_impact` per collision."""
        bubble = self._bubble
        self._ghost_indices -= {die_index for die_index in self.die_indices if not self._dice[die_index].is_moving}
        if bubble.is_held and self._shake_simulation is None and self.have_all_arrived:
            poses = [Pose(pose.position - bubble.position, pose.rotation) for pose in self.poses]
            self._shake_simulation = ShakeSimulation(poses, bubble.spring)
        spring_target = bubble.compute_spring_target(delta_seconds, ambient_time)
        if self._shake_simulation is None:
            bubble.spring.simulate_frame(spring_target, delta_seconds)
            self._update_floating_poses(ambient_time)
        else:
            for impact in self._shake_simulation.simulate_frame(spring_target, delta_seconds):
                if impact.surface is Surface.BUBBLE:
                    bubble.add_ripple(impact.position, min(impact.impulse / _FULL_RIPPLE_IMPULSE, 1))
                on_impact(impact)
            for die_index, pose in zip(self.die_indices, self._shake_simulation.poses, strict=True):
                self._poses[die_index] = Pose(pose.position + bubble.position, pose.rotation)
        self._update_ghost_poses()

    def _set_selection_weights(self, die_indices: Sequence[int], duration_s: float) -> None:
        for die_index, selection_weight in enumerate(self._selection_weights):
            if not duration_s:
                selection_weight.set_value_immediately(float(die_index in die_indices))
            else:
                selection_weight.animate_to_value(
                    float(die_index in die_indices),
                    duration_s,
                    apply_ease_out_back if die_index in die_indices else apply_ease_out,
                )

    def _get_target_transform(self, die_index: int) -> tuple[Pose, float]:
        return self._poses[die_index], self._scale

    def _update_floating_poses(self, ambient_time: float) -> None:
        orbit_rotation = _ORBIT_TILT * rotation.convert_vector_to_quat(UP * (0.4 + ambient_time * _ORBIT_RATE))
        weights = [min(selection_weight.value, 1) for selection_weight in self._selection_weights]
        centroid = sum((FLOAT_OFFSETS[die_index] * weight for die_index, weight in enumerate(weights)), Vec3(0)) / max(
            sum(weights), 1
        )
        for die_index, tumble_axis in enumerate(self._tumble_axes):
            position = self._bubble.position + Vec3(orbit_rotation.xform(FLOAT_OFFSETS[die_index] - centroid))
            self._poses[die_index] = Pose(
                position, rotation.convert_vector_to_quat(tumble_axis * (2 + ambient_time * _TUMBLE_RATE))
            )

    def _update_ghost_poses(self) -> None:
        bubble_centre = self._bubble.position
        bubble_scale = self._bubble.scale.value
        for die_index, die in enumerate(self._dice):
            ghost_scale = (
                _GHOST_SCALE * bubble_scale * self._selection_weights[die_index].value
                if die_index in self._ghost_indices
                else 0
            )
            position, orientation = self._poses[die_index]
            die.set_ghost_transform(
                Pose(bubble_centre + (position - bubble_centre) * bubble_scale, orientation), ghost_scale
            )
