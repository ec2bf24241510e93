"""Generates the main island and the surrounding islets, as one model per season."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.render import view
from maxiyatzy.desktop.scene.physics import lawn
from tools.art import cottage, ground, nature, ornaments, shapes, wall
from tools.art.bake import LightBaker
from tools.art.colour_maps import mix_colours
from tools.art.ground import ISLAND, POND_CENTRE, WATERFALL_DEGREES
from tools.art.islets import STAND_LAMP_POSITIONS, build_islets
from tools.art.mesh import Array, Mesh, Rng, merge_meshes, sample_noise, smoothstep
from tools.art.model_builder import ModelBuilder
from tools.art.season_themes import SEASON_THEMES, SeasonTheme

# A position is an angle in degrees anticlockwise from +X, and a fraction of the radius.
# Position and height, ordered as `SeasonTheme.tree_colours`.
_TREES = ((146, 0.88, 5.0), (169, 0.9, 3.7), (15, 0.9, 4.3))
_SPRUCES = ((126, 0.9, 4.2), (114, 0.86, 3.0), (35, 0.92, 4.8), (72, 0.9, 2.8), (-6, 0.92, 2.5))
_BUSHES = ((102, 0.8, 0.9), (93, 0.86, 0.7), (79, 0.79, 0.8), (134, 0.83, 0.7), (158, 0.93, 0.7), (27, 0.89, 0.7))
_FRONT_BUSHES = ((-17, 0.92, 0.66), (-25, 0.95, 0.45), (183, 0.95, 0.5))
_ROCKS = ((-33, 0.95, 0.45), (-39, 0.96, 0.28), (3, 0.96, 0.4), (84, 0.93, 0.6), (212, 0.99, 0.34), (230, 0.97, 0.32))
_MUSHROOMS = ((-10, 0.87, 0.36), (-29, 0.89, 0.24), (-46, 0.96, 0.26))
_PUMPKINS = ((-22, 0.92, 0.62), (-28, 0.96, 0.4), (-52, 0.96, 0.36), (184, 0.93, 0.5))
# Props that hang from the rim, as (degrees, length).
_ROOTS = ((192, 3.6), (236, 3.4), (242, 2.2), (281, 2.6), (304, 4.0), (311, 2.6), (338, 3.9), (350, 2.8))
_VINES = ((200, 2.0), (252, 2.2), (256, 1.4), (292, 1.7), (322, 2.6), (326, 1.6))
_PAPER_LANTERNS = ((208, 2.1, "#ee8b5a"), (246, 1.7, "#f2c14e"), (272, 1.5, "#e8685a"), (316, 2.0, "#f2c14e"))
_WALL_LANTERNS = (-88, -58, -12, 20, 60, 88)  # degrees clockwise from +Y
_FOX_DEGREES = -33
_FLOATING_ROCKS = (  # (x, y, z, size)
    (-6.9, -2, -7.6, 0.66),
    (-5.6, -3, -7.2, 0.3),
    (6.6, -2, -7.7, 0.7),
    (8.3, -2, -6.9, 0.3),
    (4.9, -3, -7.3, 0.28),
)
_FOLIAGE_CELL_SIZE = 0.5
_MIN_SWAY = 0.12  # smaller values move a vertex by less than a pixel


def generate_assets(models_directory: Path) -> None:
    for season in SEASON_THEMES:
        generate_season_model(models_directory, season)


def generate_season_model(models_directory: Path, season: str) -> None:
    theme = SEASON_THEMES[season]
    rng = np.random.default_rng(4)
    builder = ModelBuilder()
    wall_mesh, wall_occluder_mesh = wall.build_wall(theme.has_snow, rng)
    trees_mesh = _build_trees(theme, rng, builder)
    lanterns_mesh, lamp_positions = _build_lanterns()
    terrain_meshes = [ISLAND.build_lip(ground.SEGMENT_COUNT, theme), ISLAND.build_underside(60)]
    body_mesh = merge_meshes(
        [
            *terrain_meshes,
            wall_mesh,
            trees_mesh,
            lanterns_mesh,
            _build_undergrowth(theme, rng),
            _build_hanging_props(theme, rng),
        ]
    )
    cottage_mesh = _transform_cottage_mesh(cottage.build_cottage(theme.has_snow))
    chimney_position, *window_light_positions = _transform_cottage_mesh(
        _build_point_mesh(cottage.CHIMNEY_TOP, *cottage.WINDOW_LIGHT_POSITIONS)
    ).points
    baker = LightBaker(
        merge_meshes([ground.build_turf(), body_mesh, cottage_mesh]), [*lamp_positions, *window_light_positions]
    )

    body_mesh = baker.remove_hidden_triangles(body_mesh)
    # The cottage's planks have vertices only at their hidden ends, so their baked light is mostly wrong.
    cottage_light = mix_colours(baker.compute_lighting(cottage_mesh.points, cottage_mesh.normals), (1, 1, 0.35), 0.75)
    builder.add_part(
        "body",
        merge_meshes([body_mesh, cottage_mesh]),
        np.vstack([baker.compute_lighting(body_mesh.points, body_mesh.normals), cottage_light]),
    )
    builder.add_textured_part(
        "turf", ground.build_turf(), ground.render_colour_map(theme), ground.render_lightmap(baker)
    )
    builder.add_part("near wall", wall_occluder_mesh)
    builder.add_part("foliage", _build_foliage_quads(trees_mesh))
    if not theme.has_snow:
        builder.add_part("waterfall", _build_waterfall())
    _add_self_shadowed_part(
        builder,
        "adrift",
        merge_meshes(
            nature.build_floating_rock(size, rng).with_translation(position) for *position, size in _FLOATING_ROCKS
        ),
    )
    for islet_name, islet in build_islets(theme).items():
        _add_self_shadowed_part(
            builder, islet_name, replace(islet, sway=None), STAND_LAMP_POSITIONS if islet_name == "stand" else ()
        )
    builder.add_marker("chimney", chimney_position)
    builder.add_marker("seat", wall.get_top_position(_FOX_DEGREES) + (-0.05, 0.2, 0.05))
    for lamp_index, lamp_position in enumerate([*lamp_positions, *window_light_positions]):
        builder.add_marker(f"lamp {lamp_index}", lamp_position, size=1.0 if lamp_index < len(lamp_positions) else 0.75)
    builder.write_model(models_directory / f"island-{season}.bam")


def build_permanent_geometry() -> tuple[Mesh, list[Array]]:
    """Return the shadow casters common to all seasons (terrain, wall and cottage), and the lantern light positions."""
    wall_mesh, _ = wall.build_wall(False, np.random.default_rng(4))
    terrain_meshes = [
        ground.build_turf(),
        ISLAND.build_lip(ground.SEGMENT_COUNT, SEASON_THEMES["summer"]),
        ISLAND.build_underside(60),
    ]
    return merge_meshes(
        [*terrain_meshes, wall_mesh, _transform_cottage_mesh(cottage.build_cottage(False))]
    ), _build_lanterns()[1]


def _add_self_shadowed_part(builder: ModelBuilder, name: str, mesh: Mesh, lamp_positions: Sequence[Array] = ()) -> None:
    """Add `mesh` as part `name`, with lighting baked from self-shadowing only."""
    baker = LightBaker(mesh, lamp_positions)
    visible_mesh = baker.remove_hidden_triangles(mesh)
    builder.add_part(name, visible_mesh, baker.compute_lighting(visible_mesh.points, visible_mesh.normals))


def _build_point_mesh(*points: tuple[float, float, float]) -> Mesh:
    return Mesh.from_triangles(np.array(points), np.zeros((0, 3), int))


def _transform_cottage_mesh(mesh: Mesh) -> Mesh:
    """Transform `mesh` from the cottage's local coordinates to island coordinates."""
    return (
        mesh.with_translation((0, 0, cottage.FOUNDATION_HEIGHT))
        .with_rotation(-32)
        .with_scale(1.08)
        .with_translation(ISLAND.get_point(54, 0.87))
    )


