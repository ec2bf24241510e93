"""Exact solver for rule sets with few reachable sets of open rows: a strict order or a short scorecard."""

import numpy as np

from maxiyatzy.solver.search import build_transition_tables
from maxiyatzy.solver.state_space import Array, ScoreTable, StateSpace


class ExactValueFunction:
    """A value function that solves each open-row mask on first use and memoizes the result."""

    def __init__(self, state_space: StateSpace) -> None:
        self._space = state_space
        self.values_by_mask: dict[int, Array] = {}  # each array is indexed by [shortfall, saved rolls]

    def __call__(self, open_masks: Array, shortfalls: Array) -> Array:
        states = zip(open_masks, shortfalls, strict=True)
        return np.array([self.get_turn_start_values(int(open_mask))[shortfall] for open_mask, shortfall in states])

    def get_turn_start_values(self, open_mask: int) -> Array:
        if open_mask not in self.values_by_mask:
            self.values_by_mask[open_mask] = self._solve_mask(open_mask)
        return self.values_by_mask[open_mask]

    def _solve_mask(self, open_mask: int) -> Array:
        state_space = self._space
        open_row_bits = state_space.unpack_masks(np.array(open_mask))
        max_saved_roll_count = state_space.get_max_saved_roll_count(len(open_row_bits) - int(open_row_bits.sum()))
        all_shortfalls = np.arange(state_space.bonus_lost_shortfall + 1)
        if open_row_bits @ state_space.upper_faces:
            return self._search_turn(open_mask, all_shortfalls, max_saved_roll_count)
        # No upper row is open, so the bonus is decided and one search covers every shortfall.
        bonus_by_shortfall = np.where(all_shortfalls < state_space.bonus_lost_shortfall, state_space.rules.bonus, 0)
        values_without_bonus = (
            self._search_turn(open_mask, all_shortfalls[-1:], max_saved_roll_count)
            if open_row_bits.any()
            else np.zeros(max_saved_roll_count + 1)
        )
        return np.asarray(bonus_by_shortfall[:, None] + values_without_bonus)

    def _search_turn(self, open_mask: int, shortfalls: Array, max_saved_roll_count: int) -> Array:
        """Return the turn-start values of `open_mask`, indexed by [shortfall, saved roll count].

        The algorithm is that of `search.ExpectedScoreSearch`, vectorized over `shortfalls`.
        """
        rules = self._space.rules
        transition_matrix, keep_indices, roll_offsets = build_transition_tables(self._space)
        score_table = self._space.build_score_table(open_mask)
        score_values = self._compute_best_score_values(score_table, shortfalls, saved_roll_count=0)
        keep_values = transition_matrix @ score_values
        turn_start_values = [keep_values[0]]  # index 0 is the empty keep
        for rolls_left in range(1, max_saved_roll_count + rules.rolls_per_turn):
            if rules.saves_rolls:
                score_values = self._compute_best_score_values(score_table, shortfalls, saved_roll_count=rolls_left)
            reroll_values = np.maximum.reduceat(keep_values[keep_indices], roll_offsets)
            keep_values = transition_matrix @ np.maximum(score_values, reroll_values)
            turn_start_values.append(keep_values[0])
        return np.array(turn_start_values[rules.rolls_per_turn - 1 :]).T

    def _compute_best_score_values(self, score_table: ScoreTable, shortfalls: Array, saved_roll_count: int) -> Array:
        """Return the value of the best move in `score_table`, indexed by [roll, shortfall]."""
        best_values = np.full((len(self._space.rolls), len(shortfalls)), -np.inf)
        for row_gains, next_masks, added_shortfall in zip(
            score_table.gains, score_table.next_masks, score_table.added_shortfall, strict=True
        ):
            next_shortfalls = np.minimum(shortfalls + added_shortfall[:, None], self._space.bonus_lost_shortfall)
            for next_mask in set(next_masks.tolist()):
                next_values = self.get_turn_start_values(next_mask)[:, saved_roll_count][next_shortfalls]
                move_values = np.where((next_masks == next_mask)[:, None], row_gains[:, None] + next_values, -np.inf)
                best_values = np.maximum(best_values, move_values)
        return best_values
