"""The fixed camera. Layouts change only its focal length and film offset, so world geometry is layout-independent."""

import math

from panda3d.core import Camera, NodePath, PerspectiveLens
from panda3d.core import LPoint3f as Point3
from panda3d.core import LQuaternionf as Quat
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.geometry import Point

CAMERA_PITCH = 34.0
CAMERA_DISTANCE = 60.0
CAMERA_POSITION = Vec3(
    0, -CAMERA_DISTANCE * math.cos(math.radians(CAMERA_PITCH)), CAMERA_DISTANCE * math.sin(math.radians(CAMERA_PITCH))
)

CAMERA_ORIENTATION = Quat()
CAMERA_ORIENTATION.set_hpr((0, -CAMERA_PITCH, 0))


def project_to_image_plane(world_position: Vec3) -> Point:
    """Project `world_position` to (right, up) offsets from the lawn's centre.

    The offsets are in die widths, and independent of the layout.
    """
    x, depth, z = CAMERA_ORIENTATION.conjugate().xform(world_position - CAMERA_POSITION)
    return x * CAMERA_DISTANCE / depth, z * CAMERA_DISTANCE / depth


class CameraView:
    """The camera lens, with conversions between world coordinates and window pixels."""

    def __init__(self) -> None:
        self.lens = PerspectiveLens()
        self.lens.set_near_far(15, 220)
        self.size: Point = (1.0, 1.0)
        self._centre: Point = (0.0, 0.0)
        self._focal_length = 1.0
        self._camera_node = NodePath("eye")
        self._camera_node.set_pos_hpr(CAMERA_POSITION, Vec3(0, -CAMERA_PITCH, 0))

    def create_camera(self, root: NodePath) -> "NodePath[Camera]":
        camera = root.attach_new_node(Camera("camera", self.lens))
        camera.set_transform(self._camera_node.get_transform())
        return camera

    def set_viewport(self, viewport_size: Point, lawn_centre: Point, pixels_per_unit: float) -> None:
        """Set the viewport to `viewport_size`, with the lawn's centre at pixel `lawn_centre`.

        `pixels_per_unit` is the scale at the lawn's centre.
        """
        self.size = viewport_size
        self._centre = lawn_centre
        self._focal_length = pixels_per_unit * CAMERA_DISTANCE
        self.lens.set_film_size(*viewport_size)
        self.lens.set_focal_length(self._focal_length)
        self.lens.set_film_offset(viewport_size[0] / 2 - lawn_centre[0], lawn_centre[1] - viewport_size[1] / 2)

    def create_tile_lens(self, tile_corner: Point, tile_size: Point) -> PerspectiveLens:
        """Return a lens that renders only the tile at `tile_corner` with `tile_size`.

        Both are fractions of the window, measured from its bottom left.
        """
        width, height = self.size
        lens = PerspectiveLens()
        lens.set_near_far(self.lens.get_near(), self.lens.get_far())
        lens.set_film_size(width * tile_size[0], height * tile_size[1])
        lens.set_focal_length(self._focal_length)
        x, y = self.lens.get_film_offset()
        lens.set_film_offset(
            x + (tile_corner[0] + tile_size[0] / 2 - 0.5) * width,
            y + (tile_corner[1] + tile_size[1] / 2 - 0.5) * height,
        )
        return lens

    def compute_screen_bounds(self, node: NodePath) -> tuple[float, float, float, float]:
        """Return the left, right, bottom and top of the geometry in `node`, as fractions of the window.

        `node` must have geometry, all of it in front of the camera.
        """
        clip_space = node.get_top().attach_new_node("clip space")
        clip_space.set_mat(self.lens.get_projection_mat_inv() * self._camera_node.get_mat())
        bounds = node.get_tight_bounds(clip_space)
        clip_space.remove_node()
        assert bounds, f"node={node} has no geometry"
        left, right, bottom, top = (min(max(corner[axis] / 2 + 0.5, 0), 1) for axis in (0, 1) for corner in bounds)
        return left, right, bottom, top

    def get_pixel_size(self, depth: float) -> float:
        """Return the size of one pixel in world units at `depth` along the view axis."""
        return depth / self._focal_length

    def unproject_point(self, screen_point: Point, depth: float) -> Vec3:
        pixel_size = self.get_pixel_size(depth)
        camera_space_point = Point3(
            (screen_point[0] - self._centre[0]) * pixel_size, depth, (self._centre[1] - screen_point[1]) * pixel_size
        )
        return Vec3(self._camera_node.get_mat().xform_point(camera_space_point))

    def project_point(self, world_position: Vec3) -> Point:
        x, depth, z = self._camera_node.get_quat().conjugate().xform(world_position - CAMERA_POSITION)
        return self._centre[0] + x / self.get_pixel_size(depth), self._centre[1] - z / self.get_pixel_size(depth)

    def get_depth(self, world_position: Vec3) -> float:
        return self._camera_node.get_quat().get_forward().dot(world_position - CAMERA_POSITION)

    def unproject_onto_plane(self, screen_point: Point, plane_origin: Vec3, plane_normal: Vec3) -> Vec3:
        """Return the intersection of the ray through `screen_point` with the plane at `plane_origin`.

        `plane_normal` must face the camera.
        """
        ray_direction = self.unproject_point(screen_point, 1) - CAMERA_POSITION
        return CAMERA_POSITION + ray_direction * (
            (plane_origin - CAMERA_POSITION).dot(plane_normal) / min(ray_direction.dot(plane_normal), -0.05)
        )

    def position_billboard(self, node: NodePath, screen_point: Point, depth: float) -> None:
        """Position `node` at `screen_point` and `depth`, facing the camera, at one unit per pixel."""
        node.set_pos_hpr_scale(
            self.unproject_point(screen_point, depth), self._camera_node.get_hpr(), Vec3(self.get_pixel_size(depth))
        )
