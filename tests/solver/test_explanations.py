"""Tests of score breakdowns and row probabilities against simulations of the solver's own policy."""

import io
import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from maxiyatzy.benchmark.solver_timing import iter_timed_decisions
from maxiyatzy.cli.advise import iter_json_responses
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import RULESETS, ruleset_text
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver

MAXI = RULESETS["maxi"]
ALL_ROWS = frozenset(row.id for row in MAXI.rows)


@pytest.fixture(scope="module")
def solver():
    return Solver.from_model_directory(MAXI, SOLVER_MODELS_DIRECTORY)


@pytest.mark.parametrize(
    "rules_text",
    [
        "maxi",
        "maxi-classic",
        "american",
        ruleset_text.SHORT_GAME.id,
        "maxi,bonus=50@63",
        "maxi,order=forced",
        "yatzy,bonus=100@75",
    ],
)
def test_breakdown_sums_to_expected_score_throughout_game(rules_text):
    rules = ruleset_text.parse_ruleset(rules_text)
    solver = Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
    for decision in iter_timed_decisions(solver, rules, seed=3):
        for ranked_move in solver.rank_moves(decision.position)[:3]:
            explanation = solver.explain_move(decision.position, ranked_move.move)
            assert sum(explanation.breakdown) == pytest.approx(ranked_move.expected_score, abs=1e-4)
            assert min(explanation.breakdown) > -0.3
            assert explanation.breakdown.bonus < rules.bonus + 0.3
            assert sum(explanation.hit_probabilities.values()) <= 1 + 1e-9
            assert rules.saves_rolls or explanation.breakdown.rolls == 0


@pytest.mark.parametrize("ruleset_id", ["maxi", "maxi-classic", "yatzy"])
def test_larger_bonus_raises_expected_score_by_at_most_its_increase(ruleset_id):
    """Exercise the value of an empty scorecard without a bonus, a state unreachable in real games."""
    bonus_threshold = RULESETS[ruleset_id].bonus_threshold
    rulesets = [ruleset_text.parse_ruleset(f"{ruleset_id},bonus={points}@{bonus_threshold}") for points in (1, 25, 150)]
    expected_scores = [
        Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
        .rank_moves(Position.from_state(GameState.create_initial(rules, 1)))[0]
        .expected_score
        for rules in rulesets
    ]
    assert 0 < expected_scores[1] - expected_scores[0] <= 24
    assert 0 < expected_scores[2] - expected_scores[1] <= 125


def test_breakdown_components_match_value_differences(solver):
    def compute_expected_score(upper_sum, saved_rolls):
        return solver.rank_moves(Position(MAXI, ALL_ROWS - {"fives", "sixes"}, upper_sum, 3 + saved_rolls))[
            0
        ].expected_score

    position = Position(MAXI, ALL_ROWS - {"fives"}, 20, 2, (1, 2, 6, 6, 6, 6))
    score_without_bonus, score_with_bonus, score_with_saved_rolls = (
        compute_expected_score(0, 0),
        compute_expected_score(44, 0),
        compute_expected_score(44, 2),
    )
    breakdown = solver.explain_move(position, Score("sixes")).breakdown
    assert breakdown == pytest.approx(
        (24, score_without_bonus, score_with_bonus - score_without_bonus, score_with_saved_rolls - score_with_bonus),
        abs=0.2,
    )


@pytest.mark.parametrize(("dice", "rolls_left"), [((1, 1, 1, 1, 3, 6), 4), ((2, 3, 4, 6, 6, 1), 2)], ids=str)
def test_hit_probabilities_and_turn_points_match_simulation(solver, dice, rolls_left):
    start_position = Position(MAXI, ALL_ROWS - {"castle"}, 0, rolls_left, dice)
    best_keep = next(
        ranked_move.move for ranked_move in solver.rank_moves(start_position) if isinstance(ranked_move.move, KeepFaces)
    )
    rng, hit_counts, total_points, trial_count = random.Random(1), Counter(), 0, 2500
    for _ in range(trial_count):
        position, move = start_position, best_keep
        while isinstance(move, KeepFaces):
            rolled_faces = rng.choices(range(1, 7), k=6 - len(move.faces))
            position = replace(position, dice=(*move.faces, *rolled_faces), rolls_left=position.rolls_left - 1)
            move = solver.rank_moves(position)[0].move
        hit_counts[move.row] += position.compute_points(move.row) > 0
        total_points += position.compute_points(move.row)
    explanation = solver.explain_move(start_position, best_keep)
    for row_id in ALL_ROWS:
        hit_probability = explanation.hit_probabilities.get(row_id, 0)
        assert hit_counts[row_id] / trial_count == pytest.approx(
            hit_probability, abs=4 * (hit_probability * (1 - hit_probability) / trial_count) ** 0.5 + 1e-3
        ), row_id
    assert total_points / trial_count == pytest.approx(explanation.breakdown.turn, rel=0.1)


def test_advise_json_explains_top_three_moves():
    request = {"open": ["maxi_yatzy"], "upper": 0, "rolls_left": 2, "dice": [6, 6, 6, 6, 6, 1]}
    (response_json,) = iter_json_responses(io.BytesIO(json.dumps(request).encode()), include_explanation=True)
    ranked_moves = json.loads(response_json)["moves"]
    expected_breakdown = {"turn": 30.56, "card": 0, "bonus": 0, "rolls": 0}
    assert (
        ranked_moves[0].items()
        >= {"move": "keep 66666", "worth": 30.56, "parts": expected_breakdown, "hits": {"maxi_yatzy": 0.3056}}.items()
    )
    assert ["parts" in move for move in ranked_moves[:4]] == [True, True, True, False]


@pytest.mark.parametrize("ruleset_id", ruleset_text.PRESETS)
def test_stored_optimal_mean_matches_solver_value(ruleset_id):
    rules = ruleset_text.PRESETS[ruleset_id]
    expected_score = (
        Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
        .rank_moves(Position.from_state(GameState.create_initial(rules, 1)))[0]
        .expected_score
    )
    assert json.loads((SOLVER_MODELS_DIRECTORY / f"{ruleset_id}.json").read_text())["expected"] == pytest.approx(
        expected_score, abs=1e-3
    )
