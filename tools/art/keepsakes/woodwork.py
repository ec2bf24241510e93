"""Mesh builders for the wooden keepsakes."""

import numpy as np

from tools.art import shapes
from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.keepsakes import materials as m
from tools.art.keepsakes.materials import KeepsakeMeshes, build_box, build_disc, build_ellipsoid, build_rod
from tools.art.mesh import Mesh, merge_meshes
from tools.art.season_themes import SNOW

CAMPFIRE_LIGHT_POSITION = np.array([0, 0, 0.4])  # the centre of the flames
_BRASS = to_albedo("#f2c14e")


def build_windmill() -> KeepsakeMeshes:
    spar = build_rod((0, 0, 0), (0, 0, 1.12), 0.035, m.BARK, 4)
    sail = merge_meshes([spar, build_box((0.33, 0.04, 0.8), (0.17, 0.02, 0.7), m.WHITE * 1.8)])
    hub = build_rod((0, -0.1, 0), (0, 0.5, 0), 0.09, m.BARK)
    rotor_mesh = merge_meshes([hub, *(sail.with_rotation(38 + 90 * index, 1) for index in range(4))])
    roof_mesh = shapes.build_lathe([(0, 1.98), (0.52, 1.98), (0.47, 2.22), (0.28, 2.46), (0, 2.58)], 12)
    meshes = [
        shapes.build_lathe([(0.7, -0.1), (0.69, 0.55), (0, 0.56)], 8).with_flat_shading(0.4).with_colours(m.STONE),
        shapes.build_lathe([(0.68, 0.5), (0.54, 1.3), (0.42, 2.0)], 8)
        .with_rotation(22.5)
        .with_flat_shading(0.3)
        .with_colours(to_albedo("#c9503e")),
        roof_mesh.with_colours(m.SLATE),
        build_box((0.32, 0.08, 0.36), (0, -0.55, 1.08), m.WHITE),
        build_box((0.2, 0.11, 0.24), (0, -0.55, 1.08), to_albedo("#6f94b8")).with_emission(),
        rotor_mesh.with_rotation(-12, 0).with_translation((0, -0.68, 2.15)),
    ]
    return KeepsakeMeshes(merge_meshes(meshes), build_ellipsoid((0.45, 0.45, 0.3), (0, 0, 2.36), SNOW, 2))


def build_bench() -> KeepsakeMeshes:
    meshes = [build_box((1.4, 0.19, 0.07), (0, y, 0.36), m.TEAL * 1.2) for y in (-0.14, 0.07)]
    meshes += [build_box((1.4, 0.06, 0.16), (0, y, z), m.TEAL * 1.2) for y, z in ((0.19, 0.58), (0.23, 0.81))]
    for x in (-0.62, 0.62):
        meshes += [
            build_rod((x, -0.2, -0.1), (x, -0.2, 0.58), 0.05, m.WHITE, 5),
            build_rod((x, 0.18, -0.1), (x, 0.29, 0.92), 0.05, m.WHITE, 5),
            build_rod((x, -0.27, 0.58), (x, 0.22, 0.6), 0.055, m.WHITE, 5),
        ]
    return KeepsakeMeshes(merge_meshes(meshes), build_ellipsoid((0.5, 0.2, 0.12), (-0.05, -0.02, 0.41), SNOW, 2))


