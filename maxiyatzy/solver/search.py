"""Exact search of one turn, given the value of every possible start of the next turn."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from maxiyatzy.rules.rows import Dice
from maxiyatzy.solver.state_space import Array, StateSpace

# Maps open-row masks and shortfalls to values, with one column per saved-roll count.
ValueFunction = Callable[[Array, Array], Array]
COMPARISON_DIGITS = 8  # removes floating-point noise, so that tied moves sort identically on every machine


def list_keeps(roll: Dice) -> list[Dice]:
    """Return every distinct proper sub-multiset of the sorted `roll`."""
    return sorted({keep for keep_size in range(len(roll)) for keep in itertools.combinations(roll, keep_size)})


@lru_cache(8)
def build_transition_tables(state_space: StateSpace) -> tuple[Array, Array, Array]:
    """Return the transition tables of `state_space`.

    They are the [keep, roll] probability matrix, the concatenated keep indices of all rolls, and each roll's offset
    into those indices.
    """
    transition_matrix = np.zeros((len(state_space.multisets), len(state_space.rolls)))
    transition_matrix[state_space.keep_count :] = np.eye(len(state_space.rolls))
    for keep_index in reversed(range(state_space.keep_count)):
        transition_matrix[keep_index] = transition_matrix[state_space.successor_indices[keep_index]].mean(axis=0)
    roll_indices, keep_indices = np.nonzero(transition_matrix[: state_space.keep_count].T)
    return transition_matrix[: state_space.keep_count], keep_indices, np.flatnonzero(np.diff(roll_indices, prepend=-1))


@lru_cache(8)
def build_keep_table(state_space: StateSpace) -> Array:
    """Return each roll's keep indices in `list_keeps` order. Short rows are padded with their first entry."""
    keeps_by_roll = [[state_space.multiset_indices[keep] for keep in list_keeps(roll)] for roll in state_space.rolls]
    max_length = max(map(len, keeps_by_roll))
    return np.array(
        [keep_indices + keep_indices[:1] * (max_length - len(keep_indices)) for keep_indices in keeps_by_roll]
    )


class BestMoves(NamedTuple):
    """The best moves for a given number of rolls left, as arrays indexed by roll."""

    rows: Array  # best row to score
    keeps: Array  # best keep to reroll from
    should_reroll: Array  # whether the keep is better than the row


class TurnSearch(ABC):
    """Dynamic programming over one turn. Results are computed lazily per roll count and shared by all decisions."""

    def __init__(self, state_space: StateSpace) -> None:
        self._space = state_space
        self._keep_values: list[Array] = []
        self._keep_metrics: list[Array] = []
        self._best_moves: dict[int, BestMoves] = {}

    @abstractmethod
    def compute_score_values(self, rolls_left: int) -> Array:
        """Return the value of scoring with `rolls_left` unused rolls, indexed by [open row, roll].

        The search maximizes this objective.
        """

    @abstractmethod
    def compute_score_metrics(self, row_indices: Array, rolls_left: int) -> Array:
        """Return a metric vector for each roll `i` when it is scored in row `row_indices[i]`.

        The search computes the expectation of these vectors.
        """

    def compute_keep_values(self, rolls_left: int) -> Array:
        """Return the expected value of each keep, with `rolls_left` rolls available before rerolling."""
        transition_matrix, keep_indices, roll_offsets = build_transition_tables(self._space)
        while (rolls_left_after_roll := len(self._keep_values)) < rolls_left:
            best_values = self.compute_score_values(rolls_left_after_roll).max(axis=0)
            if rolls_left_after_roll:
                reroll_values = np.maximum.reduceat(self._keep_values[-1].take(keep_indices), roll_offsets)
                best_values = np.maximum(best_values, reroll_values)
            self._keep_values.append(transition_matrix @ best_values)
        return self._keep_values[rolls_left - 1]

    def compute_keep_metrics(self, rolls_left: int) -> Array:
        """Return each keep's expected `compute_score_metrics` under optimal play with `rolls_left` rolls."""
        transition_matrix, _, _ = build_transition_tables(self._space)
        while (rolls_left_after_roll := len(self._keep_metrics)) < rolls_left:
            best_moves = self.compute_best_moves(rolls_left_after_roll)
            metrics_by_roll = self.compute_score_metrics(best_moves.rows, rolls_left_after_roll)
            if rolls_left_after_roll:
                reroll_metrics = self._keep_metrics[-1][best_moves.keeps]
                metrics_by_roll = np.where(best_moves.should_reroll[:, None], reroll_metrics, metrics_by_roll)
            self._keep_metrics.append(transition_matrix @ metrics_by_roll)
        return self._keep_metrics[rolls_left - 1]

    def compute_best_moves(self, rolls_left: int) -> BestMoves:
        """Return the best row and keep for every roll, given `rolls_left`.

        Ties are broken as in `Solver.rank_moves`.
        """
        if rolls_left not in self._best_moves:
            keep_table = build_keep_table(self._space)
            roll_indices = np.arange(len(keep_table))
            score_values = self.compute_score_values(rolls_left).round(COMPARISON_DIGITS)
            best_row_indices = score_values.argmax(axis=0)
            keep_values = (
                self.compute_keep_values(rolls_left) if rolls_left else np.full(self._space.keep_count, -np.inf)
            )
            keep_values = keep_values.round(COMPARISON_DIGITS)
            best_keep_indices = keep_table[roll_indices, keep_values.take(keep_table).argmax(axis=1)]
            should_reroll = keep_values[best_keep_indices] > score_values[best_row_indices, roll_indices]
            self._best_moves[rolls_left] = BestMoves(best_row_indices, best_keep_indices, should_reroll)
        return self._best_moves[rolls_left]


