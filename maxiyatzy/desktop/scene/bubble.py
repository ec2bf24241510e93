"""The soap bubble's rendering, motion and burst animation."""

import math

from panda3d.core import ColorBlendAttrib, LVecBase4f, NodePath, PTA_LVecBase4f, UnalignedLVecBase4f
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.animation import AnimatedValue, Animator, apply_ease_out_back, apply_linear_easing
from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.render.view import CAMERA_POSITION
from maxiyatzy.desktop.scene.drag_constraint import DragConstraint
from maxiyatzy.desktop.scene.physics import lawn
from maxiyatzy.desktop.scene.physics.shake_simulation import DampedSpring

RADIUS = 2.62
REST_POSITION = Vec3(0, -2.9, 3.0)  # projects onto the empty centre of the lawn
_BOB_HEIGHT = 0.15
_BOB_RATE = 1.5  # radians per second
_APPEAR_S = 0.3
_BURST_S = 0.13
_INTACT_TEAR_INPUT = (0, 0, 1, 0)  # the shader's `tear` input before a burst
_RIPPLE_COUNT = 4
_MAX_RIPPLE_AGE_S = 5.0
_MIN_RIPPLE_AGE_S = 0.2
_FULL_WOBBLE_SPEED = 35.0
_WOBBLE_DECAY_RATE = 3.5
_MAX_STRETCH = 0.3
_FULL_STRETCH_SPEED = 45.0
_FILM_STIFFNESS = 420.0
_FILM_DAMPING = 13.0
_FILM_SUBSTEPS = 4  # per frame
_PREMULTIPLIED_ALPHA_BLEND = ColorBlendAttrib.make(
    ColorBlendAttrib.M_add, ColorBlendAttrib.O_one, ColorBlendAttrib.O_one_minus_incoming_alpha
)


