"""Converts gamepad state into input events. All connected gamepads act as one."""

import math
import sys
from collections.abc import Callable, Iterable

from panda3d.core import ButtonEvent, InputDevice

from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.platform.gamepad_mapping import GamepadMapping
from maxiyatzy.desktop.ui.kit.input_events import FocusLost, GamepadButton, InputEvent, StickMove

_DEAD_ZONE = 0.2
_TRIGGER_PRESS_THRESHOLD = 0.6
_TRIGGER_RELEASE_THRESHOLD = 0.3  # hysteresis: well below the press threshold, to prevent chatter


class GamepadReader:
    """Polls all connected gamepads."""

    def __init__(self, list_gamepads: Callable[[], Iterable[InputDevice]], platform: str = sys.platform) -> None:
        self._platform = platform
        self._list_gamepads = list_gamepads
        self._mappings: dict[InputDevice, GamepadMapping] = {}
        self._deflection: Point = (0, 0)
        self._is_trigger_down = False

    def poll_events(self) -> list[InputEvent]:
        gamepads = list(self._list_gamepads())
        events: list[InputEvent] = []
        if len(gamepads) < len(self._mappings):
            events.append(FocusLost())
            self._is_trigger_down = False
        self._mappings = {
            gamepad: self._mappings.get(gamepad) or GamepadMapping(gamepad, self._platform) for gamepad in gamepads
        }
        for gamepad, mapping in self._mappings.items():
            gamepad.poll()
            for button_event in gamepad.get_button_events().events:
                if button_event.type in (ButtonEvent.T_down, ButtonEvent.T_up) and (
                    button_name := mapping.map_button_name(button_event.button.name)
                ):
                    events.append(GamepadButton(button_name, button_event.type == ButtonEvent.T_down))
        deflections = (
            (_get_axis_value(gamepad, InputDevice.Axis.left_x), -_get_axis_value(gamepad, InputDevice.Axis.left_y))
            for gamepad in gamepads
        )
        deflection = next((deflection for deflection in deflections if math.hypot(*deflection) > _DEAD_ZONE), (0, 0))
        if deflection != self._deflection:
            self._deflection = deflection
            events.append(StickMove(deflection))
        gamepads_with_trigger = (gamepad for gamepad, mapping in self._mappings.items() if mapping.has_trigger_axis)
        trigger_value = max(
            (_get_axis_value(gamepad, InputDevice.Axis.right_trigger) for gamepad in gamepads_with_trigger), default=0
        )
        threshold = _TRIGGER_RELEASE_THRESHOLD if self._is_trigger_down else _TRIGGER_PRESS_THRESHOLD
        is_trigger_down = trigger_value > threshold
        if is_trigger_down != self._is_trigger_down:
            self._is_trigger_down = is_trigger_down
            events.append(GamepadButton("rtrigger", is_trigger_down))
        return events


def _get_axis_value(gamepad: InputDevice, axis: object) -> float:
    return next((axis_state.value for axis_state in gamepad.axes if axis_state.axis == axis), 0.0)
