"""Render the close-ups of the island's models that pages show: `python -m tools.take_thumbnails`."""

import tempfile
from contextlib import closing
from pathlib import Path

from panda3d.core import LVector3f as Vec3
from panda3d.core import NodePath

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.common.assets import MODELS_DIRECTORY
from maxiyatzy.desktop.scene import keepsakes
from tools.capture_harness import CaptureHarness
from tools.take_island import render_nodes

OUTPUT_DIRECTORY = MODELS_DIRECTORY / "pictures"
_SIZE = 256
_SUPERSAMPLING = 3
_MARGIN_FACTOR = 1.5  # the picture's side over the model's largest extent
_DAYLIGHT_PROGRESS = 0.2
_JPEG_QUALITY = 85


def _save_dice_thumbnail(harness: CaptureHarness) -> None:
    """Crop the bubble from the window, since only the window's pipeline lights the dice."""
    world = harness.app.headless.world
    world.layers.overlay.hide()
    centre, radius = world.dice_controller.bubble.screen_circle
    x, y = harness.player.to_window_point(centre)
    half_side = radius * _MARGIN_FACTOR * harness.app.headless.screen.layout.zoom
    bounds = (x - half_side, y - half_side, x + half_side, y + half_side)
    image = harness.wait_until_drawn().resize((_SIZE, _SIZE), box=bounds)
    image.save(OUTPUT_DIRECTORY / "dice.jpg", quality=_JPEG_QUALITY)


def _save_node_thumbnail(harness: CaptureHarness, picture_name: str, node: NodePath) -> None:
    world = harness.app.headless.world
    bounds = node.get_tight_bounds(world.layers.static)
    assert bounds, f"node={node.name!r} has no geometry"
    min_corner, max_corner = bounds
    render_size = (_SIZE * _SUPERSAMPLING,) * 2
    pixels_per_unit = render_size[0] / (max(max_corner - min_corner) * _MARGIN_FACTOR)
    world.view.set_viewport(render_size, (0, 0), pixels_per_unit)
    x, y = world.view.project_point(Vec3(min_corner + max_corner) / 2)
    world.view.set_viewport(render_size, (render_size[0] / 2 - x, render_size[1] / 2 - y), pixels_per_unit)
    image = render_nodes(harness, render_size, ("sky", "far islet", "land", "water", world.fox.node.name))
    image.reduce(_SUPERSAMPLING).save(OUTPUT_DIRECTORY / f"{picture_name}.jpg", quality=_JPEG_QUALITY)


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as directory,
        closing(CaptureHarness(AppOptions(Path(directory), seed=1, quality="low"))) as harness,
    ):
        world = harness.app.headless.world
        harness.freeze_scene("summer", _DAYLIGHT_PROGRESS)
        harness.resize_window((1600, 1000))
        harness.advance_time(1)
        _save_dice_thumbnail(harness)
        _save_node_thumbnail(harness, "fox", world.fox.node)
        for keepsake_name in keepsakes.NAMES:
            world.landscape.show_keepsakes(frozenset({keepsake_name}))
            _save_node_thumbnail(harness, keepsake_name, world.layers.terrain.find(f"keepsakes/{keepsake_name}"))


if __name__ == "__main__":
    main()
