"""Simulates a throw to rest ahead of playback, retrying until the result is valid.

A throw is retried at a similar strength if a die leaves the lawn, rests tilted or touching another, or hits the
invisible part of the wall. (The collision wall is higher than the visible one, so that dice can't tumble over it.)
After `MAX_ATTEMPTS` a scripted fallback drops the dice in a row.
"""

import itertools
import random
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.scene.physics.bodies import GRAVITY, BodyState, Impact, Surface
from maxiyatzy.desktop.scene.physics.roll_simulation import FRAME_DURATION_S, RollSimulation
from maxiyatzy.desktop.scene.physics.rotation import (
    UP,
    Pose,
    compute_gap,
    compute_tilt_degrees,
    convert_vector_to_quat,
    sample_unit_vector,
)

MAX_ATTEMPTS = 24
_MAX_DURATION_S = 2.5
_REQUIRED_REST_FRAMES = 4
_MIN_GAP = 0.05
_MAX_TILT_DEGREES = 1.0
_REST_HEIGHT_TOLERANCE = 0.03  # for a die that lies flat on the ground

# Perturbation of the launch state on each retry.
_VELOCITY_JITTER = 1.2
_ANGULAR_VELOCITY_JITTER = 3.0
_INWARD_SPEED_PER_ATTEMPT = 0.5

_FALLBACK_FALL_S = 0.4
_FALLBACK_BOUNCE_S = 0.2
_FALLBACK_SPACING = 1.8


@dataclass(frozen=True)
class ThrowRecording:
    """The poses and impacts of a valid simulated throw."""

    frames: list[list[Pose]]  # one entry every `FRAME_DURATION_S`
    impacts: list[Impact]
    attempt_count: int


def plan_throw(
    launch_states: Sequence[BodyState], rng: random.Random, max_attempts: int
) -> Generator[None, None, ThrowRecording]:
    """Simulate throws until one is valid, and return its recording.

    Yields after each simulated frame, so that the caller can spread the work over rendered frames. Each retry perturbs
    `launch_states` slightly.
    """
    for attempt_index in range(max_attempts):
        simulation = RollSimulation(
            [_perturb_state(state, attempt_index, rng) for state in launch_states] if attempt_index else launch_states
        )
        rest_frame_count = 0
        while (
            rest_frame_count < _REQUIRED_REST_FRAMES
            and simulation.elapsed_s < _MAX_DURATION_S
            and not simulation.has_failed
        ):
            simulation.simulate_frame()
            rest_frame_count = rest_frame_count + 1 if simulation.is_at_rest else 0
            yield
        frames = simulation.frames[: 1 - _REQUIRED_REST_FRAMES]
        is_at_rest = rest_frame_count == _REQUIRED_REST_FRAMES
        if is_at_rest and not simulation.has_failed and _are_rest_poses_valid(frames[-1]):
            return ThrowRecording(frames, simulation.impacts, attempt_index + 1)
    return _build_fallback_recording([state.pose.position for state in launch_states], max_attempts + 1)


def _perturb_state(launch_state: BodyState, attempt_index: int, rng: random.Random) -> BodyState:
    inward_speed = _INWARD_SPEED_PER_ATTEMPT * min(attempt_index, 8)
    inward_velocity = Vec3(-launch_state.pose.position.xy, 0).normalized() * inward_speed
    velocity = launch_state.velocity + inward_velocity + sample_unit_vector(rng) * _VELOCITY_JITTER
    angular_velocity = launch_state.angular_velocity + sample_unit_vector(rng) * _ANGULAR_VELOCITY_JITTER
    return BodyState(launch_state.pose, velocity, angular_velocity)


def _are_rest_poses_valid(poses: Sequence[Pose]) -> bool:
    are_all_flat = all(
        compute_tilt_degrees(pose.rotation) < _MAX_TILT_DEGREES and abs(pose.position.z - 0.5) < _REST_HEIGHT_TOLERANCE
        for pose in poses
    )
    return are_all_flat and all(
        compute_gap(first_pose, second_pose) >= _MIN_GAP for first_pose, second_pose in itertools.combinations(poses, 2)
    )


def _build_fallback_recording(start_positions: Sequence[Vec3], attempt_count: int) -> ThrowRecording:
    """Build a scripted recording in which dice fall from `start_positions` into a row and bounce once."""
    fall_frame_count = round(_FALLBACK_FALL_S / FRAME_DURATION_S)
    bounce_frame_count = round(_FALLBACK_BOUNCE_S / FRAME_DURATION_S)
    die_indices = range(len(start_positions))
    indices_by_x = sorted(die_indices, key=lambda die_index: start_positions[die_index].x)
    landing_points = [
        Vec3(_FALLBACK_SPACING * (indices_by_x.index(die_index) - (len(die_indices) - 1) / 2), 0, 0.5)
        for die_index in die_indices
    ]

    def compute_pose(die_index: int, frame_index: int) -> Pose:
        landing_point = landing_points[die_index]
        bounce_frame_index = frame_index - fall_frame_count
        if frame_index <= fall_frame_count:
            position = _sample_ballistic_arc(start_positions[die_index], landing_point, fall_frame_count, frame_index)
        else:
            position = _sample_ballistic_arc(landing_point, landing_point, bounce_frame_count, bounce_frame_index)
        return Pose(position, convert_vector_to_quat(UP * (die_index + 0.05 * frame_index)))

    frames = [
        [compute_pose(die_index, frame_index) for die_index in die_indices]
        for frame_index in range(fall_frame_count + bounce_frame_count + 1)
    ]
    impacts = [
        Impact(frame_index * FRAME_DURATION_S, Surface.GRASS, impulse, landing_points[0])
        for frame_index, impulse in ((fall_frame_count, 25), (fall_frame_count + bounce_frame_count, 6))
    ]
    return ThrowRecording(frames, impacts, attempt_count)


def _sample_ballistic_arc(start_position: Vec3, end_position: Vec3, frame_count: int, frame_index: int) -> Vec3:
    progress = frame_index / frame_count
    arc_height = GRAVITY * (frame_count * FRAME_DURATION_S) ** 2 / 2 * progress * (1 - progress)
    return start_position + (end_position - start_position) * progress + UP * arc_height
