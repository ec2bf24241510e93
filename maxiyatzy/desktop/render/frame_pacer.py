"""Frame pacing: a steady frame rate during play, and almost no rendering while idle."""

import time
from collections.abc import Callable

from maxiyatzy.common.animation import apply_ease_in_out
from maxiyatzy.desktop.platform.window import Window

IDLE_TIMEOUT_S = 20.0
SOFTWARE_FPS = 60
_IDLE_RAMP_DOWN_S = 2.0  # the final part of the timeout, in which ambient animation slows to a stop
_WAKE_RAMP_UP_S = 1 / 3
_MAX_TIME_STEP_S = 1 / 15
_IDLE_POLL_INTERVAL_S = 0.08  # the longest delay before input wakes the game
_IDLE_REPAINT_INTERVAL_S = 4.0  # for window systems that report no expose events


class FramePacer:
    """Limits the frame rate, and stops ambient animation and rendering when the game is idle."""

    def __init__(self, window: Window, clock: Callable[[], float]) -> None:
        self._window = window
        self._clock = clock
        # Caps the frame rate where vsync doesn't.
        self.min_frame_seconds = 1 / SOFTWARE_FPS if window.is_software_rendered else 1 / 250
        self.ambient_time = 0.0
        self.activity_level = 1.0
        self.frame_seconds = 0.0  # unclamped duration of the last frame
        self._properties = window.output.get_properties()
        self._last_activity_time = self._last_tick_time = self._last_render_time = self._clock()

    @property
    def is_rendering(self) -> bool:
        return self._window.output.is_active()

    def reset_idle_timer(self) -> None:
        self._last_activity_time = self._clock()

    def begin_frame(self, is_busy: bool) -> float:
        """Start a frame, and return its clamped time step in seconds.

        If `is_busy` is true, the frame is rendered even after the idle timeout, unless the window is minimized.
        """
        now_s = self._clock()
        self.frame_seconds = now_s - self._last_tick_time
        self._last_tick_time = now_s
        delta_seconds = min(self.frame_seconds, _MAX_TIME_STEP_S)
        window_properties = self._window.output.get_properties()
        if window_properties != self._properties:  # moved, resized, focused or restored
            self._properties = window_properties
            self._last_activity_time = now_s
        is_minimized = window_properties.get_minimized()
        activity_ramp = min(max((IDLE_TIMEOUT_S - (now_s - self._last_activity_time)) / _IDLE_RAMP_DOWN_S, 0), 1)
        self.activity_level = (
            0.0
            if is_minimized
            else min(apply_ease_in_out(activity_ramp), self.activity_level + delta_seconds / _WAKE_RAMP_UP_S)
        )
        self.ambient_time += delta_seconds * self.activity_level
        needs_repaint = self._window.poll_exposure()
        if needs_repaint is None:
            needs_repaint = now_s - self._last_render_time > _IDLE_REPAINT_INTERVAL_S
        should_render = not is_minimized and (is_busy or self.activity_level > 0 or needs_repaint)
        if should_render:
            self._last_render_time = now_s
        if should_render != self.is_rendering:
            for graphics_output in self._window.engine.get_windows():
                graphics_output.set_active(should_render)
        return delta_seconds

    def wait_for_next_frame(self) -> None:
        frame_interval_s = self.min_frame_seconds if self.is_rendering else _IDLE_POLL_INTERVAL_S
        time.sleep(max(self._last_tick_time + frame_interval_s - self._clock(), 0))