def _build_trees(theme: SeasonTheme, rng: Rng, builder: ModelBuilder) -> Mesh:
    """Build the merged tree mesh for `theme`, and add the crown markers to `builder`.

    The trees are at the back and sides, leaving the centre clear for the bubble.
    """
    tree_meshes = [
        nature.build_spruce(height, theme, rng).with_translation(ISLAND.get_point(*polar_position))
        for *polar_position, height in _SPRUCES
    ]
    for tree_index, ((*polar_position, height), leaf_colours) in enumerate(
        zip(_TREES, theme.tree_colours, strict=True)
    ):
        tree = nature.build_tree(
            height, leaf_colours, theme, rng, sphere_count=round(height * 8), fruit_count=0 if tree_index else 22
        )
        tree_meshes.append(tree.with_translation(ISLAND.get_point(*polar_position)))
        builder.add_marker(
            f"crown {tree_index}", ISLAND.get_point(*polar_position) + (0, 0, height * 0.67), size=height * 0.37
        )
    return merge_meshes(tree_meshes)


def _build_lanterns() -> tuple[Mesh, list[Array]]:
    """Return the merged lantern mesh and the light positions."""
    base_positions = [wall.get_top_position(angle_degrees) + (0, 0, 0.04) for angle_degrees in _WALL_LANTERNS]
    meshes = [ornaments.build_lantern().with_translation(base_position) for base_position in base_positions]
    lamp_positions = [base_position + (0, 0, ornaments.FLAME_HEIGHT) for base_position in base_positions]
    for angle_degrees, hang_distance, colour in _PAPER_LANTERNS:
        lamp_positions.append(ISLAND.get_point(angle_degrees, 1.025) - (0, 0, hang_distance))
        meshes.append(ornaments.build_paper_lantern(hang_distance - 0.4, colour).with_translation(lamp_positions[-1]))
    return merge_meshes(meshes), lamp_positions


