"""Opens, creates, copies and validates the game's SQLite files."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from maxiyatzy.entities.notices import StorageError
from maxiyatzy.storage import schema, settings
from maxiyatzy.storage.errors import NewerFormatError, SuspectedCorruptionError, translate_errors
from maxiyatzy.storage.schema import FORMAT_VERSION

FILE_NAME = "maxiyatzy.db"
LOCK_TIMEOUT_S = 2.0
SYNCHRONOUS_MODE = "EXTRA"  # commits must survive a power failure
FILE_ID_KEY = "file_id"  # setting that lets a process detect that the save file was replaced
TEMP_DATABASE = ""  # SQLite's name for a temporary on-disk database, which uses little memory at any size
_PAGES_PER_COPY_STEP = 256  # a move can be committed between two copy steps
_SQLITE_BUSY = 5
_RENAME_RETRY_DELAYS_S = (0.02, 0.05, 0.1, 0.2, 0.4)


@contextmanager
def open_connection(path: Path | str, timeout_s: float = LOCK_TIMEOUT_S) -> Iterator[sqlite3.Connection]:
    with translate_errors(), closing(sqlite3.connect(path, timeout_s, isolation_level=None)) as connection:
        # Invalid UTF-8 must not abort a query.
        connection.text_factory = lambda raw_bytes: raw_bytes.decode(errors="replace")
        connection.execute(f"PRAGMA synchronous = {SYNCHRONOUS_MODE}")
        connection.execute("PRAGMA fullfsync = ON")  # on macOS, plain fsync doesn't flush the drive's cache
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # otherwise deleted text remains in free pages
        yield connection


@contextmanager
def open_read_connection(path: Path) -> Iterator[sqlite3.Connection]:
    """Open `path` without modifying it. An older format is migrated in a temporary copy."""
    with open_connection(path) as connection:
        if read_format_version(connection) == FORMAT_VERSION:
            yield connection
            return
        with open_connection(TEMP_DATABASE) as temp_connection:
            _copy_pages(connection, temp_connection)
            with begin_transaction(temp_connection):
                schema.migrate_schema(temp_connection, read_format_version(temp_connection))
            yield temp_connection


@contextmanager
def begin_transaction(connection: sqlite3.Connection, is_write: bool = True) -> Iterator[None]:
    with translate_errors(), connection:
        connection.execute("BEGIN IMMEDIATE" if is_write else "BEGIN")
        yield


@contextmanager
def acquire_file_lock(lock_path: Path, timeout_s: float = LOCK_TIMEOUT_S) -> Iterator[None]:
    """Hold an exclusive inter-process lock on `lock_path`. The OS releases it if the process exits."""
    with translate_errors():
        lock_path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(lock_path, timeout_s, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")  # no journal, so locking works on a full disk
            connection.execute("BEGIN EXCLUSIVE")
            yield


def lock_directory(directory: Path, timeout_s: float = LOCK_TIMEOUT_S) -> AbstractContextManager[None]:
    """Return the lock to hold while creating, renaming or deleting files in `directory`."""
    return acquire_file_lock(directory / "maxiyatzy.lock", timeout_s)


def rename_file(source_path: Path, target_path: Path) -> Path:
    """Rename `source_path` to `target_path`, retrying on `PermissionError`.

    Windows antivirus software can briefly lock new files.
    """
    for delay_s in _RENAME_RETRY_DELAYS_S:
        with suppress(PermissionError):
            return source_path.replace(target_path)
        time.sleep(delay_s)
    return source_path.replace(target_path)


def create_database(path: Path) -> None:
    with create_temp_file(path) as temp_path:
        with open_connection(temp_path) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            with begin_transaction(connection):
                schema.migrate_schema(connection, 0)
                settings.write_settings(connection, {FILE_ID_KEY: secrets.token_hex(8)})
        rename_file(temp_path, path)


def migrate_database(connection: sqlite3.Connection, path: Path) -> None:
    """Migrate the database at `path` to the current format, saving a copy of an older format first."""
    format_version = read_format_version(connection)
    if format_version < FORMAT_VERSION:
        with create_temp_file(path) as temp_path:
            copy_database(connection, temp_path)
            rename_file(temp_path, path.with_name(f"{path.name}.format-{format_version}"))
        with begin_transaction(connection):
            schema.migrate_schema(connection, format_version)
            schema.add_missing_checksums(connection)


@contextmanager
def create_temp_file(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file next to `path`, to be filled and then renamed.

    This ensures that a killed process never leaves a partial database under a final name.
    """
    temp_path = path.with_name(f"{FILE_NAME}.draft")
    with translate_errors():
        temp_path.write_bytes(b"")
        try:
            yield temp_path
        finally:
            temp_path.unlink(missing_ok=True)


