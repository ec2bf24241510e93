"""Tests of daily puzzles, lessons, and puzzles built from a player's past mistakes."""

from datetime import timedelta

import pytest

from maxiyatzy.coaching import puzzles
from maxiyatzy.coaching.lessons import LESSONS
from maxiyatzy.coaching.review import review_game
from maxiyatzy.rules.moves import Score
from maxiyatzy.solver.advice import compute_advice
from maxiyatzy.solver.choices import KeepFaces
from tests.support.app_harness import TODAY
from tests.support.random_games import play_random_game
from tests.support.solvers import load_solver


@pytest.mark.parametrize("day_count", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_each_day_has_five_distinct_puzzles_with_clear_non_obvious_best_move(day_count):
    solver, keys_and_states = load_solver("maxi"), set()
    for day_offset in range(day_count):
        for puzzle in puzzles.generate_daily_puzzles(solver, TODAY + timedelta(day_offset)):
            state, advice = puzzle.state, compute_advice(solver, puzzle.state)
            row_scores = state.get_legal_moves().row_scores
            assert advice.runner_up.score_gap >= 1.5
            assert advice.best_choice not in (
                Score(state.scorecard.find_starred_row(state.dice)),
                Score(max(row_scores, key=row_scores.get)),
            )
            assert advice.best_choice not in puzzles.find_obvious_moves(solver, state)
            keys_and_states |= {puzzle.key, state}
    assert len(keys_and_states) == day_count * 5 * 2


def test_daily_puzzles_match_golden_values():
    daily_puzzles = puzzles.generate_daily_puzzles(load_solver("maxi"), TODAY)
    assert [(puzzle.state.turn, "".join(map(str, puzzle.state.dice))) for puzzle in daily_puzzles] == [
        (1, "211112"),
        (6, "241352"),
        (9, "165556"),
        (12, "556261"),
        (17, "133662"),
    ]


@pytest.mark.parametrize(
    ("lesson_id", "best_move", "naive_move", "component"),
    [
        ("saving", Score("small_straight"), KeepFaces((1, 2, 3, 4, 5)), "rolls"),
        ("bonus", Score("fives"), Score("four_of_a_kind"), "bonus"),
        ("zero", Score("tower"), Score("one_pair"), "card"),
        ("chance", Score("three_of_a_kind"), Score("chance"), "card"),
        ("spending", KeepFaces((4,) * 5), Score("five_of_a_kind"), "turn"),
    ],
)
def test_solver_agrees_with_each_lesson(lesson_id, best_move, naive_move, component):
    (lesson,) = (candidate for candidate in LESSONS if candidate.id == lesson_id)
    advice = compute_advice(load_solver("maxi"), lesson.puzzle.state)
    assert (advice.best_choice, advice.compare_with_best(naive_move).component_gains.largest_component[0]) == (
        best_move,
        component,
    )
    assert advice.runner_up.score_gap >= puzzles.MIN_BEST_MOVE_MARGIN


def test_mistake_puzzle_stays_listed_until_solved():
    reviewed_games = [("g", 0, review_game(load_solver("maxi"), play_random_game("maxi", player_count=1, seed=5))[0])]
    worst_puzzle, *remaining_puzzles = puzzles.list_unsolved_mistake_puzzles(reviewed_games, {})
    assert worst_puzzle.state == max(reviewed_games[0][2].decisions, key=lambda decision: decision.loss).state
    assert puzzles.list_unsolved_mistake_puzzles(reviewed_games, {worst_puzzle.key: False}) == [
        worst_puzzle,
        *remaining_puzzles,
    ]
    assert puzzles.list_unsolved_mistake_puzzles(reviewed_games, {worst_puzzle.key: True})[:4] == remaining_puzzles
