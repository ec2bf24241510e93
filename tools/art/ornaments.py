"""Mesh builders for the lanterns and the snowman. Each mesh is at the origin."""

from tools.art import shapes
from tools.art.colour_maps import to_albedo
from tools.art.mesh import Mesh, merge_meshes
from tools.art.season_themes import SNOW

FLAME_HEIGHT = 0.3  # above a lantern's base
_IRON_COLOUR = to_albedo("#4b4f6e")
_COAL_COLOUR = to_albedo("#33384a")


def build_lantern() -> Mesh:
    base_mesh = shapes.build_lathe([(0.22, 0), (0.22, 0.07), (0, 0.08)], 6)
    roof = shapes.build_lathe([(0, 0.5), (0.28, 0.5), (0.08, 0.68), (0.07, 0.76), (0, 0.78)], 6)
    glass_mesh = (
        shapes.build_lathe([(0.15, 0.07), (0.21, 0.5)], 6)
        .with_flat_shading(0.3)
        .with_colours(to_albedo("#ecd9a8"))
        .with_emission()
    )
    return merge_meshes([merge_meshes([base_mesh, roof]).with_flat_shading(0.3).with_colours(_IRON_COLOUR), glass_mesh])


def build_paper_lantern(cord_length: float, colour: str) -> Mesh:
    """Build a paper lantern centred on the origin, with a cord that extends `cord_length` upward."""
    paper_mesh = (
        shapes.build_sphere(2).with_scale((0.3, 0.3, 0.33)).with_colours(to_albedo(colour) * 1.5).with_emission()
    )
    end_caps_mesh = shapes.build_lathe([(0, -0.37), (0.12, -0.36), (0.12, 0.36), (0, 0.37)], 8)
    return merge_meshes(
        [
            paper_mesh,
            merge_meshes([end_caps_mesh, shapes.build_lathe([(0.022, 0), (0.022, cord_length)], 4)]).with_colours(
                _IRON_COLOUR
            ),
        ]
    )


def build_snowman() -> Mesh:
    """Build a snowman that faces -Y."""
    radii_and_heights = [(0.55, 0.42), (0.42, 1.08), (0.32, 1.62)]
    meshes = [
        shapes.build_sphere(2).with_scale(radius).with_translation((0, 0, height)).with_colours(SNOW)
        for radius, height in radii_and_heights
    ]
    coal_positions = [(-0.12, -0.27, 1.74), (0.12, -0.27, 1.74), (0, -0.41, 1.16), (0, -0.41, 0.97)]
    meshes += [
        shapes.build_sphere(1).with_scale(0.055).with_translation(position).with_colours(_COAL_COLOUR)
        for position in coal_positions
    ]
    nose = shapes.build_lathe([(0.07, 0), (0, 0.36)], 6).with_rotation(90, 0).with_translation((0, -0.28, 1.63))
    scarf = shapes.build_lathe([(0.25, 1.3), (0.36, 1.34), (0.35, 1.43), (0.22, 1.47)], 12)
    hat = shapes.build_lathe(
        [(0, 1.85), (0.33, 1.85), (0.33, 1.9), (0.2, 1.9), (0.22, 2.2), (0, 2.2)], 12
    ).with_flat_shading(0.5)
    return merge_meshes(
        [
            *meshes,
            nose.with_colours(to_albedo("#ee8a2e")),
            scarf.with_colours(to_albedo("#d8463c")),
            hat.with_colours(_COAL_COLOUR),
        ]
    )
