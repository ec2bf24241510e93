"""Tests of the achievements derived from saved games."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from maxiyatzy.desktop.scene import keepsakes
from maxiyatzy.entities.results import Achievement
from maxiyatzy.entities.saved_game import StorageSlot
from maxiyatzy.game.commands import ScoreRow
from maxiyatzy.pages.records.achievement_list import KEEPSAKES
from maxiyatzy.rules.moves import Leave
from maxiyatzy.storage.achievements import UnlockedAchievementsQuery
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_operations import AddPastGamesOperation
from tests.support.app_harness import (
    TODAY,
    build_setup,
    finish_game,
    get_person_id,
    open_game,
    play_turns,
    run_query,
    run_sql,
    type_faces,
)
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY

HIGH_SCORE_GAME_ACHIEVEMENTS = {
    Achievement.FIRST_GAME,
    Achievement.BONUS,
    Achievement.MAXI_YATZY,
    Achievement.HIGH_SCORE,
    Achievement.NO_ZERO,
}


def get_unlocked_achievements(save_service):
    return set(run_query(save_service, UnlockedAchievementsQuery()))


def play_high_scoring_game(game, *opponent_names, assisted=False, **setup_fields):
    """Play a real-dice game in which the first seat scores in every row.

    Each player in `opponent_names` rolls once and scores the first open row.
    """
    game.lifecycle.start_game(build_setup("Åsa", *opponent_names, real_dice=True, **setup_fields))
    if assisted:
        game.commands.mark_assisted()
    for row in game.setup.rules.rows:
        type_faces(game, (row.pattern.face,) * 6 if row.is_upper else row.example)
        game.dispatch_command(ScoreRow(row.id, rolls=1))
        play_turns(game, len(opponent_names))


def test_each_achievement_has_distinct_keepsake():
    assert sorted(KEEPSAKES[achievement].model_name for achievement in Achievement) == sorted(keepsakes.NAMES)


@pytest.mark.parametrize(
    ("opponents", "options", "achievements"),
    [
        ((), {}, HIGH_SCORE_GAME_ACHIEVEMENTS),
        (("Bo",), {}, HIGH_SCORE_GAME_ACHIEVEMENTS | {Achievement.MULTIPLAYER}),
        (("easy", "hard"), {}, HIGH_SCORE_GAME_ACHIEVEMENTS | {Achievement.BEAT_EASY, Achievement.BEAT_HARD}),
        (("medium", "perfect"), {}, HIGH_SCORE_GAME_ACHIEVEMENTS | {Achievement.BEAT_MEDIUM, Achievement.BEAT_PERFECT}),
        (("easy",), {"assisted": True}, {Achievement.FIRST_GAME, Achievement.BONUS, Achievement.MAXI_YATZY}),
        ((), {"rules": "maxi,bonus=999@1,without=maxi_yatzy"}, {Achievement.FIRST_GAME, Achievement.BONUS}),
        ((), {"rules": "maxi,without=maxi_yatzy,points=tower:100"}, {Achievement.FIRST_GAME, Achievement.BONUS}),
        (
            (),
            {"rules": "maxi,points=maxi_yatzy:50"},
            {Achievement.FIRST_GAME, Achievement.BONUS, Achievement.MAXI_YATZY},
        ),
        ((), {"is_replay": True}, set()),
    ],
)
def test_high_scoring_game_unlocks_expected_achievements(open_save_service, opponents, options, achievements):
    save_service = open_save_service()
    play_high_scoring_game(open_game(save_service), *opponents, **options)
    assert get_unlocked_achievements(save_service) == achievements


def test_departed_bot_is_not_beaten_and_achievements_follow_grading_and_deletion(open_save_service):
    save_service = open_save_service()
    game = open_game(save_service)
    game.lifecycle.start_game(build_setup("perfect", "Åsa"))
    game.dispatch_command(Leave(0), confirmed=True)
    finish_game(game)
    assert run_query(save_service, UnlockedAchievementsQuery()) == {Achievement.FIRST_GAME: game.saved_game.finished_at}
    game.repository.save_accuracies(game.saved_game, [None, 0.997])
    assert get_unlocked_achievements(save_service) == {Achievement.FIRST_GAME}
    game.repository.save_accuracies(game.saved_game, [None, 1.0])
    assert get_unlocked_achievements(save_service) == {Achievement.FIRST_GAME, Achievement.NO_MISTAKE}
    game.repository.delete_past_game(game.saved_game.id)
    assert get_unlocked_achievements(save_service) == set()


def test_25th_game_unlocks_many_games_regardless_of_player_count(open_save_service):
    save_service = open_save_service()
    game = open_game(save_service)
    game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    finish_game(game)
    for year in range(2030, 2054):
        assert Achievement.MANY_GAMES not in get_unlocked_achievements(save_service)
        log = replace(game.log, setup=replace(game.setup, seed=year))
        save_service.submit_operation(
            AddPastGamesOperation(
                [replace(game.saved_game, log=log, finished_at=f"{year}-01-01T12:00:00", slot=StorageSlot())], 0.5
            )
        )
    assert run_query(save_service, UnlockedAchievementsQuery())[Achievement.MANY_GAMES] == "2053-01-01T12:00:00"


def test_streak_requires_seven_consecutive_finished_days_by_one_person(open_save_service, tmp_path):
    save_service = open_save_service()

    def insert_daily_total(days_ago, player_name, total=300):
        run_sql(
            tmp_path,
            "INSERT INTO days VALUES (?, ?, 'gone', ?, NULL)",
            str(TODAY - timedelta(days_ago)),
            get_person_id(player_name),
            total,
        )

    for days_ago in (1, 2, 3, 4, 5, 6, 8):
        insert_daily_total(days_ago, "Åsa")
    insert_daily_total(7, "Bo")
    insert_daily_total(7, "Åsa", total=None)
    assert get_unlocked_achievements(save_service) == set()
    insert_daily_total(0, "Åsa")
    assert get_unlocked_achievements(save_service) == {Achievement.WEEK_STREAK}


def test_format_1_games_unlock_achievements(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-1.db", tmp_path / FILE_NAME)
    assert Achievement.FIRST_GAME in get_unlocked_achievements(open_save_service())
