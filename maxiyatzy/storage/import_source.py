"""Validates and opens the source file of an import, which is never modified."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from maxiyatzy.entities.import_summary import MAX_IMPORT_SIZE_MB, ImportErrorCode, ImportRejectedError
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.storage import database
from maxiyatzy.storage.errors import NewerFormatError, SuspectedCorruptionError

_SQLITE_HEADER = b"SQLite format 3\0"


def is_database_file(path: Path) -> bool:
    """Return whether `path` has SQLite's header. Raises `ImportRejectedError` if it is unreadable or too large."""
    try:
        if path.stat().st_size > MAX_IMPORT_SIZE_MB * 1_000_000:
            raise ImportRejectedError(ImportErrorCode.TOO_LARGE)
        if not path.is_file():
            raise ImportRejectedError(ImportErrorCode.NOT_A_SAVE_FILE)
        with path.open("rb") as source_file:
            return source_file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError as error:
        raise ImportRejectedError(ImportErrorCode.INACCESSIBLE, error.strerror or str(error)) from None


@contextmanager
def open_import_source(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection to the database at `path`, migrated to the current format. Raises `ImportRejectedError`."""
    with ExitStack() as exit_stack:
        try:
            _validate_source_file(path)
            source_connection = exit_stack.enter_context(database.open_read_connection(path))
            source_connection.execute("BEGIN")  # the file may be the save of a running game
        except NewerFormatError:
            raise ImportRejectedError(ImportErrorCode.UNSUPPORTED_VERSION) from None
        except SuspectedCorruptionError:
            raise ImportRejectedError(ImportErrorCode.CORRUPT) from None
        except StorageError as error:
            raise ImportRejectedError(ImportErrorCode.INACCESSIBLE, str(error)) from None
        yield source_connection


def _validate_source_file(path: Path) -> None:
    with database.open_connection(path) as source_connection:
        table_rows = source_connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        table_names = {name for (name,) in table_rows}
        if not table_names >= {"games", "settings"}:
            raise ImportRejectedError(ImportErrorCode.NOT_A_SAVE_FILE)
        if source_connection.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
            raise ImportRejectedError(ImportErrorCode.NOT_A_SAVE_FILE)  # a migration would execute them
        database.check_integrity(source_connection)
