"""The sky, the seasonal island model, and the surrounding rocks and islets.

Each season's model has named marker nodes for the chimney, the lamps, the tree crowns and the fox's position.
"""

from panda3d.core import LVector3f as Vec3
from panda3d.core import NodePath, TransparencyAttrib

from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SHADOW_CAMERA_MASK, SceneLayers
from maxiyatzy.desktop.render.view import CAMERA_DISTANCE
from maxiyatzy.desktop.scene import keepsakes

_FAR_ISLET_DEPTH = 150.0
# Per islet: part name, offset from the lawn's centre and scale (both at the lawn's depth), and haze amount.
_FAR_ISLETS = (
    ("far 1", (9.7, -7.6), 0.17, 0.55),
    ("far 0", (9.6, 7.3), 0.2, 0.62),
    ("far 1", (-15.5, 1.0), 0.42, 0.45),
    ("far 0", (-20.0, -5.0), 0.25, 0.62),
    ("far 0", (35.0, 2.0), 0.45, 0.45),
    ("far 1", (15.5, 4.0), 0.3, 0.58),
)
_HIGH_CONTRAST_BRIGHTNESS = 0.16
_STAND_NODE_NAME = "islet under a board"
_MODEL_TAG = "island model"  # set on the static layer


def get_island_model_name(season: str) -> str:
    return f"island-{season}"


def create_stand_islet(parent: NodePath) -> NodePath:
    """Attach the islet under a board to `parent`, which is in the static layer. `Landscape` updates it each season."""
    container = parent.attach_new_node(_STAND_NODE_NAME)
    container.set_shader(shaders.load_program("land"))
    if model_name := parent.get_net_tag(_MODEL_TAG):
        _replace_children(container, model_name, "stand")
    return container


class Landscape:
    """The sky and all terrain.

    Only one season's model is loaded, so there is no terrain until `set_season` is called.
    """

    def __init__(self, layers: SceneLayers) -> None:
        self._layers = layers
        sky = models.create_fullscreen_quad(layers.sky, shaders.load_program("sky"))
        sky.set_texture(models.load_texture("clouds.txo"))
        sky.set_bin("behind", 0)
        sky.set_depth_test(True)
        self._island = layers.terrain.attach_new_node("island")
        self._keepsakes = layers.terrain.attach_new_node("keepsakes")
        self._keepsake_names: frozenset[str] = frozenset()
        self._season: str | None = None
        layers.floating_rocks.set_shader(shaders.load_program("adrift"))
        self._far_islets = [layers.static.attach_new_node("far islet") for _ in _FAR_ISLETS]
        for islet in self._far_islets:
            islet.set_shader(shaders.load_program("hazy"))
        self._water = layers.dynamic.attach_new_node("water")
        self._water.set_shader(shaders.load_program("water"))
        self._water.set_transparency(TransparencyAttrib.M_alpha)
        self._water.set_bin("decals", 0)
        self._water.set_depth_write(False)
        self._water.set_two_sided(True)
        self._near_wall = layers.occluders.attach_new_node("near wall")

    def set_season(self, season: str) -> None:
        self._season = season
        model_name = get_island_model_name(season)
        self._layers.static.set_tag(_MODEL_TAG, model_name)
        _replace_children(self._island, model_name, "turf", "body")
        self._island.find("body").show_through(SHADOW_CAMERA_MASK)
        _replace_children(self._layers.floating_rocks, model_name, "adrift")
        # The winter model has no waterfall part.
        _replace_children(self._water, model_name, *models.list_part_names(model_name, "waterfall"))
        _replace_children(self._near_wall, model_name, "near wall")
        _replace_children(self._layers.foliage, model_name, "foliage")
        for islet, (part_name, *_) in zip(self._far_islets, _FAR_ISLETS, strict=True):
            _replace_children(islet, model_name, part_name)
        for container in self._layers.static.find_all_matches(f"**/{_STAND_NODE_NAME}"):
            _replace_children(container, model_name, "stand")
        self._rebuild_keepsakes()
        self._layers.terrain_revision += 1

    def show_keepsakes(self, keepsake_names: frozenset[str]) -> None:
        """Show exactly the keepsakes in `keepsake_names`, across season changes.

        Raises `ValueError` if one isn't in `keepsakes.NAMES`.
        """
        if keepsake_names == self._keepsake_names:
            return
        if unknown_names := keepsake_names.difference(keepsakes.NAMES):
            raise ValueError(f"keepsake_names contains unknown keepsakes: {', '.join(sorted(unknown_names))}")
        self._keepsake_names = keepsake_names
        self._rebuild_keepsakes()
        self._layers.terrain_revision += 1

    def get_keepsake_centre(self, keepsake_name: str) -> Vec3:
        """Return the centre of the bounding box of `keepsake_name`, which must be visible."""
        bounds = self._keepsakes.find(keepsake_name).get_tight_bounds(self._layers.terrain)
        assert bounds, f"keepsake_name={keepsake_name!r} has no geometry"
        return Vec3((bounds[0] + bounds[1]) / 2)

    def apply_layout(self, sky_height: float) -> None:
        """Position the sky and the far islets.

        The sky gradient spans the top `sky_height` pixels, with clouds below.
        """
        view = self._layers.view
        width, height = view.size
        self._layers.uniforms.set_sky_span((width / sky_height, height / sky_height))
        lawn_centre = view.project_point(Vec3(0))
        pixels_per_unit = 1 / view.get_pixel_size(CAMERA_DISTANCE)
        for islet, (_, (offset_x, offset_y), islet_scale, haze) in zip(self._far_islets, _FAR_ISLETS, strict=True):
            screen_point = (lawn_centre[0] + offset_x * pixels_per_unit, lawn_centre[1] - offset_y * pixels_per_unit)
            islet.set_pos(view.unproject_point(screen_point, _FAR_ISLET_DEPTH))
            islet.set_scale(islet_scale * _FAR_ISLET_DEPTH / CAMERA_DISTANCE)
            islet.set_p(-14)  # simulates a lower viewing angle
            islet.set_shader_input("haze", (haze, screen_point[1] / sky_height))

    def set_dimmed(self, is_dimmed: bool) -> None:
        """Darken the island if `is_dimmed` is true, which increases the dice's contrast against it."""
        brightness = _HIGH_CONTRAST_BRIGHTNESS if is_dimmed else 1
        for node in (self._island, self._keepsakes):
            node.set_color_scale(brightness, brightness, brightness, 1)
        self._layers.terrain_revision += 1

    def _rebuild_keepsakes(self) -> None:
        self._keepsakes.get_children().detach()
        if self._season is not None:
            for keepsake_name in sorted(self._keepsake_names):
                keepsakes.add_keepsake(keepsake_name, self._season, self._keepsakes)


def _replace_children(container: NodePath, model_name: str, *part_names: str) -> None:
    """Replace the children of `container` with copies of the model's parts `part_names`."""
    container.get_children().detach()
    for part_name in part_names:
        models.copy_part(model_name, part_name, container)
