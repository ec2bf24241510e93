"""Distinguishes a trackpad's small scroll steps from a mouse wheel's notches."""

import math
import sys

_FULL_NOTCH_INTERVAL_S = 0.1  # events at least this far apart count as full notches
_MIN_NOTCH_FRACTION = 0.05


class WheelStepEstimator:
    """Estimates each scroll event's size from the time since the previous one. Panda3D reports all as full notches."""

    def __init__(self, platform: str = sys.platform) -> None:
        self._has_fractional_steps = platform in ("win32", "darwin")  # the X server accumulates them into notches
        self._last_event_time = -math.inf

    def estimate_notches(self, event_time_s: float) -> float:
        interval_s = event_time_s - self._last_event_time
        self._last_event_time = event_time_s
        return (
            min(max(interval_s / _FULL_NOTCH_INTERVAL_S, _MIN_NOTCH_FRACTION), 1) if self._has_fractional_steps else 1
        )
