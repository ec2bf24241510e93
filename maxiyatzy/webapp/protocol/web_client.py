"""The web page as a front end: a client's open pages and the handling of its messages."""

import itertools
from abc import abstractmethod
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game import events
from maxiyatzy.game.commands import DeleteLastFace, ThrowDice, TypeFace, Undo
from maxiyatzy.game.rejections import ConfirmationRequired, RejectionCode, RejectionReason
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.components.text_input import TextInputRoute
from maxiyatzy.pages.core.actions import CloseAll, GoBack, OpenRoute
from maxiyatzy.pages.core.controls import find_control, find_control_action
from maxiyatzy.pages.core.nodes import Action, ControlRole, Page
from maxiyatzy.pages.core.route import FrontEnd, Route
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.gameplay.score_sheet import ScoreSheetRoute
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.pages.navigator import Navigator, OpenPage
from maxiyatzy.presentation.double_press import DoublePressFilter, Press
from maxiyatzy.presentation.effects import REJECTION_SOUND, Effect, get_effects_for_event, needs_rejection_message
from maxiyatzy.presentation.ending_sequence import EndingSequence
from maxiyatzy.presentation.key_map import DeviceAction, KeyMap
from maxiyatzy.presentation.play_input import PlayInput
from maxiyatzy.session import GameSession
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    GoBackMessage,
    InputMessage,
    PressCellMessage,
    PressControlMessage,
    ShortcutMessage,
)
from maxiyatzy.webapp.protocol.snapshot_history import SnapshotHistory
from maxiyatzy.webapp.protocol.states import OpenPageState

_MAX_SENT_PAGES = 8  # a page may be rebuilt several times while a press is in transit
_RAPID_ROLES = (ControlRole.DIE, ControlRole.STEP)  # can be tapped faster than the replies arrive
KEY_MAP = KeyMap(
    (
        DeviceAction.THROW,
        DeviceAction.GRAB,
        DeviceAction.ACTIVATE,
        DeviceAction.ACTIVATE_OR_GRAB,
        DeviceAction.MOVE_FOCUS,
        DeviceAction.DESCRIBE_ROW,
    )
)


class _SentPage(NamedTuple):
    page_id: int
    open_page: OpenPage
    route: Route
    page: Page


