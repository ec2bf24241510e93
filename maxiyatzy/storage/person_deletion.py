"""Deletes a person so that their name remains in none of the game's files.

Database rows are deleted immediately. Purging free pages and copies is slower, so a setting marks it as pending, and an
interrupted purge resumes at the next start.
"""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from maxiyatzy.entities.people import generate_person_id, is_default_name
from maxiyatzy.rules import challenge_token
from maxiyatzy.storage import backups, database, entered_games, games, people, schema, settings, shared_results
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.people import IS_PERSON_SQL

PURGE_MARKER_KEY = "to_forget"  # setting key; the value holds a hash of each deleted name
_SCAN_CHUNK_BYTES = 1 << 20
_IS_PLAYED_SEED_SQL = f"seed IN (SELECT seed FROM tries WHERE {IS_PERSON_SQL})"


def mark_purge_pending(connection: sqlite3.Connection, person_id: str) -> None:
    """Append a hash of each name of `person_id` to the `PURGE_MARKER_KEY` setting.

    Call this before `delete_person` erases the names.
    """
    pending_hashes = read_purge_marker(connection).split()
    name_hashes = map(generate_person_id, read_person_names(connection, person_id))
    # The dash makes each marker distinct.
    settings.write_settings(connection, {PURGE_MARKER_KEY: " ".join([*pending_hashes, *name_hashes, "-"])})


def delete_person(connection: sqlite3.Connection, person_id: str) -> None:
    """Delete `person_id` and the games that include no other person.

    In a shared game, the person's seat becomes a guest.
    """
    person_names = read_person_names(connection, person_id)
    _anonymize_challenges(connection, person_id, person_names)
    anonymize_statement = f"UPDATE OR REPLACE shared_results SET name = '' WHERE name = ?2 AND {_IS_PLAYED_SEED_SQL}"
    connection.executemany(anonymize_statement, [(person_id, name) for name in person_names])
    for game_id, is_shared in people.read_person_games(connection, person_id).items():
        if not is_shared:
            shared_results.delete_results_of_game(connection, game_id)
            games.delete_game(connection, game_id)
            entered_games.delete_game(connection, game_id)
    for name, setting_value in settings.read_settings(connection).items():  # the New game page stores its seats as JSON
        if any(json.dumps(identifier) in str(setting_value) for identifier in (person_id, *person_names)):
            connection.execute("DELETE FROM settings WHERE name = ?", (name,))
    people.anonymize_person(connection, person_id)


def delete_corrupt_copies(connection: sqlite3.Connection, directory: Path, person_id: str) -> None:
    """Delete the quarantined files in `directory` that contain a name of `person_id`.

    A file with a `people` table must also contain `person_id`. Call this before `delete_person`: a corrupt file can't
    be edited, and the names are unknown after the deletion.
    """
    person_names = read_person_names(connection, person_id)
    for path in directory.glob(f"{FILE_NAME}.damaged-*"):
        file_bytes = path.read_bytes()
        # Early formats have no ids.
        may_contain_person = person_id.encode() in file_bytes or b"TABLE people" not in file_bytes
        if may_contain_person and contains_name(path, person_names):
            path.unlink()


def read_purge_marker(connection: sqlite3.Connection) -> str:
    """Return the purge marker to pass to `purge_copies`."""
    return str(settings.read_settings(connection).get(PURGE_MARKER_KEY, ""))


def contains_name(path: Path, names: Iterable[str]) -> bool:
    """Return whether any of `names` occurs in the bytes of the file at `path`, including its unused space."""
    encoded_names = [name.encode(errors="replace") for name in names]
    overlap_length = max(map(len, encoded_names), default=1)
    with path.open("rb") as file:
        previous_bytes = b""
        while chunk := file.read(_SCAN_CHUNK_BYTES):
            if any(name in previous_bytes + chunk for name in encoded_names):
                return True
            previous_bytes = chunk[-overlap_length:]
    return False


def purge_copies(directory: Path, purge_marker: str) -> None:
    """Remove deleted people from every copy of the save file in `directory`, and clear `purge_marker`.

    Call this with the directory lock held, after a new backup. Older backup generations and pre-migration copies are
    deleted. Archived and offered backups are purged, or deleted if unreadable.
    """
    if not (directory / FILE_NAME).exists():
        return
    for old_backup_path in (*backups.list_backups(directory)[1:], *directory.glob(f"{FILE_NAME}.format-*")):
        old_backup_path.unlink()
    with database.open_connection(directory / FILE_NAME) as connection:
        deleted_ids = {person.id for person in people.read_people(connection).values() if not person.canonical_id}
        for copy_kind in ("backup", "offered"):
            for copy_path in directory.glob(f"{FILE_NAME}.{copy_kind}-*[0-9]"):
                _purge_copy(copy_path, deleted_ids, purge_marker.split())
        connection.execute(
            "DELETE FROM settings WHERE name = ? AND value = ?", (PURGE_MARKER_KEY, json.dumps(purge_marker))
        )


def _purge_copy(copy_path: Path, deleted_ids: set[str], name_hashes: list[str]) -> None:
    """Delete from `copy_path` each person with an id in `deleted_ids` and a name hash in `name_hashes`.

    Ids derive from a person's original name, so in a copy of another save the same id can denote someone else. An
    invalid database is deleted instead.
    """
    if not database.is_valid_database(copy_path):
        copy_path.unlink()
        return
    with database.open_connection(copy_path) as connection:
        with database.begin_transaction(connection):
            schema.migrate_schema(connection, database.read_format_version(connection))
            for person in people.read_people(connection).values():
                if person.id in deleted_ids and person.is_active and generate_person_id(person.name) in name_hashes:
                    delete_person(connection, person.id)
        connection.execute("VACUUM")


def read_person_names(connection: sqlite3.Connection, person_id: str) -> set[str]:
    """Return every non-default name that `person_id` has in any seat and in the `people` table."""
    query = f"""SELECT name FROM seats WHERE {IS_PERSON_SQL} UNION SELECT name FROM people WHERE same_as = ?1
                UNION SELECT name FROM entered_results WHERE {IS_PERSON_SQL}"""
    stored_names = (name for (name,) in connection.execute(query, (person_id,)) if isinstance(name, str))
    return {name for name in stored_names if name and not is_default_name(name)}


def _anonymize_challenges(connection: sqlite3.Connection, person_id: str, person_names: set[str]) -> None:
    """Anonymize each challenge whose sender is in `person_names` and whose seed `person_id` played.

    These are the person's own tokens, which other local players have accepted.
    """
    for game in games.load_games(connection, f"challenge != '' AND {_IS_PLAYED_SEED_SQL}", person_id):
        received_challenge = game.log.setup.challenge
        if received_challenge and received_challenge.log.setup.players[0].name in person_names:
            token = challenge_token.encode_challenge(received_challenge.anonymized)
            connection.execute("UPDATE games SET challenge = ? WHERE id = ?", (token, game.id))
            games.increment_revision(connection, game.id)