class Bubble:
    """The bubble's mesh and shader state, and the spring that moves it toward the drag point."""

    def __init__(self, layers: SceneLayers, animator: Animator) -> None:
        self._view = layers.view
        self._animator = animator
        self.is_held = False
        self._drag_point: Point | None = None  # in pixels
        self._drag_constraint = DragConstraint(layers.view, REST_POSITION)
        self.spring = DampedSpring(REST_POSITION)
        self.node: NodePath = models.copy_part("furniture", "bubble", layers.overlay)
        self.node.set_shader(shaders.load_program("bubble"))
        self.node.set_attrib(_PREMULTIPLIED_ALPHA_BLEND)
        self._shadow = models.create_shadow_quad(layers.dynamic, shaders.load_program("blot"))
        self._ripples = PTA_LVecBase4f([UnalignedLVecBase4f(0, 0, 0, _MAX_RIPPLE_AGE_S)] * _RIPPLE_COUNT)
        self._next_ripple_index = 0
        self._wobble = 0.0
        self._stretch = Vec3(0)
        self._stretch_velocity = Vec3(0)
        self._is_bursting = False
        self.scale = AnimatedValue(animator, 1.0)
        self.glow = AnimatedValue(animator, 0.0)
        self.node.set_shader_inputs(ripples=self._ripples, tear=_INTACT_TEAR_INPUT)

    @property
    def position(self) -> Vec3:
        return self.spring.position

    @property
    def screen_circle(self) -> tuple[Point, float]:
        """The bubble's centre and full-scale radius, in pixels.

        The radius is 0 while its appearance is pending, so that a click that misses a die on the lawn doesn't start a
        throw.
        """
        radius = (
            0
            if self._is_appearance_pending
            else RADIUS / self._view.get_pixel_size(self._view.get_depth(self.position))
        )
        return self._view.project_point(self.position), radius

    def begin_drag(self) -> None:
        self.is_held = True

    def set_drag_point(self, drag_point: Point) -> None:
        self._drag_point = drag_point

    def end_drag(self) -> None:
        self.is_held = False
        self._drag_point = None
        self._drag_constraint = DragConstraint(self._view, REST_POSITION)

    def compute_spring_target(self, delta_seconds: float, ambient_time: float) -> Vec3:
        """Return the constrained drag point, or the oscillating rest position at `ambient_time`."""
        if self._drag_point is None:
            return REST_POSITION + Vec3(0, 0, _BOB_HEIGHT * math.sin(ambient_time * _BOB_RATE))
        return self._drag_constraint.compute_target(self._drag_point, delta_seconds)

    def animate_in(self, delay_s: float = 0.0) -> None:
        if self._is_bursting or self.scale.value <= 0:  # also cancels a pending delay
            self._animator.cancel_animation(self)
            self._reset_to_hidden()
        self.scale.animate_to_value(1, _APPEAR_S, apply_ease_out_back, delay_s)

    def skip_appearance_delay(self) -> None:
        if self._is_appearance_pending:
            self.animate_in()

    def animate_out(self) -> None:
        self.scale.animate_to_value(0, 0.2)

    def play_burst(self, throw_velocity: Vec3) -> None:
        """Play the burst animation: a hole opens toward `throw_velocity` and spreads over the surface."""
        tear_direction = (
            throw_velocity.normalized() + (CAMERA_POSITION - self.position).normalized() * 0.7 + Vec3(0, 0, -0.3)
        ).normalized()
        self.end_drag()
        self._is_bursting = True
        self._animator.start_animation(
            self,
            _BURST_S,
            lambda progress: self.node.set_shader_input("tear", (*tear_direction, progress)),
            apply_linear_easing,
            on_complete=self._reset_to_hidden,
        )

    def add_ripple(self, offset: Vec3, strength: float) -> None:
        """Start a surface ripple at `offset` from the centre, with `strength` in [0, 1]."""
        # Replacing a recent ripple would cause a visible pop.
        if self._ripples[self._next_ripple_index][3] > _MIN_RIPPLE_AGE_S:
            self._ripples[self._next_ripple_index] = LVecBase4f(offset.normalized() * strength, 0)
            self._next_ripple_index = (self._next_ripple_index + 1) % _RIPPLE_COUNT

    def start_wobble(self) -> None:
        self._wobble = 1.0

    def update_frame(self, delta_seconds: float, ambient_time: float) -> None:
        for ripple_index in range(_RIPPLE_COUNT):
            x, y, z, age_s = self._ripples[ripple_index]
            self._ripples[ripple_index] = (x, y, z, min(age_s + delta_seconds, _MAX_RIPPLE_AGE_S))
        speed = self.spring.velocity.length()
        self._wobble = max(
            self._wobble * math.exp(-_WOBBLE_DECAY_RATE * delta_seconds), min(speed / _FULL_WOBBLE_SPEED, 1)
        )
        # The stretch is a separate damped spring, so it keeps oscillating after the drag stops.
        target_stretch = self.spring.velocity.normalized() * (_MAX_STRETCH * math.tanh(speed / _FULL_STRETCH_SPEED))
        substep_seconds = delta_seconds / _FILM_SUBSTEPS
        for _ in range(_FILM_SUBSTEPS):
            acceleration = (target_stretch - self._stretch) * _FILM_STIFFNESS - self._stretch_velocity * _FILM_DAMPING
            self._stretch_velocity += acceleration * substep_seconds
            self._stretch += self._stretch_velocity * substep_seconds
        self.node.set_pos(self.position)
        self.node.set_scale(RADIUS * max(self.scale.value, 0.001))
        x, y, _ = self.position
        self._shadow.set_pos_hpr_scale(Vec3(x, y, 0.01), Vec3(0, -90, 0), Vec3(self.node.get_sx()))
        # The shadow fades out before it reaches the lawn's edge.
        self._shadow.set_alpha_scale(min(max(3.2 - 4 * lawn.compute_normalized_radius(x, y), 0), 1))
        self.node.set_shader_inputs(time=ambient_time, wobble=self._wobble, stretch=self._stretch, glow=self.glow.value)

    @property
    def _is_appearance_pending(self) -> bool:
        return self.scale.value <= 0 < self.scale.target

    def _reset_to_hidden(self) -> None:
        self._is_bursting = False
        self.scale.set_value_immediately(0)
        self.spring = DampedSpring(REST_POSITION)
        self.node.set_shader_input("tear", _INTACT_TEAR_INPUT)
