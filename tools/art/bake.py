"""Bakes ray-traced soft shadows, ambient occlusion and lamp light.

shaders/land.frag combines them with the daylight.
"""

from collections.abc import Sequence

import numpy as np
from embreex import mesh_construction, rtcore_scene

from maxiyatzy.desktop.render import daylight
from tools.art.mesh import Array, Mesh, normalize_vectors

_SUN_DIRECTION_JITTER = 0.07
_OCCLUSION_DISTANCE = 2.2
_MISS_DISTANCE = 100  # a ray that travels further has hit nothing
_LAMP_RADIUS = 0.45  # geometry this close to a lamp, such as its own lantern, casts no shadow
_LAMP_HALF_INTENSITY_DISTANCE = 1.25


class LightBaker:
    """Computes how much of each light source reaches a point, given `shadow_casters`."""

    def __init__(self, shadow_casters: Mesh, lamp_positions: Sequence[Array] = ()) -> None:
        self._scene = rtcore_scene.EmbreeScene()
        self._lamp_positions = lamp_positions
        mesh_construction.TriangleMesh(self._scene, shadow_casters.points[shadow_casters.triangles].astype(np.float32))

    def compute_lighting(self, points: Array, normals: Array, ray_count: int = 64) -> Array:
        """Return the sun, sky and lamp factors, in [0, 1], at `points` with surface `normals`.

        `ray_count` is the number of sun and of sky samples per point.
        """
        rng = np.random.default_rng(0)
        origins = points + normals * 0.04
        sun_visibility = np.zeros(len(points))
        sky_visibility = np.zeros(len(points))
        for _ in range(ray_count):
            sun_directions = normalize_vectors(
                daylight.SUN_DIRECTION + rng.normal(size=points.shape) * _SUN_DIRECTION_JITTER
            )
            sun_visibility += self._cast_rays(origins, sun_directions) > _MISS_DISTANCE
            hemisphere_directions = normalize_vectors(normals + normalize_vectors(rng.normal(size=points.shape)) * 0.99)
            sky_visibility += (
                np.minimum(self._cast_rays(origins, hemisphere_directions) / _OCCLUSION_DISTANCE, 1) ** 0.7
            )
        # The square root gives dim lamp light more 8-bit precision.
        return np.stack(
            [
                sun_visibility / ray_count,
                sky_visibility / ray_count,
                np.sqrt(self._compute_lamp_light(origins, normals)),
            ],
            -1,
        )

    def remove_hidden_triangles(self, mesh: Mesh, ray_count: int = 48) -> Mesh:
        """Return `mesh` without the triangles that are enclosed by other geometry, from which no ray escapes."""
        rng = np.random.default_rng(0)
        triangle_corners = mesh.points[mesh.triangles]
        face_normals = normalize_vectors(
            np.cross(triangle_corners[:, 1] - triangle_corners[:, 0], triangle_corners[:, 2] - triangle_corners[:, 0])
        )
        hidden_indices = np.arange(len(triangle_corners))
        for _ in range(ray_count):
            ray_origins = (triangle_corners[hidden_indices] * rng.dirichlet((0.5, 0.5, 0.5))[:, None]).sum(
                axis=1
            ) + face_normals[hidden_indices] * 0.002
            directions = normalize_vectors(
                face_normals[hidden_indices] + normalize_vectors(rng.normal(size=ray_origins.shape))
            )
            hidden_indices = hidden_indices[self._cast_rays(ray_origins, directions) < _MISS_DISTANCE]
            if not len(hidden_indices):
                break
        return mesh.select_triangles(np.delete(np.arange(len(triangle_corners)), hidden_indices))

    def _compute_lamp_light(self, origins: Array, normals: Array) -> Array:
        total_light = np.zeros(len(origins))
        for lamp_position in self._lamp_positions:
            lamp_distances = np.linalg.norm(lamp_position - origins, axis=-1)
            lamp_directions = normalize_vectors(lamp_position - origins)
            is_visible = self._cast_rays(origins, lamp_directions) > lamp_distances - _LAMP_RADIUS
            diffuse_factor = np.clip(0.3 + 0.7 * (lamp_directions * normals).sum(axis=-1), 0, 1)
            total_light += (
                (0.3 + 0.7 * is_visible)
                * diffuse_factor
                / (1 + (lamp_distances / _LAMP_HALF_INTENSITY_DISTANCE) ** 2.4)
            )
        return np.minimum(total_light, 1)

    def _cast_rays(self, origins: Array, directions: Array) -> Array:
        return np.asarray(self._scene.run(origins.astype(np.float32), directions.astype(np.float32), query="DISTANCE"))
