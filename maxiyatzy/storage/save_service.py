"""Asynchronous access to the save file, which keeps disk I/O off the main thread."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from maxiyatzy.entities.notices import Notice, NoticeCode, StorageError
from maxiyatzy.entities.people import PeopleById
from maxiyatzy.entities.raw_game import RawGame, UnreadableGame
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.storage import database, exporting, games, people, person_deletion, recovery, settings
from maxiyatzy.storage.errors import NewerFormatError
from maxiyatzy.storage.maintenance import MaintenanceScheduler
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.queries import Query
from maxiyatzy.storage.save_file import SaveFile
from maxiyatzy.storage.workers import PreemptedError, StorageWorkers

T = TypeVar("T")
RETRY_INTERVAL_S = 2.0


@dataclass(frozen=True)
class SaveContents:
    """The settings, unfinished games and people that a process loads from the save file."""

    settings: dict[str, SettingValue] = field(default_factory=dict)
    unfinished_games: list[RawGame] = field(default_factory=list)  # most recently played first
    unreadable_games: list[UnreadableGame] = field(default_factory=list)
    people: PeopleById = field(default_factory=dict)


class SaveService:
    """Executes write operations in order. A failed one produces a notice and is retried until it commits."""

    def __init__(self, directory: Path, executor: Executor | None = None) -> None:
        self.directory = directory
        self.notices: deque[Notice] = deque()
        self.failure: Notice | None = None  # set while saving is failing
        self.results_revision = 0  # incremented whenever the finished games change
        self.commit_count = 0
        self._save_file = SaveFile(directory, self.notices.append)
        self._workers = StorageWorkers(executor)
        self._maintenance = MaintenanceScheduler(self._save_file, self._workers, self._schedule_retry)
        self._last_commit_future: Future[None] | None = None
        self._retry_at: float | None = None
        # After initialization, only the writer thread accesses these.
        self._pending_operations: deque[tuple[WriteOperation, list[Future[None]]]] = deque()
        self._is_closed = False
        self.initial_contents = self._read_initial_contents()

    @property
    def is_busy(self) -> bool:
        """Whether a job is in progress, or a retry is waiting for `retry_writes_if_due`."""
        return self._workers.is_busy or self._is_retry_due

    @property
    def stored_people(self) -> PeopleById | None:
        """The people as last read from the file, or None while an uncommitted write could make them stale."""
        is_committed = self._last_commit_future is None or self._last_commit_future.done()
        return self._save_file.cached_people if is_committed and not self.failure else None

    @property
    def backup_offer_count(self) -> int:
        """A counter that is incremented whenever a backup is offered for restoring."""
        return self._save_file.backup_offer_count

    def retry_writes_if_due(self) -> None:
        if self._is_retry_due:
            self._retry_at = None
            self._workers.submit_write(self._flush_pending_operations)

    def submit_operation(self, operation: WriteOperation) -> Future[None]:
        """Queue `operation`. The future completes when it, or an operation that supersedes it, is committed."""
        commit_future: Future[None] = Future()
        self._last_commit_future = commit_future
        self._workers.submit_write(partial(self._enqueue_operation, operation, commit_future))
        return commit_future

    def with_current_slot(self, game: SavedGame) -> SavedGame:
        """Return `game`, with its slot updated if a write changed its id, made it a replay or found it deleted."""
        new_slot = self._save_file.get_slot(game)
        get_slot_status = attrgetter("id", "is_replay", "is_deleted")
        return game if get_slot_status(game.slot) == get_slot_status(new_slot) else replace(game, slot=new_slot)

    def submit_query(self, query: Query[T]) -> Future[T]:
        """Run `query` after all queued writes. The future raises `StorageError` if the file can't be read."""
        return self._submit_read(query.execute_query)

    def submit_export(self, export_path: Path) -> Future[tuple[int, list[UnreadableGame]]]:
        """Export the save file to `export_path` after all queued writes, without blocking later ones.

        The future raises `StorageError` on failure.
        """
        export_future: Future[tuple[int, list[UnreadableGame]]] = Future()

        def run_export() -> None:
            try:
                export_future.set_result(exporting.export_save_file(self.directory, export_path))
            except StorageError as error:
                export_future.set_exception(error)

        self._workers.submit_read(lambda: self._workers.submit_background_job(run_export))
        return export_future

    def read_contents(self) -> Future[SaveContents]:
        return self._submit_read(self._load_contents)

    def read_setting(self, setting_key: str) -> SettingValue:
        """Read `setting_key` synchronously. Returns "" if it is unset or the file is inaccessible."""
        save_path = self.directory / database.FILE_NAME
        with suppress(StorageError, OSError):
            if save_path.exists():
                with database.open_connection(save_path) as connection:
                    return settings.read_settings(connection).get(setting_key, "")
        return ""

    def wait_until_idle(self) -> None:
        self._workers.wait_until_idle()

    def close(self) -> bool:
        """Retry pending writes once, stop the workers, and return whether every write is committed."""
        if not self._is_closed:
            self._workers.submit_write(self._flush_and_close)
            self._workers.shutdown_executors()
        return not self._pending_operations

    @property
    def _is_retry_due(self) -> bool:
        retry_at = self._retry_at
        return retry_at is not None and time.monotonic() >= retry_at and not self._is_closed

    def _submit_read(self, read_function: Callable[[sqlite3.Connection], T]) -> Future[T]:
        result_future: Future[T] = Future()

        def read_in_transaction(connection: sqlite3.Connection) -> T:
            with self._workers.allow_preemption(connection), database.begin_transaction(connection, is_write=False):
                return read_function(connection)

        def run_job() -> None:
            if self._is_closed:  # the result has no consumer after shutdown
                result_future.cancel()
                return
            try:
                result_future.set_result(self._save_file.run_with_connection(read_in_transaction))
            except PreemptedError:
                raise
            except Exception as error:
                result_future.set_exception(error)
                if not isinstance(error, StorageError):  # a programming error
                    raise

        self._workers.submit_read(run_job)
        return result_future

    def _read_initial_contents(self) -> SaveContents:
        def migrate_offer_and_load_contents(connection: sqlite3.Connection) -> SaveContents:
            with suppress(OSError):  # retried at the next start if the directory is not writable
                recovery.migrate_legacy_offer(connection, self.directory)
            with database.begin_transaction(connection, is_write=False):
                return self._load_contents(connection)

        try:
            save_contents = self._save_file.run_with_connection(migrate_offer_and_load_contents)
        except StorageError as error:
            save_contents = SaveContents()
            self._handle_failure(error)
        self._save_file.backup_offer_count = int(bool(recovery.list_offered_backups(self.directory)))
        self.notices.extend(Notice(NoticeCode.UNREADABLE_GAME, game.cause) for game in save_contents.unreadable_games)
        self._save_file.is_purge_pending = person_deletion.PURGE_MARKER_KEY in save_contents.settings
        if self._save_file.is_purge_pending:
            self._save_file.deleted_names = None
        self._maintenance.schedule_purge()
        return save_contents

    def _load_contents(self, connection: sqlite3.Connection) -> SaveContents:
        # The reads below would miss an older file that declares the current format.
        connection.execute("SELECT 1 FROM entered_results, shared_results LIMIT 0")
        raw_games = games.read_unfinished_games(connection)
        save_contents = SaveContents(
            settings.read_settings(connection),
            [game for game in raw_games if isinstance(game, RawGame)],
            [game for game in raw_games if isinstance(game, UnreadableGame)],
            people.read_people(connection),
        )
        self._save_file.cached_people = save_contents.people
        self._save_file.replace_cache(save_contents.settings, save_contents.unfinished_games)
        return save_contents

    def _enqueue_operation(self, operation: WriteOperation, commit_future: Future[None]) -> None:
        superseded_futures = [
            future
            for pending_operation, commit_futures in self._pending_operations
            if operation.can_supersede(pending_operation)
            for future in commit_futures
        ]
        self._pending_operations = deque(
            entry for entry in self._pending_operations if not operation.can_supersede(entry[0])
        )
        self._pending_operations.append((operation, [*superseded_futures, commit_future]))
        self._flush_pending_operations()
        if self.failure and operation.delay_notice_code:
            self.notices.append(Notice(operation.delay_notice_code, self.failure.detail))

    def _flush_pending_operations(self) -> None:
        try:
            self._save_file.run_with_connection(self._execute_pending_operations)
        except StorageError as error:
            self._handle_failure(error)
            return
        if self.failure:
            self.failure = None
            self.notices.append(Notice(NoticeCode.SAVING_RESUMED))
        self._maintenance.schedule_purge()

    def _execute_pending_operations(self, connection: sqlite3.Connection) -> None:
        while self._pending_operations:
            operation, commit_futures = self._pending_operations[0]
            operation.execute_write(connection, self._save_file)
            self._pending_operations.popleft()
            if operation.needs_backup:
                self._maintenance.schedule_backup()
            self.commit_count += 1
            self.results_revision += operation.alters_results
            for commit_future in commit_futures:
                commit_future.set_result(None)

    def _handle_failure(self, error: StorageError) -> None:
        if not self.failure:
            notice_code = NoticeCode.NEWER_FORMAT if isinstance(error, NewerFormatError) else NoticeCode.CANNOT_SAVE
            self.failure = Notice(notice_code, str(error))
            self.notices.append(self.failure)
        self._schedule_retry()

    def _schedule_retry(self) -> None:
        self._retry_at = time.monotonic() + RETRY_INTERVAL_S

    def _flush_and_close(self) -> None:
        self._is_closed = True
        self._flush_pending_operations()
