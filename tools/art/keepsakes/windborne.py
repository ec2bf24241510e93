"""Mesh builders for the balloon, boat and kite keepsakes."""

import numpy as np

from tools.art import shapes
from tools.art.keepsakes import materials as m
from tools.art.keepsakes.materials import KeepsakeMeshes, build_cloth, build_ellipsoid, build_rod
from tools.art.mesh import Mesh, merge_meshes

_BALLOON_PANEL_COUNT = 12


def build_balloon() -> KeepsakeMeshes:
    """Build a hot-air balloon with its basket's floor at the origin."""
    polar_angles = np.radians(np.linspace(120, 0, 8))
    dome_profile = np.stack([0.85 * np.sin(polar_angles), 1.85 + 0.88 * np.cos(polar_angles)], -1)
    radius, height = np.vstack([(0.22, 0.75), (0.46, 1.03), dome_profile]).T[:, :, None]
    azimuth_angles = np.linspace(0, 2 * np.pi / _BALLOON_PANEL_COUNT, 3)
    radius = radius * (1, 1.03, 1)
    panel_mesh = shapes.build_grid(
        np.stack(np.broadcast_arrays(radius * np.cos(azimuth_angles), radius * np.sin(azimuth_angles), height), -1)
    )
    meshes = [
        panel_mesh.with_rotation(360 / _BALLOON_PANEL_COUNT * index).with_colours((m.RED, m.WHITE)[index % 2] * 1.15)
        for index in range(_BALLOON_PANEL_COUNT)
    ]
    meshes += [
        shapes.build_lathe([(0.2, 0.66), (0.29, 0.8)], 12).with_colours(m.YELLOW).with_emission(),
        shapes.build_lathe([(0, -0.2), (0.19, -0.2), (0.24, 0.1), (0.18, 0.1), (0, -0.1)], 8).with_colours(m.WOOD),
        m.build_torus(0.22, 0.04, 8).with_translation((0, 0, 0.1)).with_colours(m.BARK),
    ]
    meshes += [
        build_rod((0.21, 0, 0.1), (0.22, 0, 0.72), 0.02, m.BARK, 4).with_rotation(30 + 90 * index) for index in range(4)
    ]
    return KeepsakeMeshes(merge_meshes(meshes).with_translation((0, 0, 0.2)))


def build_boat() -> KeepsakeMeshes:
    """Build a sailing boat with its waterline at Z = 0 and its bow toward +X."""

    def build_hull(profile: list[tuple[float, float]]) -> Mesh:
        revolved_mesh = shapes.build_lathe(profile, 14)
        x, y, z = revolved_mesh.points.T
        points = np.stack([x * 0.66, y * 0.3 * (1 - 0.35 * x), z * (1 + 0.35 * x**2)], -1)
        return Mesh.from_triangles(points, revolved_mesh.triangles)

    meshes = [
        build_hull([(0.65, -0.05), (0.88, 0.1), (0.98, 0.23)]).with_colours(m.RED),
        build_hull([(0.98, 0.22), (1.04, 0.26), (0.98, 0.3), (0.85, 0.27)]).with_colours(m.WHITE),
        build_hull([(0.86, 0.27), (0.7, 0.2), (0, 0.2)]).with_colours(m.WOOD),
        build_rod((0.1, 0, 0.15), (0.1, 0, 1.62), 0.03, m.BARK, 5),
        build_rod((-0.6, 0, 0.47), (0.1, 0, 0.45), 0.025, m.BARK, 4),
        build_cloth([(-0.58, 0, 0.5), (0.07, 0, 0.48), (0.07, 0, 1.42), (0.03, 0, 1.42)], 0.12, m.WHITE * 1.6),
        build_cloth([(0.16, 0, 0.44), (0.66, 0, 0.44), (0.17, 0, 1.3), (0.14, 0, 1.3)], 0.09, m.YELLOW * 1.3),
        build_cloth([(0.12, 0, 1.42), (0.44, 0, 1.51), (0.44, 0, 1.52), (0.12, 0, 1.62)], 0.02, m.RED * 1.3),
    ]
    return KeepsakeMeshes(merge_meshes(meshes))


def build_kite() -> KeepsakeMeshes:
    """Build a flying kite whose string is anchored at the origin."""
    kite_centre = np.array([0.25, 0, 2.82])
    corner_positions = np.array([(0, 0, 0.42), (-0.42, 0, 0), (0, 0, -0.68), (0.42, 0, 0)])
    kite_meshes = [
        Mesh.from_triangles(
            np.array([(0, -0.07, 0), corner_positions[index - 1], corner_positions[index]]), np.array([(0, 1, 2)])
        ).with_colours(colour * 1.3)
        for index, colour in enumerate((m.RED, m.YELLOW, m.RED, m.YELLOW))
    ]
    path_fractions = np.linspace(0, 1, 12)
    tail_path = corner_positions[2] + np.stack(
        [0.16 * np.sin(path_fractions * 6.5), 0 * path_fractions, -0.95 * path_fractions], -1
    )
    bow = m.add_rotated_copy(shapes.build_lathe([(0, 0), (0.075, 0.14), (0, 0.145)], 4).with_rotation(90, 1))
    kite_meshes += [shapes.build_tube(tail_path, 0.02, 4).with_colours(m.BARK)]
    kite_meshes += [
        bow.with_translation(tail_path[tail_index]).with_colours(colour * 1.3)
        for tail_index, colour in ((3, m.BLUE), (7, m.RED), (11, m.YELLOW))
    ]
    string_path = np.outer(path_fractions, kite_centre + (0, 0.06, 0)) + np.outer(
        np.sin(path_fractions * np.pi), (0.2, 0, -0.2)
    )
    meshes = [
        merge_meshes(kite_meshes).with_rotation(28, 1).with_rotation(-25, 0).with_translation(kite_centre),
        shapes.build_tube(string_path, 0.016, 4).with_colours(m.WHITE),
        build_ellipsoid((0.08, 0.08, 0.2), (0, 0, 0), m.BARK),
    ]
    return KeepsakeMeshes(merge_meshes(meshes))
