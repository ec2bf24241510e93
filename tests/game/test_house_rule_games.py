"""Tests that play full games under randomly generated house rules."""

import random
from dataclasses import replace

import pytest

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.commands import ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.game.rejections import Rejection
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import RULESETS, ruleset_text
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll
from maxiyatzy.rules.ruleset import JokerMode, RowOrder
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.solver.solver import Solver
from maxiyatzy.storage.queries import BestScoresQuery, GameByIdQuery, PlayedCategoriesQuery, ResultHistoryQuery
from tests.support.app_harness import (
    build_setup,
    commit_and_finish_throw,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
)


def generate_random_ruleset(rng):
    base_ruleset = rng.choice(list(RULESETS.values()))
    house_rules = replace(
        ruleset_text.HouseRules.from_ruleset(base_ruleset),
        bonus=rng.randint(1, 300),
        bonus_threshold=rng.randint(1, base_ruleset.dice_count * 21),
    )
    if house_rules.joker_mode:
        house_rules = replace(house_rules, joker_mode=rng.choice(list(JokerMode)), joker_bonus=rng.choice((0, 50, 100)))
    else:
        excluded_row_ids = frozenset(row.id for row in base_ruleset.rows if not row.is_upper and rng.random() < 0.4)
        house_rules = replace(
            house_rules,
            order=rng.choice(list(RowOrder)),
            saves_rolls=rng.random() < 0.5,
            excluded_rows=excluded_row_ids,
        )
        fixable_row_ids = [
            row.id
            for row in base_ruleset.rows
            if not row.is_upper and row.can_have_fixed_score and row.id not in excluded_row_ids
        ]
        fixed_scores = frozenset(
            (row, rng.randint(1, 99))
            for row in rng.sample(fixable_row_ids, min(rng.randrange(3), len(fixable_row_ids)))
        )
        house_rules = replace(house_rules, fixed_scores=fixed_scores, allows_same_face_groups=rng.random() < 0.5)
    return house_rules.build_ruleset()


class YatzyBiasedDice:
    """Dice source that makes 30% of rolls show a single face, so that jokers occur."""

    def __init__(self, rng):
        self._rng = rng

    def generate_roll(self, log, kept):
        roll = log.generate_next_roll(kept)
        return Roll(kept, roll.faces[:1] * len(roll.faces)) if self._rng.random() < 0.3 else roll


@pytest.mark.parametrize("seed", range(24))
def test_random_rules_game_finishes_and_reloads_to_same_state(open_save_service, tmp_path, seed):
    rng = random.Random(seed)
    rules = generate_random_ruleset(rng)
    assert ruleset_text.parse_ruleset(rules.id) == rules
    game = open_game(open_save_service())
    game.commands._dice_source = YatzyBiasedDice(rng)
    game.lifecycle.start_game(build_setup(*"AB"[: rng.randint(1, 2)], rules=rules.id, seed=seed))
    while not game.state.is_finished:
        row_scores = game.state.get_legal_moves().row_scores
        row_id = rng.choice(rules.rows).id
        if not row_scores or rng.random() < 0.1:
            game.dispatch_command(ToggleKeep(rng.randrange(rules.dice_count)))
            game.dispatch_command(ThrowDice())
            commit_and_finish_throw(game)
        else:
            is_accepted = not isinstance(game.dispatch_command(ScoreRow(row_id)), Rejection) or not isinstance(
                game.dispatch_command(ScoreRow(row_id)), Rejection
            )
            assert is_accepted == (row_id in row_scores)
    game.repository.save_service.close()
    assert run_query(open_save_service(), GameByIdQuery(game.saved_game.id)).log.state == game.state
    assert list_saved_games(tmp_path)[0]["rules"] == rules.id
    assert all(scorecard.total <= rules.max_score for scorecard in game.state.scorecards)


@pytest.mark.parametrize("seed", range(100, 112))
def test_bots_finish_games_under_random_rules(seed):
    rng = random.Random(seed)
    rules = generate_random_ruleset(rng)
    bot = Bot(rng.choice(BOT_LEVELS), Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY))
    log = bot.play_remaining_moves(GameLog.from_moves(build_setup("A", rules=rules.id, seed=seed)))
    assert len(log.state.scorecard.points_by_row) == len(rules.rows)


def test_records_are_separate_per_ruleset(open_save_service):
    save_service = open_save_service()
    game = open_game(save_service)
    rules_texts = ["yatzy", "yatzy,order=forced", "yatzy,bonus=999@1"]
    game_totals = []
    for seed, rules_text in enumerate(rules_texts):
        game.lifecycle.start_game(build_setup("Åsa", rules=rules_text, seed=seed))
        play_turns(game, 15)
        game_totals.append(game.state.scorecard.total)
    assert [category.rules for category in run_query(save_service, PlayedCategoriesQuery())] == rules_texts[::-1]
    assert [
        [best_score.total for best_score in run_query(save_service, BestScoresQuery(ScoreCategory(rules_text), 10))]
        for rules_text in rules_texts
    ] == [[total] for total in game_totals]
    assert (
        run_query(save_service, ResultHistoryQuery(ScoreCategory(rules_texts[2]), get_person_id("Åsa")))[0].bonus == 999
    )


def test_rules_launch_option_starts_game_and_suspends_active_game(open_save_service):
    first_save_service = open_save_service()
    play_turns(open_game(first_save_service), 2)
    first_save_service.close()
    save_service = open_save_service()
    game = GameController(
        GameRepository(save_service),
        Preferences(save_service),
        LaunchOptions(7, ruleset_text.parse_ruleset("yatzy,order=forced")),
    )
    assert (game.setup.rules.id, game.setup.seed, game.setup.is_replay) == ("yatzy,order=forced", 7, True)
    assert [suspended_game.load_game().log.state.turn for suspended_game in game.repository.suspended_games] == [2]
