"""One Bullet simulation of dice that land on the lawn and roll to rest.

In plain Bullet a cube loses most of its speed at each edge that it tips over, and a fast one bounces over the wall.
After each frame, landed dice therefore get four corrections, none of which depends on their faces:

- a fast die recovers part of the speed that it just lost, so it rolls far but never accelerates
- bounce height is limited, more strictly near the low wall
- touching dice are pushed apart
- damping increases late in the throw, so that the last die rocks once and stops
"""

import itertools
import math
from collections.abc import Sequence
from functools import cache

from panda3d.bullet import BulletBoxShape, BulletConvexHullShape, BulletPlaneShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, TransformState
from panda3d.core import LPoint3f as Point3
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.scene.physics import lawn
from maxiyatzy.desktop.scene.physics.bodies import (
    CORNER_RADIUS,
    GRAVITY,
    TIME_STEP_S,
    TOUCHDOWN_HEIGHT,
    BodyState,
    Impact,
    ImpactDetector,
    Surface,
    add_die_body,
    create_rigid_body,
    get_body_pose,
)
from maxiyatzy.desktop.scene.physics.rotation import UP, Pose, compute_gap

_STEPS_PER_FRAME = 2
FRAME_DURATION_S = TIME_STEP_S * _STEPS_PER_FRAME
_MIN_AUDIBLE_IMPULSE = 1.6
_INERTIA = 0.18  # a solid cube's is 1/6
_LANDING_VELOCITY_DELTA = 0.5  # velocity change per frame, excluding gravity, that indicates a landing
_OUT_OF_BOUNDS_GRACE_S = 0.05  # time for a die released low outside the lawn to rise above the wall
_MAX_REST_SPEED = 0.15
_MAX_REST_ANGULAR_SPEED = 0.3

_SPEED_RECOVERY_FRACTION = 0.84  # of the speed lost in one frame
_FULL_RECOVERY_SPEED = 8.0  # a slower die recovers proportionally less
_MAX_BOOST_FACTOR = 2.0  # so that a die that stopped abruptly stays stopped
_SETTLE_START_S = 0.92  # from the start; after this, speed recovery ends and settle damping applies
_RECOVERY_FADE_S = 0.3
_DAMPING = 0.09
_SETTLE_DAMPING = 0.98
_SETTLE_FRICTION = 0.11

_MAX_BOUNCE_HEIGHT = 1.45  # of a die's centre
_MAX_HEIGHT_ABOVE_WALL = 0.3  # of the centre of a die that is about to hit the wall
_LOOK_AHEAD_S = 0.25
# Extra collision height keeps dice from tumbling over the wall. A hit on only this invisible part fails the throw.
_WALL_EXTRA_HEIGHT = 1.0
# Bodies collide if their masks share a bit. An airborne die has a unique bit, so it hits only the ground and landed
# dice: it may be entering over the wall, and spinning neighbours would deflect it from its landing point.
_WALL_COLLISION_BIT = 31

_SEPARATION_START_S = 0.55
_SEPARATION_SPEED = 1.0
_TARGET_GAP = 0.07
_MAX_CONTACT_DISTANCE = 1.5  # between the centres of two dice that may be touching


