"""Indexing of dice multisets and positions, shared by the offline solver and the in-game search."""

import itertools
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maxiyatzy.rules.rows import FACES, Dice, SingleFace
from maxiyatzy.rules.ruleset import Ruleset

Array = NDArray[Any]


class ScoreTable(NamedTuple):
    """All scoring moves of a turn. Every array except `rows` is indexed by [playable row, roll]."""

    rows: Array  # indices of the playable rows
    points: Array
    gains: Array  # points plus any joker bonus, or -inf where the move is illegal
    next_masks: Array  # open-row mask after the move
    added_shortfall: Array


class StateSpace:
    """The state space of a rule set. A turn-start state is an open-row mask, saved rolls and a shortfall.

    The shortfall is the maximum possible sum of the scored upper rows minus their actual sum. The bonus is lost from
    `bonus_lost_shortfall` upward, so that value represents all larger ones.
    """

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        # Every sorted dice multiset from empty to a full roll, in order of size.
        self.multisets: list[Dice] = [
            multiset
            for multiset_size in range(rules.dice_count + 1)
            for multiset in itertools.combinations_with_replacement(FACES, multiset_size)
        ]
        self.multiset_indices = {multiset: index for index, multiset in enumerate(self.multisets)}
        # Keeps precede full rolls.
        self.keep_count = sum(len(multiset) < rules.dice_count for multiset in self.multisets)
        self.rolls = self.multisets[self.keep_count :]
        keeps = self.multisets[: self.keep_count]
        self.successor_indices = np.array(
            [[self.multiset_indices[tuple(sorted((*keep, face)))] for face in FACES] for keep in keeps]
        )
        self.scores = np.array([[row.score_dice(roll) for roll in self.rolls] for row in rules.rows])
        self.upper_faces = np.array(
            [row.pattern.face if isinstance(row.pattern, SingleFace) else 0 for row in rules.rows]
        )
        self.bonus_lost_shortfall = rules.dice_count * int(self.upper_faces.sum()) - rules.bonus_threshold + 1
        self.all_rows_mask = (1 << len(rules.rows)) - 1
        self.joker_bonus_bit = self.all_rows_mask + 1  # set in an open-row mask while a joker would earn its bonus
        self._row_indices = {row.id: index for index, row in enumerate(rules.rows)}

    def get_max_saved_roll_count(self, scored_row_count: int) -> int:
        return (self.rules.rolls_per_turn - 1) * scored_row_count if self.rules.saves_rolls else 0

    def get_roll_index(self, dice: Dice) -> int:
        return self.multiset_indices[tuple(sorted(dice))] - self.keep_count

    def encode_open_rows(self, open_row_ids: Iterable[str], can_earn_joker_bonus: bool) -> int:
        row_mask = sum(1 << self._row_indices[row_id] for row_id in open_row_ids)
        return row_mask | self.joker_bonus_bit * can_earn_joker_bonus

    def build_score_table(self, open_mask: int) -> ScoreTable:
        """Return the scoring moves for `open_mask`, which may include `joker_bonus_bit`."""
        rules = self.rules
        open_rows = tuple(row for index, row in enumerate(rules.rows) if open_mask >> index & 1)
        playable_rows = rules.filter_playable_rows(open_rows)
        row_indices = np.array([self._row_indices[row.id] for row in playable_rows])
        points_table = self.scores[row_indices]
        gains_table = points_table.astype(float)
        next_masks = np.repeat((open_mask ^ 1 << row_indices)[:, None], len(self.rolls), axis=1)
        if rules.joker:
            is_joker_row = row_indices == self._row_indices[rules.joker.row]
            next_masks[is_joker_row[:, None] & (points_table > 0)] |= self.joker_bonus_bit
            joker_bonus = rules.joker.bonus if open_mask & self.joker_bonus_bit else 0
            for roll_index in np.flatnonzero(self.scores[self._row_indices[rules.joker.row]]):
                dice = self.rolls[roll_index]
                if rules.is_joker(open_rows, dice):
                    allowed_rows = rules.get_allowed_rows(open_rows, dice)
                    is_allowed = [row in allowed_rows for row in playable_rows]
                    joker_points = [rules.compute_points(row, open_rows, dice) for row in playable_rows]
                    points_table[:, roll_index] = np.where(is_allowed, joker_points, 0)
                    gains_table[:, roll_index] = np.where(is_allowed, np.add(joker_points, joker_bonus), -np.inf)
        upper_row_faces = self.upper_faces[row_indices, None]
        added_shortfall = np.where(upper_row_faces, upper_row_faces * rules.dice_count - points_table, 0)
        return ScoreTable(row_indices, points_table, gains_table, next_masks, added_shortfall)

    def unpack_masks(self, open_masks: Array) -> Array:
        """Expand `open_masks` along a new last axis, with 1 for each open row."""
        return np.asarray(open_masks[..., None] >> np.arange(len(self.rules.rows)) & 1)


@lru_cache(32)
def get_state_space(rules: Ruleset) -> StateSpace:
    return StateSpace(rules)
