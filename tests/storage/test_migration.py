"""Tests of schema migration, mainly from format 2 to 3, which replaces player names with person records."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import date

import pytest

from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.entities.results import DailyResult, ScoreCategory
from maxiyatzy.storage.daily_results import DailyResultsQuery
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.league import LeagueQuery
from maxiyatzy.storage.puzzle_answers import PuzzleAnswersQuery
from maxiyatzy.storage.queries import CategoryPlayersQuery, DailyTotalsQuery
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.storage.schema import FORMAT_VERSION
from tests.support.app_harness import get_notice_codes, get_person_id, list_saved_games, open_game, run_query, run_sql
from tests.support.league_lines import get_league_line
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY, create_format_2_save
from tests.support.storage_faults import capture_crash_states

OPEN_SAVE_SCRIPT = """
import pathlib, sys
from maxiyatzy.storage.save_service import SaveService
print(flush=True)
SaveService(pathlib.Path(sys.argv[1]))
"""


def test_names_differing_in_case_or_spacing_merge_unless_in_same_game(open_save_service, tmp_path):
    create_format_2_save(tmp_path, [["anna lena"], ["Cy", "CY"], ["AnnaLena", "cy"], ["Anna Lena"], ["Di", "Di", "x"]])
    original_bytes = (tmp_path / FILE_NAME).read_bytes()
    save_service = open_save_service()
    saved_games = list_saved_games(tmp_path)[:5][::-1]
    assert [[player["name"] for player in saved_game["players"]] for saved_game in saved_games] == [
        ["Anna Lena"],
        ["cy", "CY"],
        ["Anna Lena", "cy"],
        ["Anna Lena"],
        ["Di", "Di", "x"],
    ]
    assert len({player["person"] for saved_game in saved_games for player in saved_game["players"]}) == 6
    assert [player["assisted"] for player in saved_games[4]["players"]] == [True] * 3
    assert {player.name for player in run_query(save_service, CategoryPlayersQuery(ScoreCategory("maxi")))} == {
        "Anna Lena",
        "cy",
        "CY",
        "Bo",
    }
    assert (open_game(save_service).people.find_person_by_name("CY").name, get_notice_codes(save_service)) == ("CY", [])
    with (
        closing(sqlite3.connect(tmp_path / f"{FILE_NAME}.format-2")) as backup_connection,
        closing(sqlite3.connect(":memory:")) as original_connection,
    ):
        (tmp_path / "before").write_bytes(original_bytes)
        original_connection.execute("ATTACH ? AS old", (str(tmp_path / "before"),))
        assert (
            backup_connection.execute("SELECT * FROM games").fetchall()
            == original_connection.execute("SELECT * FROM old.games").fetchall()
        )


def test_orphaned_daily_total_is_assigned_to_default_player(open_save_service, tmp_path):
    create_format_2_save(tmp_path, [])
    run_sql(tmp_path, "INSERT INTO days VALUES ('2026-12-23', 'gone', 300), ('2026-12-22', '', NULL)")
    save_service = open_save_service()
    assert run_query(save_service, DailyTotalsQuery(get_person_id("Bo")))[date(2026, 12, 23)] == 300
    assert run_query(save_service, DailyTotalsQuery(get_person_id("Åsa 李"))) == {date(2026, 12, 22): None}


def assert_migration_complete(directory, expected_counts):
    with closing(SaveService(directory)) as save_service:
        assert get_notice_codes(save_service) == []
    assert run_sql(directory, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert run_sql(directory, "SELECT count(*), count(DISTINCT person) FROM results") == expected_counts
    assert (directory / f"{FILE_NAME}.format-2").exists()


def test_kill_at_any_migration_step_loses_no_data(tmp_path):
    directory = tmp_path / "save"
    create_format_2_save(directory, [["Åsa", "Bo"], ["åsa"]])
    games_before_migration = list_saved_games(directory)
    with capture_crash_states(directory, tmp_path) as crash_directories:
        SaveService(directory).close()
    expected_counts = run_sql(directory, "SELECT count(*), count(DISTINCT person) FROM results")
    assert len(crash_directories) > 5
    for crash_directory in crash_directories:
        assert_migration_complete(crash_directory, expected_counts)
        assert list_saved_games(crash_directory) == games_before_migration


@pytest.mark.slow
def test_migration_of_10000_games_survives_kills(tmp_path):
    create_format_2_save(
        tmp_path / "old", [["Åsa", "Bo", "Cy", "di"][: 1 + game_index % 4] for game_index in range(10_000)]
    )

    def run_migration(directory_name, kill_after_s=None):
        directory = shutil.copytree(tmp_path / "old", tmp_path / directory_name)
        with subprocess.Popen(
            [sys.executable, "-c", OPEN_SAVE_SCRIPT, directory], stdout=subprocess.PIPE, cwd=ROOT_DIRECTORY
        ) as process:
            process.stdout.readline()
            start_time_s = time.perf_counter()
            if kill_after_s is not None:
                time.sleep(kill_after_s)
                process.kill()
        return directory, time.perf_counter() - start_time_s

    migrated_directory, duration_s = run_migration("whole")
    expected_counts = run_sql(migrated_directory, "SELECT count(*), count(DISTINCT person) FROM results")
    assert expected_counts[0][0] > 25_000
    interrupted_count = 0
    for kill_index in range(30):
        directory, _ = run_migration(str(kill_index), duration_s * kill_index / 30)
        interrupted_count += run_sql(directory, "PRAGMA user_version") == [(2,)]
        assert_migration_complete(directory, expected_counts)
        shutil.rmtree(directory)
    print(f"\n10,000 games migrated in {duration_s:.2f} s; {interrupted_count} of 30 kills interrupted it")
    assert interrupted_count


def test_format_3_save_loads_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-3.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    game = open_game(save_service)
    assert [(person.name, person.colour, person.hints) for person in game.people.active_people] == [
        ("Åsa 李", "ivory", ""),
        ("Bosse", "coral", "coach"),
        ("Eve", "mint", ""),
    ]
    assert (
        game.setup.real_dice,
        game.saved_game.assisted_seats,
        game.state.seating.departed_seats,
        game.log.get_bot_level(1),
    ) == (
        True,
        {1},
        {2},
        "medium",
    )
    assert [scorecard.points_by_row for scorecard in game.state.scorecards] == [{"fives": 20}, {"sixes": 18}, {}, {}]
    assert [[player["name"] for player in saved_game["players"]] for saved_game in list_saved_games(tmp_path)] == [
        ["Åsa 李", "Bosse", "Guest", "Eve"],
        ["Bosse"],
        ["Åsa 李", "Guest"],
    ]
    assert (run_query(save_service, DailyTotalsQuery(get_person_id("Bo"))), get_notice_codes(save_service)) == (
        {date(2026, 12, 25): list_saved_games(tmp_path)[1]["players"][0]["total"]},
        [],
    )


def test_format_7_save_loads_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-7.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    game = open_game(save_service)
    assert (get_notice_codes(save_service), game.people.find_person_by_name("Ida").head_start) == ([], 40)
    assert (game.setup.rules.id, game.state.totals, game.state.rolls_by_seat) == (
        "maxi,points=castle:35,groups=any",
        (35, 43),
        (5, 1),
    )
    ended_game = list_saved_games(tmp_path)[1]
    assert (ended_game["ended_early"], [player["head_start"] for player in ended_game["players"]]) == (True, [0, 40])


def test_format_8_save_opens_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-8.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    people = open_game(save_service).people
    assert (get_notice_codes(save_service), [person.name for person in people.active_people]) == (
        [],
        ["Player 1", "Ida L", "Max"],
    )
    assert sorted(
        (len(saved_game["players"][0]["card"]), saved_game["replayed"]) for saved_game in list_saved_games(tmp_path)
    ) == [
        (3, False),
        (3, True),
        (4, False),
    ]
    assert run_query(save_service, PuzzleAnswersQuery(people.default_player.person)) == {"day/2026-12-24/0": True}
    assert run_query(save_service, DailyResultsQuery(date(2026, 12, 24), date(2026, 12, 24))).popitem()[1] == {
        people.default_player.person: DailyResult(73, 0.5, puzzles_correct=1, puzzles_attempted=1)
    }


def test_format_9_save_opens_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-9.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    league_lines = run_query(save_service, LeagueQuery()).lines
    assert {line.player.name: line.game_count for line in league_lines} == {"Åsa": 3, "Bo": 1, "Cy": 1, "Mormor": 1}
    assert [saved_game["entered"] for saved_game in list_saved_games(tmp_path)] == [False, False, False, True]
    assert get_notice_codes(save_service) == []


def test_format_9_save_keeps_scores_out_of_turn_seat_order_and_corrected_rolls(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-9-any-column.db", tmp_path / FILE_NAME)
    state = open_game(open_save_service()).state
    assert [scorecard.points_by_row for scorecard in state.scorecards] == [{}, {"sixes": 24}, {"chance": 22}]
    assert [state.get_saved_roll_count(seat) for seat in range(3)] == [0, 1, 1]
    assert (state.rules.id, state.seat_order, state.current_seat) == ("maxi,bonus=off", (2, 1, 0), 0)


def test_format_7_early_end_with_late_joiner_restores_rounds_unless_corrected(open_save_service, tmp_path):
    """Migrate two games in which two players completed three rounds and a late joiner one turn.

    The second game has a correction that moves a score to Twos.
    """
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-7-latecomer.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    corrected_game, uncorrected_game = list_saved_games(tmp_path)
    assert [(len(player["card"]), player["unranked"]) for player in uncorrected_game["players"]] == [
        (3, False),
        (3, False),
        (1, True),
    ]
    assert [player["card"] for player in corrected_game["players"]] == [{"twos": 4}, {"ones": 6}, {"ones": 6}]
    assert (
        get_notice_codes(save_service),
        get_league_line(save_service, get_person_id("Cy")).game_count,
    ) == ([], 1)


def test_format_5_save_loads_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-5.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    game = open_game(save_service)
    assert (get_notice_codes(save_service), game.current_snapshot.current_player.name) == ([], "Bo")
    assert game.state.scorecard.entries == (("ones", 1), ("twos", 0), ("threes", 3))
    assert game.setup.challenge.log.state.scorecard.total == 276
