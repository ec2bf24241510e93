"""Playback of one throw: simulated motion, corrected so that the dice end on the rolled faces."""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from panda3d.core import LQuaternionf as Quat
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.scene.physics import launch, throw_planner
from maxiyatzy.desktop.scene.physics.bodies import TOUCHDOWN_HEIGHT, BodyState, Impact
from maxiyatzy.desktop.scene.physics.roll_simulation import FRAME_DURATION_S
from maxiyatzy.desktop.scene.physics.rotation import (
    Pose,
    compute_shortest_rotation,
    convert_vector_to_quat,
    find_symmetries_for_face,
)
from maxiyatzy.desktop.scene.physics.throw_planner import ThrowRecording

# During the burst the dice follow an analytic ballistic path. That spreads the simulation of the rest over a few
# frames, so the release causes no frame spike.
BURST_S = 0.05
_NEAR_GROUND_HEIGHT = TOUCHDOWN_HEIGHT + 0.1
_EXTRA_REVOLUTIONS = (-2, -1, 0, 1)


@dataclass(frozen=True)
class _SpinCorrection:
    """A constant mid-air rotation that ends at the recorded orientation combined with a cube symmetry."""

    start_rotation: Quat
    rotation_vector: Vec3
    frame_count: int
    symmetry: Quat


class Flight:
    """The poses of the thrown dice as a function of time, from release to rest."""

    def __init__(
        self,
        poses: Sequence[Pose],
        throw_velocity: Vec3,
        faces: Sequence[int],
        rng: random.Random,
        max_attempts: int = throw_planner.MAX_ATTEMPTS,
    ) -> None:
        self._faces = faces
        self._launch_states = launch.compute_launch_states(poses, throw_velocity, rng)
        self._post_burst_states = [state.predict_free_flight(BURST_S) for state in self._launch_states]
        self._planner = throw_planner.plan_throw(self._post_burst_states, rng, max_attempts)
        self._recording: ThrowRecording | None = None
        self._spin_corrections: list[_SpinCorrection] = []

    @property
    def velocity(self) -> Vec3:
        """The mean launch velocity of the dice."""
        return sum((state.velocity for state in self._launch_states), Vec3(0)) / len(self._launch_states)

    @property
    def recording(self) -> ThrowRecording:
        while self._recording is None:
            self._step_planner()
        return self._recording

    @property
    def duration(self) -> float:
        return BURST_S + (len(self.recording.frames) - 1) * FRAME_DURATION_S

    def run_planner(self, budget_seconds: float) -> None:
        """Run the remaining simulation, if any, for up to `budget_seconds` of wall-clock time."""
        deadline_s = time.perf_counter() + budget_seconds
        while self._recording is None and time.perf_counter() < deadline_s:
            self._step_planner()

    def is_finished(self, elapsed_s: float) -> bool:
        return elapsed_s > BURST_S and elapsed_s >= self.duration

    def sample_poses(self, elapsed_s: float) -> list[Pose]:
        """Return each die's mesh pose `elapsed_s` seconds after the release."""
        if elapsed_s <= BURST_S:
            return [state.predict_free_flight(elapsed_s).pose for state in self._launch_states]
        frames = self.recording.frames
        fractional_frame_index = min((elapsed_s - BURST_S) / FRAME_DURATION_S, len(frames) - 1)
        frame_index = min(int(fractional_frame_index), len(frames) - 2)
        poses = []
        for previous_pose, next_pose, correction in zip(
            frames[frame_index], frames[frame_index + 1], self._spin_corrections, strict=True
        ):
            position, rotation = previous_pose.interpolate_to(next_pose, fractional_frame_index - frame_index)
            if fractional_frame_index < correction.frame_count:
                rotation_vector = correction.rotation_vector * (fractional_frame_index / correction.frame_count)
                poses.append(Pose(position, correction.start_rotation * convert_vector_to_quat(rotation_vector)))
            else:
                poses.append(Pose(position, correction.symmetry * rotation))
        return poses

    def get_impacts(self, start_s: float, end_s: float) -> list[Impact]:
        if end_s <= BURST_S:
            return []
        return [impact for impact in self.recording.impacts if start_s < BURST_S + impact.time <= end_s]

    def _step_planner(self) -> None:
        try:
            next(self._planner)
        except StopIteration as stop_iteration:
            self._recording = stop_iteration.value
            trajectories = zip(*stop_iteration.value.frames, strict=True)
            self._spin_corrections = [
                _compute_spin_correction(start_state, trajectory, face)
                for start_state, trajectory, face in zip(
                    self._post_burst_states, trajectories, self._faces, strict=True
                )
            ]


def _compute_spin_correction(start_state: BodyState, trajectory: Sequence[Pose], face: int) -> _SpinCorrection:
    """Return the constant mid-air rotation that makes `trajectory` end with `face` on top.

    Of the candidates, the one closest to the angular velocity of `start_state` is selected.
    """
    touchdown_frame_index = next(
        frame_index for frame_index, pose in enumerate(trajectory) if pose.position.z < _NEAR_GROUND_HEIGHT
    )
    frame_count = max(touchdown_frame_index - 1, 1)
    start_rotation = start_state.pose.rotation
    uncorrected_rotation_vector = start_state.angular_velocity * (frame_count * FRAME_DURATION_S)
    candidate_corrections = []
    for symmetry in find_symmetries_for_face(face, trajectory[-1].rotation):
        rotation_vector = compute_shortest_rotation(start_rotation, symmetry * trajectory[frame_count].rotation)
        for revolution_count in _EXTRA_REVOLUTIONS:
            candidate_vector = rotation_vector + rotation_vector.normalized() * (math.tau * revolution_count)
            candidate_corrections.append(_SpinCorrection(start_rotation, candidate_vector, frame_count, symmetry))
    # A change in angular speed is more noticeable than a change of axis, so weight it more.
    return min(
        candidate_corrections,
        key=lambda candidate: (
            (candidate.rotation_vector - uncorrected_rotation_vector).length()
            + 2 * abs(candidate.rotation_vector.length() - uncorrected_rotation_vector.length())
        ),
    )
