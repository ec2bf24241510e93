"""Render the 3D scene to images for the web page: `python -m tools.take_island`.

The browser edition layers the sky, the island and the keepsakes in that order. Its live dice use the same camera.
"""

import json
import tempfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

import numpy as np
from panda3d.core import FrameBufferProperties, Texture
from PIL import Image, ImageChops, ImageFilter

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.common.assets import WEB_DIRECTORY
from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.desktop.scene import keepsakes
from tools.capture_harness import CaptureHarness

OUTPUT_DIRECTORY = WEB_DIRECTORY / "edition" / "pictures"
_DAYLIGHT_STEPS = (0.0, 0.5, 1.0)
_SKY_SIZES = {"wide": (1280, 720), "tall": (720, 1280)}
# Bounds of the island image, in die widths from the lawn's centre.
_LEFT, _TOP, _WIDTH, _HEIGHT = -14, -12, 28, 24
_DIE_PIXELS = 44
_SUPERSAMPLING = 2  # rendered larger and downscaled, for antialiasing
_PHONE_IMAGE_WIDTH = 576
_MIN_PIXEL_DIFFERENCE = 6  # out of 255; a pixel that changes by more belongs to the keepsake


def render_nodes(
    harness: CaptureHarness, image_size: tuple[int, int], node_names: Collection[str], background_level: float = 0
) -> Image.Image:
    """Render only the nodes in `node_names`, from the static and the dynamic layer."""
    layers = harness.app.headless.world.layers
    child_nodes = (*layers.static.get_children(), *layers.dynamic.get_children())
    hidden_nodes = [node for node in child_nodes if node.name not in node_names and not node.is_hidden()]
    for node in hidden_nodes:
        node.hide()
    buffer_properties = FrameBufferProperties()
    buffer_properties.set_rgba_bits(8, 8, 8, 0)
    buffer_properties.set_depth_bits(24)
    texture = Texture()
    window = harness.app.window.output
    buffer = window.make_texture_buffer("photograph", *image_size, texture, True, buffer_properties)
    buffer.set_clear_color((background_level, background_level, background_level, 1))
    cameras = [layers.view.create_camera(layer) for layer in (layers.static, layers.dynamic)]
    for sort_order, camera in enumerate(cameras):
        # Restrict the camera to its layer, or it would also render Low quality's cached image, a sibling node.
        camera.node().set_scene(camera.get_parent())
        region = buffer.make_display_region()
        region.set_sort(sort_order)
        region.set_camera(camera)
    window.engine.render_frame()
    pixels = texture.get_ram_image_as("RGB").get_data()
    window.engine.remove_window(buffer)
    for camera in cameras:
        camera.remove_node()
    for node in hidden_nodes:
        node.show()
    return Image.frombytes("RGB", (texture.get_x_size(), texture.get_y_size()), pixels, "raw", "RGB", 0, -1)


def _render_island(harness: CaptureHarness) -> Image.Image:
    """Render the island with transparency. Alpha is derived from the difference between black and white backdrops."""
    world = harness.app.headless.world
    pixels_per_unit = _DIE_PIXELS * _SUPERSAMPLING
    image_size = (_WIDTH * pixels_per_unit, _HEIGHT * pixels_per_unit)
    world.view.set_viewport(image_size, (-_LEFT * pixels_per_unit, -_TOP * pixels_per_unit), pixels_per_unit)
    node_names = ("land", "water", world.fox.node.name)
    pixels_on_black, pixels_on_white = (
        np.asarray(render_nodes(harness, image_size, node_names, background_level).reduce(_SUPERSAMPLING), float)
        for background_level in (0, 1)
    )
    alpha = 255 - (pixels_on_white - pixels_on_black).mean(axis=2, keepdims=True)
    rgb_pixels = pixels_on_black * 255 / np.maximum(alpha, 1)
    return Image.fromarray(np.concatenate([rgb_pixels, alpha], axis=2).clip(0, 255).astype(np.uint8))


def _render_keepsake(
    harness: CaptureHarness, keepsake_name: str, base_image: Image.Image
) -> tuple[Image.Image, list[float]]:
    """Render `keepsake_name`, and return the pixels that differ from `base_image` and their placement.

    The placement is [left, top, width], as fractions of the image size.
    """
    landscape = harness.app.headless.world.landscape
    landscape.show_keepsakes(frozenset({keepsake_name}))
    image = _render_island(harness)
    landscape.show_keepsakes(frozenset())
    changed_pixels = np.asarray(ImageChops.difference(image, base_image)).max(axis=2) > _MIN_PIXEL_DIFFERENCE
    mask = Image.fromarray(changed_pixels.astype(np.uint8) * 255).filter(ImageFilter.MaxFilter(3))
    image.putalpha(ImageChops.darker(image.getchannel("A"), mask))
    bounds = mask.getbbox()
    assert bounds, f"keepsake name={keepsake_name!r} changes no pixels"
    placement = [bounds[0] / image.width, bounds[1] / image.height, (bounds[2] - bounds[0]) / image.width]
    return image.crop(bounds), [round(fraction, 5) for fraction in placement]


def _save_sky_images(harness: CaptureHarness) -> None:
    for aspect_name, image_size in _SKY_SIZES.items():
        harness.resize_window(image_size)
        for season in SEASONS:
            for step_index, game_progress in enumerate(_DAYLIGHT_STEPS):
                harness.freeze_scene(season, game_progress)
                sky_image = render_nodes(harness, image_size, ("sky", "far islet"))
                sky_image.save(OUTPUT_DIRECTORY / f"sky-{season}-{step_index}-{aspect_name}.webp", quality=72)


def _save_island_images(harness: CaptureHarness) -> None:
    placements: dict[str, list[float]] = {}
    for season in SEASONS:
        for step_index, game_progress in enumerate(_DAYLIGHT_STEPS):
            harness.freeze_scene(season, game_progress)
            _render_island(harness).save(OUTPUT_DIRECTORY / f"island-{season}-{step_index}.webp", quality=78)
        harness.freeze_scene(season, _DAYLIGHT_STEPS[1])  # the daylight closest to all the others
        base_image = _render_island(harness)
        for keepsake_name in keepsakes.NAMES:
            image, placements[f"{season}-{keepsake_name}"] = _render_keepsake(harness, keepsake_name, base_image)
            image.save(OUTPUT_DIRECTORY / f"keepsake-{season}-{keepsake_name}.webp", quality=80)
    framing = {"span": [_LEFT, _TOP, _WIDTH, _HEIGHT], "hours": len(_DAYLIGHT_STEPS), "keepsakes": placements}
    (OUTPUT_DIRECTORY / "framing.json").write_text(json.dumps(framing) + "\n", encoding="utf-8")


def _save_phone_island_image(harness: CaptureHarness) -> None:
    harness.freeze_scene("summer", 0.2)
    island_image = _render_island(harness)
    island_image = island_image.crop(island_image.getchannel("A").getbbox())
    island_image.thumbnail((_PHONE_IMAGE_WIDTH, _PHONE_IMAGE_WIDTH), Image.Resampling.LANCZOS)
    island_image.save(WEB_DIRECTORY / "island.webp", quality=80)


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as directory,
        closing(CaptureHarness(AppOptions(Path(directory), quality="low"))) as harness,
    ):
        _save_sky_images(harness)
        _save_island_images(harness)
        _save_phone_island_image(harness)


if __name__ == "__main__":
    main()
