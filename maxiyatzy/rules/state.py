"""The game state and its transitions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from maxiyatzy.rules.errors import IllegalMoveError, MalformedError
from maxiyatzy.rules.legal_moves import VIOLATION_BY_ROW_ORDER, LegalMoves, RuleViolation
from maxiyatzy.rules.moves import (
    AdminMove,
    CorrectRollCount,
    CorrectSavedRolls,
    CorrectScore,
    EndEarly,
    EraseScore,
    Join,
    Leave,
    ManualScore,
    Move,
    Rejoin,
    Roll,
    Score,
    SeatChange,
    SetSubstitute,
    SwapSeats,
)
from maxiyatzy.rules.rows import FACES, Dice
from maxiyatzy.rules.ruleset import RowOrder, Ruleset
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_PLAYERS, Seating

T = TypeVar("T")
_FACES = frozenset(FACES)
_INITIAL_SEATING = Seating()


@dataclass(frozen=True)
class GameState:
    """An immutable game state: scorecards, roll counts, the current seat and the current dice."""

    rules: Ruleset
    scorecards: tuple[Scorecard, ...]
    rolls_by_seat: tuple[int, ...]  # rolls left per seat; for other seats than the current one, only saved rolls
    current_seat: int = 0
    dice: Dice = ()  # empty before the turn's first roll
    rolls_made: int = 0  # in the current turn
    seating: Seating = _INITIAL_SEATING
    # By seat, once the game has ended early: the (row id, points) entries of the incomplete last round.
    uncounted_entries: tuple[tuple[tuple[str, int], ...], ...] = ((),) * MAX_PLAYERS

    @classmethod
    def create_initial(cls, rules: Ruleset, player_count: int) -> "GameState":
        return cls(rules, (Scorecard(rules),) * player_count, (rules.rolls_per_turn,) + (0,) * (player_count - 1))

    @property
    def scorecard(self) -> Scorecard:
        return self.scorecards[self.current_seat]

    @property
    def rolls_left(self) -> int:
        return self.rolls_by_seat[self.current_seat]

    @property
    def saved_rolls(self) -> int:
        """The number of rolls left that were saved in earlier turns. A turn uses its own rolls first."""
        return self.rolls_left - max(self.rules.rolls_per_turn - self.rolls_made, 0)

    @property
    def turn(self) -> int:
        """The zero-based index of the current player's turn."""
        return len(self.scorecard.entries)

    @property
    def is_finished(self) -> bool:
        return self.scorecard.is_full or self.has_ended_early

    @property
    def has_ended_early(self) -> bool:
        return self.seating.has_ended_early

    @property
    def completed_rounds(self) -> int:
        """The number of completed rounds. A player who joins or rejoins later doesn't lower it."""
        recorded_round_count = self.seating.completed_round_count
        turn_counts = (
            len(scorecard.entries)
            for seat, scorecard in enumerate(self.scorecards)
            if seat not in self.seating.departed_seats
        )
        return min(
            (turn_count for turn_count in turn_counts if turn_count >= recorded_round_count),
            default=recorded_round_count,
        )

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's total including its head start. Used for ranking, never for best scores."""
        return tuple(
            scorecard.total + head_start
            for scorecard, head_start in zip(self.scorecards, self.seating.head_starts, strict=False)
        )

    @property
    def ranks(self) -> tuple[int, ...]:
        """The one-based rank of each seat. Equal totals share a rank.

        Seats that dropped out rank below the others, and unranked seats rank last.
        """
        standings = [
            (not self.is_unranked(seat), not self.has_dropped_out(seat), total)
            for seat, total in enumerate(self.totals)
        ]
        return tuple(1 + sum(other_standing > standing for other_standing in standings) for standing in standings)

    @property
    def seat_order(self) -> tuple[int, ...]:
        """The seats in the order of their columns on the sheet."""
        return self.seating.seat_order[: len(self.scorecards)]

    def count_missed_turns(self, seat: int) -> int:
        """Return the number of completed rounds that `seat` hasn't played, or 0 if it has departed."""
        if seat in self.seating.departed_seats:
            return 0
        return max(self.completed_rounds - len(self.scorecards[seat].entries), 0)

    def is_unranked(self, seat: int) -> bool:
        """Return whether the game ended early before `seat` had played all completed rounds."""
        return self.has_ended_early and self.count_missed_turns(seat) > 0

    def has_dropped_out(self, seat: int) -> bool:
        """Return whether `seat` has departed with turns unplayed. Leaving after the last turn doesn't count."""
        round_count = self.completed_rounds if self.has_ended_early else len(self.rules.rows)
        return seat in self.seating.departed_seats and len(self.scorecards[seat].entries) < round_count

    def is_record_eligible(self, seat: int) -> bool:
        return not (self.has_ended_early or self.has_dropped_out(seat) or seat in self.seating.assisted_seats)

    def get_saved_roll_count(self, seat: int) -> int:
        return max(self.saved_rolls, 0) if seat == self.current_seat else self.rolls_by_seat[seat]

    def get_max_saved_roll_count(self, seat: int) -> int:
        """Return the most rolls that `seat` can have saved in its turns so far."""
        scorecard = self.scorecards[seat]
        can_have_saved_rolls = self.rules.saves_rolls and not scorecard.is_full
        return (self.rules.rolls_per_turn - 1) * len(scorecard.entries) if can_have_saved_rolls else 0

    def get_mover_seat(self, move: Move) -> int:
        """Return the seat that makes the turn move `move`."""
        return move.seat if isinstance(move, ManualScore) and move.seat is not None else self.current_seat

    def find_turn_transfer_violation(self, seat: int) -> RuleViolation | None:
        """Return the rule that prevents `seat` from taking the turn, or None."""
        if self.is_finished:
            return RuleViolation.GAME_OVER
        if seat in self.seating.departed_seats or not 0 <= seat < len(self.scorecards):
            return RuleViolation.SEAT_NOT_ACTIVE
        return RuleViolation.ALREADY_THROWN if self.dice else None

    def with_current_seat(self, seat: int) -> "GameState":
        """Return the state with the unstarted turn transferred to `seat`."""
        rolls_by_seat = _replace_item(self.rolls_by_seat, self.current_seat, self.saved_rolls)
        rolls_by_seat = _replace_item(rolls_by_seat, seat, rolls_by_seat[seat] + self.rules.rolls_per_turn)
        return replace(self, current_seat=seat, rolls_by_seat=rolls_by_seat)

    def with_head_starts(self, head_starts: Sequence[int]) -> "GameState":
        padded_head_starts = (*head_starts, *_INITIAL_SEATING.head_starts[len(head_starts) :])
        if padded_head_starts == self.seating.head_starts:
            return self
        return replace(self, seating=replace(self.seating, head_starts=padded_head_starts))

    def get_legal_moves(self) -> LegalMoves:
        return LegalMoves(self.scorecard, self.dice, self.rolls_left)

    def find_move_violation(self, move: ManualScore | AdminMove) -> RuleViolation | None:
        """Return the rule that `move` violates, or None. `LegalMoves` validates moves that involve dice."""
        if isinstance(move, ManualScore):
            return self._find_manual_score_violation(move)
        if isinstance(move, CorrectScore):
            return self._find_correction_violation(move)
        if self.has_ended_early or (self.is_finished and not isinstance(move, Rejoin)):
            return RuleViolation.GAME_OVER
        if isinstance(move, CorrectRollCount | CorrectSavedRolls):
            return self._find_roll_count_violation(move)
        if isinstance(move, EraseScore):
            return self._find_erasure_violation(move)
        if isinstance(move, EndEarly):
            has_enough_rounds = self.completed_rounds >= max(move.round_count, 1)
            return None if len(self.scorecards) > 1 and has_enough_rounds else RuleViolation.NO_COMPLETED_ROUND
        return self._find_seat_change_violation(move)

    def apply_move(self, move: Move) -> "GameState":
        """Return the state after `move`. Raises `IllegalMoveError` or `MalformedError` if it is invalid."""
        if isinstance(move, Roll):
            return self._apply_roll(move)
        if isinstance(move, Score):
            return self._apply_score(move)
        if violation := self.find_move_violation(move):
            raise IllegalMoveError(f"{move}: {violation.value}")
        if isinstance(move, ManualScore):
            return self._apply_manual_score(move)
        if isinstance(move, CorrectScore):
            scorecard = self.scorecards[move.seat].with_correction(move.old_row, move.row, move.points, move.is_joker)
            return replace(self, scorecards=_replace_item(self.scorecards, move.seat, scorecard))
        if isinstance(move, CorrectRollCount | CorrectSavedRolls):
            roll_count = self.rolls_by_seat[move.seat] + move.saved_roll_change
            return replace(self, rolls_by_seat=_replace_item(self.rolls_by_seat, move.seat, roll_count))
        if isinstance(move, EraseScore):
            return self._apply_erasure(move)
        if isinstance(move, EndEarly):
            return self._end_game(move.round_count or self.completed_rounds)
        return self._apply_seat_change(move)

    def _find_manual_score_violation(self, move: ManualScore) -> RuleViolation | None:
        if move.seat is not None:
            violation = self.find_turn_transfer_violation(move.seat)
            return violation or self.with_current_seat(move.seat).find_move_violation(replace(move, seat=None))
        if violation := self.get_legal_moves().find_manual_score_violation(move.row):
            return violation
        if move.points not in self.scorecard.get_possible_points(move.row, move.is_joker):
            return RuleViolation.IMPOSSIBLE_POINTS
        return None if 1 <= move.rolls <= self.rolls_left else RuleViolation.NO_ROLLS_LEFT

    def _find_correction_violation(self, move: CorrectScore) -> RuleViolation | None:
        if not 0 <= move.seat < len(self.scorecards):
            return RuleViolation.SEAT_NOT_ACTIVE
        scorecard = self.scorecards[move.seat]
        if move.old_row not in scorecard.points_by_row:
            return RuleViolation.ROW_NOT_WRITTEN
        if move.row != move.old_row and move.row in scorecard.points_by_row:
            return RuleViolation.ROW_WRITTEN
        if move.row != move.old_row and self.rules.order is not RowOrder.FREE:
            return VIOLATION_BY_ROW_ORDER[self.rules.order]
        possible_points = scorecard.get_possible_points(move.row, move.is_joker)
        return None if move.points in possible_points else RuleViolation.IMPOSSIBLE_POINTS

    def _find_roll_count_violation(self, move: CorrectRollCount | CorrectSavedRolls) -> RuleViolation | None:
        if not 0 <= move.seat < len(self.scorecards):
            return RuleViolation.SEAT_NOT_ACTIVE
        if isinstance(move, CorrectRollCount) and move.row not in self.scorecards[move.seat].points_by_row:
            return RuleViolation.ROW_NOT_WRITTEN
        saved_roll_count = self.get_saved_roll_count(move.seat) + move.saved_roll_change
        max_saved_roll_count = self.get_max_saved_roll_count(move.seat)
        is_possible = max_saved_roll_count and 0 <= saved_roll_count <= max_saved_roll_count
        return None if is_possible else RuleViolation.IMPOSSIBLE_ROLL_COUNT

    def _find_erasure_violation(self, move: EraseScore) -> RuleViolation | None:
        if violation := self.find_turn_transfer_violation(move.seat):
            return violation
        scorecard = self.scorecards[move.seat]
        if move.row not in scorecard.points_by_row or not move.rolls:
            return RuleViolation.ROW_NOT_WRITTEN
        is_joker_basis = self.rules.joker and self.rules.joker.row == move.row and scorecard.joker_rows
        return RuleViolation.INVALIDATES_LATER_JOKER if is_joker_basis else None

    def _apply_erasure(self, move: EraseScore) -> "GameState":
        """Apply the legal `move`. If later turns have used the rolls that the erased turn saved, none remain."""
        scorecards = _replace_item(self.scorecards, move.seat, self.scorecards[move.seat].with_open_row(move.row))
        state = replace(self.with_current_seat(move.seat), scorecards=scorecards)
        saved_roll_count = state.saved_rolls + move.rolls - self.rules.rolls_per_turn
        saved_roll_count = min(max(saved_roll_count, 0), state.get_max_saved_roll_count(move.seat))
        return state._advance_turn(scorecards, saved_roll_count, self.seating)

    def _end_game(self, round_count: int) -> "GameState":
        return GameState(
            self.rules,
            tuple(scorecard.truncate_to_round(round_count) for scorecard in self.scorecards),
            (0,) * len(self.scorecards),
            self.current_seat,
            seating=replace(self.seating, has_ended_early=True, completed_round_count=round_count),
            uncounted_entries=tuple(scorecard.entries[round_count:] for scorecard in self.scorecards),
        )

    def _find_seat_change_violation(self, move: SeatChange) -> RuleViolation | None:
        departed_seats = self.seating.departed_seats
        if isinstance(move, Join):
            return RuleViolation.NO_FREE_SEAT if len(self.scorecards) == MAX_PLAYERS else None
        if isinstance(move, Rejoin):
            return None if move.seat in departed_seats else RuleViolation.SEAT_ALREADY_ACTIVE
        if isinstance(move, SwapSeats):
            return None if {move.seat, move.other_seat} <= set(self.seat_order) else RuleViolation.SEAT_NOT_ACTIVE
        if move.seat in departed_seats or not 0 <= move.seat < len(self.scorecards):
            return RuleViolation.SEAT_NOT_ACTIVE
        if isinstance(move, Leave) and len(departed_seats) == len(self.scorecards) - 1:
            return RuleViolation.LAST_ACTIVE_PLAYER
        return None

    def _apply_seat_change(self, move: SeatChange) -> "GameState":
        seating = self.seating
        match move:
            case Join():
                seating = replace(seating, completed_round_count=self.completed_rounds)
                scorecards = (*self.scorecards, Scorecard(self.rules))
                return replace(self, scorecards=scorecards, rolls_by_seat=(*self.rolls_by_seat, 0), seating=seating)
            case Rejoin(seat):
                departed_seats = seating.departed_seats - {seat}
                seating = replace(seating, departed_seats=departed_seats, completed_round_count=self.completed_rounds)
                if self.is_finished:
                    return self._advance_turn(self.scorecards, 0, seating)
                return replace(self, seating=seating)
            case SetSubstitute(seat, bot_level):
                if bot_level not in ("", *BOT_LEVELS):
                    raise MalformedError(f"there is no bot {bot_level[:40]!r}")
                substitute_bots = _replace_item(seating.substitute_bots, seat, bot_level)
                return replace(self, seating=replace(seating, substitute_bots=substitute_bots))
            case SwapSeats(seat, other_seat):
                seating = seating.with_swapped_seats(seat, other_seat)
                if self.dice:
                    return replace(self, seating=seating)
                return self._advance_turn(self.scorecards, self.saved_rolls, seating)
            case Leave(seat):
                seating = replace(seating, departed_seats=seating.departed_seats | {seat})
                if seat != self.current_seat:
                    return replace(self, seating=seating)
                if self.dice:
                    seating = replace(seating, assisted_seats=seating.assisted_seats | {seat})
                return self._advance_turn(self.scorecards, self.saved_rolls, seating)

    def _apply_roll(self, move: Roll) -> "GameState":
        if len(move.kept) != self.rules.dice_count or len(move.faces) != move.kept.count(False):
            raise MalformedError(f"a roll keeps or throws each of the {self.rules.dice_count} dice")
        if not _FACES.issuperset(move.faces):
            raise MalformedError(f"dice show 1 to 6, not {move.faces}")
        if violation := self.get_legal_moves().find_roll_violation(move.kept):
            raise IllegalMoveError(f"{move}: {violation.value}")
        rolled_faces = iter(move.faces)
        dice = tuple(
            [self.dice[die_index] if is_kept else next(rolled_faces) for die_index, is_kept in enumerate(move.kept)]
        )
        rolls_by_seat = _replace_item(self.rolls_by_seat, self.current_seat, self.rolls_left - 1)
        seating = self.seating.with_move_by(self.current_seat)
        return GameState(
            self.rules, self.scorecards, rolls_by_seat, self.current_seat, dice, self.rolls_made + 1, seating
        )

    def _apply_score(self, move: Score) -> "GameState":
        legal_moves = self.get_legal_moves()
        if violation := legal_moves.find_score_violation(move.row):
            raise IllegalMoveError(f"{move}: {violation.value}")
        if not 0 <= move.unrecorded_rolls <= self.rolls_left:
            raise IllegalMoveError(f"{move}: {RuleViolation.NO_ROLLS_LEFT.value}")
        scorecard = self.scorecard.with_score(move.row, legal_moves.compute_points(move.row), legal_moves.is_joker)
        return self._finish_turn(scorecard, self.rolls_left - move.unrecorded_rolls)

    def _apply_manual_score(self, move: ManualScore) -> "GameState":
        """Apply the legal `move`.

        After a move with a `seat`, the turn passes on from that seat. If it starts a round, it also opens later rounds.
        """
        state, start_position = self, None
        if move.seat is not None:
            state, start_position = self.with_current_seat(move.seat), self.seat_order.index(move.seat)
            active_seats = set(self.seat_order) - self.seating.departed_seats
            if all(len(self.scorecards[seat].entries) == self.turn for seat in active_seats):
                state = replace(state, seating=replace(state.seating, opening_position=start_position))
        scorecard = state.scorecard.with_score(move.row, move.points, move.is_joker)
        return state._finish_turn(scorecard, state.rolls_left - move.rolls, start_position)

    def _finish_turn(self, scorecard: Scorecard, rolls_left: int, start_position: int | None = None) -> "GameState":
        saved_roll_count = rolls_left if self.rules.saves_rolls and not scorecard.is_full else 0
        scorecards = _replace_item(self.scorecards, self.current_seat, scorecard)
        seating = self.seating.with_move_by(self.current_seat)
        return self._advance_turn(scorecards, saved_roll_count, seating, start_position)

    def _advance_turn(
        self,
        scorecards: tuple[Scorecard, ...],
        saved_roll_count: int,
        seating: Seating,
        start_position: int | None = None,
    ) -> "GameState":
        """Return the state in which the first active seat with the fewest scored rows has the turn.

        The search begins at `start_position` in the seat order, by default the opening position. The current seat
        retains `saved_roll_count` rolls. A player who joined late gets consecutive turns until their turn count equals
        the others'.
        """
        rotated_seats = seating.list_seats_from(seating.opening_position if start_position is None else start_position)
        next_seat = min(
            (seat for seat in rotated_seats if seat < len(scorecards) and seat not in seating.departed_seats),
            key=lambda seat: len(scorecards[seat].entries),
        )
        rolls_by_seat = _replace_item(self.rolls_by_seat, self.current_seat, saved_roll_count)
        if not scorecards[next_seat].is_full:
            roll_count = rolls_by_seat[next_seat] + self.rules.rolls_per_turn
            rolls_by_seat = _replace_item(rolls_by_seat, next_seat, roll_count)
        next_state = GameState(self.rules, scorecards, rolls_by_seat, next_seat, seating=seating)
        if len(scorecards[next_seat].entries) >= seating.completed_round_count:
            return next_state
        # The turn that was in progress when a player joined may have completed one more round.
        return replace(next_state, seating=replace(seating, completed_round_count=next_state.completed_rounds))


def _replace_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
