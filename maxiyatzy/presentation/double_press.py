"""The double-press rule: the second press of a pair must not activate what the first has just displayed."""

import math
from dataclasses import dataclass

from maxiyatzy.common.geometry import Point

DOUBLE_PRESS_S = 0.4
SAME_POSITION_TOLERANCE = 12  # layout pixels
_TOUCH_POSITION_TOLERANCE = 30


@dataclass(frozen=True)
class Press:
    """A timestamped click or tap, or a key or button press that throws, activates or undoes."""

    time_s: float
    point: Point | None = None  # set for a click or tap
    is_touch: bool = False
    is_throw: bool = False
    is_undo: bool = False  # also covers back navigation
    repeatable_target_id: str = ""  # set if the clicked target accepts rapid repeated presses

    def is_repeat_of(self, previous_press: "Press", max_interval_s: float) -> bool:
        if self.time_s - previous_press.time_s >= max_interval_s:
            return False
        if self.point and previous_press.point:
            tolerance = _TOUCH_POSITION_TOLERANCE if self.is_touch else SAME_POSITION_TOLERANCE
            return math.dist(self.point, previous_press.point) < tolerance
        is_same_kind = (self.is_throw, self.is_undo) == (previous_press.is_throw, previous_press.is_undo)
        return self.point == previous_press.point and is_same_kind


NO_PRESS = Press(-math.inf)


class DoublePressFilter:
    """Remembers the last accepted press of one user."""

    def __init__(self) -> None:
        self._previous_press = NO_PRESS

    def accept_press(self, press: Press, is_page_open: bool, is_confirmation_pending: bool) -> bool:
        """Return whether to act on `press`.

        Fast key repeats are often deliberate, so they are ignored only for an undo or while a confirmation is pending.
        """
        if press.is_repeat_of(self._previous_press, DOUBLE_PRESS_S):
            if press.point:
                is_deliberate = "" != press.repeatable_target_id == self._previous_press.repeatable_target_id
            else:
                is_deliberate = is_page_open if press.is_undo else not is_confirmation_pending
            if not is_deliberate:
                return False
        self._previous_press = press
        return True
