"""Tests that a corrupt or missing save file is reported, doesn't prevent startup, and loses minimal data."""

import contextlib
import io
import itertools
import shutil
import sqlite3
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxiyatzy.entities.game_summary import GameSummary
from maxiyatzy.entities.notices import NoticeCode, StorageError
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.repository.game_listing import write_games_as_csv
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.statistics import PlayerStatistics
from maxiyatzy.storage import multiplayer_queries, queries
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games, iter_game_summaries
from maxiyatzy.storage.league import LeagueQuery
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.storage.schema import FORMAT_VERSION
from tests.support.app_harness import (
    TODAY,
    build_setup,
    flush_storage,
    get_notice_codes,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.save_files import INVALID_DATABASE_BYTES, SAVE_FIXTURES_DIRECTORY, VALID_DATABASE_BYTES, finish_games

TABLE_NAMES = ("games", "seats", "results", "days", "settings")
SQL_VALUE_STRATEGY = st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.binary() | st.text()
PLAUSIBLE_VALUE_STRATEGY = st.sampled_from(
    ["0001-01-01", "9999-12-31T23:59:59-23:00", "2026-02-30", "roll 111111\n" * 9999, "[]", "1e999"]
)


def test_corruption_during_play_preserves_unfinished_games(open_save_service, tmp_path):
    save_service = open_save_service()
    game = open_game(save_service, 1)
    play_turns(game, 3)
    game.lifecycle.start_game(build_setup("Åsa", day=TODAY))
    play_turns(game, 1)
    (tmp_path / FILE_NAME).write_bytes(INVALID_DATABASE_BYTES)
    play_turns(game, 1)
    assert get_notice_codes(save_service) == [NoticeCode.FILE_QUARANTINED]
    reopened_game = open_game(open_save_service())
    assert (reopened_game.log, [saved_game.load_game() for saved_game in reopened_game.repository.suspended_games]) == (
        game.log,
        game.repository.suspended_games,
    )


@pytest.mark.parametrize(("actual", "declared"), list(itertools.permutations(range(1, FORMAT_VERSION + 1), 2)))
def test_file_with_wrong_format_version_is_quarantined_unchanged(open_save_service, tmp_path, actual, declared):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / f"format-{actual}.db", tmp_path / FILE_NAME)
    run_sql(tmp_path, f"PRAGMA user_version = {declared}")
    corrupt_bytes = (tmp_path / FILE_NAME).read_bytes()
    assert get_notice_codes(open_save_service()) == [NoticeCode.FILE_QUARANTINED]
    assert (tmp_path / f"{FILE_NAME}.damaged-1").read_bytes() == corrupt_bytes


@pytest.mark.parametrize("next_action", ["a move", "closing"])
def test_deleted_directory_loses_no_unfinished_game_or_setting(open_save_service, tmp_path, next_action):
    directory = tmp_path / "saves"
    save_service = open_save_service(directory)
    Preferences(save_service).update_settings(language="sv")
    game = open_game(save_service)
    play_turns(game, 3)
    game.lifecycle.start_game(build_setup("Åsa", day=TODAY))
    play_turns(game, 1)
    save_service.close()
    save_service = open_save_service(directory)
    game = open_game(save_service)
    shutil.rmtree(directory)
    play_turns(game, 1) if next_action == "a move" else save_service.close()
    reopened_game = open_game(open_save_service(directory))
    assert reopened_game.log == game.log
    assert [saved_game.load_game() for saved_game in reopened_game.repository.suspended_games] == [
        saved_game.load_game() for saved_game in game.repository.suspended_games
    ]
    assert (get_notice_codes(save_service), Preferences(open_save_service(directory)).current.language) == (
        [NoticeCode.FILE_MISSING],
        "sv",
    )


@dataclass(frozen=True)
class RawSqlOperation(WriteOperation):
    statement: str

    def execute_write(self, connection, save_file):
        connection.execute(self.statement)


@pytest.mark.parametrize(
    "statement", ["SELECT gone FROM games", "DELETE FROM game", "INSERT INTO games (id) VALUES (1)"]
)
def test_invalid_sql_raises_error_without_quarantining_file(open_save_service, tmp_path, statement):
    finish_games(tmp_path, 1)
    original_bytes_by_name = {file_path.name: file_path.read_bytes() for file_path in tmp_path.iterdir()}
    save_service = open_save_service()
    save_service.submit_operation(RawSqlOperation(statement))
    with pytest.raises(RuntimeError, match="SQL statement failed"):
        save_service.wait_until_idle()
    assert (
        {file_path.name: file_path.read_bytes() for file_path in tmp_path.iterdir()},
        list(save_service.notices),
    ) == (
        original_bytes_by_name,
        [],
    )


