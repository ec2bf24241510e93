"""Keepsakes: the decorations that achievements add to the island.

One model holds them for all seasons, including their snow and their ground shadows.
"""

from panda3d.core import NodePath

from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SHADOW_CAMERA_MASK

NAMES = (
    "birdhouse",
    "beehive",
    "windmill",
    "balloon",
    "sunflowers",
    "bench",
    "campfire",
    "maypole",
    "owl",
    "boat",
    "swing",
    "kite",
    "telescope",
)
MODEL_NAME = "keepsakes"
_SHADOW_STRENGTH = 2.0  # multiplier for the `blot` shader's opacity


def get_seasonal_part_name(keepsake_name: str, season: str) -> str:
    """Return the node name of the geometry that `keepsake_name` has only in `season`, such as snow."""
    return f"{keepsake_name} in {season}"


def get_shadow_part_name(keepsake_name: str) -> str:
    """Return the node name of the ground shadow of keepsake `keepsake_name`."""
    return f"shade of {keepsake_name}"


def add_keepsake(keepsake_name: str, season: str, parent: NodePath) -> None:
    """Attach keepsake `keepsake_name` to `parent` at its modelled position.

    The first call loads the model.
    """
    keepsake_node = models.copy_part(MODEL_NAME, keepsake_name, parent)
    keepsake_node.show_through(SHADOW_CAMERA_MASK)
    for part_name in models.list_part_names(MODEL_NAME, get_seasonal_part_name(keepsake_name, season)):
        models.copy_part(MODEL_NAME, part_name, keepsake_node)
    for part_name in models.list_part_names(MODEL_NAME, get_shadow_part_name(keepsake_name)):
        shadow_mesh = models.copy_part(MODEL_NAME, part_name, parent)
        shadow_node = models.configure_shadow_decal(shadow_mesh, shaders.load_program("blot"))
        shadow_node.set_color_scale_off()  # the turf that it multiplies is already dimmed
        shadow_node.set_alpha_scale(_SHADOW_STRENGTH)
