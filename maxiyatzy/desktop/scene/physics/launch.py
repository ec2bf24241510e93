"""Converts a throw velocity into each die's launch velocity and spin, so that it lands on the lawn and rolls.

A throw velocity is in die widths per second, with X to the right and Y away from the player.
"""

import itertools
import math
import random
from collections.abc import Sequence

from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.animation import interpolate_linear
from maxiyatzy.desktop.scene.physics import lawn
from maxiyatzy.desktop.scene.physics.bodies import GRAVITY, TOUCHDOWN_HEIGHT, BodyState
from maxiyatzy.desktop.scene.physics.rotation import UP, Pose, convert_vector_to_quat, sample_unit_vector

HARD_THROW_SPEED = 35.0  # a fast mouse flick: about 1,100 pixels per second at 1280×720
_INTENSITY_SPEED_SCALE = 25.0  # the throw speed that gives about 75% of the full intensity
_DEFAULT_THROW_SPEED_RANGE = (13.0, 19.0)
_DEFAULT_THROW_DEGREES_RANGE = (15.0, 165.0)  # anticlockwise from +X

# Each range runs from intensity 0 (a drop) to intensity 1 (the hardest throw).
_MIN_AIR_TIME_RANGE_S = (0.33, 0.25)  # time needed to rotate a mesh to its target face unnoticed
_FREE_FALL_FRACTION_RANGE = (1.0, 0.7)  # a hard throw from a height also gets a downward velocity
_ANGULAR_SPEED_RANGE = (11.0, 21.0)  # radians per second
_MAX_LAUNCH_SPEED = 17.5
_MAX_ROLL_CLEARANCE = 4.8  # distance to the wall that the hardest throw needs

_OVER_WALL_AIR_TIME_S = 0.35  # minimum air time for dice that must clear the wall
_MAX_RETURN_SPEED = 19.0  # for a die released outside the lawn
_DELAY_PER_HEIGHT_S = 0.03  # per die width above the lowest die, to stagger the landings
_SPREAD_RATE = 1.5  # outward speed per die width from the group's centre
_SPIN_AXIS_JITTER = 0.45  # random deviation of a hard throw's spin axis from forward rolling
_LANDING_SPACING = 1.9
_WALL_CLEARANCE = 1.5
_RELAXATION_ITERATIONS = 6
_MAX_DEFLECTION_DEGREES = 78
_DEFLECTIONS = [
    convert_vector_to_quat(UP * math.radians(side * degrees))
    for degrees in range(0, _MAX_DEFLECTION_DEGREES + 1, 6)
    for side in (1, -1)
]


def generate_throw_velocity(rng: random.Random) -> Vec3:
    """Return a random medium-speed throw velocity directed left, away or right, for a throw without a drag."""
    angle_radians = math.radians(rng.uniform(*_DEFAULT_THROW_DEGREES_RANGE))
    return Vec3(math.cos(angle_radians), math.sin(angle_radians), 0) * rng.uniform(*_DEFAULT_THROW_SPEED_RANGE)


def compute_launch_states(poses: Sequence[Pose], throw_velocity: Vec3, rng: random.Random) -> list[BodyState]:
    """Return the initial `BodyState` of each die in `poses`, for a release at `throw_velocity`."""
    # The intensity is 0 for a drop, and near 1 for the hardest throw.
    intensity = math.tanh(throw_velocity.length() / _INTENSITY_SPEED_SCALE)
    positions = [pose.position for pose in poses]
    centroid = sum(positions, Vec3(0)) / len(positions)
    min_height = min(position.z for position in positions)
    heading = _find_clear_heading(centroid, throw_velocity.normalized(), _MAX_ROLL_CLEARANCE * intensity)
    first_landing_time_s = _compute_air_time_s(positions, intensity)
    air_times_s = [first_landing_time_s + (position.z - min_height) * _DELAY_PER_HEIGHT_S for position in positions]
    target_points = []
    for position, air_time_s in zip(positions, air_times_s, strict=True):
        speed = _MAX_LAUNCH_SPEED * intensity * rng.uniform(0.9, 1.1)
        target_points.append(position + (heading * speed + (position - centroid) * _SPREAD_RATE) * air_time_s)
    landing_points = _separate_landing_points(target_points)
    launch_states = []
    for pose, air_time_s, landing_point in zip(poses, air_times_s, landing_points, strict=True):
        displacement = landing_point + UP * TOUCHDOWN_HEIGHT - pose.position
        flight_duration_s = max(air_time_s, displacement.xy.length() / _MAX_RETURN_SPEED)
        spin_axis = (UP.cross(heading) * intensity + sample_unit_vector(rng) * _SPIN_AXIS_JITTER).normalized()
        velocity = displacement / flight_duration_s + UP * (GRAVITY * flight_duration_s / 2)
        angular_speed = interpolate_linear(*_ANGULAR_SPEED_RANGE, intensity)
        launch_states.append(BodyState(pose, velocity, spin_axis * angular_speed))
    return launch_states


def _compute_air_time_s(positions: Sequence[Vec3], intensity: float) -> float:
    """Return the seconds until the lowest die in `positions` lands, for an `intensity` in [0, 1]."""
    free_fall_time_s = math.sqrt(2 * max(min(position.z for position in positions) - TOUCHDOWN_HEIGHT, 0) / GRAVITY)
    must_clear_wall = any(
        lawn.compute_normalized_radius(position.x, position.y, inset=TOUCHDOWN_HEIGHT) > 1 for position in positions
    )
    min_air_time_s = _OVER_WALL_AIR_TIME_S if must_clear_wall else interpolate_linear(*_MIN_AIR_TIME_RANGE_S, intensity)
    return max(min_air_time_s, free_fall_time_s * interpolate_linear(*_FREE_FALL_FRACTION_RANGE, intensity))


def _find_clear_heading(position: Vec3, heading: Vec3, clearance: float) -> Vec3:
    """Return the direction closest to `heading` that has `clearance` units of lawn ahead of `position`."""

    def compute_end_radius(direction: Vec3) -> float:
        return lawn.compute_normalized_radius(*(position + direction * clearance).xy)

    candidate_directions = [Vec3(deflection.xform(heading)) for deflection in _DEFLECTIONS]
    # Choose the smallest deflection that ends on the lawn, or else the one that ends nearest to it.
    return min(candidate_directions, key=lambda direction: max(compute_end_radius(direction), 1))


def _separate_landing_points(target_points: Sequence[Vec3]) -> list[Vec3]:
    """Return ground positions near `target_points`, clear of the wall and, where possible, of each other."""
    landing_points = [Vec3(landing_point.x, landing_point.y, 0) for landing_point in target_points]
    for _ in range(_RELAXATION_ITERATIONS):
        for first_index, second_index in itertools.combinations(range(len(landing_points)), 2):
            separation = landing_points[second_index] - landing_points[first_index]
            correction_offset = separation.normalized() * (max(_LANDING_SPACING - separation.length(), 0) / 2)
            landing_points[first_index] -= correction_offset
            landing_points[second_index] += correction_offset
        landing_points = [
            point / max(lawn.compute_normalized_radius(point.x, point.y, inset=_WALL_CLEARANCE), 1)
            for point in landing_points
        ]
    return landing_points
