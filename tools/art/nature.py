"""Mesh builders for the plants and rocks on the island's rim. Each mesh is at the origin."""

from dataclasses import replace

import numpy as np

from tools.art import shapes
from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.mesh import Array, Mesh, Rng, merge_meshes, normalize_vectors, sample_noise, smoothstep
from tools.art.season_themes import SNOW, LeafColours, SeasonTheme

_GOLDEN_ANGLE = 2.4  # radians; successive rotations by it distribute items evenly
_BARK_COLOUR = to_albedo("#8a5a3e")
_STONE_COLOURS = [to_albedo(colour) for colour in ("#c9bcae", "#b9ada8", "#d2c2a8", "#aea5a6")]


def _sample_seed(rng: Rng) -> int:
    return int(rng.integers(1 << 30))


def build_crown(radius: float, leaf_colours: LeafColours, rng: Rng, sphere_count: int = 30) -> Mesh:
    """Build a tree crown of `radius` from `sphere_count` spheres, shaded like a single sphere."""
    sphere_indices = np.arange(sphere_count)
    sphere_heights = 1 - 1.55 * (sphere_indices + 0.5) / sphere_count
    ring_radius = np.sqrt(1 - sphere_heights**2)
    positions = np.stack(
        [
            ring_radius * np.cos(sphere_indices * _GOLDEN_ANGLE),
            ring_radius * np.sin(sphere_indices * _GOLDEN_ANGLE),
            sphere_heights * 0.85,
        ],
        -1,
    )
    sphere_radius = 1.85 / np.sqrt(sphere_count)
    sphere_meshes = [
        shapes.build_sphere(2)
        .with_scale(sphere_radius * rng.uniform(0.85, 1.25))
        .with_translation(position * rng.uniform(0.62, 0.78))
        for position in positions
    ]
    mesh = merge_meshes([shapes.build_sphere(1).with_scale(0.7), *sphere_meshes])
    colours = mix_colours(
        to_albedo(leaf_colours[0]), to_albedo(leaf_colours[1]), smoothstep(-0.6, 0.95, mesh.points[:, 2])
    )
    return replace(
        mesh, normals=normalize_vectors(mesh.normals + normalize_vectors(mesh.points) * 1.1), colours=colours
    ).with_scale(radius)


def build_bush(radius: float, theme: SeasonTheme, rng: Rng) -> Mesh:
    return theme.apply_snow(build_crown(radius, theme.bush_colours, rng, 11), 0.3).with_translation(
        (0, 0, radius * 0.45)
    )


def build_tree(
    height: float, leaf_colours: LeafColours, theme: SeasonTheme, rng: Rng, sphere_count: int = 30, fruit_count: int = 0
) -> Mesh:
    """Build a deciduous tree, leafless in winter, with `fruit_count` fruits if `theme` has a fruit colour."""
    height_fractions = np.linspace(0, 1, 7)
    bend_offset = rng.uniform(-0.07, 0.07) * height
    trunk_path = np.stack(
        [bend_offset * np.sin(height_fractions * 2.2), 0 * height_fractions, height_fractions * height * 0.6], -1
    )
    trunk = shapes.build_tube(trunk_path, height * (0.04 + 0.045 * (1 - height_fractions) ** 4), 8).with_colours(
        _BARK_COLOUR
    )
    crown_radius = height * 0.37
    crown_centre = trunk_path[-1] + (0, 0, height * 0.07)
    if theme.has_snow:
        meshes = [trunk, _build_snowy_branches(crown_radius, rng).with_translation(trunk_path[-2])]
    else:
        meshes = [trunk, build_crown(crown_radius, leaf_colours, rng, sphere_count).with_translation(crown_centre)]
    if theme.fruit_colour:
        for fruit_index in range(fruit_count):
            elevation = 0.75 - 1.15 * fruit_index / fruit_count
            radial_offset = (
                np.array([np.sqrt(1 - elevation**2), 0, elevation * 0.88])
                * crown_radius
                * (0.68 if theme.has_snow else 0.99)
            )
            fruit = (
                shapes.build_sphere(1)
                .with_scale(0.14)
                .with_translation(radial_offset)
                .with_rotation(np.degrees(fruit_index * _GOLDEN_ANGLE))
            )
            meshes.append(fruit.with_translation(crown_centre).with_colours(to_albedo(theme.fruit_colour)))
    return merge_meshes(meshes).with_sway()


