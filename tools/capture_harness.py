"""Runs the game on a clock that advances one fixed step per frame, so that screenshots are reproducible."""

import random
from collections.abc import Sequence

from panda3d.core import Texture, WindowProperties
from PIL import Image

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.benchmark.scripted_player import ScriptedPlayer
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.kit.input_events import InputEvent

FRAME_S = 1 / 25


class CaptureHarness:
    """The windowed game with a scripted player and screenshot capture."""

    def __init__(self, options: AppOptions) -> None:
        self.time = 0.0
        self.app = WindowedApp(options, lambda: self.time, random.Random(2))
        self.player = ScriptedPlayer(self.app.headless, self._run_frame, self.app.clock)
        self.recorded_frames: list[Image.Image] | None = None  # while this is a list, every frame is appended to it
        self.wait_until_drawn()

    def wait_until_drawn(self) -> Image.Image:
        """Wait until any change of size, language or quality has been rendered, and return a screenshot."""
        self.app.run_frame()
        self.player.wait_until(lambda: self.app.renderer.is_complete)
        return self.capture_screenshot()

    def resize_window(self, window_size: tuple[int, int]) -> None:
        window_properties = WindowProperties()
        window_properties.set_size(*window_size)
        self.app.window.output.request_properties(window_properties)
        self.player.wait_until(lambda: self.app.window.size == window_size)
        self.wait_until_drawn()

    def capture_screenshot(self) -> Image.Image:
        self.app.run_frame()
        screenshot: Texture = self.app.window.output.get_screenshot()
        pixels = screenshot.get_ram_image_as("RGB").get_data()
        return Image.frombytes("RGB", (screenshot.get_x_size(), screenshot.get_y_size()), pixels, "raw", "RGB", 0, -1)

    def freeze_scene(self, season: str, progress: float, immediate: bool = True) -> None:
        """Fix the island's `season` and daylight `progress`, regardless of the date and the game's state."""
        self.app.preferences.update_settings(season=season)
        world = self.app.headless.world
        vars(world).update(set_game_progress=lambda *_, **__: None)
        self.app.headless.screen.update_frame(0)
        World.set_game_progress(world, progress, immediate)

    def advance_time(self, min_duration_s: float = 0.0) -> None:
        """Update without rendering until the scene is idle and `min_duration_s` has elapsed."""
        headless_app = self.app.headless
        self.app.save_service.wait_until_idle()
        while headless_app.world.is_busy or min_duration_s > 0:
            min_duration_s -= FRAME_S
            headless_app.session.coach.wait_until_idle()
            self.app.save_service.wait_until_idle()
            headless_app.update_frame(self.time, FRAME_S, self.app.pacer.ambient_time)

    def close(self) -> None:
        self.app.close()

    def _run_frame(self, events: Sequence[InputEvent]) -> None:
        self.time += FRAME_S
        self.app.pacer.reset_idle_timer()
        self.app.headless.session.coach.wait_until_idle()
        self.app.save_service.wait_until_idle()
        self.app.run_frame(events)
        if self.recorded_frames is not None:
            self.recorded_frames.append(self.capture_screenshot())
