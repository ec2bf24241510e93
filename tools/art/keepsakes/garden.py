"""Mesh builders for the plant and animal keepsakes."""

import numpy as np

from tools.art import shapes
from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.keepsakes import materials as m
from tools.art.keepsakes.materials import (
    KeepsakeMeshes,
    build_box,
    build_disc,
    build_ellipsoid,
    build_rod,
    build_snow_cap,
)
from tools.art.mesh import Mesh, merge_meshes, smoothstep
from tools.art.season_themes import SNOW

_STRAW_COLOUR = to_albedo("#f0c25c")
_FEATHER_COLOUR = to_albedo("#b9835a")


def build_birdhouse() -> KeepsakeMeshes:
    def position_on_roof(mesh: Mesh) -> Mesh:
        return m.add_rotated_copy(mesh.with_rotation(45, 1).with_translation((0, 0, 2.0)))

    meshes = [
        build_rod((0, 0, -0.1), (0, 0, 1.1), 0.095, m.BARK * 0.6),
        build_box((0.78, 0.7, 0.07), (0, -0.04, 1.03), m.WHITE),
        build_box((0.62, 0.5, 0.6), (0, 0, 1.35), m.YELLOW),
        build_box((0.44, 0.49, 0.44), (0, 0, 0), m.YELLOW).with_rotation(45, 1).with_translation((0, 0, 1.64)),
        position_on_roof(build_box((0.68, 0.62, 0.09), (0.3, 0, 0), m.RED)),
        build_disc(0.14, (0, -0.255, 1.48), m.DARK),
        build_rod((0, -0.2, 1.25), (0, -0.45, 1.25), 0.03, m.BARK, 4),
    ]
    return KeepsakeMeshes(
        merge_meshes(meshes), position_on_roof(build_snow_cap((0.58, 0.56, 0.14), (0.22, 0.02, 0.09)))
    )


def build_beehive() -> KeepsakeMeshes:
    """Build a coiled straw beehive on a tree stump."""
    height_fractions = np.linspace(0, 1, 16)
    groove_mask = np.arange(len(height_fractions)) % 3 == 0
    radius = 0.43 * np.sqrt(1 - height_fractions**2.6) * np.where(groove_mask, 0.88, 1)
    hive = shapes.build_lathe(np.stack([radius, 0.26 + 0.8 * height_fractions], -1), 12)
    meshes = [
        shapes.build_lathe([(0.34, -0.1), (0.27, 0.08), (0.28, 0.27)], 8).with_colours(m.BARK),
        hive.with_colours(mix_colours(_STRAW_COLOUR, to_albedo("#c98a3c"), np.repeat(groove_mask, 12) * 0.9)),
        build_disc(0.13, (0, -0.42, 0.41), m.DARK),
    ]
    bee = merge_meshes(
        [
            build_ellipsoid((0.11, 0.075, 0.075), (0, 0, 0), m.YELLOW * 1.3),
            build_ellipsoid((0.04, 0.09, 0.09), (0, 0, 0), m.DARK, 0),
            build_ellipsoid((0.07, 0.04, 0.08), (0, 0, 0.12), SNOW, 0),
        ]
    )
    meshes += [
        bee.with_rotation(tilt, 1).with_translation(position)
        for tilt, position in ((20, (-0.55, -0.25, 0.8)), (-25, (0.5, -0.4, 0.55)))
    ]
    return KeepsakeMeshes(merge_meshes(meshes), build_ellipsoid((0.31, 0.31, 0.17), (0, 0, 0.98), SNOW, 2))


def build_sunflowers() -> KeepsakeMeshes:
    petal = build_ellipsoid((0.11, 0.02, 0.062), (0.2, 0, 0), to_albedo("#f7c928") * 1.25, 0)
    flower_centre = build_disc(0.135, (0, -0.02, 0), to_albedo("#7a4a30"))
    flower_head = merge_meshes([flower_centre, *(petal.with_rotation(30 * index, 1) for index in range(12))])
    leaf = build_ellipsoid((0.17, 0.1, 0.035), (0.16, 0, 0), m.LEAF * 0.6).with_rotation(-25, 1)
    meshes = []
    snow_caps = []
    for x, y, height, tilt_offset in ((-0.33, 0, 0.8, -0.18), (0, 0.02, 1.07, 0), (0.33, -0.02, 0.68, 0.17)):
        head_position = np.array([x + tilt_offset, y - 0.08, height])
        meshes += [
            build_rod((x, y, -0.1), head_position + (0, 0.05, 0), 0.045, m.LEAF * 0.45, 4),
            flower_head.with_rotation(-28, 0).with_rotation(tilt_offset * 70).with_translation(head_position),
            leaf.with_rotation(-30).with_translation((x + tilt_offset * 0.3, y, height * 0.28)),
            leaf.with_rotation(205).with_translation((x + tilt_offset * 0.4, y, height * 0.4)),
        ]
        snow_caps.append(build_ellipsoid((0.17, 0.1, 0.08), head_position + (0, 0.12, 0.24), SNOW))
    return KeepsakeMeshes(merge_meshes(meshes), merge_meshes(snow_caps))