def _build_snowy_branches(radius: float, rng: Rng) -> Mesh:
    """Build the leafless branches of a tree crown of `radius`, with a snow cap at each tip."""
    meshes = []
    path_fractions = np.linspace(0, 1, 6)
    for branch_index in range(11):
        elevation = 0.12 + 0.88 * branch_index / 10
        radial_offset = 0.85 * np.sqrt(1.01 - elevation**2) * path_fractions**0.8
        branch_path = np.stack(
            [radial_offset, 0 * path_fractions, 1.25 * elevation * path_fractions**1.3 + 0.08 * path_fractions**4], -1
        )
        branch = shapes.build_tube(branch_path, 0.075 - 0.045 * path_fractions, 5).with_colours(_BARK_COLOUR)
        snow_caps = [
            shapes.build_sphere(2)
            .with_scale(np.array([1, 1, 0.68]) * size)
            .with_translation(branch_path[-1] + offset)
            .with_colours(SNOW)
            for size, offset in ((rng.uniform(0.2, 0.26), (0, 0, 0.05)), (0.15, (0.08, 0.2, 0)), (0.14, (0, -0.2, 0)))
        ]
        meshes.append(merge_meshes([branch, *snow_caps]).with_rotation(np.degrees(branch_index * _GOLDEN_ANGLE)))
    return merge_meshes(meshes).with_scale(radius)


def build_spruce(height: float, theme: SeasonTheme, rng: Rng) -> Mesh:
    meshes = [shapes.build_lathe([(0.055, 0), (0.04, 0.3)], 7).with_colours(_BARK_COLOUR)]
    for tier_index in range(5):
        radius = 0.29 - 0.048 * tier_index
        base_z = 0.13 + 0.15 * tier_index
        cone = shapes.build_lathe(
            [(0.01, 0.05), (radius * 0.95, 0), (radius, 0.02), (radius * 0.52, 0.13), (0, 0.28)], 24
        )
        radial_fraction = np.hypot(*cone.points[:, :2].T) / radius
        edge_ripple = np.cos(np.arctan2(cone.points[:, 1], cone.points[:, 0]) * 8) * radial_fraction**2
        points = cone.points * (1 + 0.07 * np.outer(edge_ripple, (1, 1, 0))) - np.outer(edge_ripple, (0, 0, 0.014))
        colours = mix_colours(to_albedo("#2f7a62"), to_albedo("#63ae6a"), radial_fraction**2 * (0.6 + 0.1 * tier_index))
        tier_mesh = Mesh.from_triangles(points, cone.triangles).with_colours(colours)
        if theme.has_snow:
            tier_mesh = merge_meshes(
                [tier_mesh, tier_mesh.with_scale((0.86, 0.86, 0.86)).with_translation((0, 0, 0.048)).with_colours(SNOW)]
            )
        meshes.append(tier_mesh.with_rotation(rng.uniform(0, 90)).with_translation((0, 0, base_z)))
    return merge_meshes(meshes).with_scale(height).with_sway(0.75)


def build_boulder(size: float, rng: Rng) -> Mesh:
    mesh = (
        shapes.build_sphere(2)
        .with_noise_displacement(0.13, 1.1, _sample_seed(rng))
        .with_scale(rng.uniform((0.9, 0.8, 0.6), (1.2, 1, 0.85)) * size)
    )
    return (
        mesh.with_rotation(rng.uniform(0, 360))
        .with_flat_shading(0.4)
        .with_colours(_STONE_COLOURS[rng.integers(len(_STONE_COLOURS))])
    )


def build_floating_rock(size: float, rng: Rng) -> Mesh:
    """Build a rock of radius `size` that floats beside the island."""
    stone = shapes.build_lathe([(0, -1.5), (0.6, -0.7), (1, 0), (0.8, 0.4), (0, 0.5)], 6).with_noise_displacement(
        0.14, 0.8, _sample_seed(rng)
    )
    colours = mix_colours(to_albedo("#9489b6"), to_albedo("#cdb0a0"), smoothstep(-1.3, 0.3, stone.points[:, 2]))
    return stone.with_colours(colours).with_flat_shading(0.1).with_rotation(rng.uniform(0, 60)).with_scale(size)


def build_wall_stone(size: tuple[float, float, float], rng: Rng) -> Mesh:
    stone = shapes.build_box(size, 0.13, 1)
    points = stone.points + 0.035 * np.stack(
        [sample_noise(stone.points / 0.9, _sample_seed(rng)) for _ in range(3)], -1
    )
    colour = _STONE_COLOURS[rng.integers(len(_STONE_COLOURS))] * rng.uniform(0.8, 1.05)
    return replace(stone, points=points, uvs=None).with_colours(colour)


def build_grass_tuft(size: float, theme: SeasonTheme, rng: Rng) -> Mesh:
    blades = []
    for blade_index in range(5):
        blade = shapes.build_lathe([(0.12, 0), (0.1, 0.45), (0, 1)], 3).with_scale((1, 1, rng.uniform(0.7, 1.1)))
        blade = blade.with_colours(
            mix_colours(theme.dark_grass_colour, theme.light_grass_colour * 1.15, blade.points[:, 2])
        )
        blades.append(
            blade.with_rotation(rng.uniform(10, 38), 0).with_rotation(blade_index * 72 + rng.uniform(-20, 20))
        )
    mesh = merge_meshes(blades).with_scale(size)
    return replace(mesh, normals=normalize_vectors(mesh.normals + (0, 0, 2)))


