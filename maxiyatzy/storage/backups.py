"""Rotating backups, created when games finish. Callers must hold the directory lock."""

import itertools
import sqlite3
from pathlib import Path

from maxiyatzy.entities.people import GUEST_NAME
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.storage import database, games
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.errors import SuspectedCorruptionError
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL

_GENERATION_FILE_NAMES = (f"{FILE_NAME}.backup", f"{FILE_NAME}.backup.2", f"{FILE_NAME}.backup.3")  # newest first
# Every write changes both a game's revision and its timestamp, so a game that retains either must be identical.
_UNMODIFIED_GAME_IDS_SQL = """SELECT id FROM before.games AS old JOIN games AS new USING (id)
                WHERE old.revision = new.revision OR old.played = new.played"""
_RESULT_COLUMNS = """game, seat, finished, rules, person, bot, assisted, replayed, real_dice, off_record, rank, total,
                     bonus, points, faces, head_start, ended_early, unranked"""
_DATA_LOSS_QUERIES = (
    f"SELECT * FROM before.games WHERE id IN ({_UNMODIFIED_GAME_IDS_SQL}) EXCEPT SELECT * FROM games",
    # Only deleting a person changes the name in their seats.
    f"""SELECT 1 FROM before.seats AS old LEFT JOIN seats AS new USING (game, seat)
        WHERE game IN ({_UNMODIFIED_GAME_IDS_SQL}) AND (
            (old.bot, old.person, old.colour, old.head_start) IS NOT (new.bot, new.person, new.colour, new.head_start)
            OR new.name NOT IN ('{GUEST_NAME}', old.name))""",
    f"""SELECT {_RESULT_COLUMNS} FROM before.results WHERE game IN ({_UNMODIFIED_GAME_IDS_SQL})
        EXCEPT SELECT {_RESULT_COLUMNS} FROM results""",
    f"""SELECT 1 FROM before.results AS old JOIN results AS new USING (game, seat)
        WHERE game IN ({_UNMODIFIED_GAME_IDS_SQL}) AND new.name NOT IN ('{GUEST_NAME}', old.name)""",
    f"SELECT * FROM before.days WHERE game IN ({_UNMODIFIED_GAME_IDS_SQL}) EXCEPT SELECT * FROM days",
    """SELECT * FROM before.people AS old WHERE NOT EXISTS (
           SELECT 1 FROM people AS new WHERE new.id = old.id AND new.revision > old.revision)
       EXCEPT SELECT * FROM people""",
    f"""SELECT 1 FROM before.answers AS old LEFT JOIN answers AS new USING (person, puzzle)
        WHERE {CANONICAL_PERSON_SQL} != '' AND coalesce(new.is_right, -1) NOT IN (old.is_right, 1)
        AND NOT coalesce(new.answered < old.answered, 0)""",
    # An entered game is never edited, but its players can be anonymized and restored.
    f"""SELECT 1 FROM before.entered_results AS old LEFT JOIN entered_results AS new USING (game, seat)
        WHERE game IN (SELECT game FROM entered_results) AND (
            (old.started, old.rules, old.ended_early, old.bot, old.head_start, old.total)
                IS NOT (new.started, new.rules, new.ended_early, new.bot, new.head_start, new.total)
            OR (old.name, old.person) != (new.name, new.person) AND '{GUEST_NAME}' NOT IN (old.name, new.name))""",
    # The integrity check verifies the key columns against their index.
    """SELECT 1 FROM before.shared_results AS old JOIN shared_results AS new USING (seed, rules, token, name)
       WHERE old.total IS NOT new.total""",
)


def list_backups(directory: Path) -> list[Path]:
    """Return the paths of the existing backup generations, newest first."""
    return [directory / name for name in _GENERATION_FILE_NAMES if (directory / name).exists()]


def create_backup(connection: sqlite3.Connection, directory: Path) -> Path | None:
    """Write an integrity-checked backup of `connection` to `directory`, and rotate the older ones.

    If the save file differs from the previous backup in a game that hasn't been played since, either file could be the
    correct one. That backup is then archived, and its new path is returned. Otherwise the result is None.
    """
    generation_paths = [directory / name for name in _GENERATION_FILE_NAMES]
    with database.create_temp_file(generation_paths[0]) as temp_path:
        database.copy_database(connection, temp_path)
        previous_backup_path = next(iter(list_backups(directory)), None)
        archived_path = None
        if previous_backup_path and _has_data_loss(temp_path, previous_backup_path):
            archived_path = archive_backup(previous_backup_path)
        for older_path, newer_path in itertools.pairwise(reversed(generation_paths)):
            if newer_path.exists():
                database.rename_file(newer_path, older_path)
        database.rename_file(temp_path, generation_paths[0])
    return archived_path


def archive_backup(backup_path: Path) -> Path:
    """Rename `backup_path` so that rotation never overwrites it, and return the new path."""
    return database.rename_file(backup_path, find_unused_path(backup_path.parent, "backup"))


def find_unused_path(directory: Path, copy_kind: str) -> Path:
    candidate_paths = (directory / f"{FILE_NAME}.{copy_kind}-{number}" for number in itertools.count(1))
    return next(path for path in candidate_paths if not path.exists())


def delete_all_copies(directory: Path) -> None:
    """Delete every backup, quarantined, temporary and pre-migration copy of the save file in `directory`."""
    for copy_kind in ("backup", "damaged", "draft", "format", "offered"):
        for path in directory.glob(f"{FILE_NAME}.{copy_kind}*"):
            path.unlink()


def _has_data_loss(temp_path: Path, previous_backup_path: Path) -> bool:
    try:
        with database.open_connection(temp_path) as connection:
            connection.execute("ATTACH ? AS before", (str(previous_backup_path),))
            if any(connection.execute(query).fetchone() for query in _DATA_LOSS_QUERIES):
                return True
            sql_condition = f"id IN (SELECT id FROM before.games EXCEPT {_UNMODIFIED_GAME_IDS_SQL})"
            modified_games = games.fetch_games(connection, sql_condition)
            return any(isinstance(game.load_game(), UnreadableGame) for game in modified_games)
    except SuspectedCorruptionError:  # the new copy passed its check, so the previous backup is corrupt or outdated
        return False
