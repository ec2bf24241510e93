import itertools
import json
from dataclasses import replace

import pytest

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.coaching.review import review_game
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.ruleset import RowOrder
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.exact import ExactValueFunction
from maxiyatzy.solver.position import Position, PositionError
from maxiyatzy.solver.solver import Solver
from maxiyatzy.solver.state_space import get_state_space
from tests.support.app_harness import build_setup
from tests.support.solvers import SMALL_RULESET, BruteForceSolver

LOWER_ROWS_EXCEPT_CHANCE = "+".join(
    row.id for row in ruleset_text.parse_ruleset("yatzy").rows[6:] if row.id != "chance"
)


def compute_initial_value(solver, rules):
    return solver.rank_moves(Position.from_state(GameState.create_initial(rules, 1)))[0].expected_score


@pytest.mark.parametrize(
    ("rules_text", "expected_mean"),
    [
        ("american", 254.5877),
        ("yatzy,order=forced", 122.5585),
        ("yatzy,order=reverse", 122.5585),
        ("yatzy,order=forced,bonus=50@42", 150.2168),
        ("maxi-classic,order=forced", 184.9779),
        ("maxi,order=forced,saving=off", 183.7593),
        ("maxi-classic,order=forced,bonus=100@63", 204.1231),
    ],
)
def test_initial_value_matches_known_mean(rules_text, expected_mean):
    rules = ruleset_text.parse_ruleset(rules_text)
    assert compute_initial_value(Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY), rules) == pytest.approx(
        expected_mean, abs=0.006
    )


@pytest.mark.parametrize(("order", "saves_rolls"), list(itertools.product(RowOrder, (True, False))))
def test_exact_solution_matches_brute_force(order, saves_rolls):
    rules = replace(SMALL_RULESET, order=order, saves_rolls=saves_rolls)
    brute_force_value = BruteForceSolver(rules).compute_turn_value(frozenset(row.id for row in rules.rows), 0, 0)
    assert compute_initial_value(Solver(rules, ExactValueFunction(get_state_space(rules))), rules) == pytest.approx(
        brute_force_value
    )


def test_model_without_bonus_matches_exact_solution():
    rules = ruleset_text.parse_ruleset(f"yatzy,bonus=off,without={LOWER_ROWS_EXCEPT_CHANCE}")
    exact_value = compute_initial_value(Solver(rules, ExactValueFunction(get_state_space(rules))), rules)
    model_value = compute_initial_value(Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY), rules)
    assert model_value == pytest.approx(exact_value, abs=0.5)


def test_neural_model_matches_exact_solution_with_excluded_rows():
    rules = ruleset_text.parse_ruleset(f"yatzy,without={LOWER_ROWS_EXCEPT_CHANCE}")
    exact_value = compute_initial_value(Solver(rules, ExactValueFunction(get_state_space(rules))), rules)
    assert compute_initial_value(Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY), rules) == pytest.approx(
        exact_value, abs=0.05
    )
    assert not model_selection.is_model_approximate(rules)


@pytest.mark.parametrize("option", ["bonus=25@42", "bonus=100@75", "order=upper-first"])
def test_approximate_solver_loses_under_half_as_much_as_single_turn_solver(option):
    rules = ruleset_text.parse_ruleset(f"yatzy,{option},without={LOWER_ROWS_EXCEPT_CHANCE}")
    exact_solver = Solver(rules, ExactValueFunction(get_state_space(rules)))

    def compute_mean_loss(solver):
        bot = Bot("perfect", solver)
        logs = [
            bot.play_remaining_moves(GameLog.from_moves(build_setup("A", rules=rules.id, seed=seed)))
            for seed in range(20)
        ]
        return sum(review_game(exact_solver, log)[0].loss for log in logs) / len(logs)

    approximate_loss = compute_mean_loss(Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY))
    single_turn_loss = compute_mean_loss(Solver.create_single_turn_solver(rules))
    print(f"\n{option}: {approximate_loss:.1f} points lost per game; single-turn solver {single_turn_loss:.1f}")
    assert model_selection.is_model_approximate(rules)
    assert approximate_loss < single_turn_loss / 2


def test_position_unreachable_under_row_order_is_rejected():
    rules = ruleset_text.parse_ruleset("yatzy,order=forced")
    with pytest.raises(PositionError, match="with order=forced, twos can't be open"):
        Position(rules, frozenset({"twos", "yatzy"}), 0, 3)


@pytest.mark.parametrize("preset_name", ["american", "short"])
def test_stored_simulation_mean_matches_solver_value(preset_name):
    rules = ruleset_text.PRESETS[preset_name]
    simulation_summary = json.loads((SOLVER_MODELS_DIRECTORY / f"{preset_name}.json").read_text())
    assert (simulation_summary["rules"], simulation_summary["games"]) == (rules.id, 10_000)
    assert simulation_summary["mean"] == pytest.approx(
        compute_initial_value(Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY), rules),
        abs=3 * simulation_summary["deviation"] / 100,
    )


@pytest.mark.parametrize(
    ("rules_text", "dice", "open_rows", "expected_row"),
    [
        ("yatzy", (2, 2, 2, 2, 5), {"two_pairs", "yatzy"}, "yatzy"),
        ("yatzy,groups=any", (6, 6, 6, 6, 5), {"two_pairs", "yatzy"}, "two_pairs"),
        ("yatzy,points=one_pair:90", (1, 1, 4, 5, 6), {"one_pair", "ones"}, "one_pair"),
        ("american,jokers=free", (1, 1, 1, 1, 1), {"ones", "large_straight"}, "large_straight"),
        ("american,jokers=off", (1, 1, 1, 1, 1), {"ones", "large_straight"}, "ones"),
    ],
)
def test_best_row_depends_on_house_rules(rules_text, dice, open_rows, expected_row):
    rules = ruleset_text.parse_ruleset(rules_text)
    position = Position(rules, frozenset(open_rows), 0, 0, dice)
    assert Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY).rank_moves(position)[0].move.row == expected_row
