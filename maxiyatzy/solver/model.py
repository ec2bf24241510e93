"""A small neural network that approximates the exact table of turn-start values."""

from collections.abc import Mapping
from types import ModuleType

import numpy as np

from maxiyatzy.solver.state_space import Array, StateSpace

RESIDUAL_LAYER_COUNT = 3
# Values in 0.01 points per open-row mask, with no saved rolls; see `pack_value_table`.
WITHOUT_BONUS_KEY = "without bonus"
_DELTA_ENCODED_ROW_COUNT = 8


def extract_features(state_space: StateSpace, open_masks: Array, shortfalls: Array) -> tuple[Array, Array]:
    """Return the features and upper-section embedding indices for `open_masks` and `shortfalls`."""
    open_row_bits = state_space.unpack_masks(open_masks)
    upper_bits = open_row_bits[:, state_space.upper_faces > 0]
    is_bonus_lost = shortfalls >= state_space.bonus_lost_shortfall
    spare_dice_per_face = state_space.rules.dice_count - state_space.rules.bonus_dice_per_face
    expected_shortfalls = spare_dice_per_face * (open_row_bits @ state_space.upper_faces)
    bonus_margin = state_space.bonus_lost_shortfall - 1 - shortfalls - expected_shortfalls
    features = np.column_stack(
        [
            open_row_bits * 2 - 1,
            np.where(is_bonus_lost, 0, bonus_margin / 10),
            is_bonus_lost * 2 - 1,
            open_row_bits.mean(axis=1) * 4 - 2,
        ]
    )
    upper_masks = upper_bits @ (1 << np.arange(upper_bits.shape[1]))
    embedding_indices = upper_masks * (state_space.bonus_lost_shortfall + 1) + shortfalls
    return features.astype(np.float32), embedding_indices


def run_forward_pass(
    weights: Mapping[str, Array], features: Array, embedding_indices: Array, xp: ModuleType = np
) -> Array:
    """Return the values that `weights` estimate for `features`, one column per saved-roll count.

    `xp` is the array module: numpy, or JAX in training.
    """

    def apply_layer(layer_name: str, layer_inputs: Array) -> Array:
        half_preactivation = (layer_inputs @ weights[layer_name] + weights[f"{layer_name} bias"]) / 2
        return half_preactivation * (1 + xp.tanh(half_preactivation))  # type: ignore[no-any-return]  # SiLU, in a form that can't overflow

    network_inputs = xp.concatenate([features, weights["standings"][embedding_indices]], axis=1)
    hidden_activations = apply_layer("first", network_inputs)
    for layer_index in range(RESIDUAL_LAYER_COUNT):
        hidden_activations = hidden_activations + apply_layer(f"residual {layer_index}", hidden_activations)
    network_outputs = hidden_activations @ weights["last"] + network_inputs @ weights["direct"] + weights["last bias"]
    return network_outputs @ weights["spread"]  # type: ignore[no-any-return]


def pack_value_table(values_in_hundredths: Array) -> Array:
    """Delta-encode `values_in_hundredths` losslessly into two byte planes.

    A row adds a similar value to any scorecard, so the result compresses to less than half the size.
    """
    deltas = values_in_hundredths.astype(np.uint16)
    for row_index in range(_DELTA_ENCODED_ROW_COUNT):
        entries_without_row, entries_with_row = deltas.reshape(1 << row_index, 2, -1).swapaxes(0, 1)
        entries_with_row -= entries_without_row
    deltas += 128  # gives small deltas of either sign the same high byte
    return np.stack([deltas & 255, deltas >> 8]).astype(np.uint8)


def unpack_value_table(byte_planes: Array) -> Array:
    values_in_hundredths = (byte_planes[1].astype(np.uint16) << 8 | byte_planes[0]) - np.uint16(128)
    for row_index in range(_DELTA_ENCODED_ROW_COUNT):
        entries_without_row, entries_with_row = values_in_hundredths.reshape(1 << row_index, 2, -1).swapaxes(0, 1)
        entries_with_row += entries_without_row
    return values_in_hundredths  # type: ignore[no-any-return]


class NeuralValueFunction:
    """A value function that evaluates the trained network.

    For a position whose bonus is marked as lost before that is possible, it returns the tabulated value with no saved
    rolls.
    """

    def __init__(self, state_space: StateSpace, weights: Mapping[str, Array]) -> None:
        self._space = state_space
        self._weights = weights
        self._values_without_bonus = unpack_value_table(self._weights[WITHOUT_BONUS_KEY])

    def __call__(self, open_masks: Array, shortfalls: Array) -> Array:
        state_space = self._space
        estimated_values = run_forward_pass(self._weights, *extract_features(state_space, open_masks, shortfalls))
        # The network was trained only on reachable positions, and the bonus can't be lost early in a game.
        open_face_sums = state_space.unpack_masks(open_masks) @ state_space.upper_faces
        max_shortfalls = state_space.rules.dice_count * (state_space.rules.upper_face_sum - open_face_sums)
        is_bonus_lost = shortfalls >= state_space.bonus_lost_shortfall
        is_unreachable = is_bonus_lost & (max_shortfalls < state_space.bonus_lost_shortfall)
        tabulated_values = self._values_without_bonus[open_masks, None] / 100
        estimated_values = np.where(is_unreachable[:, None], tabulated_values, estimated_values)
        bonus_points = np.where(is_bonus_lost, 0, state_space.rules.bonus)
        return np.where((open_masks == 0)[:, None], bonus_points[:, None], estimated_values)
