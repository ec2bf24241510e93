"""Selects a rule set's value function: a stored model, an exact solution, or an adapted built-in model."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.exact import ExactValueFunction
from maxiyatzy.solver.model import NeuralValueFunction
from maxiyatzy.solver.position import compute_reachable_sums
from maxiyatzy.solver.search import ValueFunction
from maxiyatzy.solver.state_space import Array, StateSpace, get_state_space

# Key of the only array in a model file that stores a full value table instead of a network.
VALUE_TABLE_KEY = "hundredths"


def load_value_function(rules: Ruleset, model_directory: Path) -> ValueFunction:
    if rules.order.is_strict:
        return ExactValueFunction(get_state_space(rules))
    source_rules = model_selection.find_source_ruleset(rules)
    value_function = _load_stored_value_function(source_rules, model_directory)
    if rules.id == source_rules.id:
        return value_function
    return AdaptedValueFunction(get_state_space(rules), get_state_space(source_rules), value_function)


@lru_cache(8)
def _load_stored_value_function(rules: Ruleset, model_directory: Path) -> ValueFunction:
    with np.load(model_selection.get_model_path(rules, model_directory), allow_pickle=False) as archive:
        model_arrays = dict(archive)
    if VALUE_TABLE_KEY in model_arrays:
        return lambda open_masks, shortfalls: model_arrays[VALUE_TABLE_KEY][open_masks, shortfalls, None] / 100
    return NeuralValueFunction(get_state_space(rules), model_arrays)


class AdaptedValueFunction:
    """Adapts a built-in rule set's value function to house rules.

    The adaptation is exact if `state_space.rules` differs from `source_state_space.rules` only by excluded rows.
    """

    def __init__(self, state_space: StateSpace, source_state_space: StateSpace, value_function: ValueFunction) -> None:
        self._space = state_space
        self._source_space = source_state_space
        self._value_function = value_function
        self._source_row_bits = np.array(
            [source_state_space.encode_open_rows([row.id], False) for row in state_space.rules.rows]
        )

    def __call__(self, open_masks: Array, shortfalls: Array) -> Array:
        state_space = self._space
        open_row_bits = state_space.unpack_masks(open_masks)
        # An excluded row is equivalent to a row that is already scored.
        source_masks = (
            open_row_bits @ self._source_row_bits
            + (open_masks >= state_space.joker_bonus_bit) * self._source_space.joker_bonus_bit
        )
        source_values = self._evaluate_with_adjusted_bonus(source_masks, open_row_bits, shortfalls)
        saved_roll_counts = np.arange(state_space.get_max_saved_roll_count(len(state_space.rules.rows)) + 1)
        return source_values[:, np.minimum(saved_roll_counts, source_values.shape[1] - 1)]

    def _evaluate_with_adjusted_bonus(self, source_masks: Array, open_row_bits: Array, shortfalls: Array) -> Array:
        """Evaluate the source value function at `source_masks`, adjusted for a different bonus rule.

        `shortfalls` are shifted by the prorated difference in bonus threshold, and the bonus value is rescaled.
        """
        rules = self._space.rules
        source_rules = self._source_space.rules
        if (rules.bonus, rules.bonus_threshold) == (source_rules.bonus, source_rules.bonus_threshold):
            return self._value_function(source_masks, shortfalls)
        source_lost_shortfall = self._source_space.bonus_lost_shortfall
        is_bonus_lost = shortfalls >= self._space.bonus_lost_shortfall
        scored_faces = (1 - open_row_bits) * self._space.upper_faces
        scored_fraction = scored_faces.sum(axis=1) / rules.upper_face_sum
        shifted_shortfalls = shortfalls + (rules.bonus_threshold - source_rules.bonus_threshold) * scored_fraction
        equivalent_shortfalls = np.where(is_bonus_lost, source_lost_shortfall, shifted_shortfalls)
        # The source function is defined only at reachable shortfalls, so interpolate between the two nearest.
        lower_shortfalls, upper_shortfalls, upper_weights = [], [], []
        for faces, target_shortfall in zip(scored_faces.tolist(), equivalent_shortfalls, strict=True):
            shortfall_grid = _list_reachable_shortfalls(tuple(faces), rules.dice_count, source_lost_shortfall)
            fractional_index = np.interp(target_shortfall, shortfall_grid, np.arange(len(shortfall_grid)))
            lower_shortfalls.append(shortfall_grid[int(np.floor(fractional_index))])
            upper_shortfalls.append(shortfall_grid[int(np.ceil(fractional_index))])
            upper_weights.append(fractional_index % 1)
        upper_weight = np.array(upper_weights)[:, None]
        lower_values = self._value_function(source_masks, np.array(lower_shortfalls))
        upper_values = self._value_function(source_masks, np.array(upper_shortfalls))
        values_with_bonus = (1 - upper_weight) * lower_values + upper_weight * upper_values
        values_without_bonus = self._value_function(source_masks, np.full_like(shortfalls, source_lost_shortfall))
        source_bonus_value = values_with_bonus[:, :1] - values_without_bonus[:, :1]
        bonus_scale = np.where(is_bonus_lost, 0, rules.bonus / source_rules.bonus)
        return np.asarray(values_with_bonus + source_bonus_value * (bonus_scale[:, None] - 1))


@lru_cache(256)
def _list_reachable_shortfalls(scored_faces: tuple[int, ...], dice_count: int, bonus_lost_shortfall: int) -> list[int]:
    shortfalls = compute_reachable_sums(scored_faces, dice_count)
    return sorted({min(shortfall, bonus_lost_shortfall) for shortfall in shortfalls})
