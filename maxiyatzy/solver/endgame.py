"""Maximizes the win probability in the final round of a multiplayer game.

The search is exact for any rule set and needs no value function. Later players are assumed to maximize their win
probability too. A tie for first counts as half a win.
"""

from bisect import bisect_left, bisect_right
from functools import lru_cache

import numpy as np

from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.choices import Choice, KeepFaces, RankedMove
from maxiyatzy.solver.search import COMPARISON_DIGITS, TurnSearch, list_keeps
from maxiyatzy.solver.state_space import Array, get_state_space

_WIN_WEIGHT = 10_000  # large enough that points only break near-ties in win probability


def is_final_round(state: GameState) -> bool:
    """Return whether `state` is in the final round of a game with at least two active seats.

    The current player has the most open rows, so the round is final if that player has one open row.
    """
    return len(state.scorecard.open_rows) == 1 and len(state.scorecards) - len(state.seating.departed_seats) > 1


def rank_endgame_moves(state: GameState) -> list[RankedMove]:
    """Return every legal move in `state`, in descending order of win probability."""
    opponent_seats = [
        seat
        for seat in state.seating.list_seats_from(state.seating.opening_position)
        if seat in state.seat_order and seat != state.current_seat and seat not in state.seating.departed_seats
    ]
    leading_total = max((state.totals[seat] for seat in opponent_seats if state.scorecards[seat].is_full), default=-1)
    unfinished_seats = (seat for seat in opponent_seats if not state.scorecards[seat].is_full)
    head_starts = state.seating.head_starts
    later_players = tuple(
        (state.scorecards[seat], head_starts[seat], state.rolls_by_seat[seat] + state.rules.rolls_per_turn)
        for seat in unfinished_seats
    )
    endgame_player = _get_endgame_player(state.scorecard, head_starts[state.current_seat], later_players)
    turn_search = endgame_player.get_turn_search(leading_total)
    state_space = get_state_space(state.rules)
    total_distributions: dict[Choice, Array] = {
        Score(state.scorecard.open_rows[0].id): turn_search.get_total_distribution(state.dice)
    }
    for keep in list_keeps(tuple(sorted(state.dice))) if state.rolls_left else ():
        keep_metrics = turn_search.compute_keep_metrics(state.rolls_left)
        total_distributions[KeepFaces(keep)] = keep_metrics[state_space.multiset_indices[keep]]
    remaining_points = np.array(endgame_player.totals) - (state.totals[state.current_seat] - state.scorecard.bonus)
    ranked_moves = [
        RankedMove(
            move,
            round(float(total_distribution @ remaining_points), COMPARISON_DIGITS),
            float(total_distribution @ turn_search.win_probabilities),
        )
        for move, total_distribution in total_distributions.items()
    ]
    return sorted(
        ranked_moves,
        key=lambda ranked_move: (
            -round((ranked_move.win_probability or 0) * _WIN_WEIGHT + ranked_move.expected_score, COMPARISON_DIGITS)
        ),
    )


class _EndgamePlayer:
    """A player with one open row, linked to `later_players`, given as (scorecard, head start, rolls)."""

    def __init__(
        self, scorecard: Scorecard, head_start: int, later_players: tuple[tuple[Scorecard, int, int], ...]
    ) -> None:
        self.space = get_state_space(scorecard.rules)
        (row,) = scorecard.open_rows
        open_mask = self.space.encode_open_rows([row.id], scorecard.can_earn_joker_bonus)
        score_table = self.space.build_score_table(open_mask)
        earns_bonus = scorecard.upper_sum + score_table.points[0] * row.is_upper >= scorecard.rules.bonus_threshold
        total_without_bonus = head_start + scorecard.total - scorecard.bonus
        final_totals = total_without_bonus + score_table.gains[0].astype(int) + earns_bonus * scorecard.rules.bonus
        distinct_totals, self.total_index_by_roll = np.unique(final_totals, return_inverse=True)
        self.totals: list[int] = distinct_totals.tolist()  # possible final totals, ascending
        self._next_player = (
            (_get_endgame_player(*later_players[0][:2], later_players[1:]), later_players[0][2])
            if later_players
            else None
        )
        self._search_cache: dict[tuple[int, int], _FinalTurnSearch] = {}

    def get_turn_search(self, leading_total: int) -> "_FinalTurnSearch":
        """Return the cached turn search against `leading_total`, the best total of the finished players."""
        cache_key = bisect_left(self.totals, leading_total), bisect_right(self.totals, leading_total)
        if cache_key not in self._search_cache:
            win_probabilities = [self._compute_win_probability(total, leading_total) for total in self.totals]
            self._search_cache[cache_key] = _FinalTurnSearch(self, np.array(win_probabilities))
        return self._search_cache[cache_key]

    def _compute_win_probability(self, total: int, leading_total: int) -> float:
        if total < leading_total:
            return 0
        unreached_probability, unbeaten_probability = self._compute_lead_retention_probabilities(total)
        return (
            unbeaten_probability / 2 if total == leading_total else (unreached_probability + unbeaten_probability) / 2
        )

    def _compute_lead_retention_probabilities(self, leading_total: int) -> tuple[float, float]:
        """Return the probabilities that all later totals are below, and at most, `leading_total`."""
        if self._next_player is None:
            return 1, 1
        next_player, roll_count = self._next_player
        if leading_total < next_player.totals[0]:
            return 0, 0
        unreached_probability, unbeaten_probability = next_player._compute_lead_retention_probabilities(leading_total)
        if leading_total > next_player.totals[-1]:
            return unreached_probability, unbeaten_probability
        keep_metrics = next_player.get_turn_search(leading_total).compute_keep_metrics(roll_count)
        total_distribution = keep_metrics[self.space.multiset_indices[()]]
        below_probability = total_distribution[: bisect_left(next_player.totals, leading_total)].sum()
        at_most_probability = total_distribution[: bisect_right(next_player.totals, leading_total)].sum()
        return below_probability * unreached_probability, at_most_probability * unbeaten_probability


_get_endgame_player = lru_cache(8)(_EndgamePlayer)


class _FinalTurnSearch(TurnSearch):
    """A final-turn search whose metrics are the probabilities of each of the player's final totals."""

    def __init__(self, player: _EndgamePlayer, win_probabilities: Array) -> None:
        super().__init__(player.space)
        self.win_probabilities = win_probabilities  # per final total
        self._score_values = (win_probabilities * _WIN_WEIGHT + player.totals)[player.total_index_by_roll]
        self._total_indicators = np.eye(len(player.totals))[player.total_index_by_roll]

    def compute_score_values(self, rolls_left: int) -> Array:
        return np.asarray(self._score_values[None])

    def compute_score_metrics(self, row_indices: Array, rolls_left: int) -> Array:
        return np.asarray(self._total_indicators)

    def get_total_distribution(self, dice: tuple[int, ...]) -> Array:
        return np.asarray(self._total_indicators[self._space.get_roll_index(dice)])
