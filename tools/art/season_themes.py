"""The island's colours and decorations for each season."""

from dataclasses import dataclass, replace

import numpy as np

from tools.art.colour_maps import mix_colours, to_albedo
from tools.art.mesh import Array, Mesh, sample_noise, smoothstep

LeafColours = tuple[str, str]  # colours at the bottom and top of a tree crown
SNOW = np.array([1.05, 1.3, 1.95])  # above physical albedo, so that the warm sunlight doesn't turn it beige

_SPRING_GREEN = ("#62ab50", "#c0dd68")
_GREEN = ("#45944f", "#9ccb55")
_LIME = ("#7fae3f", "#d3dc5c")
_LILAC = ("#9574c9", "#d6bdee")
_PINK = ("#dd8399", "#f3c4c6")
_PALE_PINK = ("#e2a3b4", "#f3e2df")
_AMBER = ("#e0813c", "#f6c858")
_GOLD = ("#d9a032", "#f4dc62")
_CRIMSON = ("#b23f3c", "#ec7a48")
_OLIVE = ("#7c8a3c", "#cdb84e")
_EVERGREEN = ("#2f6f5e", "#4f9470")


@dataclass(frozen=True, eq=False)
class SeasonTheme:
    """The colours and decorations of one season."""

    dark_grass_colour: Array
    grass_colour: Array
    light_grass_colour: Array
    lawn_colours: tuple[str, str, str]  # the two mowing stripes, and the worn centre
    tree_colours: tuple[LeafColours, LeafColours, LeafColours]  # the large tree, the small tree and the cottage tree
    bush_colours: LeafColours
    petal_colours: tuple[str, ...]
    flower_fraction: float  # of the meadow
    fruit_colour: str | None = None  # of the large tree
    litter_colours: tuple[str, ...] = ()  # petals or leaves on the ground
    has_pumpkins: bool = False
    has_snow: bool = False

    def apply_snow(self, mesh: Mesh, min_normal_z: float = 0.5) -> Mesh:
        """In winter, colour `mesh` as snow wherever its normal's Z component exceeds `min_normal_z`."""
        if not self.has_snow:
            return mesh
        normal_z = mesh.normals[:, 2] + 0.1 * sample_noise(mesh.points / 0.8, 2)
        return replace(
            mesh, colours=mix_colours(mesh.colours, SNOW, smoothstep(min_normal_z, min_normal_z + 0.25, normal_z) ** 2)
        )


SEASON_THEMES = {
    "spring": SeasonTheme(
        dark_grass_colour=to_albedo("#63a851"),
        grass_colour=to_albedo("#86bd4e"),
        light_grass_colour=to_albedo("#b2d45e"),
        lawn_colours=("#6cad4b", "#76b54e", "#90c056"),
        tree_colours=(_PALE_PINK, _PINK, _SPRING_GREEN),
        bush_colours=_SPRING_GREEN,
        petal_colours=("#f5efe6", "#f5cf4e", "#ee8b96", "#b9a0e8"),
        flower_fraction=0.62,
        litter_colours=("#f3c4c6", "#f3e2df"),
    ),
    "summer": SeasonTheme(
        dark_grass_colour=to_albedo("#55994a"),
        grass_colour=to_albedo("#7ab146"),
        light_grass_colour=to_albedo("#a9cb55"),
        lawn_colours=("#64a443", "#6eae46", "#90b94e"),
        tree_colours=(_GREEN, _LILAC, _LIME),
        bush_colours=_GREEN,
        petal_colours=("#f5efe6", "#e8584a", "#f5cf4e", "#7f9ff0"),
        flower_fraction=0.45,
        fruit_colour="#e2493c",
    ),
    "autumn": SeasonTheme(
        dark_grass_colour=to_albedo("#7f9242"),
        grass_colour=to_albedo("#a3ab48"),
        light_grass_colour=to_albedo("#ccb955"),
        lawn_colours=("#7c9f45", "#86a747", "#a3ad52"),
        tree_colours=(_AMBER, _CRIMSON, _GOLD),
        bush_colours=_OLIVE,
        petal_colours=("#b9a0e8", "#f0a93c"),
        flower_fraction=0.15,
        litter_colours=("#e0813c", "#eebb4c", "#c9503e"),
        has_pumpkins=True,
    ),
    # The winter lawn is ice, as dark as grass, so that light dice contrast with it.
    "winter": SeasonTheme(
        dark_grass_colour=SNOW * (0.62, 0.72, 0.9),
        grass_colour=SNOW * 0.92,
        light_grass_colour=SNOW,
        lawn_colours=("#62a9bd", "#68aec1", "#7fbecd"),
        tree_colours=(_EVERGREEN,) * 3,
        bush_colours=_EVERGREEN,
        petal_colours=(),
        flower_fraction=0.0,
        fruit_colour="#e2493c",
        has_snow=True,
    ),
}
