"""Solve a rule set exactly and fit the game's model to it: `python -m tools.make_coach [RULES]`."""

import argparse
import json
import statistics
from dataclasses import replace
from typing import Any

import numpy as np

from maxiyatzy.cli.simulate import iter_final_scorecards, summarize_scorecards
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES, RULESETS
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.exact import ExactValueFunction
from maxiyatzy.solver.model import WITHOUT_BONUS_KEY, pack_value_table
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.solver.state_space import Array, StateSpace, get_state_space
from maxiyatzy.solver.value_functions import VALUE_TABLE_KEY

_PERFECT_BOT_GAME_COUNT = 10_000
_WEAKER_BOT_GAME_COUNT = 2000
_SEED = 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", choices=ruleset_text.PRESETS, default=DEFAULT_RULES.id)
    parser.add_argument("--reuse", action="store_true", help="fit to the table that an earlier run left in build/")
    options = parser.parse_args()
    rules = ruleset_text.PRESETS[options.rules]
    if rules.joker:
        _store_exact_values(get_state_space(rules))
    elif rules.id in RULESETS:  # other presets reuse a named rule set's model
        _train_and_save_model(get_state_space(rules), options.reuse)
    write_optimal_stats(rules)


def _train_and_save_model(space: StateSpace, reuse_table: bool) -> None:
    from tools.coach import exact_solver, training  # imports JAX and Numba, which nothing else here needs

    if not (reuse_table and exact_solver.ValueTable.get_path(space.rules).exists()):
        exact_solver.solve_ruleset(space).save_table(space.rules)
    table = exact_solver.ValueTable.load_table(space)
    print(f"perfect play averages {table.get_value(space.all_rows_mask, 0, 0):.4f}", flush=True)
    model_arrays: dict[str, Any] = training.train_model(space, table) | {
        WITHOUT_BONUS_KEY: pack_value_table(compute_values_without_bonus(space.rules))
    }
    np.savez_compressed(model_selection.get_model_path(space.rules, SOLVER_MODELS_DIRECTORY), **model_arrays)


def compute_values_without_bonus(rules: Ruleset) -> Array:
    from tools.coach import exact_solver

    unreachable_threshold = rules.dice_count * rules.upper_face_sum + 1
    table = exact_solver.solve_ruleset(StateSpace(replace(rules, bonus_threshold=unreachable_threshold)))
    return np.asarray(np.round(table.values[table.line_offsets[:-1], 0] * 100), np.uint16)


def _store_exact_values(space: StateSpace) -> None:
    """Write the exact value of every state in `space` to the rule set's model file.

    The state space is small enough to need no neural network.
    """
    value_function = ExactValueFunction(space)
    print(f"perfect play averages {value_function.get_turn_start_values(space.all_rows_mask)[0, 0]:.4f}", flush=True)
    values_in_hundredths = np.zeros((2 * space.joker_bonus_bit, space.bonus_lost_shortfall + 1), np.uint16)
    for open_row_mask, expected_scores in value_function.values_by_mask.items():
        values_in_hundredths[open_row_mask] = np.round(expected_scores[:, 0] * 100)
    model_arrays: dict[str, Any] = {VALUE_TABLE_KEY: values_in_hundredths}
    np.savez_compressed(model_selection.get_model_path(space.rules, SOLVER_MODELS_DIRECTORY), **model_arrays)


def write_optimal_stats(rules: Ruleset) -> None:
    """Write the optimal-play statistics of `rules` as JSON, for the statistics and ending pages."""
    scorecards = list(iter_final_scorecards("perfect", _PERFECT_BOT_GAME_COUNT, rules, _SEED))
    summary = summarize_scorecards(scorecards, "perfect", rules, _SEED)
    summary["expected"] = round(
        Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
        .rank_moves(Position.from_state(GameState.create_initial(rules, 1)))[0]
        .expected_score,
        4,
    )
    summary["percentiles"] = [
        round(percentile) for percentile in statistics.quantiles([scorecard.total for scorecard in scorecards], n=100)
    ]
    summary["bots"] = compute_weaker_bot_means(rules)
    (SOLVER_MODELS_DIRECTORY / f"{ruleset_text.find_preset_name(rules)}.json").write_text(json.dumps(summary) + "\n")


def compute_weaker_bot_means(rules: Ruleset) -> dict[str, int]:
    scorecards_by_level = {
        level: iter_final_scorecards(level, _WEAKER_BOT_GAME_COUNT, rules, _SEED) for level in BOT_LEVELS[:-1]
    }
    return {
        level: round(statistics.fmean(scorecard.total for scorecard in scorecards))
        for level, scorecards in scorecards_by_level.items()
    }


if __name__ == "__main__":
    main()
