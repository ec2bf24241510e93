"""Capture the screenshots for test_landscape.py. Runs as a subprocess because it opens a window."""

import json
import sys
from pathlib import Path
from unittest import mock

from panda3d.core import LVector3f as Vec3

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.render.layers import SHADOW_CAMERA_MASK
from maxiyatzy.desktop.render.renderer import QUALITY_LEVELS
from maxiyatzy.desktop.scene.landscape import get_island_model_name
from maxiyatzy.desktop.ui.kit.input_events import PointerDown, PointerUp
from tools.capture_harness import CaptureHarness

WINDOW_SIZE = (1283, 719)  # not divisible by any tile count
CLOUD_PIXEL = (40, 680)
DAY_PROGRESS_VALUES = (0, 0.25, 0.5, 0.75, 1)


class LandscapeCapture:
    """Saves screenshots of the game before its first throw to `output_directory`."""

    def __init__(self, output_directory):
        self.output_directory = output_directory
        self.harness = CaptureHarness(
            AppOptions(output_directory / "saves", seed=1, window_size=WINDOW_SIZE, quality="low")
        )
        self.app = self.harness.app
        self.world = self.app.headless.world
        self.app.preferences.update_settings(knows_grab=True, knows_keep=True, knows_write=True)
        self.harness.freeze_scene("summer", 0)
        self.harness.advance_time(1)

    def save_screenshot(self, screenshot_name):
        self.harness.wait_until_drawn().save(self.output_directory / f"{screenshot_name}.png")

    def save_single_pass_screenshot(self, screenshot_name):
        """Save as `screenshot_name` the single-pass frame that Low quality draws first after a resize."""
        self.app.renderer.invalidate_static_layer()
        self.harness.capture_screenshot().save(self.output_directory / f"{screenshot_name}.png")

    def save_screenshot_at_time(self, screenshot_name, ambient_time_s):
        """Save the screenshot `screenshot_name` with the ambient animations at `ambient_time_s`."""
        self.harness.wait_until_drawn()
        self.app.pacer.ambient_time = ambient_time_s
        self.save_screenshot(screenshot_name)

    def get_marker_positions(self, prefix):
        return [
            self.world.view.project_point(position)
            for position, _ in models.find_markers(get_island_model_name("summer"), prefix)
        ]

    def capture_motion(self):
        for motion_label, speed in (("moving", "normal"), ("reduced", "reduced")):
            self.app.preferences.update_settings(speed=speed)
            self.harness.advance_time(1)
            self.save_screenshot_at_time(f"{motion_label} before", 1.0)
            self.save_screenshot_at_time(f"{motion_label} after", 3.2)

    def capture_light_fade(self):
        self.world.dice_controller.bubble.node.hide()  # its surface animation never fully stops
        self.harness.freeze_scene("summer", 1, immediate=False)
        grey_levels = [self.harness.capture_screenshot().convert("L").getpixel(CLOUD_PIXEL)]
        while not self.app.renderer.is_complete:
            grey_levels.append(self.harness.capture_screenshot().convert("L").getpixel(CLOUD_PIXEL))
        self.save_screenshot("faded to dusk")
        self.save_single_pass_screenshot("rough dusk")
        self.save_screenshot("fresh dusk")
        self.world.dice_controller.bubble.node.show()
        return grey_levels

    def measure_deferred_redraw(self):
        """Return a cloud's grey level before a daylight change, while the bubble is held, and after its release."""
        player = self.harness.player
        self.app.preferences.update_settings(quality="low")
        grey_levels = [self.harness.wait_until_drawn().convert("L").getpixel(CLOUD_PIXEL)]
        bubble_point = player.to_window_point(self.world.dice_controller.bubble.screen_circle[0])
        player.run_frame([PointerDown(bubble_point)])
        self.harness.freeze_scene("summer", 0, immediate=False)
        player.wait_seconds(3)
        grey_levels.append(self.harness.capture_screenshot().convert("L").getpixel(CLOUD_PIXEL))
        player.run_frame([PointerUp(bubble_point)])
        return [*grey_levels, self.harness.wait_until_drawn().convert("L").getpixel(CLOUD_PIXEL)]

    def capture_seasons_and_daylight(self):
        for panel in self.app.headless.screen.panels:
            panel.root.hide()  # exposes the sky behind the roll counter
        for season in SEASONS:
            for day_progress in DAY_PROGRESS_VALUES if season == "summer" else (0, 1):
                self.harness.freeze_scene(season, day_progress)
                self.save_single_pass_screenshot(f"{season} {day_progress}")
        self.app.preferences.update_settings(high_contrast=True)
        for day_progress in (0, 1):
            self.harness.freeze_scene("winter", day_progress)
            self.save_single_pass_screenshot(f"stark winter {day_progress}")
        self.app.preferences.update_settings(high_contrast=False)

    def capture_quality_levels(self):
        for quality_level in QUALITY_LEVELS:
            self.app.preferences.update_settings(quality=quality_level)
            for day_progress in (0, 1):
                self.harness.freeze_scene("summer", day_progress)
                self.save_screenshot(f"{quality_level} {day_progress}")
        self.world.layers.reflection_nodes[0].hide()
        self.save_screenshot("high 1 without mirror")
        self.world.layers.reflection_nodes[0].show()

    def capture_half_resolution(self):
        for panel in self.app.headless.screen.panels:
            panel.root.show()
        self.save_screenshot("full resolution")
        renderer = self.app.renderer
        renderer.set_quality("high", resolution_scale=0.5)
        with mock.patch.object(renderer, "set_quality"):  # the app would restore the scale
            self.save_screenshot("half resolution")

    def capture_medium_quality_changes(self):
        """Capture Medium quality's motion, and its cache after a change of season and light and when built afresh."""
        self.app.preferences.update_settings(quality="medium", speed="normal")
        self.harness.advance_time(1)
        self.save_screenshot_at_time("medium before", 1.0)
        self.save_screenshot_at_time("medium after", 3.2)
        self.app.preferences.update_settings(speed="reduced")
        self.harness.freeze_scene("winter", 0.5)
        self.harness.advance_time(1)
        self.world.dice_controller.bubble.node.hide()
        self.save_screenshot("medium refreshed")
        self.app.renderer.invalidate_static_layer()
        self.save_screenshot("medium fresh")
        for die in self.world.dice_controller.dice:
            die.node.show(SHADOW_CAMERA_MASK)  # undoes `show_through`
        self.save_screenshot("medium without dice shadows")
        self.world.dice_controller.bubble.node.show()
        self.harness.freeze_scene("summer", 1)


def main(output_directory):
    capture = LandscapeCapture(output_directory)
    view, layout = capture.world.view, capture.app.headless.screen.layout
    measurements = {name: capture.get_marker_positions(name) for name in ("chimney", "crown", "lamp")}
    measurements["lawn"] = [
        view.project_point(Vec3(x, y, 0)) for x, y in ((-5, -1), (5, -1), (-3.6, -3.6), (3.6, -3.6), (4.6, 2))
    ]
    measurements["rim"] = view.project_point(Vec3(0, -7.3, 0))
    measurements["bubble"] = capture.world.dice_controller.bubble.screen_circle
    measurements["top bar"] = layout.top_bar
    capture.capture_motion()  # leaves reduced motion on, so that later screenshots are comparable
    measurements["fade"] = capture.capture_light_fade()
    capture.capture_seasons_and_daylight()
    capture.capture_quality_levels()
    capture.capture_half_resolution()
    capture.capture_medium_quality_changes()
    measurements["held"] = capture.measure_deferred_redraw()
    (output_directory / "facts.json").write_text(json.dumps(measurements))
    capture.harness.close()


if __name__ == "__main__":
    main(Path(sys.argv[2]))
