"""Tests that backups hold a valid copy of each game, are offered after data loss, and restore completely."""

import contextlib
import random
import shutil
import sqlite3

import pytest

from maxiyatzy.entities.notices import NoticeCode, StorageError
from maxiyatzy.game.commands import Undo
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.storage import backups, database, queries
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.save_service import SaveService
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
from tests.support.save_files import (
    INVALID_DATABASE_BYTES,
    SAVE_FIXTURES_DIRECTORY,
    VALID_DATABASE_BYTES,
    finish_games,
    restore_and_count_finished_games,
)
from tests.support.storage_faults import capture_crash_states, simulate_full_disk

CORRUPTIONS = {
    "cut short": lambda file_bytes: file_bytes[: len(file_bytes) // 2],
    "overwritten": lambda file_bytes: b"x" * len(file_bytes),
    "empty": lambda file_bytes: b"",
}


@pytest.mark.parametrize("corrupt", CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_corrupt_file_is_quarantined_and_backup_is_offered(start_app, open_save_service, tmp_path, corrupt):
    save_service = open_save_service()
    Preferences(save_service).update_settings(language="sv")
    play_turns(open_game(save_service, 1), 20)
    save_service.close()
    games_before_corruption, save_path = list_saved_games(tmp_path), tmp_path / FILE_NAME
    save_path.write_bytes(corrupt_bytes := corrupt(save_path.read_bytes()))

    harness = start_app()
    harness.wait_until_settled()
    assert "Restore the backup?" in harness.get_texts()
    harness.press_keys("escape")
    play_turns(harness.game, 20)  # creates a new backup, which must not replace the offered one
    harness.save_service.close()
    harness = start_app()
    harness.tap_target("restore")
    harness.wait_until_settled()
    assert (list_saved_games(tmp_path)[2:], "Ettor" in harness.get_texts()) == (games_before_corruption, True)
    assert (tmp_path / f"{FILE_NAME}.damaged-1").read_bytes() == corrupt_bytes
    harness.save_service.close()
    assert start_app().screen.menu_panel.page is None


def test_backup_is_offered_when_save_file_is_missing(open_save_service, tmp_path):
    save_service = open_save_service()
    play_turns(open_game(save_service, 1), 20)
    save_service.close()
    (tmp_path / FILE_NAME).unlink()
    save_service = open_save_service()
    assert (get_notice_codes(save_service), save_service.backup_offer_count) == ([], 1)
    assert restore_and_count_finished_games(save_service) == 1


def test_kill_during_recovery_preserves_backup_offer(tmp_path):
    directory = tmp_path / "saves"
    finish_games(directory, 3)
    (directory / FILE_NAME).write_bytes(INVALID_DATABASE_BYTES)
    with (
        capture_crash_states(directory, tmp_path / "killed") as crash_directories,
        contextlib.closing(SaveService(directory)) as save_service,
    ):
        assert restore_and_count_finished_games(save_service) == 3
    assert len(crash_directories) > 15
    for crash_directory in crash_directories:
        with contextlib.closing(SaveService(crash_directory)) as save_service:
            assert save_service.backup_offer_count or len(run_query(save_service, queries.PastGamesQuery())) == 3, (
                crash_directory
            )
            assert restore_and_count_finished_games(save_service) == 3, crash_directory
        assert INVALID_DATABASE_BYTES in [file_path.read_bytes() for file_path in crash_directory.iterdir()]


def test_kill_during_backup_leaves_restorable_backup(tmp_path):
    directory = tmp_path / "saves"
    finish_games(directory, 3)
    with contextlib.closing(SaveService(directory)) as save_service:
        play_turns(open_game(save_service), 19)
    with (
        capture_crash_states(directory, tmp_path / "killed") as crash_directories,
        contextlib.closing(SaveService(directory)) as save_service,
    ):
        play_turns(open_game(save_service), 1)
    assert len(crash_directories) > 5
    for crash_directory in crash_directories:
        (crash_directory / FILE_NAME).unlink()
        with contextlib.closing(SaveService(crash_directory)) as save_service:
            assert restore_and_count_finished_games(save_service) >= 3, crash_directory


def test_backup_offer_survives_full_disk(open_save_service, tmp_path):
    finish_games(tmp_path, 2)
    (tmp_path / FILE_NAME).write_bytes(INVALID_DATABASE_BYTES)
    with simulate_full_disk(tmp_path):
        save_service = open_save_service()
        open_game(save_service).save_data.restore_backup()
        assert NoticeCode.RESTORE_DELAYED in get_notice_codes(save_service)
        assert not save_service.close()
    save_service = open_save_service()
    assert (save_service.backup_offer_count, restore_and_count_finished_games(save_service)) == (1, 2)


def test_declined_backup_is_archived_and_not_offered_again(open_save_service, tmp_path):
    finish_games(tmp_path, 1)
    backup_bytes = (tmp_path / f"{FILE_NAME}.backup").read_bytes()
    (tmp_path / FILE_NAME).unlink()
    save_service = open_save_service()
    open_game(save_service).repository.decline_backup()
    save_service.close()
    finish_games(tmp_path, 4)
    assert (open_save_service().backup_offer_count, (tmp_path / f"{FILE_NAME}.backup-1").read_bytes()) == (
        0,
        backup_bytes,
    )


def test_legacy_backup_offer_is_migrated(open_save_service, tmp_path):
    (tmp_path / f"{FILE_NAME}.backup-1").write_bytes(VALID_DATABASE_BYTES)
    open_save_service(tmp_path / "new").close()
    (tmp_path / "new" / FILE_NAME).rename(tmp_path / FILE_NAME)
    run_sql(tmp_path, "INSERT INTO settings VALUES ('backup_on_offer', ?)", f'"{FILE_NAME}.backup-1"')
    save_service = open_save_service()
    assert (save_service.backup_offer_count, restore_and_count_finished_games(save_service)) == (1, 2)
    assert open_save_service().backup_offer_count == 0


def test_three_backups_are_kept_and_newest_valid_one_is_offered(open_save_service, tmp_path):
    finish_games(tmp_path, 5)
    assert len(list(tmp_path.glob("*.backup*"))) == 3
    for file_name in (FILE_NAME, f"{FILE_NAME}.backup"):
        (tmp_path / file_name).write_bytes(INVALID_DATABASE_BYTES)
    assert restore_and_count_finished_games(open_save_service()) == 4


def contains_rows(database_path, expected_rows, scratch_directory):
    """Return whether the database at `database_path` contains all of `expected_rows` unchanged."""
    shutil.copy(database_path, scratch_directory / FILE_NAME)
    with contextlib.suppress(StorageError, sqlite3.Error):
        return expected_rows <= read_game_rows(scratch_directory)
    return False


def read_game_rows(directory):
    select_clauses = ("* FROM games", "* FROM seats", "* FROM results", "id, same_as, name, colour, hints FROM people")
    rows = (row for select_clause in select_clauses for row in run_sql(directory, f"SELECT {select_clause}"))
    return {row[:12] + row[13:] for row in rows}  # omit a result's accuracy column, which is written later


def test_unexpected_name_change_archives_last_backup(tmp_path):
    finish_games(tmp_path, 1)
    run_sql(tmp_path, "UPDATE people SET name = 'Åsb'")
    assert NoticeCode.BACKUP_ARCHIVED in finish_games(tmp_path, 1)


@pytest.mark.parametrize(
    ("table", "ignored_columns"),
    [
        ("seats", ()),
        ("results", ("accuracy",)),  # written after the game
        ("entered_results", ()),
        ("shared_results", ("added",)),  # changes if a deleted game's token is pasted again
    ],
)
def test_unexpected_change_of_any_column_archives_last_backup(open_save_service, tmp_path, table, ignored_columns):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-9.db", tmp_path / FILE_NAME)
    open_save_service().close()
    columns = {name for (name,) in run_sql(tmp_path, f"SELECT name FROM pragma_table_info('{table}') WHERE NOT pk")}
    with database.open_connection(tmp_path / FILE_NAME) as connection:
        assert backups.create_backup(connection, tmp_path) is None
        for column in sorted(columns - set(ignored_columns)):
            run_sql(tmp_path, f"UPDATE {table} SET {column} = {column} || '1'")
            assert backups.create_backup(connection, tmp_path), column


@pytest.mark.parametrize("flip_count", [25, pytest.param(600, marks=pytest.mark.slow)])
def test_single_bit_flip_never_loses_last_valid_copy(tmp_path, flip_count):
    valid_directory, scratch_directory, rng = tmp_path / "sound", tmp_path / "scratch", random.Random(flip_count)
    scratch_directory.mkdir()
    finish_games(valid_directory, 3)
    expected_rows, valid_bytes, notice_codes = (
        read_game_rows(valid_directory),
        (valid_directory / FILE_NAME).read_bytes(),
        set(),
    )
    for flip_index in range(flip_count):
        trial_directory = shutil.copytree(valid_directory, tmp_path / str(flip_index))
        corrupt_bytes = bytearray(valid_bytes)
        corrupt_bytes[rng.choice([offset for offset, byte in enumerate(valid_bytes) if byte])] ^= 1 << rng.randrange(8)
        (trial_directory / FILE_NAME).write_bytes(corrupt_bytes)
        notice_codes |= set(finish_games(trial_directory, 3))  # enough games to rotate out every older backup
        assert any(
            contains_rows(file_path, expected_rows, scratch_directory) for file_path in trial_directory.iterdir()
        ), flip_index
        shutil.rmtree(trial_directory)
    assert {NoticeCode.BACKUP_ARCHIVED, NoticeCode.FILE_QUARANTINED} <= notice_codes


def test_normal_play_never_archives_backup(open_save_service, tmp_path):
    save_service = open_save_service()
    game = open_game(save_service)
    play_turns(game, 3)
    game.lifecycle.start_game(build_setup("Åsa", day=TODAY))
    play_turns(game, 20)
    game.repository.save_accuracies(game.saved_game, [0.5])
    game.dispatch_command(Undo())
    game.lifecycle.resume_game(*game.repository.suspended_games)
    flush_storage(game)
    play_turns(game, 17)
    game.repository.delete_past_game(game.saved_game.id)
    assert (get_notice_codes(save_service), list(tmp_path.glob("*.backup-*"))) == ([], [])


def test_restore_keeps_game_unfinished_after_undo_of_last_row(open_save_service, tmp_path):
    save_service = open_save_service()
    game = open_game(save_service)
    play_turns(game, 20)
    game.dispatch_command(Undo())
    save_service.wait_until_idle()
    (tmp_path / FILE_NAME).write_bytes(INVALID_DATABASE_BYTES)
    game.save_data.restore_backup()
    flush_storage(game)
    assert run_query(save_service, queries.PastGamesQuery()) == []
    assert [
        (saved_game["finished"], len(saved_game["players"][0]["card"])) for saved_game in list_saved_games(tmp_path)
    ] == [(False, 19)]


@pytest.mark.parametrize(("new_turns", "active_turn", "suspended_turns"), [(0, 3, []), (1, 1, [3])])
def test_restore_replaces_only_unstarted_game(open_save_service, tmp_path, new_turns, active_turn, suspended_turns):
    with contextlib.closing(SaveService(tmp_path)) as save_service:
        game = open_game(save_service)
        play_turns(game, 3)
        game.lifecycle.start_game(build_setup("Åsa", day=TODAY))
        play_turns(game, 20)  # finishing the game creates the backup
    (tmp_path / FILE_NAME).write_bytes(INVALID_DATABASE_BYTES)
    game = open_game(open_save_service())
    play_turns(game, new_turns)
    game.save_data.restore_backup()
    flush_storage(game)
    assert (
        game.state.turn,
        [suspended_game.load_game().log.state.turn for suspended_game in game.repository.suspended_games],
    ) == (
        active_turn,
        suspended_turns,
    )


def test_restore_replaces_older_or_unreadable_revision(open_save_service, tmp_path):
    finish_games(tmp_path, 2)
    expected_games = list_saved_games(tmp_path)
    shutil.copy(tmp_path / FILE_NAME, tmp_path / f"{FILE_NAME}.offered-1")
    run_sql(tmp_path, "UPDATE games SET moves = 'junk' WHERE seed = 0")
    run_sql(tmp_path, "UPDATE games SET revision = 1, moves = '', finished = NULL WHERE seed = 1")
    assert (restore_and_count_finished_games(open_save_service()), list_saved_games(tmp_path)) == (2, expected_games)
