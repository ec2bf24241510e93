"""The `WriteOperation` base class and the operations on the whole save file. Failed ones can be retried."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import ClassVar

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.rules import dice_rng
from maxiyatzy.storage import attempts, backups, database, recovery, settings
from maxiyatzy.storage.save_file import SaveFile

_ERASED_TABLES = (
    "shared_results", "entered_results", "results", "seats", "games", "people", "person_keys", "answers", "days",
)  # fmt: skip


class WriteOperation(ABC):
    """A retryable write to the save file."""

    delay_notice_code: ClassVar[NoticeCode | None] = None  # additional notice to show if saving is failing

    @abstractmethod
    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None: ...

    @property
    def needs_backup(self) -> bool:
        return False

    @property
    def alters_results(self) -> bool:
        return self.needs_backup

    def can_supersede(self, pending_operation: "WriteOperation") -> bool:
        """Return whether this operation makes the uncommitted `pending_operation` redundant."""
        return False


@dataclass(frozen=True)
class EraseAllOperation(WriteOperation):
    """Deletes all games, people and backups. Retains the settings and which current daily seeds were played."""

    today: date
    played_seeds: frozenset[int]  # played in this process, whether or not committed
    delay_notice_code = NoticeCode.DELETE_DELAYED
    alters_results = True

    def can_supersede(self, pending_operation: WriteOperation) -> bool:
        """Return True unless `pending_operation` is a `WriteSettingsOperation`.

        On a full disk, the superseded writes would otherwise block the deletion that frees space.
        """
        return not isinstance(pending_operation, WriteSettingsOperation)

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        current_days = (self.today + timedelta(day_offset) for day_offset in (-1, 0, 1))
        current_daily_seeds = [dice_rng.derive_daily_seed(day) for day in current_days]
        with save_file.lock_directory():  # held throughout, so that no backup captures the data being erased
            # First, because deleting rows needs disk space for the journal.
            backups.delete_all_copies(save_file.directory)
            with database.begin_transaction(connection):
                for table_name in _ERASED_TABLES:
                    connection.execute(f"DELETE FROM {table_name}")
                attempts.delete_all_attempts(connection, current_daily_seeds, self.played_seeds)
        save_file.cached_games.clear()
        save_file.cached_people = {}
        connection.execute("VACUUM")


@dataclass(frozen=True)
class WriteSettingsOperation(WriteOperation):
    """Writes `values` to the `settings` table."""

    values: Mapping[str, SettingValue]

    def can_supersede(self, pending_operation: WriteOperation) -> bool:
        return (
            isinstance(pending_operation, WriteSettingsOperation)
            and pending_operation.values.keys() <= self.values.keys()
        )

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            settings.write_settings(connection, self.values)
        save_file.cached_settings |= self.values


@dataclass(frozen=True)
class RestoreBackupOperation(WriteOperation):
    """Merges the offered backups into the save file."""

    delay_notice_code = NoticeCode.RESTORE_DELAYED
    needs_backup = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with save_file.lock_directory():
            for backup_path in filter(database.is_valid_database, recovery.list_offered_backups(save_file.directory)):
                recovery.restore_backup(connection, backup_path)
            recovery.archive_offered_backups(save_file.directory)


@dataclass(frozen=True)
class DeclineBackupOperation(WriteOperation):
    """Archives the offered backups without restoring them. The files remain in the directory."""

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with save_file.lock_directory():
            recovery.archive_offered_backups(save_file.directory)
