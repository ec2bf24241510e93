"""Selects the quality level and the scene's resolution from the renderer type and the measured frame rate."""

import statistics
from collections.abc import Callable

from maxiyatzy.desktop.render.renderer import QUALITY_LEVELS

_WARM_UP_FRAMES = 5  # the first frames after each change include shader compilation
_SAMPLE_DURATION_S = 1.5
_TARGET_FPS = 60
_MIN_FPS_FRACTION = 0.7  # of `_TARGET_FPS`, or of the refresh rate if that is lower
_RESOLUTION_SCALES = (1.0, 0.75, 0.5)
_MIN_SCENE_PIXELS = 540  # along the shorter side; with fewer, the pips blur


class AutoQualitySelector:
    """Lowers `resolution_scale`, and then `level`, while the frame rate is low.

    A higher frame rate raises neither, so they can't oscillate.
    """

    def __init__(
        self,
        is_software_rendered: bool,
        get_refresh_rate: Callable[[], float | None],
        get_window_size: Callable[[], tuple[int, int]],
    ) -> None:
        self.level = QUALITY_LEVELS[0] if is_software_rendered else QUALITY_LEVELS[-1]
        self._get_refresh_rate = get_refresh_rate
        self._get_window_size = get_window_size
        self._requested_scale = _RESOLUTION_SCALES[0]
        self._frame_times_s: list[float] = []

    @property
    def resolution_scale(self) -> float:
        """The scene's width and height as a fraction of the window's. It rises if the window becomes too small."""
        return max(self._requested_scale, self._get_min_scale())

    def record_frame_time(self, frame_seconds: float, has_focus: bool) -> None:
        """Record `frame_seconds`, and lower the quality one step if the median frame rate is too low.

        If `has_focus` is false the samples are discarded: the window may be hidden, and XWayland then throttles it to 1
        FPS.
        """
        if self.level == QUALITY_LEVELS[0] or not has_focus:
            self._frame_times_s.clear()
            return
        self._frame_times_s.append(frame_seconds)
        sampled_frame_times_s = self._frame_times_s[_WARM_UP_FRAMES:]
        if len(sampled_frame_times_s) >= _WARM_UP_FRAMES and sum(sampled_frame_times_s) >= _SAMPLE_DURATION_S:
            fps = 1 / statistics.median(sampled_frame_times_s)
            # Query the refresh rate only when it affects the result.
            if (
                fps < _TARGET_FPS * _MIN_FPS_FRACTION
                and fps < (self._get_refresh_rate() or _TARGET_FPS) * _MIN_FPS_FRACTION
            ):
                self._lower_quality()
            self._frame_times_s.clear()

    def _lower_quality(self) -> None:
        if self._requested_scale > self._get_min_scale():
            self._requested_scale = _RESOLUTION_SCALES[_RESOLUTION_SCALES.index(self._requested_scale) + 1]
        else:
            self.level = QUALITY_LEVELS[QUALITY_LEVELS.index(self.level) - 1]

    def _get_min_scale(self) -> float:
        if self.level == QUALITY_LEVELS[0]:
            return 1.0
        shorter_side = min(self._get_window_size())
        return min((scale for scale in _RESOLUTION_SCALES if shorter_side * scale >= _MIN_SCENE_PIXELS), default=1.0)
