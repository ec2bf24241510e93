"""Moves the dice through a throw: into the bubble, through the air, onto the lawn and into the tray."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from panda3d.core import LQuaternionf as Quat
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.geometry import Point, sort_die_indices
from maxiyatzy.desktop.render.view import CAMERA_DISTANCE
from maxiyatzy.desktop.scene import particles
from maxiyatzy.desktop.scene.bubble import Bubble
from maxiyatzy.desktop.scene.bubble_dice import BubbleDice
from maxiyatzy.desktop.scene.die import Die
from maxiyatzy.desktop.scene.physics import launch, rotation
from maxiyatzy.desktop.scene.physics.bodies import Surface
from maxiyatzy.desktop.scene.physics.flight import Flight
from maxiyatzy.desktop.scene.physics.rotation import UP, Pose
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.scene.tray import Tray

_GRAB_S = 0.17  # time for the unkept dice to move from the tray to the bubble
_MOVE_S = 0.3
_LANDED_PAUSE_S = 0.3  # pause on the lawn, so that the player can read the faces
_STAGGER_S = 0.02
_BUBBLE_REAPPEAR_DELAY_S = _LANDED_PAUSE_S + 0.22  # from rest until the bubble can appear without covering a die
_FAST_FORWARD_SPEED = 3.0
_DOUBLE_PRESS_S = 0.25  # a second press within this time is a double click, and doesn't fast-forward
_SIMULATION_BUDGET_FRACTION = 0.3  # of the frame time
_DIE_HIT_RADIUS = 0.9  # in die widths from the die's centre
_MAX_LAWN_SHADOW_HEIGHT = 4.0  # above this, a die moving to the tray casts no shadow on the lawn
_DROPLET_DRIFT_S = 0.1
_MIN_GRASS_PARTICLE_IMPULSE = 14.0  # a landing with a greater impulse emits grass particles


@dataclass(frozen=True)
class _PendingThrow:
    """A throw that starts once its dice have reached the bubble."""

    throw_velocity: Vec3
    faces: Sequence[int]


class DiceController:
    """Animates the dice between the tray, the bubble and the lawn in response to game events."""

    def __init__(
        self, stage: Stage, particle_system: particles.ParticleSystem, rng: random.Random, dice_count: int
    ) -> None:
        layers, animator = stage.layers, stage.animator
        self._sound = stage.sound
        self._layers = layers
        self._shadows = layers.dynamic.attach_new_node("shadows")
        layers.deferred_nodes.append(self._shadows)
        self._animator = animator
        self._particle_system = particle_system
        self._rng = rng
        self.bubble = Bubble(layers, animator)
        self.has_bubble = True  # if false, the dice that would float in the bubble are hidden
        self.has_shadow_map = False  # if true, the renderer draws the dice's shadows on the lawn
        self.flight: Flight | None = None
        self._flight_time_s = 0.0
        self._flight_speed = 1.0
        self._flight_poses: list[Pose] = []
        self._pending_throw: _PendingThrow | None = None
        self._create_dice(dice_count)

    @property
    def is_at_rest(self) -> bool:
        """Whether no throw is pending or in flight. A throw that was never displayed counts as finished."""
        return self._pending_throw is None and (self.flight is None or self.flight.is_finished(self._flight_time_s))

    @property
    def is_busy(self) -> bool:
        return self.bubble.is_held or self.flight is not None or any(die.is_moving for die in self.dice)

    def set_dice_count(self, dice_count: int) -> None:
        """Recreate the dice and the tray if `dice_count` has changed.

        The caller must then lay out the tray and show the dice.
        """
        if dice_count == len(self.dice):
            return
        self.tray.remove_nodes()
        for die in self.dice:
            die.remove_nodes()
        self._create_dice(dice_count)

    def show_dice(
        self, faces: Sequence[int], keep_mask: Sequence[bool], can_throw: bool, immediately: bool = False
    ) -> None:
        """Display the state between throws, with `faces` in the tray in ascending order.

        If `faces` is empty, all dice are in the bubble.
        """
        has_landed = self.flight is not None
        duration_s = 0 if immediately else _MOVE_S
        self.flight = None
        self._pending_throw = None
        self.bubble.end_drag()
        if faces:
            self._die_index_by_socket = sort_die_indices(faces)
        self._show_locks(keep_mask, is_enabled=bool(faces))
        if faces:
            self._bubble_dice.show_ghosts(_list_unkept_indices(keep_mask) if can_throw else ())
            for socket_index, die_index in enumerate(self._die_index_by_socket):
                if self._tray_assignments.get(die_index) != (socket_index, faces[die_index]):
                    delay_s = _LANDED_PAUSE_S + _STAGGER_S * socket_index if has_landed else 0
                    self._move_die_to_tray(die_index, socket_index, faces[die_index], duration_s, delay_s)
        else:
            self._move_dice_to_bubble(range(len(self.dice)), duration_s)
        if self.has_bubble and (can_throw or not faces):
            self.bubble.animate_in(delay_s=_BUBBLE_REAPPEAR_DELAY_S if has_landed and faces else 0)
        else:
            self.bubble.animate_out()

    def show_partial_roll(self, faces: Sequence[int], keep_mask: Sequence[bool]) -> None:
        """Show `faces` in the first sockets that `keep_mask` leaves unkept.

        The remaining unkept dice move to the bubble.
        """
        self._show_locks(keep_mask, is_enabled=False)
        unkept_socket_die_pairs = [
            (socket_index, die_index)
            for socket_index, die_index in enumerate(self._die_index_by_socket)
            if not keep_mask[die_index]
        ]
        for (socket_index, die_index), face in zip(unkept_socket_die_pairs, faces, strict=False):
            if self._tray_assignments.get(die_index) != (socket_index, face):
                self._move_die_to_tray(die_index, socket_index, face, _MOVE_S, delay_s=0)
        self._move_dice_to_bubble([die_index for _, die_index in unkept_socket_die_pairs[len(faces) :]], _MOVE_S)
        self.bubble.animate_in() if self.has_bubble else self.bubble.animate_out()

    def hide_controls(self) -> None:
        """Hide the locks, and the bubble if it is empty, at the end of a game. `show_dice` restores them."""
        if not self._bubble_dice.die_indices:
            self.bubble.animate_out()
        self.tray.show_locks([False] * len(self.dice), is_enabled=False)

    def grab_bubble(self, keep_mask: Sequence[bool]) -> None:
        self._move_dice_to_bubble(_list_unkept_indices(keep_mask), _GRAB_S)
        self._show_locks(keep_mask, is_enabled=False)
        self.bubble.animate_in()
        self.bubble.begin_drag()
        self.bubble.start_wobble()

    def drag_bubble(self, drag_point: Point) -> None:
        """Set the bubble's drag target to the pixel `drag_point`."""
        self.bubble.set_drag_point(drag_point)

    def throw_dice(self, keep_mask: Sequence[bool], faces: Sequence[int], throw_velocity: Point | None) -> None:
        """Queue a throw of the dice that are false in `keep_mask`, landing on `faces`.

        `throw_velocity` is in die widths per second. None selects a random medium-strength throw.
        """
        if not self.bubble.is_held:
            self.grab_bubble(keep_mask)
        if throw_velocity is None:
            self._pending_throw = _PendingThrow(launch.generate_throw_velocity(self._rng), faces)
        else:
            self._pending_throw = _PendingThrow(Vec3(throw_velocity[0], -throw_velocity[1], 0), faces)
        self._flight_speed = 1.0

    def find_die_on_lawn(self, screen_point: Point) -> int | None:
        """Return the index of the die at `screen_point` that hasn't reached the tray yet, or None."""
        distance_by_die_index = {
            die_index: math.dist(self._layers.view.project_point(die.pose.position), screen_point)
            for die_index, die in enumerate(self.dice)
            if die.is_moving
        }
        hit_indices = [
            die_index
            for die_index, distance in distance_by_die_index.items()
            if distance < _DIE_HIT_RADIUS * self._die_width_pixels
        ]
        return min(hit_indices, key=distance_by_die_index.__getitem__, default=None)

    def accelerate_animations(self) -> None:
        if self.flight is not None and self._flight_time_s > _DOUBLE_PRESS_S:
            self._flight_speed = _FAST_FORWARD_SPEED
        for die in self.dice:
            die.skip_delay()
        self.bubble.skip_appearance_delay()

    def update_frame(self, delta_seconds: float, speed_factor: float, ambient_time: float) -> None:
        """Advance the dice and the bubble by `delta_seconds`.

        The bubble and the dice in it run in real time; other motion is scaled by `speed_factor`.
        """
        if self._pending_throw and self._bubble_dice.have_all_arrived:
            self._start_flight(self._pending_throw)
        if self.flight is not None:
            self._advance_flight(self.flight, delta_seconds, speed_factor)
        else:
            self._bubble_dice.update_frame(delta_seconds, ambient_time, self._sound.play_impact)
        self.bubble.update_frame(delta_seconds, ambient_time)
        for die_index, die in enumerate(self.dice):
            die.update_frame(delta_seconds * speed_factor)
            if die_index in self._tray_assignments and (
                not die.is_moving or die.node.get_z() > _MAX_LAWN_SHADOW_HEIGHT
            ):
                die.update_shadow(self.tray.node, length_scale=0.2, strength=0.0 if die.is_moving else 1.0)
            else:
                die.update_shadow(self._layers.dynamic, length_scale=1.0, strength=float(not self.has_shadow_map))

    @property
    def _die_width_pixels(self) -> float:
        """The on-screen width of a die at the centre of the lawn."""
        return 1 / self._layers.view.get_pixel_size(CAMERA_DISTANCE)

    def _create_dice(self, dice_count: int) -> None:
        self.tray = Tray(self._layers, self._animator, dice_count)
        self.dice = [Die(self._layers.dynamic, self._shadows) for _ in range(dice_count)]
        self._bubble_dice = BubbleDice(self.bubble, self.dice, self._animator, self._rng)
        self._die_index_by_socket = list(range(dice_count))
        # Die index to (socket, face), including dice still moving there.
        self._tray_assignments: dict[int, tuple[int, int]] = {}

    def _show_locks(self, keep_mask: Sequence[bool], is_enabled: bool) -> None:
        self.tray.show_locks([keep_mask[die_index] for die_index in self._die_index_by_socket], is_enabled)

    def _move_die_to_tray(
        self, die_index: int, socket_index: int, face: int, duration_s: float, delay_s: float
    ) -> None:
        die = self.dice[die_index]
        symmetries = rotation.find_symmetries_for_face(face, Quat())
        socket_rotation = self.tray.get_die_rotation(socket_index)
        nearest_symmetry = min(
            symmetries,
            key=lambda symmetry: rotation.compute_shortest_rotation(
                die.pose.rotation, symmetry * socket_rotation
            ).length(),
        )
        numeral_up_axis = Vec3(0, 1, 0) if rotation.FACE_NORMALS[face].z else UP
        upright_symmetry = max(symmetries, key=lambda symmetry: symmetry.xform(numeral_up_axis).y)

        def get_socket_transform() -> tuple[Pose, float]:
            symmetry = upright_symmetry if die.has_numerals else nearest_symmetry
            return Pose(
                self.tray.get_die_position(socket_index), symmetry * self.tray.get_die_rotation(socket_index)
            ), self.tray.scale

        self._tray_assignments[die_index] = (socket_index, face)
        die.move_to_target(get_socket_transform, duration_s, delay_s)

    def _move_dice_to_bubble(self, die_indices: Sequence[int], duration_s: float) -> None:
        for die_index in die_indices:
            self._tray_assignments.pop(die_index, None)
        self._bubble_dice.collect_dice(die_indices, duration_s, is_visible=self.has_bubble)

    def _start_flight(self, pending_throw: _PendingThrow) -> None:
        self._flight_poses = self._bubble_dice.poses
        self.flight = Flight(self._flight_poses, pending_throw.throw_velocity, pending_throw.faces, self._rng)
        self._flight_time_s = 0.0
        self._pending_throw = None
        for flight_index, die_index in enumerate(self._bubble_dice.die_indices):
            self.dice[die_index].move_to_target(partial(self._get_flight_transform, flight_index), duration_s=0)
        self._bubble_dice.clear_dice()
        centre, radius = self.bubble.screen_circle
        drift_end_point = self._layers.view.project_point(
            self.bubble.position + self.flight.velocity * _DROPLET_DRIFT_S
        )
        self._particle_system.emit_burst(
            particles.DROPLETS, centre, radius, drift=(drift_end_point[0] - centre[0], drift_end_point[1] - centre[1])
        )
        self.bubble.play_burst(pending_throw.throw_velocity)
        self._sound.play_sound("pop", pitch=self._rng.uniform(0.92, 1.1))

    def _get_flight_transform(self, flight_index: int) -> tuple[Pose, float]:
        """Return the pose and scale of the die at `flight_index` among the thrown dice."""
        return self._flight_poses[flight_index], 1.0

    def _advance_flight(self, flight: Flight, delta_seconds: float, speed_factor: float) -> None:
        flight.run_planner(delta_seconds * _SIMULATION_BUDGET_FRACTION)
        previous_flight_time_s = self._flight_time_s
        self._flight_time_s += delta_seconds * max(speed_factor, self._flight_speed)
        self._flight_poses = flight.sample_poses(self._flight_time_s)
        for impact in flight.get_impacts(previous_flight_time_s, self._flight_time_s):
            self._sound.play_impact(impact)
            if impact.surface is Surface.GRASS and impact.impulse > _MIN_GRASS_PARTICLE_IMPULSE:
                impact_point = self._layers.view.project_point(impact.position)
                self._particle_system.emit_burst(
                    particles.GRASS, impact_point, self._die_width_pixels, drift=(0, -0.7 * self._die_width_pixels)
                )


def _list_unkept_indices(keep_mask: Sequence[bool]) -> list[int]:
    return [die_index for die_index, is_kept in enumerate(keep_mask) if not is_kept]