def build_campfire() -> KeepsakeMeshes:
    def build_flame(height: float, base_colour: str, tip_colour: str) -> Mesh:
        mesh = shapes.build_lathe([(0.1, 0), (0.27, 0.16), (0.28, 0.32), (0.17, 0.58), (0.07, 0.8), (0, 1)], 8)
        height_fractions = mesh.points[:, 2]
        mesh = mesh.with_translation(np.outer(0.09 * height_fractions * np.sin(height_fractions * 7), (1, 0, 0)))
        return mesh.with_colours(
            mix_colours(to_albedo(base_colour), to_albedo(tip_colour), height_fractions) * 1.7
        ).with_scale(height)

    meshes = [shapes.build_lathe([(0.4, 0.02), (0, 0.06)], 9).with_colours(m.DARK)]
    for stone_index in range(9):
        stone = build_ellipsoid((0.11, 0.14, 0.11), (0.41, 0, 0.05), m.STONE * (0.75 + 0.2 * (stone_index % 3)))
        meshes.append(stone.with_rotation(40 * stone_index))
    meshes += [
        build_rod((0.42, 0, 0.15), (0, 0, 0.26), 0.07, m.BARK).with_rotation(angle_degrees)
        for angle_degrees in (-40, 50, 140, 220)
    ]
    meshes += [
        build_flame(0.95, "#f08a2e", "#e8503a").with_translation((0, 0.03, 0.16)),
        build_flame(0.55, "#f08a2e", "#e8503a").with_rotation(-24, 1).with_translation((-0.12, 0, 0.18)),
        build_flame(0.6, "#f08a2e", "#e8503a").with_rotation(22, 1).with_translation((0.12, 0, 0.18)),
        build_flame(0.58, "#f7dc62", "#f5b83c").with_translation((0, -0.19, 0.22)).with_emission(),
    ]
    return KeepsakeMeshes(merge_meshes(meshes))


def build_swing() -> KeepsakeMeshes:
    """Build a swing that hangs from two beams projecting from the turf's edge, which is at the origin."""
    offset_y, seat_z = -0.8, -1.5
    meshes = [
        build_rod((-0.68, offset_y, 0.1), (0.68, offset_y, 0.1), 0.085, m.WOOD),
        build_box((1.05, 0.42, 0.11), (0, offset_y - 0.15, seat_z), m.RED * 1.3),
    ]
    for side_sign in (-1, 1):
        meshes.append(
            build_rod((side_sign * 0.53, 0.3, -0.04), (side_sign * 0.53, offset_y - 0.15, -0.02), 0.085, m.BARK)
        )
        meshes += [
            build_rod(
                (side_sign * 0.36, offset_y, 0.1),
                (side_sign * 0.4, offset_y - 0.15, seat_z - 0.08),
                0.036,
                m.WHITE * 1.3,
                5,
            ),
            build_ellipsoid((0.06, 0.12, 0.12), (side_sign * 0.36, offset_y, 0.1), m.WHITE),
        ]
    return KeepsakeMeshes(merge_meshes(meshes))


def build_telescope() -> KeepsakeMeshes:
    """Build a telescope on a deck projecting from the turf's edge, which is at the origin."""
    meshes = [
        build_box((1.3, 0.26, 0.09), (0, 0.1 - 0.28 * row_index, 0.05), m.WOOD * (1 - 0.2 * (row_index % 2)))
        for row_index in range(4)
    ]
    meshes += [build_rod((x, -0.75, 0), (x, 0.05, -0.95), 0.065, m.BARK) for x in (-0.5, 0.5)]
    mount_position = np.array([0, -0.35, 0.85])
    for angle in shapes.sample_circle_angles(3) + np.pi / 2:
        meshes.append(
            build_rod(
                (0.42 * np.cos(angle), -0.35 + 0.42 * np.sin(angle), 0.06), mount_position, 0.045, m.BARK * 0.7, 5
            )
        )
    tube_sections = (
        (-0.68, -0.36, 0.065, _BRASS),
        (-0.38, -0.15, 0.11, _BRASS),
        (-0.18, 0.5, 0.15, to_albedo("#44569c")),
    )
    tube_meshes = [
        shapes.build_lathe(
            [(0, start_z), (radius, start_z), (radius, start_z + 0.03), (radius, end_z), (0, end_z)], 10
        ).with_colours(colour)
        for start_z, end_z, radius, colour in (*tube_sections, (0.46, 0.66, 0.195, _BRASS))
    ]
    tube_meshes.append(
        build_disc(0.15, (0, 0, 0), to_albedo("#a5e0e2")).with_rotation(-90, 0).with_translation((0, 0, 0.665))
    )
    meshes += [
        build_ellipsoid(0.1, mount_position, _BRASS),
        merge_meshes(tube_meshes)
        .with_rotation(-58, 1)
        .with_rotation(8)
        .with_translation(mount_position + (0, 0, 0.17)),
    ]
    return KeepsakeMeshes(merge_meshes(meshes))
