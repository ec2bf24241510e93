"""Tests of win-probability maximization in the final round, against closed-form values and simulation."""

import random
from dataclasses import replace

import pytest

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.rules.moves import Leave, Roll, Score
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.solver import endgame
from maxiyatzy.solver.advice import compute_advice
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import Position
from tests.support.app_harness import build_final_round_state
from tests.support.solvers import load_solver

# Scoring 31 in Chance loses by one point. Rerolling the 4 has a lower expected score, but can win.
MUST_REROLL_STATE = build_final_round_state((None, 332, 0), ("chance", 300, 1), dice=(4, 5, 5, 5, 6, 6))


def test_last_seat_rerolls_when_highest_expected_score_loses():
    solver = load_solver("maxi")
    assert solver.rank_moves(Position.from_state(MUST_REROLL_STATE))[0].move == Score("chance")
    best_move = endgame.rank_endgame_moves(MUST_REROLL_STATE)[0]
    assert best_move.move == KeepFaces((5, 5, 5, 6, 6))
    # A 6 wins, and a 5 ties.
    assert (best_move.win_probability, best_move.expected_score) == pytest.approx((1 / 6 + 1 / 6 / 2, 27 + 3.5))


@pytest.mark.parametrize("level", BOT_LEVELS)
def test_only_hard_and_perfect_bots_maximize_win_probability(level):
    assert isinstance(Bot(level, load_solver("maxi")).choose_move(MUST_REROLL_STATE), KeepFaces) == (
        level in ("hard", "perfect")
    )


def test_certain_win_is_taken_and_decided_game_maximizes_score():
    dice = (1, 5, 5, 5, 6, 6)
    assert endgame.rank_endgame_moves(build_final_round_state((None, 327, 0), ("chance", 300, 1), dice=dice))[
        0
    ].win_probability == pytest.approx(1)
    for opponent_total in (100, 600):
        state = build_final_round_state((None, opponent_total, 0), ("chance", 300, 2), dice=dice)
        best_move, max_score_move = (
            endgame.rank_endgame_moves(state)[0],
            load_solver("maxi").rank_moves(Position.from_state(state))[0],
        )
        assert (best_move.move, best_move.expected_score, best_move.win_probability) == (
            max_score_move.move,
            pytest.approx(max_score_move.expected_score),
            pytest.approx(float(opponent_total < 300)),
        )


def test_win_probability_includes_bonus():
    state = build_final_round_state((None, 150, 0), ("sixes", 0, 1), dice=(6, 6, 6, 1, 2, 3))
    upper_points_by_row = {"ones": 4, "twos": 8, "threes": 12, "fours": 16, "fives": 20}
    scorecard = Scorecard(
        state.rules, tuple((row_id, upper_points_by_row.get(row_id, 0)) for row_id, _ in state.scorecard.entries)
    )
    assert endgame.rank_endgame_moves(replace(state, scorecards=(state.scorecards[0], scorecard)))[
        0
    ].win_probability == pytest.approx(1 - (5 / 6) ** 3)


def test_endgame_considers_only_active_seats():
    assert endgame.is_final_round(MUST_REROLL_STATE)
    assert not endgame.is_final_round(MUST_REROLL_STATE.apply_move(Leave(0)))
    assert (
        compute_advice(load_solver("maxi"), MUST_REROLL_STATE.apply_move(Leave(0))).ranked_moves[0].win_probability
        is None
    )
    three_seat_state = build_final_round_state(
        (None, 600, 0), (None, 10, 0), ("chance", 300, 1), dice=(4, 5, 5, 5, 6, 6)
    )
    assert endgame.rank_endgame_moves(three_seat_state.apply_move(Leave(0)))[0].win_probability == pytest.approx(1)


@pytest.mark.parametrize(
    "start_state",
    [
        build_final_round_state(
            (None, 220, 0), ("chance", 200, 2), ("full_house", 205, 1), ("fives", 208, 0), dice=(1, 3, 4, 4, 5, 6)
        ),
        build_final_round_state(("fours", 100, 2), ("chance", 88, 0), dice=(4, 4, 1, 2, 3), rules="american"),
    ],
    ids=["four seats", "american"],
)
def test_win_probability_matches_simulation(start_state):
    rng, win_count, game_count = random.Random(1), 0, 1200
    for _ in range(game_count):
        state = start_state
        while not state.is_finished:
            move = endgame.rank_endgame_moves(state)[0].move if state.dice else KeepFaces(())
            if isinstance(move, KeepFaces):
                keep_mask = move.to_keep_mask(state.dice) or (False,) * state.rules.dice_count
                move = Roll(keep_mask, tuple(rng.choices(range(1, 7), k=keep_mask.count(False))))
            state = state.apply_move(move)
        win_count += (state.ranks[start_state.current_seat] == 1) / min(state.ranks.count(1), 2)
    win_probability = endgame.rank_endgame_moves(start_state)[0].win_probability
    assert 0.2 < win_probability < 0.8
    assert win_count / game_count == pytest.approx(
        win_probability, abs=3.5 * (win_probability * (1 - win_probability) / game_count) ** 0.5
    )
