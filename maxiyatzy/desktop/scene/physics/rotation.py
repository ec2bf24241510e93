"""Cube rotation maths: the top face, the 24 symmetries, and quaternion operations that `Quat` lacks."""

import math
import random
from typing import NamedTuple

from panda3d.core import LQuaternionf as Quat
from panda3d.core import LVector3f as Vec3

UP = Vec3(0, 0, 1)
FACE_NORMALS = {1: UP, 6: -UP, 2: Vec3(0, -1, 0), 5: Vec3(0, 1, 0), 3: Vec3(1, 0, 0), 4: Vec3(-1, 0, 0)}


class Pose(NamedTuple):
    """A die's position and orientation."""

    position: Vec3
    rotation: Quat

    def interpolate_to(self, end_pose: "Pose", fraction: float) -> "Pose":
        position = self.position + (end_pose.position - self.position) * fraction
        return Pose(position, slerp(self.rotation, end_pose.rotation, fraction))


def get_top_face(rotation: Quat) -> int:
    return max(FACE_NORMALS, key=lambda face: rotation.xform(FACE_NORMALS[face]).z)


def compute_tilt_degrees(rotation: Quat) -> float:
    """Return the angle between the vertical and the top face's normal, for a die at `rotation`."""
    return math.degrees(math.acos(min(1.0, rotation.xform(FACE_NORMALS[get_top_face(rotation)]).z)))


def compute_gap(first_pose: Pose, second_pose: Pose) -> float:
    """Return the largest separation of dice at `first_pose` and `second_pose` along their edge axes.

    It is negative if unrounded cubes would overlap.
    """
    edge_directions = [
        pose.rotation.xform(axis) for pose in (first_pose, second_pose) for axis in (Vec3(1, 0, 0), Vec3(0, 1, 0), UP)
    ]
    separation = second_pose.position - first_pose.position
    return max(
        abs(separation.dot(axis)) - sum(abs(edge.dot(axis)) for edge in edge_directions) / 2 for axis in edge_directions
    )


def convert_vector_to_quat(rotation_vector: Vec3) -> Quat:
    """Return the rotation about `rotation_vector` by its length in radians."""
    rotation = Quat()
    if (angle := rotation_vector.length()) > 1e-6:
        rotation.set_from_axis_angle_rad(angle, rotation_vector / angle)
    return rotation


def compute_shortest_rotation(start_rotation: Quat, end_rotation: Quat) -> Vec3:
    """Return the shortest world-space rotation vector from `start_rotation` to `end_rotation`."""
    real, i, j, k = start_rotation.conjugate() * end_rotation
    axis = Vec3(i, j, k) if real >= 0 else Vec3(-i, -j, -k)
    half_angle_sine = axis.length()
    return axis * (2 * math.atan2(half_angle_sine, abs(real)) / half_angle_sine) if half_angle_sine > 1e-6 else Vec3(0)


def slerp(start_rotation: Quat, end_rotation: Quat, fraction: float) -> Quat:
    return start_rotation * convert_vector_to_quat(compute_shortest_rotation(start_rotation, end_rotation) * fraction)


def sample_unit_vector(rng: random.Random) -> Vec3:
    return Vec3(rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1)).normalized()


def _build_cube_symmetries() -> tuple[Quat, ...]:
    quarter_turn_radians = math.pi / 2
    tilt_vectors = [Vec3(quarter_turn_radians * quarter_turn_count, 0, 0) for quarter_turn_count in range(4)]
    tilt_vectors += [Vec3(0, quarter_turn_radians, 0), Vec3(0, -quarter_turn_radians, 0)]
    return tuple(
        convert_vector_to_quat(tilt) * convert_vector_to_quat(UP * (quarter_turn_radians * quarter_turn_count))
        for tilt in tilt_vectors
        for quarter_turn_count in range(4)
    )


CUBE_SYMMETRIES = _build_cube_symmetries()


def find_symmetries_for_face(face: int, rotation: Quat) -> list[Quat]:
    """Return the four cube symmetries that put `face` on top for a body that rests at `rotation`."""
    return [symmetry for symmetry in CUBE_SYMMETRIES if (symmetry * rotation).xform(FACE_NORMALS[face]).z > 0.7]