def _build_undergrowth(theme: SeasonTheme, rng: Rng) -> Mesh:
    get_point = ISLAND.get_point
    rock_meshes = [
        nature.build_boulder(size, rng).with_translation(get_point(*polar_position)) for *polar_position, size in _ROCKS
    ]
    rock_meshes += [
        nature.build_boulder(rng.uniform(0.2, 0.34), rng).with_translation(
            (*(POND_CENTRE + (0.85 * np.cos(angle), 1.15 * np.sin(angle))), 0)
        )
        for angle in np.radians([55, 85, 120, 155, 190])
    ]
    meshes = [theme.apply_snow(merge_meshes(rock_meshes))]
    meshes += [
        nature.build_bush(size, theme, rng).with_translation(get_point(*polar_position))
        for *polar_position, size in _BUSHES
    ]
    if theme.has_snow:
        return merge_meshes(
            [*meshes, ornaments.build_snowman().with_rotation(-25).with_translation(get_point(-24, 0.93))]
        )
    if theme.has_pumpkins:
        meshes += [
            nature.build_pumpkin(size).with_translation(get_point(*polar_position))
            for *polar_position, size in _PUMPKINS
        ]
    else:
        meshes += [
            nature.build_bush(size, theme, rng).with_translation(get_point(*polar_position))
            for *polar_position, size in _FRONT_BUSHES
        ]
    meshes += [
        nature.build_mushroom(size).with_translation(get_point(*polar_position)) for *polar_position, size in _MUSHROOMS
    ]
    return merge_meshes([*meshes, _build_meadow(theme, rng)])


