"""Capture the screenshots for test_rendering.py. Runs as a subprocess because it opens a window."""

import json
import sys
from pathlib import Path

from panda3d.core import Shader

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.common import i18n
from maxiyatzy.desktop.render import shaders
from maxiyatzy.rules.game_log import DICE_COLOURS
from tools.capture_harness import CaptureHarness


def try_compile_shader(shader, graphics_state_guardian):
    shader.prepare_now(graphics_state_guardian.prepared_objects, graphics_state_guardian)
    return not shader.get_error_flag()


def compile_shaders(output_directory):
    """Compile the game's and simplepbr's shaders, and write the results to `output_directory`.

    Rendering at High quality compiles simplepbr's shaders. A compile error is logged, not raised.
    """
    harness = CaptureHarness(AppOptions(output_directory / "saves", window_size=(640, 360), quality="high"))
    graphics_state_guardian = harness.app.window.output.get_gsg()
    measurements = {"driver": graphics_state_guardian.get_driver_version()}
    measurements["compiles"] = {
        name: try_compile_shader(shaders.load_program(name), graphics_state_guardian) for name in shaders.PROGRAMS
    }
    print("the broken shader comes next", file=sys.stderr, flush=True)
    measurements["broken compiles"] = try_compile_shader(
        Shader.make(Shader.SL_GLSL, "#version 330\nvoid main() {}", "#version 330\n?"), graphics_state_guardian
    )
    (output_directory / "facts.json").write_text(json.dumps(measurements))
    harness.close()


def capture_screenshots(output_directory):
    def save_image(image, screenshot_name):
        image.save(output_directory / f"{screenshot_name}.png", compress_level=1)

    harness = CaptureHarness(
        AppOptions(
            output_directory / "saves", seed=find_seed_for_first_roll((1, 2, 3, 4, 5, 6)), window_size=(1280, 720)
        )
    )
    app, player = harness.app, harness.player
    harness.freeze_scene("summer", progress=0)
    graphics_state_guardian = app.window.output.get_gsg()
    measurements = {"driver": graphics_state_guardian.get_driver_version(), "auto": app.renderer.level, "texts": {}}
    measurements["compiles"] = {
        name: try_compile_shader(shaders.load_program(name), graphics_state_guardian) for name in shaders.PROGRAMS
    }
    app.preferences.update_settings(knows_grab=True, knows_keep=True, knows_write=True)
    player.press_keys("space")
    harness.advance_time()
    player.press_keys("1", "3", "5")
    player.click_point((5, 300))
    harness.advance_time()
    measurements["dice"] = [player.locate_socket(socket_index) for socket_index in range(6)]

    for quality_level in ("high", "medium", "low"):
        app.preferences.update_settings(quality=quality_level)
        save_image(harness.wait_until_drawn(), quality_level)
        if quality_level == "high":
            measurements["high shader"] = (
                player.world.layers.dynamic.get_parent().get_shader().get_text(Shader.ST_fragment)
            )
    for colour in DICE_COLOURS:
        app.preferences.update_settings(dice_colour=colour)
        save_image(harness.capture_screenshot(), colour)
    app.preferences.update_settings(dice_colour="ivory")
    harness.freeze_scene("winter", progress=1)
    for quality_level in ("high", "medium", "low"):
        app.preferences.update_settings(quality=quality_level)
        save_image(harness.wait_until_drawn(), f"{quality_level} dusk")
    harness.freeze_scene("summer", progress=0)
    app.preferences.update_settings(dice_colour="ivory", numerals=True, high_contrast=True)
    save_image(harness.wait_until_drawn(), "numerals")
    app.preferences.update_settings(numerals=False, high_contrast=False)
    for language in i18n.LANGUAGES:
        app.preferences.update_settings(language=language)
        app.run_frame()
        harness.advance_time()
        save_image(harness.capture_screenshot(), language)
        scorecard_panel = player.screen.hud.scorecard
        text_box_corners = (
            (drawn_text.box[:2], (drawn_text.box.right, drawn_text.box.bottom)) for drawn_text in scorecard_panel.texts
        )
        measurements["texts"][language] = [
            [*scorecard_panel.project_point(top_left), *scorecard_panel.project_point(bottom_right)]
            for top_left, bottom_right in text_box_corners
        ]
        text_nodes = scorecard_panel.root.find_all_matches("**/drawing/text")
        text_nodes.hide()
        save_image(harness.capture_screenshot(), f"{language} wordless")
        text_nodes.show()
    harness.resize_window((360, 640))
    save_image(harness.capture_screenshot(), "small")
    measurements["tray corner"] = player.world.dice_controller.tray.get_socket_bounds(0)[0]
    player.world.layers.dynamic.find("**/waterfall").hide()
    save_image(harness.capture_screenshot(), "small dry")
    (output_directory / "facts.json").write_text(json.dumps(measurements))
    harness.close()


if __name__ == "__main__":
    {"pictures": capture_screenshots, "shaders": compile_shaders}[sys.argv[1]](Path(sys.argv[2]))
