"""Tests of the coach's explanation texts, and of their probabilities against simulation."""

import io
import json
import random
import re
from dataclasses import replace
from functools import cache

import pytest

from maxiyatzy.benchmark.solver_timing import iter_timed_decisions
from maxiyatzy.cli.advise import iter_json_responses
from maxiyatzy.common import i18n
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import RULESETS, ruleset_text
from maxiyatzy.rules.moves import Score
from maxiyatzy.solver.advice import build_advice, compute_advice
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.text import advice_text

MAXI = RULESETS["maxi"]
ALL_ROWS = frozenset(row.id for row in MAXI.rows)
RULES_TEXTS = [
    *ruleset_text.PRESETS,
    "maxi,order=forced",
    "yatzy,order=reverse,saving=on",
    "maxi,order=upper-first,bonus=50@42",
    "yatzy,groups=any,points=full_house:25",
    "american,jokers=off",
]


@cache
def load_solver_for_rules(rules):
    return Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)


def collect_advice(rules_text, game_count):
    rules = ruleset_text.PRESETS.get(rules_text) or ruleset_text.parse_ruleset(rules_text)
    solver = load_solver_for_rules(rules)
    return [
        compute_advice(solver, decision.state)
        for seed in range(game_count)
        for decision in iter_timed_decisions(solver, rules, seed)
    ]


def compute_advice_for_dice(dice, rolls_left, open_rows=ALL_ROWS, upper_sum=0):
    position = Position(MAXI, frozenset(open_rows), upper_sum, rolls_left, tuple(map(int, dice)))
    return build_advice(load_solver_for_rules(MAXI), position, load_solver_for_rules(MAXI).rank_moves(position), 0)


@pytest.mark.parametrize("rules_text", RULES_TEXTS)
def test_reason_has_at_most_two_short_sentences_and_keep_names_goal(rules_text):
    all_advice = collect_advice(rules_text, 6)
    rng = random.Random(0)
    for advice in all_advice:
        for player_move in (None, rng.choice(advice.ranked_moves).move):
            reason_text = advice_text.format_explanation(advice, player_move)
            assert (len(reason_text) <= 160, len(re.findall(r"[.!]( |$)", reason_text)) in (1, 2)) == (True, True), (
                reason_text
            )
    keep_advice = [advice for advice in all_advice if isinstance(advice.best_choice, KeepFaces)]
    assert sum(bool(advice.goals) for advice in keep_advice) >= 0.95 * len(keep_advice)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_all_placeholders_are_filled_in_every_language(language):
    i18n.set_language(language)
    for advice in collect_advice("maxi", 4):
        worst_move = advice.ranked_moves[-1].move
        explanation_texts = (
            advice_text.format_explanation(advice),
            advice_text.format_explanation(advice, worst_move),
            advice_text.format_verdict(advice, worst_move),
        )
        assert not set("{}") & set("".join((*explanation_texts, *advice_text.format_advice_details(advice))))


@pytest.mark.parametrize("rules_text", ["maxi", "american", "yatzy,order=reverse,saving=on"])
def test_goal_probability_matches_simulation(rules_text):
    keep_advice = [advice for advice in collect_advice(rules_text, 1) if advice.goals]
    rng, trial_count = random.Random(1), 400
    for advice in keep_advice[:: max(len(keep_advice) // 8, 1)]:
        outcomes = [simulate_turn(advice, rng) for _ in range(trial_count)]
        for goal in advice.goals:
            hit_count = sum(row_id == goal.row.id and points >= goal.min_points for row_id, points in outcomes)
            standard_error = (goal.probability * (1 - goal.probability) / trial_count) ** 0.5
            assert hit_count / trial_count == pytest.approx(goal.probability, abs=4 * standard_error + 0.003)


def simulate_turn(advice, rng):
    position, move = advice.position, advice.best_choice
    while isinstance(move, KeepFaces):
        rolled_faces = rng.choices(range(1, 7), k=position.rules.dice_count - len(move.faces))
        position = replace(position, dice=(*move.faces, *rolled_faces), rolls_left=position.rolls_left - 1)
        move = load_solver_for_rules(position.rules).rank_moves(position)[0].move
    return move.row, position.compute_points(move.row)


@pytest.mark.parametrize(
    ("position", "expected_prefix"),
    [
        (("444123", 0, ["fours", "chance"], 73), "That makes 85 in the upper rows: the bonus is yours!"),
        (
            ("155666", 2, ["castle", "ones"], 84),
            "Go for Castle: you need one more 5, and it works about 3 times in 10.",
        ),
        (("444441", 6, ["fours", "maxi_yatzy", "chance"], 84), "Go for Maxi Yatzy: you need one more 4"),
        (("555551", 1, ["fives"], 64), "These dice earn the bonus already, so try for 6 fives"),
        (("333126", 19, ["threes"], 72), "Go for 4 threes, and the bonus is yours: it works nearly always."),
    ],
)
def test_reason_matches_expected_text(position, expected_prefix):
    assert advice_text.format_explanation(compute_advice_for_dice(*position)).startswith(expected_prefix)


def test_reason_explains_cost_of_player_move():
    advice = compute_advice_for_dice("123666", 3, ALL_ROWS - {"ones"}, 4)
    assert advice_text.format_explanation(advice, Score("sixes")).endswith("18 in Sixes is too little for the bonus.")
    assert advice_text.format_explanation(advice, Score("chance")).endswith("Save Chance for a turn when nothing fits.")


def test_move_within_one_point_is_praised():
    comparisons = ((candidate, candidate.runner_up) for candidate in collect_advice("maxi", 1))
    advice, close_comparison = next(
        (candidate, comparison)
        for candidate, comparison in comparisons
        if comparison and 0.3 < comparison.score_gap < 1
    )
    assert "well chosen" in advice_text.format_verdict(advice, close_comparison.alternative.move)


def test_advise_json_includes_reason_facts_and_star():
    requests = [
        {"open": ["castle", "ones"], "upper": 84, "rolls_left": 2, "dice": [1, 5, 5, 6, 6, 6]},
        {"open": ["fours", "chance"], "upper": 73, "rolls_left": 0, "dice": [4, 4, 4, 1, 2, 3]},
        {"open": sorted(ALL_ROWS - {"ones"}), "upper": 4, "rolls_left": 4, "dice": [1, 2, 2, 3, 4, 6]},
    ]
    i18n.set_language("fi")
    input_stream = io.BytesIO("\n".join(map(json.dumps, requests)).encode())
    castle_response, bonus_response, pair_response = map(
        json.loads, iter_json_responses(input_stream, include_explanation=True)
    )
    assert castle_response["moves"][0]["says"].startswith("Go for Castle")
    assert castle_response["moves"][0]["facts"][0] == {"kind": "goal", "row": "castle", "least": 1, "chance": 0.3056}
    assert {"kind": "earns_bonus"} in bonus_response["moves"][0]["facts"]
    assert [response["star"] for response in (castle_response, bonus_response, pair_response)] == [
        None,
        {"row": "fours", "ready": True},
        {"row": "one_pair", "ready": False},
    ]