def _build_meadow(theme: SeasonTheme, rng: Rng) -> Mesh:
    """Build grass tufts and flowers for `theme` at random positions that the dice can't reach."""
    meshes = []
    for _ in range(640):
        position = ISLAND.get_point(rng.uniform(0, 360), rng.uniform(0.7, 0.995))
        if lawn.compute_normalized_radius(*position[:2]) < 1.13 or ground.compute_water_distance(position[:2]) < 0.2:
            continue
        plant_scale = 1.0 if abs(position[0]) > 5.5 or position[1] > 0 else 0.7
        if sample_noise(position[:2] / 2.6, 3) > 1 - 2 * theme.flower_fraction:
            colour_index = int(3.5 + 2.2 * sample_noise(position[:2] / 7, 8) + rng.uniform(-0.5, 0.5))
            meshes.append(
                nature.build_flower(rng.uniform(0.13, 0.19) * plant_scale, colour_index, theme, rng).with_translation(
                    position
                )
            )
        elif rng.random() < 0.7:
            meshes.append(
                nature.build_grass_tuft(rng.uniform(0.32, 0.55) * plant_scale, theme, rng).with_translation(position)
            )
    return merge_meshes(meshes)


def _build_hanging_props(theme: SeasonTheme, rng: Rng) -> Mesh:
    def position_on_cliff(mesh: Mesh, angle_degrees: float, radial_fraction: float, height: float) -> Mesh:
        return mesh.with_rotation((angle_degrees - 270) * 0.8).with_translation(
            ISLAND.get_point(angle_degrees, radial_fraction) + (0, 0, height)
        )

    meshes = [
        position_on_cliff(nature.build_root(length, rng), angle_degrees, 0.965, -1.1)
        for angle_degrees, length in _ROOTS
    ]
    if theme.has_snow:
        meshes += [
            position_on_cliff(nature.build_icicles(length * 0.8, 1.0, rng), angle_degrees, 1.0, -0.6)
            for angle_degrees, length in _VINES
        ]
        # The frozen waterfall.
        meshes.append(position_on_cliff(nature.build_icicles(5.0, 1.3, rng), WATERFALL_DEGREES, 1.02, -0.15))
    else:
        meshes += [
            position_on_cliff(nature.build_vine(length, theme, rng), angle_degrees, 1.0, -0.45)
            for angle_degrees, length in _VINES
        ]
    return merge_meshes(meshes)


def _build_waterfall() -> Mesh:
    """Build the waterfall as a ribbon mesh, with U running across it and V running down."""
    v, u = np.meshgrid(np.linspace(1, 0, 28) ** 1.8, np.linspace(0, 1, 3), indexing="ij")
    outward_offset = 1.25 * np.sqrt(v) - 0.3 + 0.5 * smoothstep(0, 0.02, v)
    points = np.stack([(u - 0.5) * (1.05 + 1.0 * v), -outward_offset, 0.04 - 7.5 * v**1.25], -1)
    ribbon = replace(shapes.build_grid(points), uvs=np.stack([u, v], -1).reshape(-1, 2))
    return ribbon.with_rotation(-12).with_translation(ISLAND.get_point(WATERFALL_DEGREES, 0.995))


def _build_foliage_quads(trees_mesh: Mesh) -> Mesh:
    """Build vertical quads in the image plane that cover the swaying vertices of `trees_mesh`.

    The quads include a margin for the wind displacement.
    """
    assert trees_mesh.sway is not None
    image_points = np.array(
        [view.project_to_image_plane(Vec3(*point)) for point in trees_mesh.points[trees_mesh.sway > _MIN_SWAY]]
    )
    cell_coordinates = np.floor(
        np.vstack([image_points + (margin, 0) for margin in (-0.25, 0, 0.25)]) / _FOLIAGE_CELL_SIZE
    ).astype(int)
    quads = []
    for column_index in np.unique(cell_coordinates[:, 0]):
        row_indices = np.unique(cell_coordinates[cell_coordinates[:, 0] == column_index, 1])
        for contiguous_row_indices in np.split(row_indices, np.flatnonzero(np.diff(row_indices) > 2) + 1):
            corners = [
                [(x, 0, z) for x in (column_index, column_index + 1)]
                for z in (contiguous_row_indices[0], contiguous_row_indices[-1] + 1)
            ]
            quads.append(shapes.build_grid(np.array(corners) * _FOLIAGE_CELL_SIZE))
    return merge_meshes(quads).with_rotation(-view.CAMERA_PITCH, 0)
