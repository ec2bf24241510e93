"""Imports, restores and erases the whole save, and updates the active game to match."""

from concurrent.futures import Future
from pathlib import Path

from maxiyatzy.entities.import_summary import ImportReport
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game.events import EraseStarted
from maxiyatzy.game.lifecycle import GameLifecycle
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.storage.queries import GameByIdQuery
from maxiyatzy.storage.save_service import SaveContents


class SaveDataManager:
    """Runs the operations that can replace stored games, people and settings."""

    def __init__(self, lifecycle: GameLifecycle, repository: GameRepository, preferences: Preferences) -> None:
        self._lifecycle = lifecycle
        self._queue = lifecycle.queue
        self._repository = repository
        self._preferences = preferences

    def restore_backup(self) -> None:
        """Restore the offered backup. If the active game has no moves, resume the latest unfinished game."""

        def handle_backup_restored(contents: SaveContents) -> None:
            self._preferences.merge_restored_settings(contents.settings)
            if self._repository.suspended_games and not self._queue.current_snapshot.saved_game.is_started:
                self._lifecycle.resume_game(self._repository.suspended_games[0])

        self._repository.restore_backup(handle_backup_restored)

    def import_save_file(self, path: Path, report: ImportReport) -> Future[None]:
        """Import `path`. If that changes the active game or its id, load it again."""
        repository = self._repository
        self._queue.sync_storage_slots()
        old_game = self._queue.current_snapshot.saved_game

        def reload_game(game_future: Future[SavedGame | None]) -> None:
            stored_game = None if game_future.exception() else game_future.result()
            active_game = self._queue.current_snapshot.saved_game
            is_unchanged_in_memory = (active_game.id, active_game.log.moves) == (old_game.id, old_game.log.moves)
            if stored_game and is_unchanged_in_memory and (stored_game.id, stored_game) != (old_game.id, active_game):
                self._queue.replace_game(stored_game)
                repository.refresh_suspended_games()  # the other copy may have taken the active game's old id

        def handle_import_committed(contents: SaveContents) -> None:
            self._preferences.merge_restored_settings(contents.settings)
            game_id = report.summary.new_game_ids.get(old_game.id, old_game.id)
            repository.add_done_callback(repository.submit_query(GameByIdQuery(game_id)), reload_game)

        return repository.import_save_file(path, report, handle_import_committed)

    def erase_all_data(self) -> None:
        self._queue.publish_event(EraseStarted())
        self._preferences.update_settings(lineup="")
        erased_game = self._queue.current_snapshot.saved_game
        self._repository.erase_all_data()
        if self._queue.current_snapshot.saved_game.is_same_game(erased_game):  # it had no stored person
            self._lifecycle.start_default_game()
