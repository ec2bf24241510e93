"""Dispatches each input event to the pointer handler, the gamepad handler or a key binding."""

from functools import partial

from maxiyatzy.common.geometry import Point
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.ui.input import press_filter
from maxiyatzy.desktop.ui.input.actions import BindingPress, InputActions
from maxiyatzy.desktop.ui.input.focus import FocusManager
from maxiyatzy.desktop.ui.input.gamepad import GamepadHandler
from maxiyatzy.desktop.ui.input.pointer import PointerHandler
from maxiyatzy.desktop.ui.kit import input_events
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.game.phase import Phase
from maxiyatzy.presentation.double_press import Press
from maxiyatzy.presentation.key_map import Binding


class InputRouter:
    """The single entry point for mouse, touch, keyboard and gamepad events."""

    def __init__(self, screen: GameScreen) -> None:
        self._screen = screen
        self.focus = FocusManager(screen)
        self.press_count = 0  # total across all devices
        self._actions = InputActions(screen, self.focus)
        self._pointer = PointerHandler(screen)
        self._gamepad = GamepadHandler(screen, partial(self._trigger_binding, InputDevice.GAMEPAD))
        self._press_filter = press_filter.AccidentalPressFilter(screen)

    def handle_event(self, event: input_events.InputEvent, time_s: float) -> None:
        screen = self._screen
        self.press_count += isinstance(event, input_events.PointerUp | input_events.TextInput)
        if isinstance(event, input_events.PointerDown | input_events.KeyPress) or (
            isinstance(event, input_events.GamepadButton) and event.is_down
        ):
            screen.world.dice_controller.accelerate_animations()
            press = self._convert_to_press(event, time_s)
            if press and self._press_filter.should_ignore_press(press):
                return
        match event:
            case input_events.PointerMove(point):
                self._pointer.handle_move(self._convert_to_layout_point(point))
            case input_events.PointerDown(point):
                screen.input_device = InputDevice.POINTER
                self._pointer.handle_press(self._convert_to_layout_point(point), time_s)
            case input_events.PointerUp(point):
                self._pointer.handle_release(self._convert_to_layout_point(point), time_s)
            case input_events.WheelScroll(point, delta_y):
                screen.input_device = InputDevice.POINTER
                self._pointer.handle_wheel(self._convert_to_layout_point(point), delta_y)
            case input_events.KeyPress(input_name, is_repeat):
                self._trigger_binding(InputDevice.KEYS, input_name, is_repeat)
            case input_events.TextInput(character):
                self._actions.type_character(character)
            case input_events.GamepadButton(button_name, True):
                self._gamepad.handle_button_down(button_name, time_s)
            case input_events.GamepadButton(button_name, False):
                self._gamepad.handle_button_up(button_name)
            case input_events.StickMove(deflection):
                if any(deflection):
                    screen.input_device = InputDevice.GAMEPAD
                self._gamepad.handle_stick_move(deflection, time_s)
            case input_events.FocusLost():
                self._gamepad.cancel_input()
                self._pointer.cancel_input()
        if screen.menu_panel.page and screen.game.current_snapshot.phase is Phase.SHAKING:
            self._pointer.cancel_input()

    def update_frame(self, time_s: float) -> None:
        self._press_filter.update_frame(time_s)
        self._pointer.update_frame(time_s)
        self._gamepad.update_frame(time_s)
        self.focus.update_focus()

    def _trigger_binding(self, device: InputDevice, input_name: str, is_repeat: bool = False) -> None:
        binding = self._find_binding(input_name)
        if is_repeat and not (binding and binding.is_repeatable):
            return
        self.press_count += 1
        was_focus_visible = self._screen.input_device is device or self._screen.speech.is_active
        self._screen.input_device = device
        self.focus.update_focus()
        if binding and (binding.works_on_pages or not self._screen.menu_panel.page):
            press = BindingPress(binding.input_names.index(input_name), was_focus_visible)
            self._actions.perform_binding(binding, press)

    def _find_binding(self, input_name: str) -> Binding | None:
        return self._screen.key_map.find_binding(input_name, self._screen.speech.is_requested)

    def _convert_to_press(
        self, event: input_events.PointerDown | input_events.KeyPress | input_events.GamepadButton, time_s: float
    ) -> Press | None:
        """Return `event` as a press at `time_s`, or None if the double-press rule doesn't apply to it."""
        if isinstance(event, input_events.PointerDown):
            point = self._convert_to_layout_point(event.point)
            target = self._pointer.find_target_at(point)
            return Press(time_s, point, repeatable_target_id=target.id if target and target.role.is_repeatable else "")
        if isinstance(event, input_events.KeyPress):
            binding = None if event.is_repeat else self._find_binding(event.name)
        else:
            binding = self._find_binding(event.button)
        return binding.create_press(time_s) if binding else None

    def _convert_to_layout_point(self, point: Point) -> Point:
        zoom = self._screen.layout.zoom
        return point[0] / zoom, point[1] / zoom
