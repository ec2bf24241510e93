"""Simulation of the dice colliding inside the dragged bubble.

Dice would tunnel through a moving shell on slow frames. The shell is therefore static, the dice are simulated in its
reference frame, and its acceleration is applied to them as gravity.
"""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from panda3d.bullet import BulletBoxShape, BulletTriangleMesh, BulletTriangleMeshShape, BulletWorld
from panda3d.core import LPoint3f as Point3
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.scene.physics.bodies import (
    TIME_STEP_S,
    Impact,
    ImpactDetector,
    Surface,
    add_die_body,
    create_rigid_body,
    get_body_pose,
)
from maxiyatzy.desktop.scene.physics.rotation import Pose

SHELL_RADIUS = 2.4
MAX_FRAME_S = 1 / 15
_GRAVITY = Vec3(0, 0, -40)
_MAX_ACCELERATION = 160.0
_MAX_SPEED = 18.0
_MAX_ANGULAR_SPEED = 30.0
_SPRING_FREQUENCY = 30.0  # radians per second; the bubble lags its target by 2 / this seconds
_MIN_AUDIBLE_IMPULSE = 4.0


class DampedSpring:
    """A critically damped spring that moves the bubble's centre toward a target."""

    def __init__(self, position: Vec3) -> None:
        self.position = Vec3(position)
        self.velocity = Vec3(0)

    def simulate_step(self, target_position: Vec3, delta_seconds: float) -> Vec3:
        damping = self.velocity * (2 * _SPRING_FREQUENCY)
        acceleration = (target_position - self.position) * _SPRING_FREQUENCY**2 - damping
        self.velocity += acceleration * delta_seconds
        self.position += self.velocity * delta_seconds
        return acceleration

    def simulate_frame(self, target_position: Vec3, delta_seconds: float) -> None:
        """Advance by `delta_seconds`, in substeps short enough for numerical stability."""
        step_count = math.ceil(delta_seconds / TIME_STEP_S)
        for _ in range(step_count):
            self.simulate_step(target_position, delta_seconds / step_count)


class ShakeSimulation:
    """Simulates the shake at a fixed time step.

    It interpolates between the last two steps, to avoid judder at high refresh rates.
    """

    def __init__(self, poses: Sequence[Pose], spring: DampedSpring) -> None:
        """Create one die body for each of `poses`, which are relative to the bubble's centre.

        `spring` is updated every frame with the interpolated state for display.
        """
        self._displayed_spring = spring
        self._spring = DampedSpring(spring.position)
        self._spring.velocity = Vec3(spring.velocity)
        self._previous_centre = Vec3(spring.position)
        self._previous_poses = list(poses)
        self._world = BulletWorld()
        shell_body = create_rigid_body(Surface.BUBBLE, friction=0.5, restitution=0.6)
        shell_body.add_shape(_build_shell_shape())
        self._world.attach(shell_body)
        cube_shape = BulletBoxShape(Vec3(0.5))  # cheaper than a rounded cube, and the dice don't need to roll
        self._die_bodies = [
            add_die_body(self._world, cube_shape, pose, friction=0.5, restitution=0.6) for pose in poses
        ]
        for die_body in self._die_bodies:
            die_body.set_angular_damping(0.2)
        self._impact_detector = ImpactDetector(self._world, _MIN_AUDIBLE_IMPULSE)
        self._time_accumulator_s = 0.0

    @property
    def poses(self) -> list[Pose]:
        fraction = self._time_accumulator_s / TIME_STEP_S
        return [
            previous_pose.interpolate_to(get_body_pose(die_body), fraction)
            for previous_pose, die_body in zip(self._previous_poses, self._die_bodies, strict=True)
        ]

    def simulate_frame(self, target_position: Vec3, delta_seconds: float) -> list[Impact]:
        """Advance the spring toward `target_position` and the dice by `delta_seconds`; return the impacts."""
        self._time_accumulator_s += min(delta_seconds, MAX_FRAME_S)
        impacts = []
        while self._time_accumulator_s >= TIME_STEP_S:
            self._time_accumulator_s -= TIME_STEP_S
            if self._time_accumulator_s < TIME_STEP_S:  # the frame's last step
                self._previous_centre = Vec3(self._spring.position)
                self._previous_poses = [get_body_pose(die_body) for die_body in self._die_bodies]
            acceleration = self._spring.simulate_step(target_position, TIME_STEP_S)
            self._world.set_gravity(_GRAVITY - _clamp_length(acceleration, _MAX_ACCELERATION))
            self._world.do_physics(TIME_STEP_S, 0)
            for die_body in self._die_bodies:
                die_body.set_linear_velocity(_clamp_length(die_body.get_linear_velocity(), _MAX_SPEED))
                die_body.set_angular_velocity(_clamp_length(die_body.get_angular_velocity(), _MAX_ANGULAR_SPEED))
            impacts += self._impact_detector.collect_impacts()
        last_displacement = self._spring.position - self._previous_centre
        step_fraction = self._time_accumulator_s / TIME_STEP_S
        self._displayed_spring.position = self._previous_centre + last_displacement * step_fraction
        self._displayed_spring.velocity = Vec3(self._spring.velocity)
        return impacts


def _clamp_length(vector: Vec3, max_length: float) -> Vec3:
    length = vector.length()
    return vector * (max_length / length) if length > max_length else vector


@cache
def _build_shell_shape() -> BulletTriangleMeshShape:
    """Return the bubble's collision mesh: an icosahedron subdivided twice into 320 triangles."""
    golden_ratio = (1 + 5**0.5) / 2
    base_vertices = [(0.0, a, b) for a in (-1.0, 1.0) for b in (-golden_ratio, golden_ratio)]
    vertices = [Vec3(*vertex[shift:], *vertex[:shift]).normalized() for vertex in base_vertices for shift in range(3)]
    triangles = [
        (a, b, c) for a, b, c in itertools.combinations(vertices, 3) if min(a.dot(b), b.dot(c), c.dot(a)) > 0.4
    ]
    for _ in range(2):
        coarse_triangles = triangles
        triangles = []
        for a, b, c in coarse_triangles:
            ab = (a + b).normalized()
            bc = (b + c).normalized()
            ca = (c + a).normalized()
            triangles += [(a, ab, ca), (b, bc, ab), (c, ca, bc), (ab, bc, ca)]
    mesh = BulletTriangleMesh()
    for a, b, c in triangles:
        mesh.add_triangle(Point3(a * SHELL_RADIUS), Point3(b * SHELL_RADIUS), Point3(c * SHELL_RADIUS))
    return BulletTriangleMeshShape(mesh, dynamic=False)
