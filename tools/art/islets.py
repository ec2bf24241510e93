"""Mesh builders for the scorecard's islet and the two distant islets."""

import numpy as np

from tools.art import nature, ornaments, shapes
from tools.art.colour_maps import mix_colours
from tools.art.island_shape import IslandShape
from tools.art.mesh import Mesh, Rng, merge_meshes, sample_noise, smoothstep
from tools.art.season_themes import SeasonTheme

_LANTERN_SCALE = 1.25
_LANTERN_POSITIONS = (np.array([-2.1, -0.55, 0]), np.array([2.3, -0.5, 0]))
STAND_LAMP_POSITIONS = [
    base_position + (0, 0, ornaments.FLAME_HEIGHT * _LANTERN_SCALE) for base_position in _LANTERN_POSITIONS
]


def build_islets(theme: SeasonTheme) -> dict[str, Mesh]:
    rng = np.random.default_rng(5)
    spruces = [
        nature.build_spruce(height, theme, rng).with_translation((x, 0.3, 0))
        for x, height in ((-1.7, 3.4), (0, 5), (1.9, 2.8))
    ]
    tree = nature.build_tree(4.6, theme.tree_colours[1], theme, rng, sphere_count=11).with_translation((0.4, 0.4, 0))
    return {
        "stand": _build_stand_islet(theme, rng),
        "far 0": _build_islet(_create_distant_islet_shape(seed=20), spruces, 42, theme),
        "far 1": _build_islet(_create_distant_islet_shape(seed=21), [tree], 42, theme),
    }


def _create_distant_islet_shape(seed: int) -> IslandShape:
    return IslandShape(half_width=4.0, front_radius=2.8, back_radius=2.8, depth=8, seed=seed, thickness=0.6)


def _build_islet(shape: IslandShape, props: list[Mesh], segment_count: int, theme: SeasonTheme) -> Mesh:
    rim_points = shape.sample_outline(shapes.sample_circle_angles(segment_count))
    top_mesh = shapes.build_grid(
        np.stack([rim_points * radial_fraction for radial_fraction in np.linspace(1, 0.001, 9)]), is_closed=True
    )
    sunlit_fraction = smoothstep(-2, 1, sample_noise(top_mesh.points / 3, shape.seed))
    top_mesh = top_mesh.with_colours(mix_colours(theme.dark_grass_colour, theme.light_grass_colour, sunlit_fraction))
    return merge_meshes(
        [top_mesh, shape.build_lip(segment_count, theme), shape.build_underside(segment_count // 5 + 8), *props]
    )


def _build_stand_islet(theme: SeasonTheme, rng: Rng) -> Mesh:
    shape = IslandShape(half_width=6.6, front_radius=1.5, back_radius=1.7, depth=4.6, seed=5, thickness=0.5)
    props = [
        nature.build_bush(0.62, theme, rng).with_translation(shape.get_point(176, 0.84)),
        theme.apply_snow(nature.build_boulder(0.42, rng)).with_translation(shape.get_point(-8, 0.86)),
    ]
    props += [
        ornaments.build_lantern().with_scale(_LANTERN_SCALE).with_translation(base_position)
        for base_position in _LANTERN_POSITIONS
    ]
    if not theme.has_snow:
        props.append(
            (nature.build_pumpkin(0.4) if theme.has_pumpkins else nature.build_mushroom(0.3)).with_translation(
                shape.get_point(-28, 0.8)
            )
        )
        for prop_index in range(34):
            is_flower = rng.random() < theme.flower_fraction
            prop = (
                nature.build_flower(0.14, prop_index, theme, rng)
                if is_flower
                else nature.build_grass_tuft(0.4, theme, rng)
            )
            props.append(prop.with_translation(shape.get_point(rng.uniform(0, 360), rng.uniform(0.3, 0.92))))
    return _build_islet(shape, props, 112, theme)