class RollSimulation:
    """A Bullet world with the lawn, the wall and the thrown dice, which records their poses every frame."""

    def __init__(self, launch_states: Sequence[BodyState]) -> None:
        self.frames = [[state.pose for state in launch_states]]
        self.impacts: list[Impact] = []
        self._world = BulletWorld()  # a reused world isn't deterministic
        self._world.set_gravity(Vec3(0, 0, -GRAVITY))
        ground_body = create_rigid_body(Surface.GRASS, friction=2.5, restitution=0.5)
        ground_body.add_shape(BulletPlaneShape(UP, 0))
        self._world.attach(ground_body)
        self._world.attach(_create_wall_body())
        self._die_bodies = [self._add_die(state, collision_bit) for collision_bit, state in enumerate(launch_states)]
        self._landed_indices: set[int] = set()
        self._impact_detector = ImpactDetector(self._world, _MIN_AUDIBLE_IMPULSE)
        self.has_failed = False  # a die left the lawn, penetrated the wall or hit its invisible part

    @property
    def elapsed_s(self) -> float:
        return (len(self.frames) - 1) * FRAME_DURATION_S

    @property
    def is_at_rest(self) -> bool:
        """Whether all dice are below the rest speed thresholds. Bullet's own deactivation is two seconds late."""
        return all(
            die_body.get_linear_velocity().length() < _MAX_REST_SPEED
            and die_body.get_angular_velocity().length() < _MAX_REST_ANGULAR_SPEED
            for die_body in self._die_bodies
        )

    def simulate_frame(self) -> None:
        """Simulate and record one frame, then apply the corrections to the landed dice."""
        previous_velocities = [die_body.get_linear_velocity() for die_body in self._die_bodies]
        impacts = []
        for _ in range(_STEPS_PER_FRAME):
            self._world.do_physics(TIME_STEP_S, 0)
            impacts += self._impact_detector.collect_impacts()
        poses = [_clamp_above_ground(get_body_pose(die_body)) for die_body in self._die_bodies]
        self.frames.append(poses)
        self.impacts += impacts
        self.has_failed |= any(_is_invisible_wall_hit(impact, poses) for impact in impacts)
        if self.elapsed_s > _OUT_OF_BOUNDS_GRACE_S:
            self.has_failed |= any(_is_out_of_bounds(pose.position) for pose in poses)

        for die_index, (die_body, pose) in enumerate(zip(self._die_bodies, poses, strict=True)):
            velocity = die_body.get_linear_velocity()
            velocity_delta = velocity - previous_velocities[die_index] + UP * (GRAVITY * FRAME_DURATION_S)
            if die_index not in self._landed_indices and velocity_delta.length() > _LANDING_VELOCITY_DELTA:
                self._landed_indices.add(die_index)
                self._set_collision_mask(die_body, BitMask32.all_on())
            if die_index in self._landed_indices:
                velocity = self._restore_lost_speed(velocity, previous_velocities[die_index].xy.length())
                die_body.set_linear_velocity(_limit_bounce_velocity(velocity, pose.position))
            if self.elapsed_s > _SETTLE_START_S:
                _apply_settle_damping(die_body)
        if self.elapsed_s > _SEPARATION_START_S:
            self._separate_touching_dice(poses)

    def _add_die(self, launch_state: BodyState, collision_bit: int) -> BulletRigidBodyNode:
        die_body = add_die_body(
            self._world, _build_rounded_cube_shape(), launch_state.pose, friction=0.2, restitution=0.85
        )
        self._set_collision_mask(die_body, BitMask32.bit(collision_bit))
        die_body.set_inertia(Vec3(_INERTIA))
        die_body.set_linear_velocity(launch_state.velocity)
        die_body.set_angular_velocity(launch_state.angular_velocity)
        _set_damping(die_body, _DAMPING)
        return die_body

    def _set_collision_mask(self, die_body: BulletRigidBodyNode, collision_mask: BitMask32) -> None:
        """Apply `collision_mask` to `die_body`, and reattach the body to the world.

        Bullet reads masks only when it creates collision pairs.
        """
        self._world.remove(die_body)
        die_body.set_into_collide_mask(collision_mask)
        self._world.attach(die_body)

    def _restore_lost_speed(self, velocity: Vec3, previous_speed: float) -> Vec3:
        speed = velocity.xy.length()
        if not 0 < speed < previous_speed:
            return velocity
        fade_factor = min(max((_SETTLE_START_S - self.elapsed_s) / _RECOVERY_FADE_S, 0), 1)
        speed_fraction = min(previous_speed / _FULL_RECOVERY_SPEED, 1)
        recovered_speed = (previous_speed - speed) * _SPEED_RECOVERY_FRACTION * speed_fraction * fade_factor
        speed_factor = min(1 + recovered_speed / speed, _MAX_BOOST_FACTOR)
        return Vec3(velocity.x * speed_factor, velocity.y * speed_factor, velocity.z)

    def _separate_touching_dice(self, poses: Sequence[Pose]) -> None:
        die_pairs = itertools.combinations(zip(self._die_bodies, poses, strict=True), 2)
        for (first_body, first_pose), (second_body, second_pose) in die_pairs:
            separation = second_pose.position - first_pose.position
            if separation.length() < _MAX_CONTACT_DISTANCE and compute_gap(first_pose, second_pose) < _TARGET_GAP:
                direction = Vec3(separation.x, separation.y, 0).normalized()
                _apply_separation_velocity(first_body, -direction)
                _apply_separation_velocity(second_body, direction)


