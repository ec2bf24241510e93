"""Access to the save file, with recovery if it has been corrupted, replaced or deleted."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from maxiyatzy.entities.notices import Notice, NoticeCode, StorageError
from maxiyatzy.entities.people import PeopleById
from maxiyatzy.entities.raw_game import AnyGame, RawGame
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.entities.saved_game import SavedGame, StorageSlot
from maxiyatzy.storage import attempts, backups, daily_totals, database, games, people, recovery, results, settings
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.errors import SuspectedCorruptionError, translate_errors
from maxiyatzy.storage.schema import FORMAT_VERSION

T = TypeVar("T")
_RETRY_LOCK_TIMEOUT_S = 0.02


class SaveFile:
    """Opens a new connection for each action, so that it never writes to a renamed or deleted file.

    It caches the unfinished games, the people and the settings, and writes them to any file that replaces the current
    one. Only `lock_directory`, `create_backup` and `get_slot` are thread-safe.
    """

    def __init__(self, directory: Path, notify: Callable[[Notice], object]) -> None:
        self.directory = directory
        self.notify = notify
        self.cached_games: dict[str, AnyGame] = {}  # by id, most recently played last
        self.slots: dict[object, StorageSlot] = {}  # slots of the games that this process has written, by handle
        self.cached_settings: dict[str, SettingValue] = {}
        self.cached_people: PeopleById = {}
        self.backup_offer_count = 0  # incremented whenever a backup is offered
        self.is_purge_pending = False  # set after a person is deleted
        self.deleted_names: frozenset[str] | None = frozenset()  # None if an earlier process left a purge pending
        self._path = directory / FILE_NAME
        self._file_id: SettingValue | None = None  # None until the file is first opened
        self._lock_timeout_s = database.LOCK_TIMEOUT_S
        self._thread_lock = threading.Lock()

    def run_with_connection(self, action: Callable[[sqlite3.Connection], T]) -> T:
        """Call `action` with a new connection and return its result. Raises `StorageError`.

        After a failure the lock timeout is shortened, so that repeated waits don't accumulate.
        """
        try:
            with translate_errors():
                action_result = self._run_with_recovery(action)
        except StorageError:
            self._lock_timeout_s = _RETRY_LOCK_TIMEOUT_S
            raise
        self._lock_timeout_s = database.LOCK_TIMEOUT_S
        return action_result

    @contextmanager
    def lock_directory(self) -> Iterator[None]:
        """Hold the directory lock.

        Blocks with no timeout while this process's backup holds it, and times out after `_lock_timeout_s` if another
        process does.
        """
        with self._thread_lock, database.lock_directory(self.directory, self._lock_timeout_s):
            yield

    def get_slot(self, game: SavedGame) -> StorageSlot:
        return self.slots.get(game.slot.handle, game.slot)

    def cache_game(self, game: SavedGame) -> None:
        """Add `game` to the cache and evict earlier finished games, which the backup contains."""
        other_games = (cached_game for cached_game in self.cached_games.values() if cached_game.id != game.id)
        unfinished_games = (cached_game for cached_game in other_games if not _is_finished(cached_game))
        self.cached_games = {cached_game.id: cached_game for cached_game in (*unfinished_games, game)}

    def replace_cache(self, stored_settings: dict[str, SettingValue], unfinished_games: list[RawGame]) -> None:
        """Replace the cache with `stored_settings` and `unfinished_games`, ordered most recent first."""
        self.cached_settings = {name: value for name, value in stored_settings.items() if name != database.FILE_ID_KEY}
        finished_games = filter(_is_finished, self.cached_games.values())
        self.cached_games = {game.id: game for game in (*reversed(unfinished_games), *finished_games)}

    def create_backup(self) -> None:
        """Create a backup through a separate connection. Does nothing if the save file is missing."""
        with translate_errors(), self.lock_directory():
            if not self._path.exists():
                return
            with database.open_connection(self._path) as connection:
                archived_path = backups.create_backup(connection, self.directory)
        if archived_path:
            self.notify(Notice(NoticeCode.BACKUP_ARCHIVED, archived_path.name))

    def replace_file_if_corrupt(self) -> None:
        """Replace the save file if it is corrupt.

        The file is validated under the directory lock, since another process may already have replaced it.
        """
        with self.lock_directory():
            if self._path.exists() and not database.is_valid_database(self._path):
                self._create_new_file()

    def _run_with_recovery(self, action: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return self._connect_and_run_action(action)
        except SuspectedCorruptionError:
            self.replace_file_if_corrupt()
        try:
            return self._connect_and_run_action(action)
        except SuspectedCorruptionError as error:
            if self._path.exists() and database.is_valid_database(self._path):
                raise RuntimeError(f"SQL statement failed although {self._path} passes the integrity check") from error
            raise

    def _connect_and_run_action(self, action: Callable[[sqlite3.Connection], T]) -> T:
        if not self._path.exists():
            with self.lock_directory():
                if not self._path.exists():
                    self._create_new_file()
        with database.open_connection(self._path, self._lock_timeout_s) as connection:
            if database.read_format_version(connection) < FORMAT_VERSION:
                with self.lock_directory():
                    database.migrate_database(connection, self._path)
            file_id = settings.read_settings(connection).get(database.FILE_ID_KEY, "")
            if self._file_id not in (None, file_id):
                self._restore_from_cache(connection)
            self._file_id = file_id
            return action(connection)

    def _create_new_file(self) -> None:
        had_backups = bool(backups.list_backups(self.directory))
        quarantine_path = recovery.quarantine_save_file(self.directory)
        has_offered_backup = bool(recovery.list_offered_backups(self.directory))
        if had_backups and has_offered_backup:
            self.backup_offer_count += 1
        if quarantine_path:
            self.notify(Notice(NoticeCode.FILE_QUARANTINED, quarantine_path.name))
        database.create_database(self._path)
        was_in_use = self._file_id is not None
        if was_in_use and not quarantine_path and not has_offered_backup:
            self.notify(Notice(NoticeCode.FILE_MISSING))

    def _restore_from_cache(self, connection: sqlite3.Connection) -> None:
        with database.begin_transaction(connection):
            settings.write_settings(connection, self.cached_settings, should_overwrite=False)
            people.insert_people(connection, self.cached_people.values())
            for game in (cached_game.load_game() for cached_game in self.cached_games.values()):
                if isinstance(game, SavedGame) and games.read_slot(connection, game.id).revision < game.slot.revision:
                    persist_game(connection, game)


def persist_game(connection: sqlite3.Connection, game: SavedGame) -> tuple[SavedGame, list[str]]:
    """Write `game` with its results, attempts and daily total.

    A game whose seed one of its players has played before is written as a replay. Returns the game as written and the
    ids of the first attempts that it invalidated.
    """
    if not game.is_replay and attempts.is_repeat_attempt(connection, game):
        game = replace(game, slot=replace(game.slot, is_replay=True))
    has_replay_advanced = game.is_replay and games.read_slot(connection, game.id).progress.moves != game.progress.moves
    games.upsert_game(connection, game)
    results.write_results(connection, game)
    if not game.is_started:
        return game, []
    attempts.record_attempt(connection, game)
    if game.is_replay:
        return game, attempts.invalidate_attempts_with_revealed_rolls(connection, game) if has_replay_advanced else []
    if day := game.log.setup.day:
        daily_totals.write_daily_total(connection, game, day)
    return game, []


def _is_finished(game: AnyGame) -> bool:
    return isinstance(game, SavedGame) and bool(game.finished_at)
