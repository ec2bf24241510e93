"""Measures how far thrown dice roll, using the game's shaking, aiming and planning code without a window."""

import itertools
import math
import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.render.view import CameraView
from maxiyatzy.desktop.scene.bubble import REST_POSITION
from maxiyatzy.desktop.scene.bubble_dice import FLOAT_OFFSETS
from maxiyatzy.desktop.scene.drag_constraint import DragConstraint
from maxiyatzy.desktop.scene.physics import rotation
from maxiyatzy.desktop.scene.physics.bodies import TOUCHDOWN_HEIGHT
from maxiyatzy.desktop.scene.physics.flight import Flight
from maxiyatzy.desktop.scene.physics.launch import HARD_THROW_SPEED
from maxiyatzy.desktop.scene.physics.roll_simulation import FRAME_DURATION_S
from maxiyatzy.desktop.scene.physics.rotation import Pose
from maxiyatzy.desktop.scene.physics.shake_simulation import DampedSpring, ShakeSimulation
from maxiyatzy.rules.catalog import DEFAULT_RULES

_THROW_COUNT = 200
_SHAKE_FRAMES = 24
_FLICK_FRAMES = 7
_DIE_PIXELS = 32


@dataclass(frozen=True)
class DieTravel:
    """The motion of one die after it first touches the ground."""

    distance: float  # in die widths
    tumble_count: int  # number of times that its top face changes


def measure_throws(throw_count: int = _THROW_COUNT) -> dict[str, float]:
    """Return median metrics of `throw_count` drops and as many hard throws, in evenly spaced directions."""
    rng = random.Random(1)
    angles = [math.tau * throw_index / throw_count for throw_index in range(throw_count)]
    hard_flights = [
        simulate_throw(Vec3(math.cos(angle), math.sin(angle), 0) * HARD_THROW_SPEED, rng) for angle in angles
    ]
    drop_flights = [simulate_throw(Vec3(0), rng) for _ in range(throw_count)]
    hard_travels = [travel for flight in hard_flights for travel in measure_die_travels(flight)]
    return {
        "path_hard": statistics.median(travel.distance for travel in hard_travels),
        "path_drop": statistics.median(
            travel.distance for flight in drop_flights for travel in measure_die_travels(flight)
        ),
        "tumbles_hard": statistics.median(travel.tumble_count for travel in hard_travels),
        "seconds_hard": statistics.median(flight.duration for flight in hard_flights),
        "tries_hard": statistics.median(flight.recording.attempt_count for flight in hard_flights),
    }


def simulate_throw(throw_velocity: Vec3, rng: random.Random, dice_count: int = DEFAULT_RULES.dice_count) -> Flight:
    """Simulate a throw of `dice_count` dice at `throw_velocity`, and return the flight.

    The bubble is shaken, moved briefly at that velocity and released.
    """
    poses = [
        Pose(float_offset, rotation.convert_vector_to_quat(rotation.sample_unit_vector(rng)))
        for float_offset in FLOAT_OFFSETS
    ]
    spring = DampedSpring(REST_POSITION)
    shake_simulation = ShakeSimulation(poses[:dice_count], spring)
    for _ in range(_SHAKE_FRAMES):
        shake_simulation.simulate_frame(REST_POSITION + rotation.sample_unit_vector(rng), FRAME_DURATION_S)
    view = CameraView()
    view.set_viewport((1280, 720), (0, 0), _DIE_PIXELS)
    drag_constraint = DragConstraint(view, REST_POSITION)
    x, y = view.project_point(REST_POSITION)
    for frame_number in range(1, _FLICK_FRAMES + 1):
        pointer_offset = throw_velocity * (frame_number * FRAME_DURATION_S * _DIE_PIXELS)
        shake_simulation.simulate_frame(
            drag_constraint.compute_target((x + pointer_offset.x, y - pointer_offset.y), FRAME_DURATION_S),
            FRAME_DURATION_S,
        )
    release_poses = [Pose(pose.position + spring.position, pose.rotation) for pose in shake_simulation.poses]
    return Flight(release_poses, throw_velocity, [rng.randint(1, 6) for _ in release_poses], rng)


def measure_die_travels(flight: Flight) -> list[DieTravel]:
    """Return the rolling distance and tumble count of each die in `flight`."""
    return [_measure_travel(trajectory) for trajectory in zip(*flight.recording.frames, strict=True)]


def _measure_travel(trajectory: Sequence[Pose]) -> DieTravel:
    ground_poses = itertools.dropwhile(lambda pose: pose.position.z > TOUCHDOWN_HEIGHT, trajectory)
    pose_pairs = list(itertools.pairwise(ground_poses))
    return DieTravel(
        distance=sum(
            (next_pose.position - previous_pose.position).xy.length() for previous_pose, next_pose in pose_pairs
        ),
        tumble_count=sum(
            rotation.get_top_face(previous_pose.rotation) != rotation.get_top_face(next_pose.rotation)
            for previous_pose, next_pose in pose_pairs
        ),
    )
