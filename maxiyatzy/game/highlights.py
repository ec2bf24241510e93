"""Highlights of a finished multiplayer game, derived from its final state."""

from typing import NamedTuple

from maxiyatzy.rules.state import GameState

_MIN_COMEBACK_FRACTION = 0.07  # fraction of the winner's total


class BestRow(NamedTuple):
    """The highest-scoring row of a game."""

    seat: int
    row: str
    points: int


class Comeback(NamedTuple):
    """The winner's largest deficit, and the round after which it occurred."""

    seat: int
    after_round: int
    deficit: int


def find_best_row(final_state: GameState) -> BestRow | None:
    """Return the highest-scoring row in `final_state`, the earliest if tied, or None if all are 0."""
    sortable_rows = (
        (-points, turn_index, BestRow(seat, row_id, points))
        for seat, scorecard in enumerate(final_state.scorecards)
        for turn_index, (row_id, points) in enumerate(scorecard.entries)
        if points
    )
    return next((best_row for *_, best_row in sorted(sortable_rows)), None)


def find_comeback(final_state: GameState) -> Comeback | None:
    """Return the winner's largest deficit after any round, or None if first place is tied.

    Also returns None if that deficit, minus the initial deficit from head starts, is below `_MIN_COMEBACK_FRACTION` of
    the winner's total.
    """
    if final_state.ranks.count(1) > 1:
        return None
    winner_seat = final_state.ranks.index(1)
    active_seats = [
        seat
        for seat in range(len(final_state.scorecards))
        if not (final_state.has_dropped_out(seat) or final_state.is_unranked(seat))
    ]

    def build_comeback(round_count: int) -> Comeback:
        totals_by_seat = {
            seat: final_state.scorecards[seat].truncate_to_round(round_count).total
            + final_state.seating.head_starts[seat]
            for seat in active_seats
        }
        return Comeback(winner_seat, round_count, max(totals_by_seat.values()) - totals_by_seat[winner_seat])

    largest_comeback = max(
        map(build_comeback, range(final_state.completed_rounds)), key=lambda candidate: candidate.deficit
    )
    return (
        largest_comeback
        if largest_comeback.deficit - build_comeback(0).deficit
        >= final_state.totals[winner_seat] * _MIN_COMEBACK_FRACTION
        > 0
        else None
    )