def copy_database(connection: sqlite3.Connection, target_path: Path) -> None:
    with open_connection(target_path) as target_connection:
        _copy_pages(connection, target_connection)
        check_integrity(target_connection)
        target_connection.execute(f"PRAGMA synchronous = {SYNCHRONOUS_MODE}")
        # Forces a commit, which syncs the copy.
        target_connection.execute(f"PRAGMA user_version = {read_format_version(target_connection)}")


def check_integrity(connection: sqlite3.Connection) -> None:
    """Validate all pages, indexes and table definitions of `connection`.

    Raises `SuspectedCorruptionError` on a mismatch.
    """
    format_version = read_format_version(connection)
    (integrity_result,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if integrity_result != "ok":
        raise SuspectedCorruptionError(integrity_result)
    actual_schema = _read_schema(connection)
    if not _build_expected_schema(format_version) <= actual_schema:
        raise SuspectedCorruptionError("its tables are not the game's")
    # Migration would add them again.
    if actual_schema & (_build_expected_schema(FORMAT_VERSION) - _build_expected_schema(format_version)):
        raise SuspectedCorruptionError(f"it says that it has format {format_version}, but has parts of a later one")


def is_valid_database(path: Path) -> bool:
    """Return whether `path` is an intact save in a supported format.

    Raises `StorageError` if the file is inaccessible, because its validity is then unknown.
    """
    try:
        with open_connection(path) as connection:
            check_integrity(connection)
    except (SuspectedCorruptionError, NewerFormatError):
        return False
    return True


def read_format_version(connection: sqlite3.Connection) -> int:
    query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    format_version, schema_entry_count = connection.execute(query).fetchone()
    if format_version > FORMAT_VERSION:
        raise NewerFormatError(
            f"it has format {format_version}, and this version of the game reads up to {FORMAT_VERSION}"
        )
    if format_version < 1 or not schema_entry_count:
        raise SuspectedCorruptionError("it is not a Maxi Yatzy save" if schema_entry_count else "it is empty")
    return int(format_version)


def _copy_pages(source_connection: sqlite3.Connection, target_connection: sqlite3.Connection) -> None:
    def raise_if_locked(status_code: int, _pages_left: int, _total_page_count: int) -> None:
        if status_code == _SQLITE_BUSY:  # `backup` would otherwise retry indefinitely
            raise StorageError("database is locked")

    target_connection.execute("PRAGMA journal_mode = OFF")
    # Avoids an fsync in the last step, while the source is locked.
    target_connection.execute("PRAGMA synchronous = OFF")
    source_connection.backup(target_connection, pages=_PAGES_PER_COPY_STEP, progress=raise_if_locked)


def _read_schema(connection: sqlite3.Connection) -> set[tuple[object, ...]]:
    """Return the column and foreign key definitions of every table."""
    from_clause = "FROM sqlite_master AS entry, {}(entry.name) AS part WHERE entry.type = 'table'"
    return {
        row
        for pragma in ("pragma_table_info", "pragma_foreign_key_list")
        for row in connection.execute(f"SELECT entry.name, part.* {from_clause.format(pragma)}")
    }


@cache
def _build_expected_schema(format_version: int) -> set[tuple[object, ...]]:
    with open_connection(":memory:") as connection:
        schema.apply_migrations(connection, 0, format_version)
        return _read_schema(connection)
