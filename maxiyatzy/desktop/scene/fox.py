"""The animated fox that sits on the wall."""

import math

from panda3d.core import LVector3f as Vec3
from panda3d.core import TransparencyAttrib

from maxiyatzy.common.animation import apply_ease_in_out, interpolate_linear
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SHADOW_CAMERA_MASK, SceneLayers

_SCALE = 1.2
_HEADING = 14.0  # degrees from the camera direction toward the lawn's centre
_HEAD_PITCH = 24.0  # degrees upward, so that the face is visible from the camera
_MAX_HEAD_YAW = 36.0
_HEAD_TIME_CONSTANT_S = 0.12
_BLINK_INTERVAL_S = 3.7
_BLINK_S = 0.14
_HOP_S = 0.42
_MIN_SOMERSAULT_STRENGTH = 0.85
_PIVOT_HEIGHT = 0.75  # centre of rotation for a somersault


class Fox:
    """The fox model with its animations: head tracking, blinking, tail wagging and celebration hops."""

    def __init__(self, layers: SceneLayers) -> None:
        self.node = layers.dynamic.attach_new_node("fox")
        self.node.set_shader(shaders.load_program("animal"))
        self.node.set_transparency(TransparencyAttrib.M_alpha)
        self.node.set_bin("decals", 0)  # draws the parts in back-to-front order, so that their edges blend
        self.node.show_through(SHADOW_CAMERA_MASK)
        layers.deferred_nodes.append(self.node)
        self.node.set_scale(_SCALE)
        self.node.set_h(_HEADING)
        self.pivot = self.node.attach_new_node("figure")
        mesh_root = self.pivot.attach_new_node("sitting")
        mesh_root.set_z(-_PIVOT_HEIGHT)
        self._tail = models.copy_part("fox", "tail", mesh_root)
        models.copy_part("fox", "body", mesh_root)
        self.head = models.copy_part("fox", "head", mesh_root)
        self._eyes = models.copy_part("fox", "eyes", mesh_root)
        self._eyes.wrt_reparent_to(self.head)
        self._celebration_strength = 0.0
        self._hop_count = 0
        self._hop_elapsed_s = 0.0
        self.reset_pose()

    def start_celebration(self, strength: float) -> None:
        """Start one to three hops, in proportion to `strength` in [0, 1].

        From `_MIN_SOMERSAULT_STRENGTH` upward, the last hop is a somersault.
        """
        if self._hop_count and strength <= self._celebration_strength:
            return
        self._hop_elapsed_s = self._hop_elapsed_s % _HOP_S if self._hop_count else 0.0
        self._celebration_strength = strength
        self._hop_count = max(round(strength * 3), 1)

    def reset_pose(self) -> None:
        self._hop_count = 0
        self.pivot.set_pos_hpr_scale(Vec3(0, 0, _PIVOT_HEIGHT), Vec3(0), Vec3(1))
        self.head.set_hpr(0, -_HEAD_PITCH, 0)
        self._tail.set_hpr(0, 0, 0)
        self._eyes.set_sz(1)

    def update_frame(self, delta_seconds: float, ambient_time: float, look_target: Vec3) -> None:
        self._aim_head(look_target, delta_seconds, tilt_degrees=9 * math.sin(ambient_time * 0.6) ** 5)
        is_blinking = ambient_time % _BLINK_INTERVAL_S > _BLINK_INTERVAL_S - _BLINK_S
        self._eyes.set_sz(0.25 if is_blinking or self._hop_count else 1)
        tail_angle_degrees = (
            26 * math.sin(self._hop_elapsed_s * 22) if self._hop_count else 9 * math.sin(ambient_time * 1.9)
        )
        self._tail.set_hpr(tail_angle_degrees * 0.6, 0, tail_angle_degrees)
        if self._hop_count:
            self._advance_hop(delta_seconds)

    def _aim_head(self, look_target: Vec3, delta_seconds: float, tilt_degrees: float) -> None:
        x, y, z = self.node.get_relative_point(self.node.get_parent(), look_target)
        yaw_degrees = min(max(math.degrees(math.atan2(x, -y)), -_MAX_HEAD_YAW), _MAX_HEAD_YAW)
        elevation_degrees = math.degrees(math.atan2(z - 1, math.hypot(x, y)))
        target_hpr = Vec3(yaw_degrees, -min(max(_HEAD_PITCH + 0.7 * elevation_degrees, 5), 45), tilt_degrees)
        smoothing_factor = 1 - math.exp(-delta_seconds / _HEAD_TIME_CONSTANT_S)
        self.head.set_hpr(self.head.get_hpr() + (target_hpr - self.head.get_hpr()) * smoothing_factor)

    def _advance_hop(self, delta_seconds: float) -> None:
        self._hop_elapsed_s += delta_seconds
        completed_hop_count, hop_progress = divmod(self._hop_elapsed_s / _HOP_S, 1)
        if completed_hop_count >= self._hop_count:
            self._hop_count = 0
            hop_progress = 0.0
        is_last_hop = completed_hop_count == self._hop_count - 1
        is_somersault = is_last_hop and self._celebration_strength >= _MIN_SOMERSAULT_STRENGTH
        peak_height = interpolate_linear(0.2, 0.8, self._celebration_strength) * (1.6 if is_somersault else 1)
        hop_height = peak_height * 4 * hop_progress * (1 - hop_progress)
        stretch_factor = 1 + 0.16 * math.sin(2 * math.pi * hop_progress)
        self.pivot.set_pos_hpr_scale(
            Vec3(0, 0, _PIVOT_HEIGHT * stretch_factor + hop_height),
            Vec3(0, 0, -360 * apply_ease_in_out(hop_progress) if is_somersault else 0),
            Vec3(stretch_factor**-0.5, stretch_factor**-0.5, stretch_factor),
        )
