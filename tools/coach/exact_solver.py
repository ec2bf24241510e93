"""Computes the exact expected score of every turn-start state by backward induction from the full scorecard."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
from tqdm import tqdm

from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver.state_space import Array, StateSpace
from tools.coach.simd import add_vectors, divide_vectors, load_vector, max_vectors, store_vector

_CHUNK_SIZE = 2048  # open-row masks per progress bar update


@dataclass(frozen=True)
class ValueTable:
    """The exact expected score of every turn-start state."""

    line_offsets: Array  # for each open-row mask, the index in `values` of its line with no saved rolls
    values: Array  # one line per saved-roll count, and one column per bonus shortfall

    @staticmethod
    def get_path(rules: Ruleset) -> Path:
        return ROOT_DIRECTORY / "build" / f"{rules.id}-table.npy"

    @classmethod
    def load_table(cls, space: StateSpace) -> "ValueTable":
        return cls(_compute_line_offsets(space), np.load(cls.get_path(space.rules), mmap_mode="r"))

    def save_table(self, rules: Ruleset) -> None:
        self.get_path(rules).parent.mkdir(exist_ok=True)
        np.save(self.get_path(rules), self.values)

    def lookup_values(self, open_row_masks: Array, shortfalls: Array) -> Array:
        """Return the expected scores for `open_row_masks` and `shortfalls`, in the model's layout.

        There is a column per saved-roll count. The column of an unreachable count repeats the value of the highest
        reachable count.
        """
        saved_roll_counts = np.arange(self.line_offsets[1])
        line_indices = np.minimum(
            self.line_offsets[open_row_masks, None] + saved_roll_counts, self.line_offsets[open_row_masks + 1, None] - 1
        )
        return np.asarray(self.values[line_indices, shortfalls[:, None]])

    def get_value(self, open_row_mask: int, saved_roll_count: int, shortfall: int) -> float:
        return float(self.values[self.line_offsets[open_row_mask] + saved_roll_count, shortfall])


def _count_open_rows(space: StateSpace) -> Array:
    """Return the number of open rows in each open-row mask of `space`."""
    return np.asarray(space.unpack_masks(np.arange(space.all_rows_mask + 1, dtype=np.int32)).sum(axis=1))


def _compute_line_offsets(space: StateSpace) -> Array:
    """Return `ValueTable.line_offsets`, whose last element is the total line count."""
    filled_row_counts = len(space.rules.rows) - _count_open_rows(space)
    return np.concatenate([[0], np.cumsum(space.get_max_saved_roll_count(1) * filled_row_counts + 1)])


def solve_ruleset(space: StateSpace) -> ValueTable:
    rules = space.rules
    line_offsets = _compute_line_offsets(space)
    lane_count = -(-(space.bonus_lost_shortfall + 1) // 8) * 8  # rounded up to a multiple of 8 lanes
    expected_scores = np.zeros((line_offsets[-1], lane_count), np.float32)
    expected_scores[: line_offsets[1], : space.bonus_lost_shortfall] = rules.bonus

    subset_indices = np.zeros((len(space.multisets), 7), np.intp)  # the subset count, followed by the subset indices
    for multiset_index, multiset in enumerate(space.multisets):
        smaller_multisets = {multiset[:die_index] + multiset[die_index + 1 :] for die_index in range(len(multiset))}
        subsets = sorted(space.multiset_indices[subset] for subset in smaller_multisets)
        subset_indices[multiset_index, : len(subsets) + 1] = len(subsets), *subsets
    solve_chunk = _compile_kernel(
        lane_count, space.bonus_lost_shortfall, rules.dice_count, rules.rolls_per_turn, rules.saves_rolls
    )
    tables = (line_offsets, expected_scores, space.scores, space.upper_faces, space.successor_indices, subset_indices)
    open_row_counts = _count_open_rows(space)
    with tqdm(
        total=int(line_offsets[-1] - line_offsets[1]), desc="solving", unit_scale=True, smoothing=0.05
    ) as progress_bar:
        for open_row_count in range(1, len(rules.rows) + 1):
            row_masks = np.flatnonzero(open_row_counts == open_row_count)
            for mask_chunk in np.split(row_masks, range(_CHUNK_SIZE, len(row_masks), _CHUNK_SIZE)):
                solve_chunk(mask_chunk, *tables)
                progress_bar.update(int((line_offsets[mask_chunk + 1] - line_offsets[mask_chunk]).sum()))
    return ValueTable(line_offsets, expected_scores)


def _compile_kernel(
    lane_count: int, bonus_lost_shortfall: int, dice_count: int, rolls_per_turn: int, saves_rolls: bool
) -> Callable[..., None]:
    """Compile and return the Numba function that solves a chunk of open-row masks.

    The arguments are compile-time constants, so that all shortfalls are processed as one SIMD vector of `lane_count`
    lanes.
    """

    @numba.njit(error_model="numpy")  # type: ignore[untyped-decorator, unused-ignore]
    def solve_turn(
        open_row_mask: int,
        line_offsets: Array,
        expected_scores: Array,
        row_scores: Array,
        upper_faces: Array,
        superset_indices: Array,
        subset_indices: Array,
    ) -> None:
        keep_count = len(superset_indices)
        open_row_indices = np.flatnonzero(open_row_mask >> np.arange(len(upper_faces)) & 1)
        multiset_values = np.zeros((len(subset_indices), lane_count), np.float32)
        # Indexed by row and by the count of an upper row's face.
        successor_values = np.empty((len(upper_faces) * (dice_count + 1), lane_count), np.float32)

        # For each roll, list the open rows that would score, as (index in `successor_values`, points).
        scoring_choices = np.empty((row_scores.size, 2), np.intp)
        choice_offsets = np.zeros(row_scores.shape[1] + 1, np.intp)
        for roll_index in range(row_scores.shape[1]):
            choice_count = choice_offsets[roll_index]
            for row_index in open_row_indices:
                points = row_scores[row_index, roll_index]
                if points:
                    scoring_choices[choice_count, 0] = row_index * (dice_count + 1) + (
                        points // upper_faces[row_index] if upper_faces[row_index] else 0
                    )
                    scoring_choices[choice_count, 1] = points
                    choice_count += 1
            choice_offsets[roll_index + 1] = choice_count

        for rolls_left in range(line_offsets[open_row_mask + 1] - line_offsets[open_row_mask] + rolls_per_turn - 1):
            for row_index in open_row_indices:
                successor_line_index = line_offsets[open_row_mask ^ 1 << row_index] + (rolls_left if saves_rolls else 0)
                store_vector(
                    successor_values,
                    row_index * (dice_count + 1),
                    load_vector(expected_scores, successor_line_index, lane_count),
                )
                for face_count in range(dice_count + 1 if upper_faces[row_index] else 0):
                    for lane_index in range(lane_count):
                        shortfall = min(
                            lane_index + upper_faces[row_index] * (dice_count - face_count), bonus_lost_shortfall
                        )
                        successor_values[row_index * (dice_count + 1) + face_count, lane_index] = expected_scores[
                            successor_line_index, shortfall
                        ]
            best_zero_value = load_vector(successor_values, open_row_indices[0] * (dice_count + 1), lane_count)
            for row_index in open_row_indices:
                best_zero_value = max_vectors(
                    best_zero_value, load_vector(successor_values, row_index * (dice_count + 1), lane_count)
                )

            # Ascending size: a multiset's best value is its own or a one-smaller subset's. A full roll may also be
            # scored.
            for multiset_index in range(1, len(multiset_values)):
                best_value = (
                    load_vector(multiset_values, multiset_index, lane_count)
                    if multiset_index < keep_count
                    else best_zero_value
                )
                for subset_number in range(1, subset_indices[multiset_index, 0] + 1):
                    best_value = max_vectors(
                        best_value,
                        load_vector(multiset_values, subset_indices[multiset_index, subset_number], lane_count),
                    )
                if multiset_index >= keep_count:
                    for choice_index in range(
                        choice_offsets[multiset_index - keep_count], choice_offsets[multiset_index - keep_count + 1]
                    ):
                        best_value = max_vectors(
                            best_value,
                            add_vectors(
                                load_vector(successor_values, scoring_choices[choice_index, 0], lane_count),
                                scoring_choices[choice_index, 1],
                            ),
                        )
                store_vector(multiset_values, multiset_index, best_value)

            # Descending size: a keep's value is the mean of its six one-larger supersets. It divides by 6, because the
            # rounding error of multiplying by 1/6 would accumulate over a game.
            for multiset_index in range(keep_count - 1, -1, -1):
                superset_value_sum = load_vector(multiset_values, superset_indices[multiset_index, 0], lane_count)
                for face_index in range(1, 6):
                    superset_value_sum = add_vectors(
                        superset_value_sum,
                        load_vector(multiset_values, superset_indices[multiset_index, face_index], lane_count),
                    )
                store_vector(multiset_values, multiset_index, divide_vectors(superset_value_sum, 6))
            if rolls_left >= rolls_per_turn - 1:
                store_vector(
                    expected_scores,
                    line_offsets[open_row_mask] + rolls_left - rolls_per_turn + 1,
                    load_vector(multiset_values, 0, lane_count),
                )

    @numba.njit(parallel=True)  # type: ignore[untyped-decorator, unused-ignore]
    def solve_chunk(mask_chunk: Array, *tables: Array) -> None:
        """Call `solve_turn` in parallel for each mask in `mask_chunk`, with `tables` as its other arguments."""
        for mask_index in numba.prange(len(mask_chunk)):
            solve_turn(mask_chunk[mask_index], *tables)

    return solve_chunk  # type: ignore[no-any-return, unused-ignore]