class WebClient(FrontEnd):
    """The Python-side state of one user of the web page."""

    def __init__(self, session: GameSession) -> None:
        self.received_message_count = 0  # echoed to the page as an acknowledgement
        self.rejection_reason: RejectionReason | None = None  # why the latest message was rejected
        self.navigator = Navigator(session, self)
        self.play_input = PlayInput(session, self, self.navigator)
        self.effects: list[Effect] = []  # to play, until they are sent
        self.ending = EndingSequence(self.navigator, self.effects.append)
        self._game = session.game
        self._double_press_filter = DoublePressFilter()
        self._needs_reply = False
        self._was_over = self._game.displayed_snapshot.state.is_finished
        self._sent_pages: deque[_SentPage] = deque(maxlen=_MAX_SENT_PAGES)
        self._page_ids = itertools.count(1)
        self._scroll_request: tuple[int, str] = (0, "")

    @property
    @abstractmethod
    def seat(self) -> int | None:
        """The seat whose scorecard this client displays, or None for a spectator."""

    @property
    def has_updates(self) -> bool:
        """Whether this client needs an update of its own: an acknowledgement, an effect or a rebuilt page."""
        top_page = self.navigator.top_page
        return self._needs_reply or bool(self.effects) or (top_page is not None and top_page.is_stale)

    @property
    def has_dialog(self) -> bool:
        return self.navigator.top_page is not None

    def show_rejection(self, reason: RejectionReason) -> None:
        self.rejection_reason = reason
        if needs_rejection_message(reason, self.play_input.build_view()):
            self.effects.append(REJECTION_SOUND)

    def handle_pages_changed(self) -> None:
        self._needs_reply = True

    def accept_message(self, message: InputMessage) -> bool:
        """Acknowledge `message`, and return whether to handle it: not if it is the second half of a double press."""
        self.received_message_count += 1
        self._needs_reply = True
        press = self._classify_press(message)
        is_confirmation_pending = self._game.displayed_snapshot.pending_confirmation is not None
        if press and not self._double_press_filter.accept_press(press, self.has_dialog, is_confirmation_pending):
            return False
        self.rejection_reason = None
        return True

    def handle_message(self, message: InputMessage, snapshot_history: SnapshotHistory) -> None:
        match message:
            case CommandMessage(snapshot_id) | PressCellMessage(snapshot_id) if (
                self._was_over and snapshot_id != snapshot_history.displayed_id
            ):
                pass  # a tap that was in transit when the game ended must not close the ending page
            case CommandMessage(snapshot_id, command) if base_snapshot := snapshot_history.get_snapshot(snapshot_id):
                self.close_dialogs()
                self.play_input.dispatch_command(command, base_snapshot)
            case PressCellMessage(snapshot_id, seat, line_id) if base_snapshot := snapshot_history.get_snapshot(
                snapshot_id
            ):
                self.play_input.press_cell(seat, line_id, base_snapshot)
            case ShortcutMessage(snapshot_id) if base_snapshot := snapshot_history.get_snapshot(snapshot_id):
                self._handle_shortcut(message, base_snapshot)
            case PressControlMessage():
                self.handle_control_press(message)
            case GoBackMessage(page_id):
                if self._find_sent_page(page_id):
                    self.navigator.perform_action(GoBack())
            case _:
                self.show_rejection(RejectionCode.STALE)

    def close_dialogs(self) -> None:
        self.navigator.open_pages.clear()

    def update_frame(self, delta_seconds: float) -> None:
        """Advance the ending's sequence, which opens the ending page for a seated player."""
        was_ending_shown = self.ending.route is not None
        self.ending.update_frame(delta_seconds)
        if (route := self.ending.route) and not was_ending_shown and self.seat is not None:
            self.navigator.perform_action((CloseAll(), OpenRoute(route)))
        for open_page in self.navigator.open_pages:
            if route and isinstance(open_page.route, EndingRoute) and open_page.route != route:
                open_page.route = route

    def drain_effects(self) -> list[Effect]:
        queued_effects, self.effects[:] = self.effects[:], ()
        return queued_effects

    def _handle_shortcut(self, message: ShortcutMessage, base_snapshot: GameSnapshot) -> None:
        binding = KEY_MAP.find_binding(message.input_name)
        if binding and not isinstance(binding.action, DeviceAction) and (binding.works_on_pages or not self.has_dialog):
            index = binding.input_names.index(message.input_name)
            self.play_input.perform_shortcut(binding.action, index, base_snapshot, message.selected_row_id)

    def _classify_press(self, message: InputMessage) -> Press | None:
        """Return `message.press`, with what only Python knows about its target."""
        match message:
            case ShortcutMessage(press=Press(time_s)):
                binding = KEY_MAP.find_binding(message.input_name)
                return binding.create_press(time_s) if binding else None
            case CommandMessage(_, command, press=Press() as press):
                target_id = repr(command) if isinstance(command, TypeFace | DeleteLastFace) else ""
                is_throw, is_undo = isinstance(command, ThrowDice), isinstance(command, Undo)
                return replace(press, is_throw=is_throw, is_undo=is_undo, repeatable_target_id=target_id)
            case PressControlMessage(_, control_id, press=Press() as press) if top_page := self.navigator.top_page:
                control = find_control(top_page.page, control_id)
                return replace(press, repeatable_target_id=control_id if control and control.role.is_repeatable else "")
        return message.press

    def handle_control_press(self, message: PressControlMessage) -> None:
        """Run the action of `message.control_id`, if its page was sent to this client."""
        top_page = self.navigator.top_page
        action: Action | None = None
        if message.page_id == 0:
            action = self.build_play_screen_actions().get(message.control_id)
        elif top_page and (sent_page := self._find_sent_page(message.page_id)):
            is_route_current = sent_page.route is top_page.route or isinstance(top_page.route, EndingRoute)
            # The message holds the whole text, so it may follow an earlier submit before that has been answered.
            if message.control_id == "done" and isinstance(top_page.route, TextInputRoute):
                action = top_page.route.build_submit_action(message.text)
            elif is_route_current:
                action = find_control_action(sent_page.page, message.control_id)
            elif (control := find_control(sent_page.page, message.control_id)) and control.role in _RAPID_ROLES:
                action = find_control_action(top_page.page, message.control_id)
        if action is None:
            self.show_rejection(RejectionCode.STALE)
        else:
            self.navigator.perform_action(action)

    def handle_game_events(self, game_events: list[events.Event], view: GameView) -> None:
        """Queue the effects of `game_events`, close the pages that they outdate, and clear an outdated rejection.

        A bot's move doesn't clear the rejection, because it follows too quickly for the message to be read.
        """
        for event in game_events:
            self.effects += get_effects_for_event(event, view)
            self.ending.handle_event(event, view)
        snapshot = self._game.displayed_snapshot
        if isinstance(self.rejection_reason, ConfirmationRequired) or not snapshot.is_bot_active:
            self.rejection_reason = None
        is_own_turn = self._game.create_validator(snapshot).current_sender == self.sender
        has_turn_started = is_own_turn and events.TurnStarted(view.current_seat) in game_events
        # A new game, or a finished one that was resumed.
        has_game_changed = events.GameReplaced() in game_events or (self._was_over and not view.is_over)
        is_watching_sheet = [type(open_page.route) for open_page in self.navigator.open_pages] == [ScoreSheetRoute]
        if has_game_changed or (has_turn_started and is_watching_sheet):
            self.navigator.perform_action(CloseAll())
        self._was_over = view.is_over

    def format_tip(self, view: GameView, device: InputDevice) -> str:
        """Return a tip that replaces the default prompt, or ""."""
        return ""

    def build_play_screen_actions(self) -> dict[str, Action]:
        """Return the actions of the play screen's controls other than dice and rows, keyed by control id."""
        actions = {"sheet": OpenRoute(ScoreSheetRoute()), "help": OpenRoute(HelpRoute())}
        if self._game.displayed_snapshot.state.is_finished:
            actions["ending"] = OpenRoute(EndingRoute())
        return {control_id: (CloseAll(), action) for control_id, action in actions.items()}

    def serialize_top_page(self) -> OpenPageState | None:
        """Serialize the top page, if any, and record it as sent."""
        self._needs_reply = False
        if not (top_page := self.navigator.top_page):
            return None
        page = top_page.page
        if (
            not self._sent_pages
            or self._sent_pages[-1].route is not top_page.route
            or self._sent_pages[-1].page is not page
        ):
            self._sent_pages.append(_SentPage(next(self._page_ids), top_page, top_page.route, page))
        if scroll_request := top_page.pop_pending_scroll():
            self._scroll_request = (self._scroll_request[0] + 1, scroll_request.control_id)
        return OpenPageState(
            page_id=self._sent_pages[-1].page_id,
            depth=len(self.navigator.open_pages),
            scroll_request=self._scroll_request,
            content=page,
        )

    def _find_sent_page(self, page_id: int) -> _SentPage | None:
        """Return the sent page `page_id`, or None if it is no longer the top page."""
        return next(
            (
                sent_page
                for sent_page in self._sent_pages
                if sent_page.page_id == page_id and sent_page.open_page is self.navigator.top_page
            ),
            None,
        )
