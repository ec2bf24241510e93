"""Stateful gamepad input: holding and shaking the bubble, and auto-repeat of a held direction."""

import math
from collections.abc import Callable

from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.scene.bubble import REST_POSITION
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.game.commands import ThrowDice
from maxiyatzy.game.phase import Phase
from maxiyatzy.presentation.key_map import DPAD_BUTTONS

_REPEAT_DELAY_S = 0.4
_REPEAT_INTERVAL_S = 0.12
_DPAD_THRESHOLD = 0.6  # stick deflection above which it acts as the D-pad
_MAX_DRAG_DISTANCE = 4.0  # at full deflection, in die widths
_MAX_THROW_SPEED = 34.0  # at full deflection, in die widths per second


class GamepadHandler:
    """Tracks held buttons and stick deflection. `trigger_binding` runs the action bound to a button name."""

    def __init__(self, screen: GameScreen, trigger_binding: Callable[[str], object]) -> None:
        self._screen = screen
        self._trigger_binding = trigger_binding
        self._deflection: Point = (0, 0)
        self._emulated_dpad_button: str | None = None
        self._repeating_button: str | None = None
        self._next_repeat_time = 0.0
        self._grab_button: str | None = None  # the button that is holding the bubble

    def handle_button_down(self, button_name: str, time_s: float) -> None:
        was_shaking = self._is_shaking
        self._trigger_binding(button_name)
        binding = self._screen.key_map.find_binding(button_name)
        if self._is_shaking and not was_shaking:
            self._grab_button = button_name
            self._repeating_button = None
        elif binding and binding.is_repeatable:
            self._repeating_button = button_name
            self._next_repeat_time = time_s + _REPEAT_DELAY_S

    def handle_button_up(self, button_name: str) -> None:
        if button_name == self._repeating_button:
            self._repeating_button = None
        if button_name == self._grab_button:
            self._grab_button = None
            x, y = self._deflection
            throw_velocity = (x * _MAX_THROW_SPEED, y * _MAX_THROW_SPEED) if x or y else None
            if self._is_shaking:
                self._screen.dispatch_command(ThrowDice(throw_velocity))

    def handle_stick_move(self, deflection: Point, time_s: float) -> None:
        self._deflection = deflection
        dpad_button_name = _map_to_dpad_button(deflection)
        if dpad_button_name != self._emulated_dpad_button:
            self._emulated_dpad_button = dpad_button_name
            self._repeating_button = None
            if dpad_button_name and not self._grab_button:
                self.handle_button_down(dpad_button_name, time_s)

    def cancel_input(self) -> None:
        self._grab_button = self._repeating_button = None

    def update_frame(self, time_s: float) -> None:
        screen = self._screen
        if not self._is_shaking:
            self._grab_button = None
        if self._grab_button:
            x, y = screen.world.view.project_point(REST_POSITION)
            max_drag_pixels = _MAX_DRAG_DISTANCE * screen.layout.die_size
            screen.world.dice_controller.drag_bubble(
                (x + self._deflection[0] * max_drag_pixels, y + self._deflection[1] * max_drag_pixels)
            )
        elif self._repeating_button and time_s >= self._next_repeat_time:
            self._next_repeat_time = time_s + _REPEAT_INTERVAL_S
            self._trigger_binding(self._repeating_button)

    @property
    def _is_shaking(self) -> bool:
        """Whether the bubble is held.

        This reads the current snapshot, since a grab can precede the last move's commit.
        """
        return self._screen.game.current_snapshot.phase is Phase.SHAKING


def _map_to_dpad_button(deflection: Point) -> str | None:
    x, y = deflection
    left, right, up, down = DPAD_BUTTONS
    if math.hypot(x, y) <= _DPAD_THRESHOLD:
        return None
    if abs(x) > abs(y):
        return right if x > 0 else left
    return down if y > 0 else up
