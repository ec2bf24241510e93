"""Exports a copy of the save file without machine-specific data."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from maxiyatzy.entities.import_summary import ProgressCallback, ignore_progress
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.raw_game import RawGame, UnreadableGame
from maxiyatzy.storage import database, games, results, settings
from maxiyatzy.storage.errors import SuspectedCorruptionError, translate_errors

# Settings included in an export. The others are specific to this display and audio device, or hold phone credentials.
PORTABLE_SETTINGS = (
    "language", "hints", "warning", "dice_colour", "season", "high_contrast", "numerals", "speed",
    "house_rules", "knows_grab", "knows_keep", "knows_write", "knows_gold_star", "knows_hollow_star", "knows_guide",
)  # fmt: skip


def export_save_file(
    save_directory: Path, export_path: Path, on_progress: ProgressCallback = ignore_progress
) -> tuple[int, list[UnreadableGame]]:
    """Export the save file in `save_directory` to `export_path`.

    Returns the number of exported games and the unreadable games that were skipped. Raises `StorageError`.
    """
    save_path = save_directory / database.FILE_NAME
    temp_path = export_path.with_name(f"{export_path.name}.draft")
    with translate_errors():
        if not save_path.exists():
            raise StorageError(f"nothing is saved in {save_directory}")
        if export_path.name.startswith(database.FILE_NAME) and export_path.parent.resolve() == save_directory.resolve():
            raise StorageError("that name is the save file's own")
        if _is_save_file(export_path):
            raise StorageError("it is a save file or a backup, and would be lost; import adds games to a save")
        try:
            temp_path.write_bytes(b"")
            with database.open_read_connection(save_path) as connection:
                database.copy_database(connection, temp_path)
            with database.open_connection(temp_path) as export_connection:
                export_summary = _delete_non_portable_data(export_connection, on_progress)
            database.rename_file(temp_path, export_path)
        finally:
            temp_path.unlink(missing_ok=True)
    return export_summary


def _is_save_file(path: Path) -> bool:
    """Return whether `path` is an existing save file or backup.

    That is a file whose name starts with `FILE_NAME`, or whose settings contain `FILE_ID_KEY`; exports omit that key.
    """
    if not path.is_file():
        return False
    if path.name.casefold().startswith(database.FILE_NAME):
        return True
    with suppress(SuspectedCorruptionError), database.open_connection(path) as connection:
        return database.FILE_ID_KEY in settings.read_settings(connection)
    return False


def _delete_non_portable_data(
    connection: sqlite3.Connection, on_progress: ProgressCallback
) -> tuple[int, list[UnreadableGame]]:
    """Delete non-portable settings, unstarted games and unreadable games.

    An unreadable game would make an import reject the whole file.
    """
    skipped_games = []
    with database.begin_transaction(connection):
        placeholders = ", ".join("?" * len(PORTABLE_SETTINGS))
        connection.execute(f"DELETE FROM settings WHERE name NOT IN ({placeholders})", PORTABLE_SETTINGS)
        connection.execute("DELETE FROM games WHERE moves = ''")
        (total_count,) = connection.execute("SELECT count(*) FROM games").fetchone()
        for game_index, (rowid, raw_game) in enumerate(games.iter_raw_games(connection)):
            on_progress(game_index + 1, total_count)
            if isinstance(raw_game, RawGame) and results.read_verified_results(connection, raw_game.id):
                continue
            if isinstance(game := raw_game.load_game(), UnreadableGame):
                skipped_games.append(game)
                connection.execute("DELETE FROM games WHERE rowid = ?", (rowid,))
    connection.execute("VACUUM")  # otherwise deleted data could remain in free pages
    (entered_count,) = connection.execute("SELECT count(*) FROM entered_results WHERE seat = 0").fetchone()
    return total_count - len(skipped_games) + entered_count, skipped_games
