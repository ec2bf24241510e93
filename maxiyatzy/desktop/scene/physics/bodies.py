"""Physics shared by the shake and roll simulations: the time step, die bodies and impact detection."""

from enum import Enum
from typing import NamedTuple

from panda3d.bullet import BulletRigidBodyNode, BulletShape, BulletWorld
from panda3d.core import LVector3f as Vec3
from panda3d.core import TransformState

from maxiyatzy.desktop.scene.physics.rotation import UP, Pose, convert_vector_to_quat

TIME_STEP_S = 1 / 120
GRAVITY = 60.0
CORNER_RADIUS = 0.135  # of a die
TOUCHDOWN_HEIGHT = 0.8  # with its centre above this, no corner of a die can touch the ground
_IMPACT_COOLDOWN_STEPS = 6


class Surface(Enum):
    """A surface that a die can hit. The value is both the Bullet node's name and the sound's name."""

    DIE = "die"
    GRASS = "grass"
    STONE = "stone"
    BUBBLE = "bubble"


class Impact(NamedTuple):
    """A collision between a die and a surface."""

    time: float
    surface: Surface
    impulse: float  # a die's mass is 1
    position: Vec3


class BodyState(NamedTuple):
    """A die's pose, linear velocity and angular velocity."""

    pose: Pose
    velocity: Vec3
    angular_velocity: Vec3

    def predict_free_flight(self, duration_s: float) -> "BodyState":
        """Return the state after `duration_s` of ballistic flight."""
        position = self.pose.position + self.velocity * duration_s - UP * (GRAVITY * duration_s**2 / 2)
        pose = Pose(position, self.pose.rotation * convert_vector_to_quat(self.angular_velocity * duration_s))
        return BodyState(pose, self.velocity - UP * (GRAVITY * duration_s), self.angular_velocity)


def create_rigid_body(surface: Surface, friction: float, restitution: float) -> BulletRigidBodyNode:
    """Create a rigid body named `surface.value`, with `friction` and `restitution`.

    On contact, Bullet multiplies both bodies' frictions and restitutions.
    """
    body = BulletRigidBodyNode(surface.value)
    body.set_friction(friction)
    body.set_restitution(restitution)
    return body


def add_die_body(
    world: BulletWorld, shape: BulletShape, pose: Pose, friction: float, restitution: float
) -> BulletRigidBodyNode:
    body = create_rigid_body(Surface.DIE, friction, restitution)
    body.add_shape(shape)
    body.set_mass(1)
    body.set_deactivation_enabled(False)
    body.set_transform(TransformState.make_pos_quat_scale(pose.position, pose.rotation, Vec3(1)))
    world.attach(body)
    return body


def get_body_pose(body: BulletRigidBodyNode) -> Pose:
    transform = body.get_transform()
    # Copy the values, because the transform owns the objects that it returns.
    return Pose(Vec3(transform.get_pos()), transform.get_norm_quat() * 1.0)


class ImpactDetector:
    """Filters Bullet's contact manifolds for impacts with at least `min_impulse`."""

    def __init__(self, world: BulletWorld, min_impulse: float) -> None:
        self._world = world
        self._min_impulse = min_impulse
        self._step_count = 0
        self._last_impact_step: dict[tuple[object, object], int] = {}

    def collect_impacts(self) -> list[Impact]:
        """Return the impacts of the latest simulation step. Call this after every step."""
        self._step_count += 1
        impacts = []
        for manifold in self._world.get_manifolds():  # get_manifold(i) leaks
            if not manifold.get_num_manifold_points():
                continue
            contact_points = manifold.get_manifold_points()
            impulse = sum(point.applied_impulse for point in contact_points)
            if impulse < self._min_impulse:
                continue
            body_pair = manifold.node0, manifold.node1
            steps_since_impact = self._step_count - self._last_impact_step.get(body_pair, -_IMPACT_COOLDOWN_STEPS)
            if steps_since_impact >= _IMPACT_COOLDOWN_STEPS:
                self._last_impact_step[body_pair] = self._step_count
                surface = Surface(body_pair[1].name if body_pair[0].name == Surface.DIE.value else body_pair[0].name)
                position = Vec3(contact_points[0].position_world_on_a)
                impacts.append(Impact(self._step_count * TIME_STEP_S, surface, impulse, position))
        return impacts