def build_owl() -> KeepsakeMeshes:
    body = shapes.build_sphere(2).with_scale((0.37, 0.33, 0.44))
    breast_mask = smoothstep(-0.2, -0.3, body.points[:, 1])
    meshes = [body.with_colours(mix_colours(_FEATHER_COLOUR, m.WHITE, breast_mask)).with_translation((0, 0, 0.4))]
    face_meshes = [
        build_ellipsoid((0.39, 0.3, 0.3), (0, 0, 0), _FEATHER_COLOUR, 2),
        build_ellipsoid((0.055, 0.08, 0.1), (0, -0.32, -0.1), to_albedo("#ee8a2e"), 0),
    ]
    for side_sign in (-1, 1):
        ear_tuft = shapes.build_lathe([(0.12, 0), (0, 0.3)], 5).with_colours(m.BARK)
        eye_meshes = [
            build_disc(0.185, (0, 0, 0), m.WHITE * 1.4),
            build_disc(0.125, (0, -0.03, 0), m.YELLOW * 1.3),
            build_disc(0.08, (0, -0.055, 0), m.DARK),
        ]
        face_meshes += [
            merge_meshes(eye_meshes).with_rotation(side_sign * 14).with_translation((side_sign * 0.165, -0.27, 0.02)),
            ear_tuft.with_rotation(side_sign * 32, 1).with_translation((side_sign * 0.21, -0.03, 0.17)),
        ]
        meshes += [
            build_ellipsoid((0.11, 0.22, 0.32), (side_sign * 0.32, 0, 0.38), m.BARK),
            build_ellipsoid((0.08, 0.11, 0.06), (side_sign * 0.13, -0.24, 0.05), m.YELLOW, 0),
        ]
    return KeepsakeMeshes(
        merge_meshes([*meshes, merge_meshes(face_meshes).with_rotation(-20, 0).with_translation((0, -0.02, 0.86))])
    )


def build_maypole() -> KeepsakeMeshes:
    """Build a midsummer pole: a cross wrapped in leaves, with a wreath under each arm."""
    pole_height, crossbar_height, arm_length = 3.15, 2.15, 0.72
    petal_colours = (m.WHITE, m.YELLOW, m.RED, m.BLUE)

    def build_garland(
        start_point: tuple[float, float, float], end_point: tuple[float, float, float], radius: float
    ) -> Mesh:
        path = np.linspace(
            start_point, end_point, round(float(np.linalg.norm(np.subtract(end_point, start_point))) / 0.12)
        )
        bulge_mask = np.arange(len(path)) % 2
        garland_mesh = shapes.build_tube(path, radius * (0.75 + 0.4 * bulge_mask), 5)
        return garland_mesh.with_colours(mix_colours(m.LEAF * 0.7, m.LEAF * 1.4, np.repeat(bulge_mask, 5)))

    meshes = [
        build_rod((0, 0, -0.1), (0, 0, pole_height + 0.1), 0.05, m.WHITE),
        build_garland((0, 0, 0.2), (0, 0, pole_height), 0.095),
        build_garland((-arm_length, 0, crossbar_height), (arm_length, 0, crossbar_height), 0.09),
        build_ellipsoid(0.11, (0, 0, pole_height + 0.12), m.YELLOW),
    ]
    flower_positions = [(0.04 * (-1) ** flower_index, -0.1, 0.9 + 0.3 * flower_index) for flower_index in range(7)]
    for side_sign in (-1, 1):
        wreath_centre = np.array([side_sign * (arm_length - 0.12), 0, crossbar_height - 0.52])
        meshes += [
            build_garland((side_sign * arm_length, 0, crossbar_height), (0, 0, pole_height - 0.05), 0.055),
            build_rod(wreath_centre + (0, 0, 0.25), wreath_centre + (0, 0, 0.5), 0.03, m.YELLOW, 4),
            m.build_torus(0.27, 0.07).with_rotation(70, 0).with_translation(wreath_centre).with_colours(m.LEAF * 1.2),
        ]
        flower_positions.append((side_sign * arm_length, -0.06, crossbar_height))
        flower_positions += [
            (wreath_centre[0] + 0.27 * np.cos(angle), -0.08, wreath_centre[2] + 0.26 * np.sin(angle))
            for angle in shapes.sample_circle_angles(5)
        ]
    meshes += [
        build_ellipsoid(0.08, position, petal_colours[index % len(petal_colours)] * 1.3, 0)
        for index, position in enumerate(flower_positions)
    ]
    return KeepsakeMeshes(
        merge_meshes(meshes), build_snow_cap((arm_length * 2, 0.17, 0.11), (0, 0, crossbar_height + 0.1))
    )
