"""Tests that only a person's first attempt at a seed is eligible for records, however the game was started."""

import shutil
from datetime import date, timedelta

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game import challenges, daily
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.queries import BestScoresQuery, DailyTotalsQuery
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    build_setup,
    create_clock,
    finish_game,
    flush_storage,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.league_lines import get_league_line
from tests.support.random_games import generate_random_game
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY

TOMORROW = TODAY + timedelta(1)


@pytest.fixture
def game(open_save_service):
    return open_game(open_save_service())


def start_daily_challenge(game, day, sender_name="Ann"):
    challenge = Challenge(generate_random_game(DEFAULT_RULES, dice_rng.derive_daily_seed(day), sender_name))
    game.lifecycle.start_game(
        challenges.build_challenge_setup(challenge, Player("Åsa"), game.repository.get_today(), Settings(), game.people)
    )
    flush_storage(game)


def get_daily_totals(game, player_name="Åsa"):
    return run_query(game.repository.save_service, DailyTotalsQuery(get_person_id(player_name)))


@pytest.mark.parametrize("is_suspended", [False, True])
def test_challenge_on_daily_seed_attaches_to_started_game(game, open_save_service, is_suspended):
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(game, 3)
    started_game_id = game.saved_game.id
    if is_suspended:
        game.lifecycle.start_game(build_setup("Åsa"))
    start_daily_challenge(game, TODAY)
    resumed_game = open_game(open_save_service())
    assert (resumed_game.saved_game.id, resumed_game.state.turn, bool(resumed_game.setup.challenge)) == (
        started_game_id,
        3,
        True,
    )
    assert not resumed_game.saved_game.is_replay


def test_challenge_on_tomorrows_seed_counts_as_that_daily_game(game):
    start_daily_challenge(game, TOMORROW)
    finish_game(game)
    first_total = game.state.scorecard.total
    game.repository.clock = create_clock(2026, 12, 26, 12)
    game.lifecycle.start_game(build_daily_setup_for("Åsa", TOMORROW))
    finish_game(game)
    assert (game.saved_game.is_replay, get_daily_totals(game)) == (True, {TOMORROW: first_total})


def test_daily_seed_under_other_rules_invalidates_attempt_once_its_rolls_are_revealed(game):
    seed = dice_rng.derive_daily_seed(TODAY)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(game, 2)
    game.lifecycle.start_game(daily.classify_known_seed(build_setup("Åsa", rules="maxi-classic", seed=seed), TODAY))
    play_turns(game, 2)
    assert get_notice_codes(game.repository.save_service) == []
    play_turns(game, 1)
    assert get_notice_codes(game.repository.save_service) == [NoticeCode.FIRST_ATTEMPT_INVALIDATED]
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    flush_storage(game)
    finish_game(game)
    assert (game.saved_game.is_replay, get_daily_totals(game)) == (True, {})


def test_merging_people_keeps_earlier_first_attempt(game, tmp_path):
    for name in ("Bo", "Bosse"):
        game.lifecycle.start_game(build_daily_setup_for(name))
        finish_game(game)
    run_sql(tmp_path, "UPDATE days SET total = 600 WHERE person = ?", get_person_id("Bosse"))
    game.people.merge_person(game.people.find_person_by_name("Bo"), game.people.find_person_by_name("Bosse"))
    assert get_daily_totals(game, "Bosse") == {TODAY: game.state.scorecard.total}
    assert [saved_game["replayed"] for saved_game in list_saved_games(tmp_path)] == [True, False]
    assert len(run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("maxi"), 9))) == 1


def test_future_dated_daily_game_is_not_resumed_and_does_not_affect_today(game, open_save_service, tmp_path):
    game.lifecycle.start_game(build_daily_setup_for("Åsa", TODAY + timedelta(20)))
    play_turns(game, 1)
    run_sql(tmp_path, "UPDATE games SET played = '2099-01-01', started = '2099-01-01T00:00:00+00:00'")
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(game, 2)
    resumed_game = open_game(open_save_service())
    assert (resumed_game.setup.day, resumed_game.saved_game.is_replay) == (TODAY, False)


def test_game_finished_in_two_instances_counts_once(game, open_save_service):
    game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    play_turns(game, 2)
    other_game = open_game(open_save_service())
    finish_game(game)
    finish_game(other_game)
    assert get_league_line(game.repository.save_service, get_person_id("Åsa")).game_count == 1


@pytest.mark.parametrize(
    "launch_options",
    [LaunchOptions(daily=True), LaunchOptions(seed=dice_rng.derive_daily_seed(TODAY))],
    ids=["daily", "seed"],
)
def test_daily_launch_option_starts_then_resumes_daily_game(open_save_service, launch_options):
    def launch_game():
        save_service = open_save_service()
        return GameController(
            GameRepository(save_service, create_clock(2026, 12, 25, 12)), Preferences(save_service), launch_options
        )

    play_turns(launch_game(), 2)
    resumed_game = launch_game()
    assert (resumed_game.setup.day, resumed_game.state.turn, resumed_game.saved_game.is_replay) == (TODAY, 2, False)


def test_format_5_migration_resolves_first_attempts_and_ranks_full_scorecards(open_save_service, tmp_path):
    """Migrate a format-5 save in which Åsa first played the daily seed in a challenge.

    She also left another game with a full scorecard.
    """
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-5-slips.db", tmp_path / FILE_NAME)
    game = open_game(open_save_service())
    save_service = game.repository.save_service
    assert [
        (saved_game["day"], saved_game["replayed"])
        for saved_game in list_saved_games(tmp_path)
        if saved_game["rules"] == "maxi"
    ] == [
        (None, False),
        ("2026-12-26", True),
        (None, True),
    ]
    assert (get_daily_totals(game), run_query(save_service, BestScoresQuery(ScoreCategory("maxi"), 9))) == ({}, [])
    assert [
        best_score.name
        for best_score in run_query(save_service, BestScoresQuery(ScoreCategory("yatzy", real_dice=True), 9))
    ] == [
        "Åsa",
        "Bo",
    ]
    assert get_league_line(save_service, get_person_id("Åsa")).win_count == 1


def test_format_6_save_loads_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-6.db", tmp_path / FILE_NAME)
    game = open_game(open_save_service())
    assert ([str(move) for move in game.log.moves], game.state.saved_rolls) == (["roll 666612", "score sixes 1"], 1)
    game.lifecycle.start_game(build_daily_setup_for("Åsa", date(2026, 12, 24)))
    flush_storage(game)
    assert (game.saved_game.is_replay, get_notice_codes(game.repository.save_service)) == (True, []), (
        "a deleted first attempt must still make this game a replay"
    )


def test_second_challenge_on_daily_seed_replaces_first(game, open_save_service):
    start_daily_challenge(game, TODAY)
    play_turns(game, 2)
    start_daily_challenge(game, TODAY, "Bert")
    resumed_game = open_game(open_save_service())
    assert (challenges.get_sender_name(resumed_game.setup.challenge), resumed_game.state.turn) == ("Bert", 2)


def test_restored_first_attempt_regains_daily_total(game, open_save_service, tmp_path):
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    finish_game(game)
    game.repository.save_service.close()
    (tmp_path / FILE_NAME).unlink()
    reopened_game = open_game(open_save_service())
    reopened_game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(reopened_game, 1)
    reopened_game.save_data.restore_backup()
    flush_storage(reopened_game)
    assert get_daily_totals(reopened_game) == {TODAY: game.state.scorecard.total}
