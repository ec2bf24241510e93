"""The dice tray, with a lock under each socket."""

from collections.abc import Sequence

from panda3d.core import LQuaternionf as Quat
from panda3d.core import LVector3f as Vec3
from panda3d.core import LVector4f as Vec4
from panda3d.core import NodePath

from maxiyatzy.common.animation import AnimatedValue, Animator, apply_ease_out_back, interpolate_linear
from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.render.view import CAMERA_POSITION
from maxiyatzy.desktop.scene.physics.rotation import convert_vector_to_quat

SOCKET_WIDTH = 1.5
LOCK_BOX = (0.64, 0.26, 0.5), 0.12  # size and corner radius
_DEPTH = 38.0  # in front of every part of the island
_VIEW_ELEVATION_DEGREES = 82.0  # steep, so that mostly the top faces are visible
_UNKEPT_SOCKET_Y = 0.17  # of the socket's centre
_KEPT_SOCKET_Y = -0.11  # a kept die's socket slides toward its lock
_DIE_HEIGHT = 0.46  # of its centre
_CAMERA_TILT_FRACTION = 0.7  # of the rotation that would fully face the camera
_LOCK_Y = -1.42
_HIT_AREA_TOP = Vec3(0, 0.95, 1.5)
_HIT_AREA_BOTTOM = Vec3(0, -1.85, 0)
_UNLOCKED_COLOUR = Vec4(0.075, 0.1, 0.22, 1)
_LOCKED_COLOUR = Vec4(0.9, 0.24, 0.012, 1)
_LOCK_ANIMATION_S = 0.2


class Tray:
    """A row of sockets, indexed from the left, that shows which dice are kept."""

    def __init__(self, layers: SceneLayers, animator: Animator, socket_count: int) -> None:
        self._view = layers.view
        self._static_node = layers.static.attach_new_node("tray")
        self.node = layers.dynamic.attach_new_node("tray")
        tray_width = socket_count * SOCKET_WIDTH + 0.3
        base_mesh = models.copy_stretched_part("furniture", "tray", tray_width, self._static_node)
        self._occluder_node = layers.occluders.attach_new_node("tray")  # hides the waterfall
        base_mesh.copy_to(self._occluder_node).set_z(-0.05)
        self._socket_centres = [
            Vec3((socket_index - (socket_count - 1) / 2) * SOCKET_WIDTH, 0, 0) for socket_index in range(socket_count)
        ]
        for centre in self._socket_centres:
            models.copy_part("furniture", "felt", self._static_node).set_pos(centre.x, _UNKEPT_SOCKET_Y, 0)
        self._locks = [_Lock(self.node, centre, animator) for centre in self._socket_centres]

    @property
    def scale(self) -> float:
        return self.node.get_sx()

    def apply_layout(self, centre: Point, pixels_per_unit: float) -> None:
        position = self._view.unproject_point(centre, _DEPTH)
        self.node.set_pos(Vec3(0, position.y, position.z))
        self.node.look_at(*(self.node.get_pos() * 2 - CAMERA_POSITION))
        scale = pixels_per_unit * self._view.get_pixel_size(_DEPTH)
        self.node.set_pos_hpr_scale(position, Vec3(0, self.node.get_p() + _VIEW_ELEVATION_DEGREES, 0), Vec3(scale))
        self._static_node.set_transform(self.node.get_transform())
        self._occluder_node.set_transform(self.node.get_transform())

    def remove_nodes(self) -> None:
        for lock in self._locks:
            lock.locked_amount.set_value_immediately(0)
            lock.visibility.set_value_immediately(0)
        self._static_node.remove_node()
        self._occluder_node.remove_node()
        self.node.remove_node()

    def show_locks(self, keep_mask: Sequence[bool], is_enabled: bool) -> None:
        """Animate the locks to match `keep_mask`. Open locks are visible only while `is_enabled` is true."""
        for lock, is_kept in zip(self._locks, keep_mask, strict=True):
            lock.locked_amount.animate_to_value(float(is_kept), _LOCK_ANIMATION_S, apply_ease_out_back)
            easing = apply_ease_out_back if is_enabled else lambda progress: progress * progress
            lock.visibility.animate_to_value(float(is_enabled or is_kept), _LOCK_ANIMATION_S, easing)

    def get_die_position(self, socket_index: int) -> Vec3:
        """Return the world position of the die at `socket_index`.

        The position is offset toward the camera, so that the die appears centred.
        """
        centre = Vec3(self.node.get_mat().xform_point(self._locks[socket_index].socket_centre))
        return centre + (CAMERA_POSITION - centre).normalized() * (_DIE_HEIGHT * self.scale)

    def get_die_rotation(self, socket_index: int) -> Quat:
        """Return the rotation of the die at `socket_index`.

        The die is aligned with the tray, and tilted to show mostly its top face.
        """
        rotation = self.node.get_quat()
        camera_direction = (CAMERA_POSITION - self.get_die_position(socket_index)).normalized()
        return rotation * convert_vector_to_quat(rotation.get_up().cross(camera_direction) * _CAMERA_TILT_FRACTION)

    def get_socket_bounds(self, socket_index: int) -> tuple[Point, Point]:
        """Return the top-left and bottom-right pixels of a socket's hit area, including its die and lock."""
        centre = self._socket_centres[socket_index]
        _, top = self._project_local_point(centre + _HIT_AREA_TOP)
        _, bottom = self._project_local_point(centre + _HIT_AREA_BOTTOM)
        left, _ = self._project_local_point(centre + Vec3(-SOCKET_WIDTH / 2, 0, 0))
        right, _ = self._project_local_point(centre + Vec3(SOCKET_WIDTH / 2, 0, 0))
        return (left, top), (right, bottom)

    def _project_local_point(self, local_point: Vec3) -> Point:
        return self._view.project_point(Vec3(self.node.get_mat().xform_point(local_point)))


