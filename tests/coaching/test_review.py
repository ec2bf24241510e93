import pytest

from maxiyatzy.coaching.review import review_game
from maxiyatzy.rules import RULESETS
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll, Score, parse_move
from maxiyatzy.solver.advice import compute_advice
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import Position
from tests.support.app_harness import build_setup
from tests.support.random_games import play_random_game
from tests.support.solvers import load_solver

MAXI = RULESETS["maxi"]


@pytest.mark.parametrize("rules_id", RULESETS)
def test_optimal_mean_plus_luck_minus_loss_equals_total(rules_id):
    log = play_random_game(rules_id, player_count=3, seed=2)
    seat_reviews = review_game(load_solver(rules_id), log)
    for seat_review, scorecard in zip(seat_reviews, log.state.scorecards, strict=True):
        assert seat_review.optimal_mean + seat_review.luck - seat_review.loss == pytest.approx(
            scorecard.total, abs=1e-6
        )
        largest_losses = [
            seat_review.decisions[decision_index].loss for decision_index in seat_review.find_largest_mistakes(5)
        ]
        assert largest_losses == sorted((decision.loss for decision in seat_review.decisions), reverse=True)[:5]
        assert 0 <= seat_review.accuracy < 0.7
    roll_count = sum(isinstance(move, Roll) for move in log.moves)
    assert sum(len(seat_review.decisions) for seat_review in seat_reviews) == roll_count


@pytest.mark.parametrize("rolls_left", [1, 2, 9])
def test_hit_probability_matches_closed_form(rolls_left):
    position = Position(MAXI, frozenset(["maxi_yatzy"]), 0, rolls_left, (6, 6, 6, 6, 6, 1))
    assert load_solver("maxi").explain_move(position, KeepFaces((6,) * 5)).hit_probabilities == {
        "maxi_yatzy": pytest.approx(1 - (5 / 6) ** rolls_left)
    }


def test_advice_reports_component_with_largest_gain():
    solver = load_solver("maxi")
    state = GameLog.from_moves(build_setup("a"), (parse_move("roll 666666"),)).state
    advice, remaining_rows = compute_advice(solver, state), frozenset(row.id for row in MAXI.rows[:-1])
    remaining_expected_score = solver.rank_moves(Position(MAXI, remaining_rows, 0, 5))[0].expected_score
    assert advice.best_choice == Score("maxi_yatzy")
    assert (advice.ranked_moves[1].move, advice.runner_up.component_gains.largest_component) == (
        Score("sixes"),
        ("turn", 100 - 36),
    )
    assert advice.expected_total == pytest.approx(100 + remaining_expected_score, abs=0.3)


def test_keep_mask_prefers_already_kept_dice():
    assert KeepFaces((3, 6)).to_keep_mask((3, 3, 6, 6), keep_mask=(False, True, False, False)) == (
        False,
        True,
        True,
        False,
    )


def test_component_gains_sum_to_decision_loss():
    solver = load_solver("maxi")
    (game_review,) = review_game(solver, play_random_game("maxi", player_count=1, seed=5))
    for decision_index in game_review.find_largest_mistakes(20):
        decision = game_review.decisions[decision_index]
        assert sum(decision.component_gains) == pytest.approx(decision.loss, abs=1e-3)
        assert (
            compute_advice(solver, decision.state).compare_with_best(decision.choice).component_gains
            == decision.component_gains
        )
