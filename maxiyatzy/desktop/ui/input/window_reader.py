"""Reads mouse and keyboard events from the window, in chronological order."""

from panda3d.core import ButtonEvent, GraphicsWindow

from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.platform.keys import should_use_physical_key
from maxiyatzy.desktop.platform.mouse_wheel import WheelStepEstimator
from maxiyatzy.desktop.ui.kit.input_events import (
    FocusLost,
    InputEvent,
    KeyPress,
    PointerDown,
    PointerMove,
    PointerUp,
    TextInput,
    WheelScroll,
)

_MAPPED_EVENT_TYPES = (ButtonEvent.T_down, ButtonEvent.T_repeat, ButtonEvent.T_up)
_RAW_EVENT_TYPES = (ButtonEvent.T_raw_down, ButtonEvent.T_raw_up)
_RELEASE_EVENT_TYPES = (ButtonEvent.T_up, ButtonEvent.T_raw_up)
_POINTER_BUTTON_PREFIXES = ("mouse", "wheel")
_WHEEL_DIRECTIONS = {"wheel_up": -1, "wheel_down": 1}
_COMMAND_KEYS = {"control", "meta"}
_MODIFIER_PREFIXES = ("", "command-", "control-command-")  # indexed by the number of command keys held
_MODIFIERS = {side + key for key in (*_COMMAND_KEYS, "shift", "alt") for side in ("", "l", "r")}


class WindowEventReader:
    """Converts a window's Panda3D button and pointer events into `InputEvent` values."""

    def __init__(self, window: GraphicsWindow) -> None:
        self._window = window
        self._device = window.get_input_device(0)
        self._device.enable_pointer_events()
        self._point: Point = (-1, -1)
        self._held_buttons: set[str] = set()
        self._has_focus = False
        self._wheel_estimator = WheelStepEstimator()

    def poll_events(self) -> list[InputEvent]:
        """Return the events since the previous call."""
        events: list[InputEvent] = []
        was_focused = self._has_focus
        self._has_focus = self._window.get_properties().get_foreground()
        if was_focused and not self._has_focus:
            events.append(FocusLost())
            self._held_buttons.clear()
        button_event_list = self._device.get_button_events()  # must stay referenced, since its events point into it
        button_events = self._filter_button_events(list(button_event_list.events))
        previous_point = self._point
        click_positions = self._read_click_positions(
            sum(button_event.button.name.startswith(_POINTER_BUTTON_PREFIXES) for button_event in button_events)
        )
        for button_event in button_events:
            if button_event.type == ButtonEvent.T_keystroke:
                # Cmd+V is a shortcut, not text. On Windows, Panda3D handles Ctrl+V by typing the clipboard.
                is_pasting = any(isinstance(event, KeyPress) and event.name == "command-v" for event in events[-1:])
                if "meta" not in self._held_buttons and not is_pasting:
                    events.append(TextInput(chr(button_event.keycode)))
                continue
            button_name = button_event.button.name
            is_release = button_event.type in _RELEASE_EVENT_TYPES
            was_held = button_name in self._held_buttons
            # Num Lock changed a held keypad key's name.
            if is_release and not was_held and button_name not in _MODIFIERS:
                self._held_buttons &= _MODIFIERS
            self._held_buttons = (
                self._held_buttons - {button_name} if is_release else self._held_buttons | {button_name}
            )
            if button_name.startswith(_POINTER_BUTTON_PREFIXES):
                point = click_positions.pop(0)
                if button_name == "mouse1":
                    events.append(PointerUp(point) if is_release else PointerDown(point))
                elif button_name in _WHEEL_DIRECTIONS and not is_release:
                    notch_count = self._wheel_estimator.estimate_notches(button_event.time)
                    events.append(WheelScroll(point, _WHEEL_DIRECTIONS[button_name] * notch_count))
            elif not is_release and button_name not in _MODIFIERS:
                modifier_prefix = _MODIFIER_PREFIXES[len(self._held_buttons & _COMMAND_KEYS)]
                events.append(KeyPress(modifier_prefix + button_name, was_held))
        if self._point != previous_point:
            events.append(PointerMove(self._point))
        return events

    def _filter_button_events(self, unfiltered_events: list[ButtonEvent]) -> list[ButtonEvent]:
        """Return the press, release and keystroke events in `unfiltered_events`.

        A raw event is kept only if the keyboard layout doesn't map its key.
        """
        button_events = []
        for event_index, button_event in enumerate(unfiltered_events):
            if button_event.type in _RAW_EVENT_TYPES:
                adjacent_key_names = [
                    adjacent_event.button.name
                    for adjacent_event in unfiltered_events[max(event_index - 1, 0) : event_index + 2]
                    if adjacent_event.type in _MAPPED_EVENT_TYPES
                ]
                if should_use_physical_key(self._window, button_event.button.name, adjacent_key_names):
                    button_events.append(button_event)
            elif button_event.type in (*_MAPPED_EVENT_TYPES, ButtonEvent.T_keystroke):
                button_events.append(button_event)
        return button_events

    def _read_click_positions(self, event_count: int) -> list[Point]:
        """Return the pointer position of each of this frame's `event_count` mouse button events.

        Button events have no position, and on a slow frame the pointer may have moved since. On X11 and Windows each
        one also emits a pointer event at the unchanged position, so repeated positions identify them.
        """
        pointer_events = self._device.get_pointer_events()
        repeated_points = []
        for event_index in range(pointer_events.get_num_events()):
            if pointer_events.get_in_window(event_index):
                point = (float(pointer_events.get_xpos(event_index)), float(pointer_events.get_ypos(event_index)))
                if point == self._point:
                    repeated_points.append(point)
                self._point = point
        if len(repeated_points) < event_count:
            return [self._point] * event_count
        return repeated_points[len(repeated_points) - event_count :]
