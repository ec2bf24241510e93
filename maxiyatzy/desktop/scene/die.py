"""One rendered die: its mesh, shadow, ghost and movement toward a target transform."""

import math
from collections.abc import Callable

from panda3d.core import LMatrix4f, NodePath, SamplerState, Texture, TextureStage, TransparencyAttrib
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.animation import apply_ease_in_out, interpolate_linear
from maxiyatzy.desktop.render import daylight, models, shaders
from maxiyatzy.desktop.render.layers import SHADOW_CAMERA_MASK
from maxiyatzy.desktop.render.view import CAMERA_POSITION
from maxiyatzy.desktop.scene.physics.bodies import CORNER_RADIUS
from maxiyatzy.desktop.scene.physics.rotation import UP, Pose

TransformProvider = Callable[[], tuple[Pose, float]]  # returns a pose and a scale, and is called every frame

_SUN_DIRECTION = Vec3(*daylight.SUN_DIRECTION)
_MAX_SHADOW_HEIGHT = 4.6
_SHADOW_Z_OFFSET = 0.012  # above the receiver, to avoid z-fighting
_GHOST_OPACITY = 0.7
_MOVE_DEPTH_OFFSET_FRACTION = 0.3  # reduction of the camera distance at the midpoint of a move


class Die:
    """A die's mesh and shadow, which track the most recently assigned target transform."""

    def __init__(self, layer: NodePath, shadow_parent: NodePath) -> None:
        self._layer = layer
        self.node = layer.attach_new_node("die")
        self._body = models.set_rounded_box_input(self.node.attach_new_node("body"), (1, 1, 1), CORNER_RADIUS)
        self._mesh = models.copy_part("die", "die", self._body)
        self.ghost = layer.attach_new_node("twin")  # shown in the bubble while the die is in the tray
        self._body.instance_to(self.ghost)
        self.ghost.set_transparency(TransparencyAttrib.M_alpha)
        self.ghost.set_alpha_scale(_GHOST_OPACITY)
        self.ghost.hide()
        self._style = "", False
        self.node.show_through(SHADOW_CAMERA_MASK)
        self._shadow = models.create_shadow_quad(shadow_parent, shaders.load_program("shadow"))
        self._shadow.set_shader_inputs(to_die=LMatrix4f.ident_mat(), toward_sun=UP, strength=(0, 0))
        self._shadow_cache_key: tuple[object, ...] = ()
        self._get_target_transform: TransformProvider = lambda: (self.pose, 1.0)
        self._start_transform = self.pose, 1.0
        self._elapsed_s = 0.0
        self._move_duration_s = 0.0

    @property
    def pose(self) -> Pose:
        return Pose(Vec3(self.node.get_pos()), self.node.get_quat())

    @property
    def has_numerals(self) -> bool:
        return self._style[1]

    @property
    def is_moving(self) -> bool:
        return self._elapsed_s < self._move_duration_s

    def set_style(self, colour_name: str, has_numerals: bool) -> None:
        if (colour_name, has_numerals) == self._style:
            return
        if has_numerals != self.has_numerals:  # pips and numerals are recessed, so each has its own model
            self._mesh.remove_node()
            self._mesh = models.copy_part("numeral-die" if has_numerals else "die", "die", self._body)
        self._style = colour_name, has_numerals
        texture_stage = next(
            texture_stage
            for texture_stage in self.node.find_all_texture_stages()
            if texture_stage.mode == TextureStage.M_modulate
        )
        albedo_texture = models.load_texture(f"dice/{colour_name}{'-numerals' * has_numerals}.png")
        albedo_texture.set_format(Texture.F_srgb)
        albedo_texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
        sampler = SamplerState(albedo_texture.get_default_sampler())
        sampler.set_lod_bias(-1.4)  # default mipmap blur washes out the pips after tone mapping
        self._mesh.set_texture(texture_stage, albedo_texture, sampler, 1)

    def remove_nodes(self) -> None:
        self.node.remove_node()
        self.ghost.remove_node()
        self._shadow.remove_node()

    def move_to_target(self, get_target_transform: TransformProvider, duration_s: float, delay_s: float = 0.0) -> None:
        """Interpolate to `get_target_transform()` over `duration_s`, and then keep tracking that transform.

        The movement starts after `delay_s`.
        """
        self._get_target_transform = get_target_transform
        self._start_transform = self.pose, self.node.get_sx()
        self._elapsed_s = -delay_s
        self._move_duration_s = duration_s

    def set_ghost_transform(self, pose: Pose, scale: float) -> None:
        """Set the `pose` and `scale` of the ghost, the die's translucent copy. A `scale` of 0 hides it."""
        if scale > 0.01:
            self.ghost.set_pos_quat_scale(pose.position, pose.rotation, Vec3(scale))
            self.ghost.show()
        else:
            self.ghost.hide()

    def skip_delay(self) -> None:
        self._elapsed_s = max(self._elapsed_s, 0.0)

    def update_frame(self, delta_seconds: float) -> None:
        self._elapsed_s += delta_seconds
        pose, scale = self._get_target_transform()
        if self.is_moving:
            progress = apply_ease_in_out(max(self._elapsed_s, 0) / self._move_duration_s)
            start_pose, start_scale = self._start_transform
            pose = start_pose.interpolate_to(pose, progress)
            # Scaling distance and size equally preserves the projection, and moves it in front of the wall and tray.
            distance_factor = 1 - _MOVE_DEPTH_OFFSET_FRACTION * math.sin(math.pi * progress)
            pose = Pose(CAMERA_POSITION + (pose.position - CAMERA_POSITION) * distance_factor, pose.rotation)
            scale = interpolate_linear(start_scale, scale, progress) * distance_factor
        self.node.set_pos_quat_scale(pose.position, pose.rotation, Vec3(scale))

    def update_shadow(self, receiver_node: NodePath, length_scale: float, strength: float) -> None:
        """Project the shadow onto the Z = 0 plane of `receiver_node`.

        `length_scale` shortens it to fit a small receiver, and `strength` scales its opacity.
        """
        cache_key = (self.node.get_transform(), receiver_node.get_net_transform(), length_scale, strength)
        if cache_key == self._shadow_cache_key:
            return
        self._shadow_cache_key = cache_key
        relative_position = self.node.get_pos(receiver_node)
        fade_factor = min(1.0, 1.4 * (1 - relative_position.z / _MAX_SHADOW_HEIGHT))
        if fade_factor <= 0 or relative_position.z < 0:
            self._shadow.set_scale(0.001)  # still rendered, so that its shader compiles before the first throw
            return
        sun_vector = receiver_node.get_relative_vector(self._layer, _SUN_DIRECTION)
        sun_vector = Vec3(sun_vector.x / sun_vector.z * length_scale, sun_vector.y / sun_vector.z * length_scale, 1)
        half_size = (
            Vec3(1.35 + abs(sun_vector.x) * 0.6, 1, 1.35 + abs(sun_vector.y) * 0.6)
            + Vec3(0.12, 0, 0.12) * relative_position.z
        )
        shadow_centre = Vec3(relative_position) - sun_vector * relative_position.z + UP * _SHADOW_Z_OFFSET
        self._shadow.set_pos_hpr_scale(receiver_node, shadow_centre, Vec3(0, -90, 0), half_size)
        self._shadow.set_shader_inputs(
            to_die=self._shadow.get_mat(self.node),
            toward_sun=self.node.get_relative_vector(receiver_node, sun_vector).normalized(),
            strength=(fade_factor * strength, fade_factor),
        )
