"""The panels that enter or correct a cell of the score sheet in a game with real dice."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.game.commands import ScoreRow
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.components.sheet_nodes import get_cell_id
from maxiyatzy.pages.core.actions import CloseAll, GoBack, ReplaceRoute, ScrollTo, SendCommand
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_radio_button,
    build_stepper,
    build_toggle_button,
)
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, Node, Page, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.gameplay.number_panel import NumberPanelRoute
from maxiyatzy.rules import score_entries
from maxiyatzy.rules.moves import CorrectSavedRolls, CorrectScore, EraseScore, ManualScore
from maxiyatzy.rules.score_entries import ScoreEntry
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.text import player_text

_MAX_ROLL_BUTTONS = 6  # more would need a second line


@dataclass(frozen=True)
class RollCountRoute(NumberPanelRoute):
    """Prompts for the roll count of a turn of which only the last faces were entered."""

    def build_page(self, context: PageContext) -> Page:
        points = self.base_snapshot.state.get_legal_moves().compute_points(self.line_id)
        row_name = player_text.format_row_name(self.line_id, self.base_snapshot.setup.rules)
        return self.build_panel_page(context, f"{row_name} {points}", _("How many rolls did it take?"))

    def build_actions_by_number(self) -> Mapping[int, Action]:
        state = self.base_snapshot.state
        return {
            roll_count: (CloseAll(), SendCommand(ScoreRow(self.line_id, roll_count), self.base_snapshot))
            for roll_count in range(1, state.rolls_made + state.rolls_left + 1)
        }

    def format_invalid_input(self, input_text: str) -> str:
        return _("This turn can have taken from 1 to {count} rolls.").format(count=len(self.build_actions_by_number()))


@dataclass(frozen=True)
class SavedRollsRoute(NumberPanelRoute):
    """Prompts for the correct number of saved rolls."""

    def build_page(self, context: PageContext) -> Page:
        saved_roll_count = self.base_snapshot.state.get_saved_roll_count(self.seat)
        return self.build_panel_page(
            context, _("Saved rolls"), _("What should it be?"), current_number=saved_roll_count
        )

    def build_actions_by_number(self) -> Mapping[int, Action]:
        state = self.base_snapshot.state
        old_count = state.get_saved_roll_count(self.seat)
        return {
            count: GoBack()
            if count == old_count
            else SendCommand(CorrectSavedRolls(self.seat, old_count, count), self.base_snapshot, on_success=GoBack())
            for count in range(state.get_max_saved_roll_count(self.seat) + 1)
        }

    def format_invalid_input(self, input_text: str) -> str:
        return _("Give a number from {least} to {most}.").format(least=0, most=max(self.build_actions_by_number()))


@dataclass(frozen=True)
class RowScoreRoute(NumberPanelRoute):
    """Base of the panels that offer the possible scores of the row `line_id`."""

    is_joker: bool = False

    @abstractmethod
    def list_valid_entries(self) -> list[ScoreEntry]: ...

    @abstractmethod
    def build_entry_action(self, entry: ScoreEntry) -> Action: ...

    @property
    def scorecard(self) -> Scorecard:
        return self.base_snapshot.state.scorecards[self.seat]

    @property
    def row_name(self) -> str:
        return player_text.format_row_name(self.line_id, self.scorecard.rules)

    def build_actions_by_number(self) -> Mapping[int, Action]:
        """Map each possible score to its action.

        A score that only a joker gives is offered even with the toggle off.
        """
        valid_entries = self.list_valid_entries()
        is_joker = self.is_joker and any(entry.is_joker for entry in valid_entries)
        valid_scores = sorted({entry.points for entry in valid_entries if entry.is_joker or not is_joker})
        return {
            points: self.build_entry_action(
                score_entries.normalize_joker_flag(ScoreEntry(points, is_joker), valid_entries)
            )
            for points in valid_scores
        }

    def format_invalid_input(self, input_text: str) -> str:
        return _("You can’t get {points} in {row}.").format(points=input_text, row=self.row_name)

    def build_joker_toggle(self) -> ButtonGroup | None:
        if not any(entry.is_joker for entry in self.list_valid_entries()):
            return None
        toggle_action = ReplaceRoute(replace(self, is_joker=not self.is_joker))
        return build_button_group(
            build_toggle_button("joker", toggle_action, player_text.format_joker_bonus_name(), self.is_joker)
        )


@dataclass(frozen=True, kw_only=True)
class ManualScoreRoute(RowScoreRoute):
    """Prompts for the score and the roll count of a turn whose dice haven't been entered."""

    roll_count: int
    shows_all_roll_counts: bool = False

    def build_page(self, context: PageContext) -> Page:
        option_nodes = (*self._build_roll_count_options(), self.build_joker_toggle())
        return self.build_panel_page(context, self.row_name, _("How many points?"), *option_nodes)

    def list_valid_entries(self) -> list[ScoreEntry]:
        return score_entries.list_manual_entries(self.scorecard, self.line_id)

    def build_entry_action(self, entry: ScoreEntry) -> Action:
        move = ManualScore(self.line_id, entry.points, self.roll_count, entry.is_joker, self.seat)
        return CloseAll(), SendCommand(move, self.base_snapshot)

    def _build_roll_count_options(self) -> tuple[Node, ...]:
        if not self.scorecard.can_save_rolls:
            return ()
        available_roll_count = self.base_snapshot.state.with_current_seat(self.seat).rolls_left
        buttons = [
            build_radio_button(
                f"rolls {count}", ReplaceRoute(replace(self, roll_count=count)), str(count), count == self.roll_count
            )
            for count in range(1, available_roll_count + 1)
        ]
        if len(buttons) > _MAX_ROLL_BUTTONS and not self.shows_all_roll_counts:
            expand_action = ReplaceRoute(replace(self, shows_all_roll_counts=True))
            buttons[_MAX_ROLL_BUTTONS - 1 :] = [Button("more rolls", expand_action, f"{_MAX_ROLL_BUTTONS}+")]
        return Text(_("Rolls used"), "faint"), ButtonGroup(tuple(buttons), spoken_label=_("Rolls used"), layout="chips")


