"""Trains the game's neural network on the exact value table."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from tqdm import trange

from maxiyatzy.solver import model
from maxiyatzy.solver.state_space import Array, StateSpace
from tools.coach.exact_solver import ValueTable

_TRAINING_STEPS = 24_000
_TRAINING_STEPS_WITH_SAVED_ROLLS = 72_000  # 39 outputs to learn instead of one
_BATCH_SIZE = 1024
_HIDDEN_WIDTH = 224
_EMBEDDING_SIZE = 24
_BATCHES_PER_SAMPLE = 100
_LOSS_EPSILON = 0.03  # in points; the loss is quadratic below this error and linear above it
Rng = np.random.Generator
Weights = dict[str, Any]


def sample_positions(
    space: StateSpace, table: ValueTable, sample_count: int, rng: Rng
) -> tuple[Array, Array, Array, Array]:
    """Sample `sample_count` turn-start positions of `space`, uniformly over the game's turns.

    Returns their numeric features, upper-section state indices, target values from `table` and sample weights.
    """
    row_count = len(space.rules.rows)
    dice_count = space.rules.dice_count
    filled_row_counts = rng.integers(row_count, size=sample_count)
    is_open = rng.random((sample_count, row_count)).argsort(axis=1) >= filled_row_counts[:, None]
    # Upper rows usually score near the bonus pace, but the search looks up every count, so some are sampled uniformly.
    typical_face_counts = np.clip(
        np.round(rng.normal(space.rules.bonus_dice_per_face, 0.9, is_open.shape)), 0, dice_count
    ).astype(int)
    face_counts = np.where(
        rng.random(is_open.shape) < 0.22, rng.integers(dice_count + 1, size=is_open.shape), typical_face_counts
    )
    shortfalls = np.minimum((~is_open * (dice_count - face_counts)) @ space.upper_faces, space.bonus_lost_shortfall)
    open_row_masks = is_open @ (1 << np.arange(row_count))
    saved_roll_counts = np.arange(space.get_max_saved_roll_count(row_count - 1) + 1)
    max_saved_rolls = space.get_max_saved_roll_count(1) * filled_row_counts[:, None]
    target_values = table.lookup_values(open_row_masks, shortfalls)[:, : len(saved_roll_counts)]
    sample_weights = (saved_roll_counts <= max_saved_rolls) / (1 + saved_roll_counts / 8)
    sample_weights /= sample_weights.sum(axis=1, keepdims=True)
    return *model.extract_features(space, open_row_masks, shortfalls), target_values, sample_weights.astype(np.float32)


def _initialize_weights(space: StateSpace, numeric_features: Array, target_values: Array, rng: Rng) -> Weights:
    input_size = numeric_features.shape[1] + _EMBEDDING_SIZE
    output_size = target_values.shape[1]
    upper_state_count = 2 ** len(space.rules.upper_rows) * (space.bonus_lost_shortfall + 1)
    weights = {
        "standings": rng.normal(0, 0.02, (upper_state_count, _EMBEDDING_SIZE)),
        "direct": np.zeros((input_size, output_size)),
        "last": np.zeros((_HIDDEN_WIDTH, output_size)),
        "last bias": np.zeros(output_size),
    }
    for layer_name in ("first", *(f"residual {index}" for index in range(model.RESIDUAL_LAYER_COUNT))):
        fan_in = input_size if layer_name == "first" else _HIDDEN_WIDTH
        weights[layer_name] = rng.normal(0, fan_in**-0.5, (fan_in, _HIDDEN_WIDTH))
        weights[f"{layer_name} bias"] = np.zeros(_HIDDEN_WIDTH)
    return {layer_name: weight_array.astype(np.float32) for layer_name, weight_array in weights.items()}


def train_model(space: StateSpace, table: ValueTable) -> Weights:
    step_count = _TRAINING_STEPS_WITH_SAVED_ROLLS if space.rules.saves_rolls else _TRAINING_STEPS
    rng = np.random.default_rng(0)
    numeric_features, _, target_values, _ = sample_positions(space, table, _BATCH_SIZE, rng)
    weights = _initialize_weights(space, numeric_features, target_values, rng)
    # The outputs are the value with no saved rolls, followed by the increment for each additional roll.
    cumulative_matrix = np.triu(np.ones((target_values.shape[1],) * 2, np.float32))
    cumulative_matrix[0] *= 25
    weights["last bias"][0] = target_values[:, 0].mean() / 25

    def compute_loss(
        weights: Weights,
        numeric_features: Array,
        upper_state_indices: Array,
        target_values: Array,
        sample_weights: Array,
    ) -> Any:
        prediction_errors = (
            model.run_forward_pass(weights | {"spread": cumulative_matrix}, numeric_features, upper_state_indices, jnp)
            - target_values
        )
        return (jnp.sqrt(prediction_errors**2 + _LOSS_EPSILON**2) * sample_weights).sum() / len(prediction_errors)

    def build_learning_rate_schedule(peak_rate: float) -> Any:
        warmup_schedule = optax.linear_schedule(0, peak_rate, step_count // 50)
        return optax.join_schedules(
            [warmup_schedule, lambda step_index: peak_rate * (1 - step_index / step_count) ** 2], [step_count // 50]
        )

    # Muon reaches a much smaller error than Adam in the same time, but suits only the hidden layers' matrices.
    optimiser_labels = {
        name: "muon" if name.startswith(("first", "residual")) and "bias" not in name else "adam" for name in weights
    }
    optimiser = optax.multi_transform(
        {
            "muon": optax.contrib.muon(build_learning_rate_schedule(0.02)),
            "adam": optax.adam(build_learning_rate_schedule(0.005)),
        },
        optimiser_labels,
    )

    def run_training_step(carry: tuple[Weights, Any], batch: tuple[Array, ...]) -> tuple[tuple[Weights, Any], Any]:
        loss_value, gradients = jax.value_and_grad(compute_loss)(carry[0], *batch)
        updates, optimiser_state = optimiser.update(gradients, carry[1], carry[0])
        return (optax.apply_updates(carry[0], updates), optimiser_state), loss_value

    run_steps = jax.jit(lambda carry, batches: jax.lax.scan(run_training_step, carry, batches))
    carry = weights, optimiser.init(weights)
    for _ in (progress_bar := trange(step_count // _BATCHES_PER_SAMPLE, desc="fitting")):
        samples = sample_positions(space, table, _BATCH_SIZE * _BATCHES_PER_SAMPLE, rng)
        carry, losses = run_steps(
            carry,
            tuple(
                sample_array.reshape(_BATCHES_PER_SAMPLE, _BATCH_SIZE, *sample_array.shape[1:])
                for sample_array in samples
            ),
        )
        progress_bar.set_postfix_str(f"off by {losses.mean():.3f}")
    return {name: np.asarray(weight_array) for name, weight_array in carry[0].items()} | {"spread": cumulative_matrix}
