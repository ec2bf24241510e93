"""The desktop's implementation of the actions in `presentation/key_map.py`."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.ui.input.focus import FocusManager
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.game.commands import GrabDice, ThrowDice
from maxiyatzy.game.phase import Phase
from maxiyatzy.pages.components.text_input import TextInputRoute
from maxiyatzy.pages.core.actions import OpenRoute, bind_effect
from maxiyatzy.pages.core.nodes import Action
from maxiyatzy.pages.gameplay.number_panel import NumberPanelRoute
from maxiyatzy.pages.sharing.code_input import CodeInputRoute
from maxiyatzy.presentation.key_map import Binding, DeviceAction, Shortcut
from maxiyatzy.text import narration

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # left, right, up, down
_PAGE_SCROLL_FRACTION = 0.9  # of the viewport height


@dataclass(frozen=True)
class BindingPress:
    """One press of a bound key or button."""

    index: int  # into the binding's `input_names`
    was_focus_visible: bool = True  # false if another device was used last


class InputActions:
    """The input actions, shared by the keyboard and the gamepad."""

    def __init__(self, screen: GameScreen, focus_manager: FocusManager) -> None:
        self._screen = screen
        self._focus = focus_manager

    def perform_binding(self, binding: Binding, press: BindingPress) -> None:
        if binding.action is Shortcut.DELETE:  # the desktop edits text fields itself
            self.delete_last_input(press)
        elif isinstance(binding.action, DeviceAction):
            _HANDLERS[binding.action](self, press)
        else:
            self._screen.perform_shortcut(binding.action, press.index, self._focus.user_selected_row_id or "")

    def throw_dice(self, press: BindingPress) -> None:
        """Throw the dice. On a page, activate the focused control instead; on a text input page, do nothing."""
        if self._text_input_route:
            return
        if self._focus.active_page_panel or self._screen.is_bot_turn_visible:
            self.activate_focused_target(press)
        else:
            self._screen.dispatch_command(ThrowDice())

    def grab_bubble(self, press: BindingPress) -> None:
        """Grab the bubble, or speed up a bot's turn. On a page or with real dice, delete the last input instead."""
        screen = self._screen
        if screen.menu_panel.page or screen.view.needs_typed_faces:
            self.delete_last_input(press)
        elif screen.is_bot_turn_visible:
            screen.session.bot_driver.enable_fast_forward()
        elif screen.view.phase is Phase.CHOOSING:
            screen.dispatch_command(GrabDice())

    def activate_focused_target(self, press: BindingPress) -> None:
        if self._screen.is_bot_turn_visible:
            self._screen.session.bot_driver.enable_fast_forward()
        else:
            self._focus.activate_focused_target(press.was_focus_visible)

    def activate_target_or_grab_bubble(self, press: BindingPress) -> None:
        """Activate the focused target, or grab the bubble if the turn has no dice to focus yet."""
        view = self._screen.view
        if self._focus.active_page_panel or view.dice or view.needs_typed_faces or view.is_over:
            self.activate_focused_target(press)
        else:
            self.grab_bubble(press)

    def move_focus(self, press: BindingPress) -> None:
        self._focus.move_focus(DIRECTIONS[press.index])

    def scroll_page(self, press: BindingPress) -> None:
        scroll_area = (self._focus.active_page_panel or self._screen.hud.scorecard).scroll
        direction_y = 1 if press.index else -1
        scroll_area.scroll_by(direction_y * scroll_area.viewport.height * _PAGE_SCROLL_FRACTION)

    def focus_next_column(self, press: BindingPress) -> None:
        """Focus the next player's column if `press.index` is 0, and the previous player's otherwise."""
        self._focus.cycle_column(-1 if press.index else 1)

    def describe_row(self, _press: BindingPress) -> None:
        if row_id := self._focus.focused_row_id:
            self._screen.describe_row(row_id)

    def toggle_speech(self, _press: BindingPress) -> None:
        self._screen.speech.toggle_speech()

    def speak_dice(self, _press: BindingPress) -> None:
        self._speak_texts(narration.format_dice(self._screen.view))

    def speak_scorecard(self, _press: BindingPress) -> None:
        """Speak the current player's scorecard, or the next local player's during a bot or remote turn."""
        view = self._screen.view
        remote_player_ids = self._screen.game.seats.remote_player_ids
        seat_views_in_turn_order = (*view.seats[view.current_seat :], *view.seats[: view.current_seat])
        human_seat_views = (seat_view for seat_view in seat_views_in_turn_order if not seat_view.player.bot)
        local_seat_views = (
            seat_view for seat_view in human_seat_views if seat_view.player.person not in remote_player_ids
        )
        seat_view = next(local_seat_views, view.current_seat_view)
        row_scores = view.row_scores if seat_view is view.current_seat_view else {}
        self._speak_texts(narration.format_scorecard(seat_view, row_scores))

    def speak_standings(self, _press: BindingPress) -> None:
        view = self._screen.view
        self._speak_texts(
            narration.format_standings(view.seats),
            narration.format_result(view) if view.is_over else narration.format_turn(view),
        )

    def speak_screen(self, press: BindingPress) -> None:
        """Speak the active page, or the dice and the scorecard if no page is open."""
        if (page_panel := self._focus.active_page_panel) and page_panel.page:
            self._speak_texts(page_panel.page.title, *page_panel.reading_order.auto_read_texts)
        else:
            self.speak_dice(press)
            self.speak_scorecard(press)

    def toggle_fullscreen(self, _press: BindingPress) -> None:
        preferences = self._screen.preferences
        preferences.update_settings(fullscreen=not preferences.current.fullscreen)

    def delete_last_input(self, _press: BindingPress) -> None:
        if route := self._text_input_route:
            self._apply_text_edit(route.build_backspace_action())
        else:
            self._screen.perform_shortcut(Shortcut.DELETE, 0)

    def paste_clipboard(self, _press: BindingPress) -> None:
        """Paste into the active text input, or else open the code entry page and paste there."""
        route = self._text_input_route or CodeInputRoute()
        paste_action = bind_effect(route.paste_clipboard)
        self._apply_text_edit(paste_action if self._text_input_route else (OpenRoute(route), paste_action))

    def type_character(self, character: str) -> None:
        route = self._text_input_route
        is_speech_key = character.isalpha() and self._screen.speech.is_active and not self._accepts_letters
        if route and unicodedata.category(character) != "Cc" and not is_speech_key:
            self._apply_text_edit(route.build_append_action(character))

    @property
    def _text_input_route(self) -> TextInputRoute | None:
        route = self._screen.menu_panel.route
        return route if isinstance(route, TextInputRoute) else None

    @property
    def _accepts_letters(self) -> bool:
        return self._text_input_route is not None and not isinstance(self._text_input_route, NumberPanelRoute)

    def _speak_texts(self, *texts: str) -> None:
        if not self._accepts_letters:  # otherwise the key types a character
            self._screen.speech.speak_immediately(*texts)

    def _apply_text_edit(self, action: Action) -> None:
        """Perform the text edit `action`.

        Unless a gamepad is in use, also focus the submit button, so that Enter submits.
        """
        menu_panel = self._screen.menu_panel
        menu_panel.perform_action(action)
        if self._text_input_route and menu_panel.page and self._screen.input_device is not InputDevice.GAMEPAD:
            self._focus.page_focus.set_focus(menu_panel, menu_panel.page.initial_focus_id)
            menu_panel.scroll.scroll_by(-menu_panel.scroll.offset)


_HANDLERS: dict[DeviceAction, Callable[[InputActions, BindingPress], None]] = {
    DeviceAction.THROW: InputActions.throw_dice,
    DeviceAction.GRAB: InputActions.grab_bubble,
    DeviceAction.ACTIVATE: InputActions.activate_focused_target,
    DeviceAction.ACTIVATE_OR_GRAB: InputActions.activate_target_or_grab_bubble,
    DeviceAction.MOVE_FOCUS: InputActions.move_focus,
    DeviceAction.DESCRIBE_ROW: InputActions.describe_row,
    DeviceAction.NEXT_COLUMN: InputActions.focus_next_column,
    DeviceAction.SCROLL: InputActions.scroll_page,
    DeviceAction.PASTE: InputActions.paste_clipboard,
    DeviceAction.FULLSCREEN: InputActions.toggle_fullscreen,
    DeviceAction.TOGGLE_SPEECH: InputActions.toggle_speech,
    DeviceAction.SPEAK_DICE: InputActions.speak_dice,
    DeviceAction.SPEAK_SCORECARD: InputActions.speak_scorecard,
    DeviceAction.SPEAK_STANDINGS: InputActions.speak_standings,
    DeviceAction.SPEAK_SCREEN: InputActions.speak_screen,
}
