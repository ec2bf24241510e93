import json
import statistics
from contextlib import closing

import pytest

from maxiyatzy.cli.simulate import simulate_games
from maxiyatzy.coaching.bots import Bot
from maxiyatzy.coaching.coach_service import CoachService
from maxiyatzy.coaching.review import review_game
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import RULESETS, dice_rng
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll, Score
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import Position
from tests.support.app_harness import build_final_round_state, build_setup, open_game
from tests.support.game_transcript import play_bot_turns
from tests.support.solvers import load_solver

MAXI = RULESETS["maxi"]
OPTIMAL_MEANS = {"maxi": 496.6332, "maxi-classic": 383.3054, "yatzy": 248.4400}


@pytest.mark.parametrize("level", BOT_LEVELS)
@pytest.mark.parametrize(
    ("row", "dice", "expected_choice"),
    [
        ("ones", (6, 1, 3, 1, 4, 2), KeepFaces((1, 1))),
        ("fours", (6, 1, 3, 1, 4, 2), KeepFaces((4,))),
        ("fives", (6, 1, 3, 1, 4, 2), KeepFaces(())),
        ("full_straight", (6, 1, 3, 1, 4, 2), KeepFaces((1, 2, 3, 4, 6))),
        ("chance", (6, 1, 3, 5, 4, 2), KeepFaces((5, 6))),
        ("maxi_yatzy", (6, 6, 6, 6, 6, 1), KeepFaces((6,) * 5)),
    ],
)
def test_bot_keeps_dice_for_and_scores_in_last_open_row(level, row, dice, expected_choice):
    bot = Bot(level, load_solver("maxi"))
    assert bot.choose_move(build_final_round_state((row, 0, 2), dice=dice)) == expected_choice
    assert bot.choose_move(build_final_round_state((row, 0, 0), dice=dice)) == Score(row)


@pytest.mark.parametrize("rules_id", RULESETS)
def test_higher_bot_level_has_lower_mean_loss(rules_id):
    """Compare the levels on the same seeds by expected points lost, a low-variance metric."""

    def compute_mean_loss(level):
        bot, solver = Bot(level, load_solver(rules_id)), load_solver(rules_id)
        logs = (
            bot.play_remaining_moves(GameLog.from_moves(build_setup(level, rules=rules_id, seed=seed)))
            for seed in range(8)
        )
        return statistics.mean(review_game(solver, log)[0].loss for log in logs)

    easy_loss, medium_loss, hard_loss, perfect_loss = map(compute_mean_loss, BOT_LEVELS)
    assert easy_loss > medium_loss > hard_loss > perfect_loss == 0


def test_bot_in_game_uses_seeded_dice_and_matches_simulation(open_save_service):
    game = open_game(open_save_service())
    setup = build_setup("hard", seed=5)
    game.lifecycle.start_game(setup)
    with closing(CoachService(SOLVER_MODELS_DIRECTORY, game.repository)) as coach:
        play_bot_turns(game, coach)
    for state, move in game.log.iter_moves_with_states():
        if isinstance(move, Roll):
            assert move.faces == tuple(
                dice_rng.derive_face(5, 0, state.turn, state.rolls_made, die_index)
                for die_index in range(len(move.faces))
            )
    simulated_log = Bot("hard", load_solver("maxi")).play_remaining_moves(GameLog.from_moves(setup))
    assert game.state.scorecard == simulated_log.state.scorecard


@pytest.mark.parametrize(("rules_id", "expected_mean"), OPTIMAL_MEANS.items())
def test_model_and_stored_simulation_match_exact_mean(rules_id, expected_mean):
    rules, simulation_summary = (
        RULESETS[rules_id],
        json.loads((SOLVER_MODELS_DIRECTORY / f"{rules_id}.json").read_text()),
    )
    start_position = Position(rules, frozenset(row.id for row in rules.rows), 0, 3)
    assert load_solver(rules_id).rank_moves(start_position)[0].expected_score == pytest.approx(expected_mean, abs=0.2)
    assert simulation_summary["games"] == 10_000
    assert simulation_summary["mean"] == pytest.approx(expected_mean, abs=3 * simulation_summary["deviation"] / 100)


@pytest.mark.slow
@pytest.mark.parametrize(("level", "expected_mean"), [("easy", 340), ("medium", 410), ("hard", 465)])
def test_weaker_bot_means_match_targets(level, expected_mean):
    simulation_summary = simulate_games(level, 2000, MAXI, seed=1)
    print(
        f"\n{level}: {simulation_summary['mean']}, deviation {simulation_summary['deviation']}, bonus in "
        f"{simulation_summary['bonus_rate']:.0%}"
    )
    assert simulation_summary["mean"] == pytest.approx(expected_mean, abs=6)