def _clamp_above_ground(pose: Pose) -> Pose:
    """Return `pose` with its height clamped to at least a resting die's.

    Bullet detects contact one step late, so a fast die can penetrate the ground by 0.2 units.
    """
    x, y, z = pose.position
    return pose if z >= 0.5 else Pose(Vec3(x, y, 0.5), pose.rotation)


def _limit_bounce_velocity(velocity: Vec3, position: Vec3) -> Vec3:
    if velocity.z <= 0:
        return velocity
    max_height = _MAX_BOUNCE_HEIGHT
    x, y = (position + velocity * _LOOK_AHEAD_S).xy
    if lawn.compute_normalized_radius(x, y, inset=1) > 1:
        max_height = min(max_height, lawn.get_wall_height(x, y) + _MAX_HEIGHT_ABOVE_WALL)
    min_bounce_height = 0.03  # needed for a die to tip over an edge
    max_vertical_speed = math.sqrt(2 * GRAVITY * max(max_height - position.z, min_bounce_height))
    return Vec3(velocity.x, velocity.y, min(velocity.z, max_vertical_speed))


def _apply_separation_velocity(die_body: BulletRigidBodyNode, direction: Vec3) -> None:
    velocity = die_body.get_linear_velocity()
    added_speed = min(max(_SEPARATION_SPEED - velocity.dot(direction), 0), _SEPARATION_SPEED)
    die_body.set_linear_velocity(velocity + direction * added_speed)


def _apply_settle_damping(die_body: BulletRigidBodyNode) -> None:
    _set_damping(die_body, _SETTLE_DAMPING)
    die_body.set_restitution(0)
    die_body.set_friction(_SETTLE_FRICTION)  # slight slipping at the edge stops the rocking


def _set_damping(die_body: BulletRigidBodyNode, damping: float) -> None:
    die_body.set_linear_damping(damping)
    die_body.set_angular_damping(damping)


def _is_above_visible_wall(position: Vec3) -> bool:
    return position.z - TOUCHDOWN_HEIGHT > lawn.get_wall_height(position.x, position.y)


def _is_out_of_bounds(position: Vec3) -> bool:
    """Return whether `position` is inside the wall, or on the ground outside it."""
    if lawn.compute_normalized_radius(position.x, position.y) < 1:
        return False
    if lawn.compute_normalized_radius(position.x, position.y, inset=-lawn.WALL_THICKNESS) < 1:
        return not _is_above_visible_wall(position)
    return position.z < TOUCHDOWN_HEIGHT


def _is_invisible_wall_hit(impact: Impact, poses: Sequence[Pose]) -> bool:
    if impact.surface is not Surface.STONE:
        return False
    nearest_pose = min(poses, key=lambda pose: (pose.position - impact.position).length())
    return _is_above_visible_wall(nearest_pose.position)


@cache
def _build_rounded_cube_shape() -> BulletConvexHullShape:
    """Return a die's collision shape.

    A convex hull's margin extends outward, which rounds the edges to match the mesh.
    """
    shape = BulletConvexHullShape()
    for corner in itertools.product((CORNER_RADIUS - 0.5, 0.5 - CORNER_RADIUS), repeat=3):
        shape.add_point(Point3(*corner))
    shape.set_margin(CORNER_RADIUS)
    return shape


def _create_wall_body() -> BulletRigidBodyNode:
    wall_body = create_rigid_body(Surface.STONE, friction=0.05, restitution=0.95)
    wall_body.set_into_collide_mask(BitMask32.bit(_WALL_COLLISION_BIT))
    for shape, transform in _build_wall_shapes():
        wall_body.add_shape(shape, transform)
    return wall_body


@cache
def _build_wall_shapes() -> list[tuple[BulletBoxShape, TransformState]]:
    return [
        (
            BulletBoxShape(Vec3(block.length / 2, lawn.WALL_THICKNESS / 2, block.height + _WALL_EXTRA_HEIGHT)),
            TransformState.make_pos_hpr(Vec3(block.x, block.y, 0), Vec3(block.heading, 0, 0)),
        )
        for block in lawn.build_wall_blocks()
    ]
