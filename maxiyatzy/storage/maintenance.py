"""Deferred work that must not delay writes: backups, and purging a deleted person's data."""

import sqlite3
from collections.abc import Callable
from functools import partial

from maxiyatzy.entities.notices import Notice, NoticeCode, StorageError
from maxiyatzy.storage import backups, person_deletion
from maxiyatzy.storage.errors import SuspectedCorruptionError, translate_errors
from maxiyatzy.storage.save_file import SaveFile
from maxiyatzy.storage.workers import StorageWorkers

# A move can't interrupt the end of a VACUUM. A larger file is therefore vacuumed only if a deleted name is found in it.
MAX_UNCONDITIONAL_VACUUM_BYTES = 5_000_000


class MaintenanceScheduler:
    """Schedules each maintenance step on the appropriate storage thread."""

    def __init__(self, save_file: SaveFile, workers: StorageWorkers, schedule_retry: Callable[[], object]) -> None:
        self._save_file = save_file
        self._workers = workers
        self._schedule_retry = schedule_retry
        self._is_backup_queued = False
        self._is_delay_reported = False

    def schedule_backup(self) -> None:
        """Queue a backup. Requests made while a backup is running are coalesced into one."""
        if not self._is_backup_queued:
            self._is_backup_queued = True
            self._workers.submit_background_job(self._run_backup)

    def schedule_purge(self) -> None:
        """Queue a purge if a person has been deleted since the previous one."""
        if self._save_file.is_purge_pending:
            self._save_file.is_purge_pending = False
            self._workers.submit_read(partial(self._purge_free_pages, self._save_file.deleted_names))

    def _run_backup(self) -> None:
        self._is_backup_queued = False
        try:
            self._save_file.create_backup()
        except SuspectedCorruptionError:
            self._workers.submit_read(self._run_backup_with_recovery)
        except StorageError as error:  # only the backup failed; the writes are committed
            self._save_file.notify(Notice(NoticeCode.BACKUP_FAILED, str(error)))

    def _run_backup_with_recovery(self) -> None:
        """Retry the backup on the writer thread, the only thread allowed to replace a corrupt file."""
        try:
            self._save_file.run_with_connection(lambda _connection: self._save_file.create_backup())
        except StorageError as error:
            self._save_file.notify(Notice(NoticeCode.BACKUP_FAILED, str(error)))

    def _purge_free_pages(self, deleted_names: frozenset[str] | None) -> None:
        """Vacuum the file to clear its unused space, unless it is large and `deleted_names` is known."""

        def run_vacuum(connection: sqlite3.Connection) -> tuple[str, frozenset[str]]:
            purge_marker = person_deletion.read_purge_marker(connection)
            (size_bytes,) = connection.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
            if deleted_names is not None and size_bytes > MAX_UNCONDITIONAL_VACUUM_BYTES:
                return purge_marker, deleted_names
            with self._workers.allow_preemption(connection):
                connection.execute("VACUUM")
            return purge_marker, frozenset()

        try:
            purge_marker, unchecked_names = self._save_file.run_with_connection(run_vacuum)
            self._workers.submit_background_job(partial(self._purge_copies, purge_marker, unchecked_names))
        except StorageError as error:
            self._defer_purge(error)

    def _purge_copies(self, purge_marker: str, unchecked_names: frozenset[str]) -> None:
        """Back up the file and purge its copies. If the backup has one of `unchecked_names`, vacuum first instead."""
        directory = self._save_file.directory
        try:
            self._save_file.create_backup()
            with translate_errors(), self._save_file.lock_directory():
                # The backup has the same pages. Closing the save file itself would release this process's locks on it.
                newest_backup_paths = backups.list_backups(directory)[:1] if unchecked_names else []
                needs_vacuum = any(person_deletion.contains_name(path, unchecked_names) for path in newest_backup_paths)
                if not needs_vacuum:
                    person_deletion.purge_copies(directory, purge_marker)
            if needs_vacuum:
                self._workers.submit_read(partial(self._purge_free_pages, None))
        except StorageError as error:
            self._workers.submit_read(partial(self._defer_purge, error))
        else:
            self._is_delay_reported = False

    def _defer_purge(self, error: StorageError) -> None:
        self._save_file.is_purge_pending = True
        if not self._is_delay_reported:
            self._is_delay_reported = True
            self._save_file.notify(Notice(NoticeCode.DELETE_DELAYED, str(error)))
        self._schedule_retry()
