"""Places each keepsake on the island, and writes the single model that holds them for all seasons."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from maxiyatzy.desktop.scene import keepsakes
from tools.art import ground, island, shapes, wall
from tools.art.bake import LightBaker
from tools.art.colour_maps import mix_colours
from tools.art.ground import ISLAND, POND_CENTRE
from tools.art.keepsakes import garden, windborne, woodwork
from tools.art.keepsakes.materials import KeepsakeMeshes
from tools.art.mesh import Array, Mesh, merge_meshes, smoothstep
from tools.art.model_builder import ModelBuilder

_SHADOW_RADIUS = 1.6
_SHADOW_GRID_STEP = 0.16
_MIN_SHADOW_OPACITY = 0.05


@dataclass(frozen=True, eq=False)
class _Placement:
    """A keepsake's builder and its transform on the island."""

    build_meshes: Callable[[], KeepsakeMeshes]
    position: Array
    heading: float = 0.0  # degrees anticlockwise
    scale: float = 1.0
    tilt: float = 0.0  # degrees away from the camera, which views airborne objects from above
    has_ground_shadow: bool = True

    def transform_mesh(self, mesh: Mesh) -> Mesh:
        return (
            mesh.with_scale(self.scale)
            .with_rotation(self.heading)
            .with_rotation(-self.tilt, 0)
            .with_translation(self.position)
        )


# Tall keepsakes are at the back; those in front are low enough to hide only the wall.
# The top left stays empty, since the current player's name covers it.
_PLACEMENTS = {
    "birdhouse": _Placement(garden.build_birdhouse, ISLAND.get_point(189.5, 0.965), heading=-4, scale=0.95),
    "beehive": _Placement(garden.build_beehive, ISLAND.get_point(240.5, 0.977), heading=-8),
    "windmill": _Placement(woodwork.build_windmill, ISLAND.get_point(86, 0.925), heading=-24, has_ground_shadow=False),
    "balloon": _Placement(
        windborne.build_balloon, np.array([10.4, 13.5, -1.55]), scale=0.75, tilt=20, has_ground_shadow=False
    ),
    "sunflowers": _Placement(garden.build_sunflowers, ISLAND.get_point(251.5, 0.992), heading=-8, scale=0.9),
    "bench": _Placement(woodwork.build_bench, ISLAND.get_point(287, 0.96), heading=12),
    "campfire": _Placement(woodwork.build_campfire, ISLAND.get_point(298, 0.963), scale=0.95),
    "maypole": _Placement(garden.build_maypole, ISLAND.get_point(102, 0.94), heading=-8, has_ground_shadow=False),
    "owl": _Placement(
        garden.build_owl, wall.get_top_position(52) + (0.08, 0.08, 0.04), heading=-20, has_ground_shadow=False
    ),
    "boat": _Placement(windborne.build_boat, np.array([*(POND_CENTRE + (0.08, -0.25)), 0]), heading=-12),
    "swing": _Placement(woodwork.build_swing, ISLAND.get_point(231, 1), heading=-24, has_ground_shadow=False),
    "kite": _Placement(windborne.build_kite, ISLAND.get_point(68, 0.98), has_ground_shadow=False),
    "telescope": _Placement(woodwork.build_telescope, ISLAND.get_point(267, 1), heading=-6),
}


def generate_assets(models_directory: Path) -> None:
    builder = ModelBuilder()
    island_mesh, lamp_positions = island.build_permanent_geometry()
    for keepsake_name in keepsakes.NAMES:
        placement = _PLACEMENTS[keepsake_name]
        keepsake_meshes = placement.build_meshes()
        mesh = placement.transform_mesh(keepsake_meshes.mesh).merge_duplicate_vertices()
        extra_lamp_positions = (
            [placement.position + woodwork.CAMPFIRE_LIGHT_POSITION] if keepsake_name == "campfire" else []
        )
        # Keepsakes don't shadow each other, since any subset may be shown.
        baker = LightBaker(merge_meshes([island_mesh, mesh]), [*lamp_positions, *extra_lamp_positions])
        _add_lit_part(builder, keepsake_name, LightBaker(mesh).remove_hidden_triangles(mesh), baker)
        if keepsake_meshes.snow is not None:
            _add_lit_part(
                builder,
                keepsakes.get_seasonal_part_name(keepsake_name, "winter"),
                placement.transform_mesh(keepsake_meshes.snow).merge_duplicate_vertices(),
                baker,
            )
        if placement.has_ground_shadow:
            builder.add_part(
                keepsakes.get_shadow_part_name(keepsake_name), _build_ground_shadow(mesh, placement.position)
            )
    builder.write_model(models_directory / f"{keepsakes.MODEL_NAME}.bam")


def _add_lit_part(builder: ModelBuilder, name: str, mesh: Mesh, baker: LightBaker) -> None:
    light_factors = baker.compute_lighting(mesh.points, mesh.normals)
    # Brighten the result: many vertices are hidden in joints, and would darken the exposed faces.
    light_factors[:, :2] = mix_colours(light_factors[:, :2], (1, 1), 0.5)
    builder.add_part(name, mesh, light_factors)


def _build_ground_shadow(mesh: Mesh, position: Array) -> Mesh:
    """Build a decal of the shadow that `mesh` casts on the ground around `position`.

    The turf lightmap is shared by all keepsakes, so it can't hold this shadow. `blot.frag` reads `glow` as its opacity.
    """
    grid_offsets = np.arange(-_SHADOW_RADIUS, _SHADOW_RADIUS, _SHADOW_GRID_STEP)
    x, y = np.meshgrid(position[0] + grid_offsets, position[1] + grid_offsets)
    decal = shapes.build_grid(np.stack([x, y, np.full_like(x, 0.02)], -1))
    sun_visibility, sky_visibility, _ = LightBaker(mesh).compute_lighting(decal.points, decal.normals, ray_count=256).T
    opacity = np.minimum(0.55 * (1 - sun_visibility) + 1.1 * (1 - sky_visibility), 1)
    opacity *= smoothstep(_SHADOW_RADIUS - _SHADOW_GRID_STEP, 0.9, np.linalg.norm(decal.points - position, axis=-1))
    opacity *= smoothstep(1.012, 0.99, ground.compute_radial_fraction(decal.points))
    opacity[opacity < _MIN_SHADOW_OPACITY] = 0
    decal = replace(decal, glow=opacity, uvs=np.full((len(opacity), 2), 0.5))
    return decal.select_triangles(np.flatnonzero(opacity[decal.triangles].any(axis=1)))