@dataclass(frozen=True, kw_only=True)
class CorrectionRoute(RowScoreRoute):
    """Prompts for the correct score of the filled row `original_row_id`.

    A button erases it. Where that is not allowed, as after the game's end, a stepper moves it to an open row instead.
    If `has_seat_stepper` is true, another stepper switches to the other players who have filled that row.
    """

    original_row_id: str
    has_seat_stepper: bool = False

    @classmethod
    def from_cell(
        cls, snapshot: GameSnapshot, seat: int, row_id: str, has_seat_stepper: bool = False
    ) -> "CorrectionRoute":
        is_joker = row_id in snapshot.state.scorecards[seat].joker_rows
        return cls(snapshot, seat, row_id, is_joker, original_row_id=row_id, has_seat_stepper=has_seat_stepper)

    def build_page(self, context: PageContext) -> Page:
        prompt = _("{row} has {points} now. What should it be?").format(
            row=player_text.format_row_name(self.original_row_id, self.scorecard.rules),
            points=self.scorecard.points_by_row[self.original_row_id],
        )
        row_control = self._build_erase_button(context) or self._build_row_stepper()
        option_nodes = (self._build_seat_stepper(), row_control, self.build_joker_toggle())
        current_points = self.scorecard.points_by_row.get(self.line_id)
        page = self.build_panel_page(context, self.row_name, prompt, *option_nodes, current_number=current_points)
        return replace(page, anchor_id=get_cell_id(self.seat, self.original_row_id))

    def list_valid_entries(self) -> list[ScoreEntry]:
        return score_entries.list_correction_entries(self.scorecard, self.original_row_id, self.line_id)

    def build_entry_action(self, entry: ScoreEntry) -> Action:
        if entry == score_entries.get_score_entry(self.scorecard, self.line_id):
            return GoBack()
        correction = CorrectScore(self.seat, self.original_row_id, self.line_id, *entry)
        return ScrollTo(), SendCommand(correction, self.base_snapshot, on_success=GoBack())

    def _build_seat_stepper(self) -> ButtonGroup | None:
        state = self.base_snapshot.state
        seats = [seat for seat in state.seat_order if self.original_row_id in state.scorecards[seat].points_by_row]
        if not self.has_seat_stepper or len(seats) < 2:
            return None

        def get_seat_route(offset: int) -> CorrectionRoute:
            seat = seats[(seats.index(self.seat) + offset) % len(seats)]
            return self.from_cell(self.base_snapshot, seat, self.original_row_id, has_seat_stepper=True)

        return build_stepper(self.player_name, get_seat_route, "player")

    def _build_erase_button(self, context: PageContext) -> ButtonGroup | None:
        validator = context.game.create_validator(self.base_snapshot)
        erasure = validator.normalize_command(EraseScore(self.seat, self.original_row_id))
        if validator.get_rejection_reason(erasure, context.front_end.sender):
            return None
        action = SendCommand(erasure, self.base_snapshot, on_success=GoBack())
        return build_button_group(Button("erase score", action, _("Wrong box? Rub it out")))

    def _build_row_stepper(self) -> ButtonGroup | None:
        row_ids = self._list_target_row_ids()
        if len(row_ids) < 2:
            return None

        def get_row_route(offset: int) -> CorrectionRoute:
            return replace(self, line_id=row_ids[(row_ids.index(self.line_id) + offset) % len(row_ids)])

        return build_stepper(_("Wrong row?"), get_row_route, "row")

    def _list_target_row_ids(self) -> list[str]:
        """Return the ids of the rows to which the score can be moved."""
        candidate_corrections = (
            CorrectScore(self.seat, self.original_row_id, row.id, self.scorecard.get_possible_points(row.id)[0])
            for row in self.scorecard.rules.rows
        )
        uncounted_row_ids = dict(self.base_snapshot.state.uncounted_entries[self.seat]).keys() - {self.original_row_id}
        return [
            move.row
            for move in candidate_corrections
            if move.row not in uncounted_row_ids and self.base_snapshot.state.find_move_violation(move) is None
        ]
