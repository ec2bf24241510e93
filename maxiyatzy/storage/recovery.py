"""Quarantines a corrupt save file and restores games from backups. Callers must hold the directory lock.

A backup is marked as offered by its file name, because a rename is atomic and needs no disk space.
"""

import sqlite3
from dataclasses import replace
from pathlib import Path

from maxiyatzy.entities.saved_game import SavedGame, StorageSlot
from maxiyatzy.storage import (
    attempts,
    backups,
    database,
    entered_game_merging,
    games,
    people,
    person_deletion,
    puzzle_answers,
    results,
    settings,
)
from maxiyatzy.storage.database import FILE_NAME

_LEGACY_OFFER_KEY = "backup_on_offer"  # the setting in which older releases stored the offered backup


def quarantine_save_file(directory: Path) -> Path | None:
    """Quarantine the save file in `directory`, and mark its newest valid backup as offered.

    The save file and all backups are renamed to protect them from overwriting. Returns the save file's new path, or
    None if there was no save file. The steps are ordered so that calling this again completes an interrupted run.
    """
    backup_paths = backups.list_backups(directory)
    newest_valid_backup_path = next(filter(database.is_valid_database, backup_paths), None)
    for backup_path in backup_paths:
        if backup_path != newest_valid_backup_path:
            backups.archive_backup(backup_path)
    if newest_valid_backup_path:
        database.rename_file(newest_valid_backup_path, backups.find_unused_path(directory, "offered"))
    save_path = directory / FILE_NAME
    quarantine_path = backups.find_unused_path(directory, "damaged")
    journal_path = directory / f"{FILE_NAME}-journal"
    if journal_path.exists():  # SQLite would otherwise apply it to the new file
        database.rename_file(journal_path, Path(f"{quarantine_path}-journal"))
    return database.rename_file(save_path, quarantine_path) if save_path.exists() else None


def list_offered_backups(directory: Path) -> list[Path]:
    """Return the paths of the backups offered for restoring, newest first."""
    return sorted(directory.glob(f"{FILE_NAME}.offered-*[0-9]"), reverse=True)


def migrate_legacy_offer(connection: sqlite3.Connection, directory: Path) -> None:
    backup_name = settings.read_settings(connection).get(_LEGACY_OFFER_KEY)
    if backup_name:
        for backup_path in directory.glob(f"{FILE_NAME}.backup-*"):
            if backup_path.name == backup_name:
                database.rename_file(backup_path, backups.find_unused_path(directory, "offered"))
        settings.write_settings(connection, {_LEGACY_OFFER_KEY: ""})


def archive_offered_backups(directory: Path) -> None:
    for backup_path in list_offered_backups(directory):
        backups.archive_backup(backup_path)


def restore_backup(connection: sqlite3.Connection, backup_path: Path) -> None:
    """Merge the backup at `backup_path` into `connection`.

    For a game or person in both files, the higher revision takes precedence.
    """
    with database.open_read_connection(backup_path) as source_connection, database.begin_transaction(connection):
        (max_saved_order,) = source_connection.execute("SELECT max(saved_order) FROM games").fetchone()
        for (game_id,) in source_connection.execute("SELECT id FROM games").fetchall():
            local_game = games.read_game(connection, game_id)
            backup_slot = games.read_slot(source_connection, game_id)
            if not isinstance(local_game, SavedGame) or local_game.slot.revision < backup_slot.revision:
                if isinstance(local_game, SavedGame) and local_game.is_started:
                    _preserve_diverged_game(connection, local_game, backup_slot)
                games.delete_game(connection, game_id)
                _copy_rows(source_connection, connection, "games", "id = ?", game_id)
                _copy_rows(source_connection, connection, "seats", "game = ?", game_id)
                _copy_rows(source_connection, connection, "results", "game = ?", game_id)
                reorder_statement = "UPDATE games SET saved_order = saved_order - ? WHERE id = ?"
                connection.execute(reorder_statement, (max_saved_order, game_id))
        _copy_rows(source_connection, connection, "tries")
        _copy_rows(source_connection, connection, "shared_results")
        for answer_row in puzzle_answers.read_answer_rows(source_connection):
            puzzle_answers.merge_answer(connection, *answer_row)
        # A purge removes deleted people from backups too, so a matching id that remains in the backup is another
        # person.
        is_purged = person_deletion.PURGE_MARKER_KEY not in settings.read_settings(connection)
        delete_outdated_statement = "DELETE FROM people WHERE id = ? AND (revision <= ? OR (same_as = '' AND ?))"
        for person_id, revision in source_connection.execute("SELECT id, revision FROM people").fetchall():
            connection.execute(delete_outdated_statement, (person_id, revision, is_purged))
        _copy_rows(source_connection, connection, "people")
        _copy_rows(source_connection, connection, "person_keys")
        canonical_ids = {person.id: person.canonical_id for person in people.read_people(connection).values()}
        entered_game_merging.merge_games(source_connection, connection, canonical_ids)
        for game_id in people.replace_duplicate_players(connection):
            games.increment_revision(connection, game_id)
        # Frees `days` rows that later attempts have occupied since the backup.
        attempts.resolve_first_attempts(connection)
        _copy_rows(source_connection, connection, "days")
        attempts.resolve_first_attempts(connection)
        backup_settings = settings.read_settings(source_connection)
        for setting_key in (database.FILE_ID_KEY, _LEGACY_OFFER_KEY, person_deletion.PURGE_MARKER_KEY):
            backup_settings.pop(setting_key, None)
        settings.write_settings(connection, backup_settings, should_overwrite=False)


def _preserve_diverged_game(connection: sqlite3.Connection, game: SavedGame, backup_slot: StorageSlot) -> None:
    """Store `game` as a replay under a new id, unless the moves in `backup_slot` extend its moves."""
    if not backup_slot.progress.starts_with(game.progress):
        replay_copy = replace(game, slot=StorageSlot(games.create_copy_id(game.id), revision=1, is_replay=True))
        games.upsert_game(connection, replay_copy)
        results.write_results(connection, replay_copy)
        connection.execute("DELETE FROM days WHERE game = ?", (game.id,))


def _copy_rows(
    source_connection: sqlite3.Connection,
    target_connection: sqlite3.Connection,
    table_name: str,
    sql_condition: str = "1",
    *sql_parameters: object,
) -> None:
    source_cursor = source_connection.execute(f"SELECT * FROM {table_name} WHERE {sql_condition}", sql_parameters)
    placeholders = ", ".join("?" * len(source_cursor.description))
    target_connection.executemany(f"INSERT OR IGNORE INTO {table_name} VALUES ({placeholders})", source_cursor)