class ExpectedScoreSearch(TurnSearch):
    """A turn search that maximizes the expected score of the whole game."""

    def __init__(self, state_space: StateSpace, value_function: ValueFunction, open_mask: int, shortfall: int) -> None:
        super().__init__(state_space)
        self._is_last_turn = (open_mask & state_space.all_rows_mask).bit_count() == 1
        self.score_table = state_space.build_score_table(open_mask)
        next_shortfalls = np.minimum(shortfall + self.score_table.added_shortfall, state_space.bonus_lost_shortfall)
        # All (row, roll) pairs lead to only a few dozen distinct next states.
        shortfall_count = state_space.bonus_lost_shortfall + 1
        next_state_keys, next_state_indices = np.unique(
            self.score_table.next_masks * shortfall_count + next_shortfalls, return_inverse=True
        )
        self._next_state_indices = next_state_indices.reshape(next_shortfalls.shape)
        self._value_function = value_function
        self._next_masks = next_state_keys // shortfall_count
        self._next_values = value_function(self._next_masks, next_state_keys % shortfall_count)

    def compute_score_values(self, rolls_left: int) -> Array:
        next_values = self._next_values[:, self._get_saved_roll_count(rolls_left)]
        return np.asarray(self.score_table.gains + next_values[self._next_state_indices])

    def compute_score_metrics(self, row_indices: Array, rolls_left: int) -> Array:
        return self.compute_score_components(row_indices, np.arange(len(row_indices)), rolls_left)

    def compute_score_components(self, row_indices: Array, roll_indices: Array, rolls_left: int) -> Array:
        """Return the `ScoreBreakdown` components of scoring roll `roll_indices[i]` in row `row_indices[i]`."""
        cell_indices = row_indices, roll_indices
        next_state_indices = self._next_state_indices[cell_indices]
        scorecard_values = self._values_without_bonus[next_state_indices]
        values_with_bonus = self._next_values[next_state_indices, 0]
        values_with_saved_rolls = self._next_values[next_state_indices, self._get_saved_roll_count(rolls_left)]
        bonus_values = values_with_bonus - scorecard_values
        saved_roll_values = values_with_saved_rolls - values_with_bonus
        return np.column_stack(
            [self.score_table.gains[cell_indices], scorecard_values, bonus_values, saved_roll_values]
        )

    def compute_outcome_probabilities(self, keep_index: int, rolls_left: int) -> Array:
        """Return the probability that the turn ends with each [open row, roll] pair.

        Play starts from the keep at `keep_index` with `rolls_left` rolls, and is optimal.
        """
        transition_matrix, _, _ = build_transition_tables(self._space)
        outcome_probabilities = np.zeros(self.score_table.points.shape)
        roll_probabilities = transition_matrix[keep_index]
        for rolls_left_after_roll in reversed(range(rolls_left)):
            best_moves = self.compute_best_moves(rolls_left_after_roll)
            outcome_probabilities[best_moves.rows, np.arange(len(roll_probabilities))] += (
                roll_probabilities * ~best_moves.should_reroll
            )
            keep_probabilities = np.bincount(
                best_moves.keeps, roll_probabilities * best_moves.should_reroll, minlength=len(transition_matrix)
            )
            # Few are nonzero, and reading the whole matrix is slow.
            nonzero_keep_indices = np.flatnonzero(keep_probabilities)
            roll_probabilities = keep_probabilities[nonzero_keep_indices] @ transition_matrix[nonzero_keep_indices]
        return outcome_probabilities

    @cached_property
    def _values_without_bonus(self) -> Array:
        """The value of each next state, assuming an unreachable bonus and no saved rolls."""
        open_masks, inverse_indices = np.unique(self._next_masks, return_inverse=True)
        shortfalls = np.full_like(open_masks, self._space.bonus_lost_shortfall)
        return np.asarray(self._value_function(open_masks, shortfalls)[inverse_indices, 0])

    def _get_saved_roll_count(self, rolls_left: int) -> int:
        return rolls_left if self._space.rules.saves_rolls and not self._is_last_turn else 0
