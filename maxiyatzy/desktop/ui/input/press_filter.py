"""Filters out accidental repeated presses, so that an extra press never makes an unintended move."""

import math

from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.game.phase import Phase
from maxiyatzy.presentation.double_press import NO_PRESS, DoublePressFilter, Press

_RAPID_PRESS_INTERVAL_S = 0.45
_REACTION_TIME_S = 0.9  # time to notice that the dice have landed or the game has ended


class AccidentalPressFilter:
    """Detects the second press of a double press, and repeated skip presses that continue after an animation ends."""

    def __init__(self, screen: GameScreen) -> None:
        self._screen = screen
        self._double_press_filter = DoublePressFilter()
        self._last_rapid_press = NO_PRESS
        self._last_rolling_time = self._last_bot_skip_time = -math.inf

    def update_frame(self, time_s: float) -> None:
        if self._screen.view.phase is Phase.ROLLING:
            self._last_rolling_time = time_s

    def should_ignore_press(self, press: Press) -> bool:
        is_trailing_skip = not press.is_undo and (
            self._is_trailing_bot_skip(press) or self._is_trailing_throw_skip(press)
        )
        is_confirmation_pending = self._screen.game.displayed_snapshot.pending_confirmation is not None
        return is_trailing_skip or not self._double_press_filter.accept_press(
            press, self._screen.has_dialog, is_confirmation_pending
        )

    def _is_trailing_bot_skip(self, press: Press) -> bool:
        """Return whether `press` closely follows a press that fast-forwarded the game's final bot turn.

        Such a press must not start the next game.
        """
        is_trailing = self._screen.view.is_over and press.time_s - self._last_bot_skip_time < _REACTION_TIME_S
        if is_trailing or self._screen.is_bot_turn_visible:
            self._last_bot_skip_time = press.time_s
        return is_trailing

    def _is_trailing_throw_skip(self, press: Press) -> bool:
        """Return whether `press` is a rapid repeat of a press that fast-forwarded the last throw."""
        screen = self._screen
        if not (press.point or press.is_throw) or screen.menu_panel.page or screen.view.is_bot_turn:
            return False
        if screen.view.phase is Phase.ROLLING:
            self._last_rapid_press = press
            return False
        is_trailing = (
            press.is_repeat_of(self._last_rapid_press, _RAPID_PRESS_INTERVAL_S)
            and press.time_s - self._last_rolling_time < _REACTION_TIME_S
        )
        if is_trailing:
            self._last_rapid_press = press
        return is_trailing