def run_all_queries_and_writes(directory):
    with contextlib.closing(SaveService(directory)) as save_service:
        game = open_game(save_service)
        with contextlib.suppress(StorageError):
            for ruleset_id in ("maxi", "yatzy"):
                category = ScoreCategory(ruleset_id)
                run_query(save_service, queries.BestScoresQuery(category, 10))
                for player in run_query(save_service, queries.CategoryPlayersQuery(category)):
                    if result_history := run_query(save_service, queries.ResultHistoryQuery(category, player.person)):
                        PlayerStatistics.from_history(result_history)
            for query in (
                queries.PastGamesQuery(),
                LeagueQuery(),
                queries.DailyTotalsQuery(game.current_snapshot.current_player.person),
                multiplayer_queries.PersonUsageQuery(game.current_snapshot.current_player.person),
                multiplayer_queries.SeriesTallyQuery(game.saved_game),
                queries.UngradedGamesQuery(9, lambda ruleset_id: True),
                queries.PlayedCategoriesQuery(),
            ):
                run_query(save_service, query)
            run_query(save_service, queries.PreviousBestQuery(game.saved_game, 0))
        game.lifecycle.start_rematch()
        play_turns(game, 1)
        assert not save_service.failure or save_service.failure.code is NoticeCode.NEWER_FORMAT
    with contextlib.suppress(StorageError):
        summaries = (game for game in iter_game_summaries(directory) if isinstance(game, GameSummary))
        write_games_as_csv(summaries, io.StringIO(), ",")


@settings(max_examples=200)
@given(st.data(), SQL_VALUE_STRATEGY | PLAUSIBLE_VALUE_STRATEGY)
def test_arbitrary_column_value_is_tolerated_and_hides_no_other_game(data, sql_value):
    with tempfile.TemporaryDirectory() as temp_path:
        directory = Path(temp_path)
        (directory / FILE_NAME).write_bytes(VALID_DATABASE_BYTES)
        game_count = len(list_saved_games(directory))
        table_name = data.draw(st.sampled_from(TABLE_NAMES))
        column_name = data.draw(
            st.sampled_from([column_info[1] for column_info in run_sql(directory, f"PRAGMA table_info({table_name})")])
        )
        (row_id,) = data.draw(st.sampled_from(run_sql(directory, f"SELECT rowid FROM {table_name}")))
        with contextlib.suppress(sqlite3.IntegrityError):
            run_sql(directory, f"UPDATE {table_name} SET {column_name} = ? WHERE rowid = ?", sql_value, row_id)
        assert len(list_saved_games(directory)) >= game_count - 1
        run_all_queries_and_writes(directory)


@settings(max_examples=150)
@given(st.randoms(use_true_random=False), st.integers(1, 300))
def test_arbitrary_byte_corruption_is_tolerated(rng, byte_count):
    with tempfile.TemporaryDirectory() as temp_path:
        corrupt_bytes = bytearray(VALID_DATABASE_BYTES)
        nonzero_offsets = [offset for offset, byte in enumerate(corrupt_bytes) if byte]
        start_offset = rng.choice(nonzero_offsets)
        corrupt_bytes[start_offset : start_offset + byte_count] = rng.randbytes(byte_count)
        (Path(temp_path) / FILE_NAME).write_bytes(corrupt_bytes)
        run_all_queries_and_writes(Path(temp_path))


@pytest.mark.parametrize("erase_all", [False, True])
def test_deleted_game_stays_deleted_after_file_loss(open_save_service, tmp_path, erase_all):
    game = open_game(open_save_service())
    play_turns(game, 3)
    game.lifecycle.start_rematch()
    game.save_data.erase_all_data() if erase_all else game.repository.delete_unfinished_game(
        *game.repository.suspended_games
    )
    flush_storage(game)
    (tmp_path / FILE_NAME).unlink()
    play_turns(game, 1)
    assert [len(saved_game["players"][0]["card"]) for saved_game in list_saved_games(tmp_path)] == [1]


@pytest.mark.parametrize(
    ("statement", "expected_cause"),
    [
        ("UPDATE games SET seed = -1", "its seed is -1"),
        ("UPDATE games SET finished = NULL", "its moves don't end where the game did"),
        ("UPDATE games SET moves = printf('%.999999c', 'x')", "its moves are longer than"),
        ("DELETE FROM seats", "it has 0 players"),
    ],
)
def test_inconsistent_game_is_unreadable_with_cause(tmp_path, statement, expected_cause):
    finish_games(tmp_path, 1)
    run_sql(tmp_path, statement)
    (unreadable_game,) = iter_all_games(tmp_path)
    assert unreadable_game.cause.startswith(expected_cause)


@pytest.mark.parametrize("assignment", ["colour = 'tartan'", "name = printf('%.201c', 'x')", "id = ''"])
def test_invalid_person_is_skipped_and_games_keep_name(open_save_service, tmp_path, assignment):
    finish_games(tmp_path, 1)
    run_sql(tmp_path, f"UPDATE people SET {assignment}")
    assert (open_save_service().initial_contents.people, list_saved_games(tmp_path)[-1]["players"][0]["name"]) == (
        {},
        "Åsa",
    )
