"""What the play screen's controls and the shortcuts do: send a command, or open the page that it needs."""

from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game import tutorial
from maxiyatzy.game.commands import (
    Command,
    DeleteLastFace,
    PlayAgain,
    RequestHint,
    ScoreRow,
    ThrowDice,
    ToggleKeep,
    TypeFace,
    Undo,
)
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.actions import CloseAll, GoBack, OpenRoute
from maxiyatzy.pages.core.controls import find_control_action
from maxiyatzy.pages.core.nodes import Button
from maxiyatzy.pages.core.route import FrontEnd, Route
from maxiyatzy.pages.gameplay.score_entry import CorrectionRoute, ManualScoreRoute, SavedRollsRoute
from maxiyatzy.pages.learning.exercises import build_compare_move_route
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.presentation.key_map import Shortcut
from maxiyatzy.rules import game_kinds
from maxiyatzy.session import GameSession
from maxiyatzy.text import tips
from maxiyatzy.text.scorecard_text import SAVED_ROLLS_LINE


def build_tutorial_button(view: GameView) -> Button:
    """Return the tutorial panel's button for `view`, which calls `PlayInput.press_tutorial_button`."""
    if view.kind is not game_kinds.GUIDED:
        return Button("fox", None, _("Show me"), variant="main")
    if view.turn == tutorial.TURN_COUNT:
        return Button("fox", None, _("Play"), variant="main")
    return Button("fox", None, _("Skip"), icon="close", is_icon_only=True)


class PlayInput:
    """Interprets the input of the user of `front_end`. `base_snapshot` is always the snapshot that they saw."""

    def __init__(self, session: GameSession, front_end: FrontEnd, navigator: Navigator) -> None:
        self._session = session
        self._game = session.game
        self._front_end = front_end
        self._navigator = navigator

    def build_view(self) -> GameView:
        """Return the displayed view, with hints only if it is this user's turn."""
        snapshot = self._game.displayed_snapshot
        is_own_turn = self._game.create_validator(snapshot).current_sender == self._front_end.sender
        return self._session.build_view(snapshot.state.current_seat if is_own_turn else None)

    def dispatch_command(self, command: Command, base_snapshot: GameSnapshot, selected_row_id: str = "") -> bool:
        """Dispatch `command`, and return whether it was applied.

        While a hint is displayed, a hint request opens its explanation, which compares it with `selected_row_id`. With
        real dice and no faces entered, a row prompts for its points.
        """
        sender = self._front_end.sender
        view = self.build_view()
        if isinstance(command, RequestHint) and view.advice:
            snapshot = self._game.displayed_snapshot
            self._navigator.perform_action(OpenRoute(build_compare_move_route(snapshot, view.advice, selected_row_id)))
            return False
        reason = self._game.create_validator(base_snapshot).get_rejection_reason(command, sender)
        if isinstance(command, ScoreRow) and reason is RejectionCode.NO_FACES_YET:
            self.press_cell(base_snapshot.state.current_seat, command.row, base_snapshot)
            return False
        dispatch_result = self._navigator.dispatch_command(command, base_snapshot)
        if isinstance(dispatch_result, Rejection):
            return False
        for event in dispatch_result if sender is LocalSender.PERSON else ():
            tips.record_tip_progress(event, view, self._session.preferences)
        new_snapshot = self._game.current_snapshot
        has_left_tutorial = base_snapshot.setup.is_guided and not (
            new_snapshot.setup.is_guided or new_snapshot.log.moves
        )
        if isinstance(command, ThrowDice) and has_left_tutorial and not new_snapshot.is_bot_turn:
            self._session.dispatch_command(command, sender)  # the tutorial's last throw is the new game's first
        return True

    def press_cell(self, seat: int, line_id: str, base_snapshot: GameSnapshot) -> None:
        """Handle a press on the real-dice sheet: open the cell's panel, or score the faces that have been entered."""
        self._navigator.perform_action(CloseAll())
        state = base_snapshot.state
        validator = self._game.create_validator(base_snapshot)
        sender = self._front_end.sender
        is_row = any(row.id == line_id for row in state.rules.rows)
        if seat not in state.seat_order or not (is_row or line_id == SAVED_ROLLS_LINE):
            self._front_end.show_rejection(RejectionCode.NO_SUCH_ROW)
        elif not validator.can_edit_sheet(sender):
            self._front_end.show_rejection(RejectionCode.NOT_YOUR_SEAT)
        elif not is_row:
            self._navigator.perform_action(OpenRoute(SavedRollsRoute(base_snapshot, seat, line_id)))
        elif line_id in state.scorecards[seat].points_by_row:
            self._navigator.perform_action(OpenRoute(CorrectionRoute.from_cell(base_snapshot, seat, line_id)))
        elif seat == state.current_seat and state.dice:
            self.dispatch_command(ScoreRow(line_id), base_snapshot)
        elif reason := validator.check_column_entry(seat, line_id, sender):
            self._front_end.show_rejection(reason)
        else:
            route = ManualScoreRoute(base_snapshot, seat, line_id, roll_count=state.rules.rolls_per_turn)
            self._navigator.perform_action(OpenRoute(route))

    def press_tutorial_button(self) -> None:
        if self._game.displayed_snapshot.setup.is_guided:
            self.dispatch_command(PlayAgain(), self._game.displayed_snapshot)
        else:
            self._game.lifecycle.start_tutorial()

    def perform_shortcut(
        self, action: Shortcut | Command | Route, index: int, base_snapshot: GameSnapshot, selected_row_id: str = ""
    ) -> None:
        """Perform the `action` of a binding whose input at `index` was pressed."""
        top_page = self._navigator.top_page
        needs_typed_faces = base_snapshot.uses_real_dice and not base_snapshot.state.is_finished
        match action:
            case Shortcut.MENU_OR_BACK | Shortcut.UNDO_OR_BACK if top_page:
                self._navigator.perform_action(GoBack())
            case Shortcut.MENU_OR_BACK:
                self._navigator.perform_action(OpenRoute(MainMenuRoute()))
            case Shortcut.UNDO_OR_BACK:
                self.dispatch_command(Undo(), base_snapshot)
            case Shortcut.DIGIT if top_page:
                self._navigator.perform_action(find_control_action(top_page.page, f"die {index}") or ())
            case Shortcut.DIGIT if needs_typed_faces:
                self.dispatch_command(TypeFace(index + 1), base_snapshot)
            case Shortcut.DIGIT:  # the validator rejects an empty socket
                die_indices = sort_die_indices(base_snapshot.visible_dice)
                self.dispatch_command(ToggleKeep(dict(enumerate(die_indices)).get(index, index)), base_snapshot)
            case Shortcut.DELETE:
                if needs_typed_faces and not top_page:
                    self.dispatch_command(DeleteLastFace(), base_snapshot)
            case Shortcut.HINT if self._has_tutorial_button():
                self.press_tutorial_button()
            case Shortcut.HINT:
                self.dispatch_command(RequestHint(), base_snapshot, selected_row_id)
            case Route():
                is_open = top_page and type(top_page.route) is type(action)
                self._navigator.perform_action(GoBack() if is_open else OpenRoute(action))
            case _:
                self.dispatch_command(action, base_snapshot)

    def _has_tutorial_button(self) -> bool:
        tutorial_text = tips.format_tutorial_text(
            self.build_view(), self._session.preferences.current, InputDevice.KEYS
        )
        return bool(tutorial_text) and self._front_end.sender is LocalSender.PERSON