def build_flower(size: float, colour_index: int, theme: SeasonTheme, rng: Rng) -> Mesh:
    colour = to_albedo(theme.petal_colours[colour_index % len(theme.petal_colours)])
    petal = shapes.build_sphere(0).with_scale((0.62, 0.5, 0.2)).with_translation((0.6, 0, 0)).with_colours(colour)
    flower_centre = (
        shapes.build_sphere(0).with_scale(0.4).with_translation((0, 0, 0.1)).with_colours(to_albedo("#f0a93c"))
    )
    flower_head = merge_meshes([flower_centre, *(petal.with_rotation(72 * index) for index in range(5))])
    flower_head = (
        replace(flower_head, normals=normalize_vectors(flower_head.normals + (0, 0, 2)))
        .with_rotation(rng.uniform(0, 72))
        .with_rotation(rng.uniform(5, 35), 0)
    )
    stem_height = rng.uniform(1.2, 2.2)
    stem = shapes.build_lathe([(0.12, 0), (0.1, stem_height)], 3).with_colours(theme.light_grass_colour * 1.6)
    return merge_meshes([stem, flower_head.with_translation((0, 0, stem_height))]).with_scale(size)


def build_mushroom(size: float) -> Mesh:
    stalk = shapes.build_lathe([(0.3, 0), (0.24, 0.8)], 8).with_colours(to_albedo("#efe3cf"))
    cap = shapes.build_lathe([(0, 0.7), (0.8, 0.66), (0.78, 0.85), (0.5, 1.15), (0, 1.28)], 12).with_colours(
        to_albedo("#dc5a48")
    )
    dot = shapes.build_sphere(0).with_scale(0.15).with_translation((0.5, 0, 1.1)).with_colours(to_albedo("#f5efe6"))
    return merge_meshes([stalk, cap, *(dot.with_rotation(72 * index) for index in range(5))]).with_scale(size)


def build_pumpkin(size: float) -> Mesh:
    lobe = (
        shapes.build_sphere(1)
        .with_scale((0.6, 0.45, 0.72))
        .with_translation((0.45, 0, 0.68))
        .with_colours(to_albedo("#ee8a2e"))
    )
    stalk = shapes.build_lathe([(0.16, 1.1), (0.1, 1.65), (0, 1.66)], 5).with_colours(to_albedo("#5f7a3a"))
    return merge_meshes([stalk, *(lobe.with_rotation(45 * index) for index in range(8))]).with_scale(size)


def _sample_hanging_path(length: float, lateral_amplitude: float, rng: Rng) -> tuple[Array, Array]:
    """Return the points of a random path that hangs down by `length`, and their path fractions.

    The path leaves the cliff toward -Y, and deviates along X by up to `lateral_amplitude`.
    """
    path_fractions = np.linspace(0, 1, 14)
    lateral_offset = lateral_amplitude * path_fractions * np.sin(path_fractions * rng.uniform(4, 8) + rng.uniform(0, 6))
    return np.stack(
        [lateral_offset, 0.35 - 0.75 * np.sqrt(np.minimum(path_fractions * 4, 1)), -length * path_fractions**1.3], -1
    ), path_fractions


def build_root(length: float, rng: Rng) -> Mesh:
    path, path_fractions = _sample_hanging_path(length, 0.38, rng)
    return shapes.build_tube(path, 0.13 * (1 - path_fractions) + 0.02, 5).with_colours(_BARK_COLOUR * 0.9)


def build_vine(length: float, theme: SeasonTheme, rng: Rng) -> Mesh:
    path, path_fractions = _sample_hanging_path(length, 0.15, rng)
    leaf_meshes = [
        shapes.build_sphere(1)
        .with_scale(np.array([0.2, 0.11, 0.17]) * (1.15 - 0.55 * path_fraction))
        .with_translation(position + ((-1) ** index * 0.11, -0.05, 0))
        .with_colours(
            mix_colours(to_albedo(theme.bush_colours[0]), to_albedo(theme.bush_colours[1]), rng.uniform(0.2, 0.9))
        )
        for index, (position, path_fraction) in enumerate(zip(path, path_fractions, strict=True))
    ]
    return merge_meshes([shapes.build_tube(path, 0.035, 4).with_colours(theme.dark_grass_colour), *leaf_meshes])


def build_icicles(length: float, width: float, rng: Rng) -> Mesh:
    """Build a row of icicles spanning `width` along X, hanging from Z = 0 by up to `length`."""
    icicle_meshes = []
    for x_fraction in np.linspace(-1, 1, round(width / 0.24) + 1):
        icicle_length = length * (1 - 0.65 * abs(x_fraction)) * rng.uniform(0.65, 1)
        icicle_mesh = shapes.build_lathe([(0, -icicle_length), (0.09, -icicle_length * 0.5), (0.17, -0.1), (0, 0.1)], 6)
        colours = (
            mix_colours(to_albedo("#d5e6ea"), to_albedo("#8fcbe2"), -icicle_mesh.points[:, 2] / icicle_length) * 1.5
        )
        icicle_meshes.append(
            icicle_mesh.with_colours(colours).with_translation((x_fraction * width / 2, rng.uniform(-0.25, -0.1), 0))
        )
    return merge_meshes(icicle_meshes)