class _Lock:
    """A socket's lock model, and the collar that slides a kept die toward it."""

    def __init__(self, tray_node: NodePath, socket_centre: Vec3, animator: Animator) -> None:
        self._collar = tray_node.attach_new_node("collar")
        self._collar.set_pos(socket_centre)
        models.copy_part("furniture", "collar", self._collar)
        felt = models.copy_part("furniture", "felt", self._collar)
        felt.set_z(0.01)
        felt.set_bin("opaque", 0)  # drawn before the die's shadow, which falls on it
        self._node = tray_node.attach_new_node("padlock")
        self._node.set_pos(socket_centre.x, _LOCK_Y, 0)
        self._node.set_p(-_VIEW_ELEVATION_DEGREES + 6)
        self._shackle = models.copy_part("furniture", "shackle", self._node)
        self._body = models.set_rounded_box_input(models.copy_part("furniture", "lock", self._node), *LOCK_BOX)
        models.copy_part("furniture", "keyhole", self._node)
        self.locked_amount = AnimatedValue(animator, 0.0, self._update_pose)
        self.visibility = AnimatedValue(animator, 0.0, self._update_pose)
        self._update_pose(0.0)

    @property
    def socket_centre(self) -> Vec3:
        return Vec3(self._collar.get_pos())

    def _update_pose(self, _: float) -> None:
        locked_fraction = min(max(self.locked_amount.value, 0), 1)
        self._node.set_scale(max(self.visibility.value, 0.001))
        self._body.set_color_scale(_UNLOCKED_COLOUR + (_LOCKED_COLOUR - _UNLOCKED_COLOUR) * locked_fraction)
        self._shackle.set_pos(-0.18, 0, 0.33 - 0.17 * self.locked_amount.value)
        self._shackle.set_hpr(0, 0, -22 * (1 - locked_fraction))
        self._collar.set_y(interpolate_linear(_UNKEPT_SOCKET_Y, _KEPT_SOCKET_Y, locked_fraction))
        self._collar.set_scale(0.7 + 0.3 * self.locked_amount.value)
        if locked_fraction > 0.05:
            self._collar.show()
        else:
            self._collar.hide()
