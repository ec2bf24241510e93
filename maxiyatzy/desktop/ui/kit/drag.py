"""Position and velocity tracking for a drag of the bubble or of a list."""

import math
from collections import deque

from maxiyatzy.common.geometry import Point

_VELOCITY_WINDOW_S = 0.09
_DRAG_THRESHOLD_PIXELS = 8


class DragTracker:
    """Tracks one pointer gesture from press to release."""

    def __init__(self, point: Point, object_centre: Point, time_s: float) -> None:
        self._start_point = self.point = point
        self._offset = (object_centre[0] - point[0], object_centre[1] - point[1])
        self._samples = deque([(time_s, point)])
        self._has_exceeded_threshold = False

    @property
    def object_centre(self) -> Point:
        """The dragged object's centre. It preserves the initial grab offset, so the object doesn't jump."""
        return self.point[0] + self._offset[0], self.point[1] + self._offset[1]

    @property
    def has_dragged(self) -> bool:
        return self._has_exceeded_threshold or math.dist(self.point, self._start_point) > _DRAG_THRESHOLD_PIXELS

    def record_sample(self, time_s: float) -> None:
        """Record the pointer position at `time_s`. Call this every frame, so that pauses reduce the velocity."""
        self._has_exceeded_threshold = self.has_dragged
        self._samples.append((time_s, self.point))
        while len(self._samples) > 2 and time_s - self._samples[1][0] >= _VELOCITY_WINDOW_S:
            self._samples.popleft()

    def compute_velocity(self) -> Point | None:
        """Return the recent velocity in pixels per second, or None if the gesture was a click."""
        if not self._has_exceeded_threshold:
            return None
        start_time_s, (x0, y0) = self._samples[0]
        end_time_s, (x1, y1) = self._samples[-1]
        elapsed_s = max(end_time_s - start_time_s, _VELOCITY_WINDOW_S / 2)
        return (x1 - x0) / elapsed_s, (y1 - y0) / elapsed_s
