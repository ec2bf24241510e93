"""Repository of the suspended and finished games."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.import_summary import ImportReport, ProgressCallback, ignore_progress
from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.entities.raw_game import AnyGame, UnreadableGame
from maxiyatzy.entities.results import SharedDice
from maxiyatzy.entities.saved_game import SavedGame, format_timestamp
from maxiyatzy.repository import game_csv
from maxiyatzy.repository.person_registry import PersonRegistry
from maxiyatzy.repository.player_names import sanitize_name
from maxiyatzy.rules import score_entries
from maxiyatzy.rules.game_log import Challenge, GameSetup, Player
from maxiyatzy.rules.moves import CorrectScore
from maxiyatzy.storage import game_operations, operations, person_operations, shared_dice
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.importing import ImportOperation
from maxiyatzy.storage.queries import Query
from maxiyatzy.storage.save_service import SaveContents, SaveService

T = TypeVar("T")


class GameRepository:
    """Non-blocking access to suspended games, finished games and their records."""

    def __init__(self, save_service: SaveService, clock: Callable[[], datetime] = datetime.now) -> None:
        self.save_service = save_service
        self.directory = save_service.directory
        self.save_path = save_service.directory / FILE_NAME
        self.notices = save_service.notices
        self.clock = clock  # returns local time
        self.people = PersonRegistry(save_service)
        self.people.listeners.append(self._refresh_player_identities)
        self.suspended_games: list[AnyGame] = []  # most recently played first
        self.import_listener: ProgressCallback = ignore_progress  # for a front end whose imports block its pages
        self._active_game: SavedGame | None = None
        self._played_seeds: set[int] = set()
        self._pending_callbacks: deque[tuple[Future[Any], Callable[[Any], object]]] = deque()

    @property
    def is_busy(self) -> bool:
        """Whether storage work is in progress, or a completed future is waiting for `poll_results`."""
        return self.save_service.is_busy or any(future.done() for future, _ in self._pending_callbacks)

    @property
    def failure(self) -> Notice | None:
        """The notice that explains why saving is failing, or None."""
        return self.save_service.failure

    @property
    def backup_offer_count(self) -> int:
        """A counter that is incremented whenever a backup is offered for restoring."""
        return self.save_service.backup_offer_count

    def get_today(self) -> date:
        return self.clock().date()

    def get_timestamp(self) -> str:
        return format_timestamp(self.clock())

    def submit_query(self, query: Query[T]) -> Future[T]:
        """Run `query` asynchronously. The future raises `StorageError` if the save file can't be read."""
        return self.save_service.submit_query(query)

    def add_done_callback(self, future: Future[T], callback: Callable[[Future[T]], object]) -> None:
        """Call `callback` on the main thread, from `poll_results`, after `future` completes."""
        self._pending_callbacks.append((future, callback))

    def poll_results(self) -> None:
        self.save_service.retry_writes_if_due()
        self._sync_stored_people()
        for future, callback in [entry for entry in self._pending_callbacks if entry[0].done()]:
            self._pending_callbacks.remove((future, callback))
            callback(future)

    def activate_latest_game(self, save_contents: SaveContents) -> SavedGame | None:
        """Activate and return the most recently played readable game in `save_contents`, or None.

        The other unfinished games are listed as suspended and are replayed only on demand.
        """
        self._active_game = next(filter(None, map(self._load_game_or_notify, save_contents.unfinished_games)), None)
        self._rebuild_suspended_games(save_contents)
        return self._active_game

    def save_game(self, game: SavedGame) -> Future[None] | None:
        """Persist `game` as the active game. Call it after every change.

        Returns the commit future, or None for a kind of game that isn't saved.
        """
        self._active_game = game
        if not game.log.setup.kind.is_saved:
            return None
        self._remove_suspended_game(game)
        if game.is_started:
            self._played_seeds.add(game.seed)
            self.people.register_players(game.players)
        return self.save_service.submit_operation(game_operations.SaveGameOperation(game))

    def suspend_game(self, game: SavedGame) -> None:
        """Add an unfinished `game` to the suspended games, or delete it if it has no moves."""
        if not game.log.setup.kind.is_saved:
            return
        if not game.is_started:
            self.delete_unfinished_game(game)
        elif not game.finished_at:
            self.suspended_games = [game, *self.suspended_games]

    def delete_unfinished_game(self, game: AnyGame) -> None:
        self._remove_suspended_game(game)
        loaded_game = game.load_game()
        self.save_service.submit_operation(
            game_operations.DeleteUnfinishedGameOperation(loaded_game)
            if isinstance(loaded_game, SavedGame)
            else game_operations.DeletePastGameOperation(game.id)
        )

    def correct_past_game(self, game: SavedGame, correction: CorrectScore) -> None:
        game_id = self.save_service.with_current_slot(game).id
        expected_entry = score_entries.get_score_entry(game.log.state.scorecards[correction.seat], correction.old_row)
        self.save_service.submit_operation(game_operations.CorrectGameOperation(game_id, correction, expected_entry))

    def refresh_suspended_games(self) -> None:
        """Reload the suspended games.

        Another process may have suspended or finished a game, or the file may have been inaccessible at startup.
        """
        self._reload_contents(lambda: None)

    def load_suspended_game(self, game: AnyGame, callback: Callable[[SavedGame], object]) -> None:
        """Pass the latest stored version of `game` to `callback`, since another process may have changed it."""

        def pass_game_to_callback() -> None:
            current_version = next(
                (
                    suspended_game
                    for suspended_game in self.suspended_games
                    if self._get_stored_id(suspended_game) == self._get_stored_id(game)
                ),
                None,
            )
            if current_version:
                if loaded_game := self._load_game_or_notify(current_version):
                    callback(loaded_game)
            elif self._get_stored_id(self._active_game) != self._get_stored_id(game):
                self.notices.append(Notice(NoticeCode.ENDED_IN_OTHER_WINDOW))

        self._reload_contents(pass_game_to_callback)

    def save_accuracies(self, game: SavedGame, accuracies: Sequence[float | None]) -> None:
        self.save_service.submit_operation(game_operations.GradeGameOperation(game, accuracies))

    def save_puzzle_answer(self, person_id: str, puzzle_id: str, is_correct: bool) -> None:
        self.save_service.submit_operation(
            person_operations.SavePuzzleAnswerOperation(person_id, puzzle_id, is_correct, self.get_timestamp())
        )

    def query_shared_dice(self, setup: GameSetup) -> Future[SharedDice]:
        return self.submit_query(shared_dice.SharedDiceQuery(setup.seed, setup.rules))

    def save_replies(self, challenges: tuple[Challenge, ...], timestamp: str) -> None:
        """Store the finished ones of the pasted `challenges`, under their senders' sanitized names."""
        sanitized_challenges = tuple(map(_sanitize_sender_name, challenges))
        self.save_service.submit_operation(shared_dice.AddSharedResultsOperation(sanitized_challenges, timestamp))

    def enter_game(self, game: EnteredGame) -> None:
        self.save_service.submit_operation(game_operations.EnterGameOperation(game))

    def export_save_file(self, export_path: Path) -> Future[tuple[int, list[UnreadableGame]]]:
        return self.save_service.submit_export(export_path)

    def import_save_file(
        self, path: Path, report: ImportReport, callback: Callable[[SaveContents], object]
    ) -> Future[None]:
        """Import `path` and return the commit future.

        After the commit, call `callback` with the save file's contents.
        """

        def handle_progress(processed_count: int, total_count: int) -> None:
            report.processed_game_count, report.total_game_count = processed_count, total_count
            self.import_listener(processed_count, total_count)

        read_csv_games = partial(game_csv.read_games, today=self.get_today())
        commit_future = self.save_service.submit_operation(
            ImportOperation(path, report, read_csv_games, handle_progress)
        )
        self._reload_after_commit(commit_future, callback)
        return commit_future

    def delete_past_game(self, game_id: str) -> None:
        self.save_service.submit_operation(game_operations.DeletePastGameOperation(game_id))

    def erase_all_data(self) -> None:
        self.suspended_games = []
        self.save_service.submit_operation(
            operations.EraseAllOperation(self.get_today(), frozenset(self._played_seeds))
        )
        self.people.replace_people({})

    def restore_backup(self, callback: Callable[[SaveContents], object]) -> None:
        self._reload_after_commit(self.save_service.submit_operation(operations.RestoreBackupOperation()), callback)

    def decline_backup(self) -> None:
        self.save_service.submit_operation(operations.DeclineBackupOperation())

    def _reload_after_commit(self, commit_future: Future[None], callback: Callable[[SaveContents], object]) -> None:
        def handle_contents_read(future: Future[SaveContents]) -> None:
            if not future.exception():
                self._apply_contents(future.result())
                callback(future.result())

        self.add_done_callback(
            commit_future, lambda _: self.add_done_callback(self.save_service.read_contents(), handle_contents_read)
        )

    def _load_game_or_notify(self, game: AnyGame) -> SavedGame | None:
        loaded_game = game.load_game()
        if isinstance(loaded_game, UnreadableGame):
            self.notices.append(Notice(NoticeCode.UNREADABLE_GAME, loaded_game.cause))
            return None
        return loaded_game

    def _get_stored_id(self, game: AnyGame | None) -> str | None:
        if isinstance(game, SavedGame):
            return self.save_service.with_current_slot(game).id
        return game.id if game else None

    def _remove_suspended_game(self, game: AnyGame) -> None:
        game_id = self._get_stored_id(game)
        self.suspended_games = [
            suspended_game for suspended_game in self.suspended_games if self._get_stored_id(suspended_game) != game_id
        ]

    def _reload_contents(self, callback: Callable[[], object]) -> None:
        game_ids_at_request = [game.id for game in self.suspended_games]

        def handle_contents_read(future: Future[SaveContents]) -> None:
            # The result is stale if saving is failing or the suspended games have changed since the request.
            is_stale = self.save_service.failure or [game.id for game in self.suspended_games] != game_ids_at_request
            if not future.exception() and not is_stale:
                self._apply_contents(future.result())
            callback()

        self.add_done_callback(self.save_service.read_contents(), handle_contents_read)

    def _apply_contents(self, save_contents: SaveContents) -> None:
        self._sync_stored_people()
        self._rebuild_suspended_games(save_contents)
        self._refresh_player_identities()

    def _sync_stored_people(self) -> None:
        if (stored_people := self.save_service.stored_people) is not None:
            self.people.replace_people(stored_people)

    def _refresh_player_identities(self) -> None:
        game_pairs = ((game, game.with_current_identities(self.people.people_by_id)) for game in self.suspended_games)
        self.suspended_games = [
            new_game for old_game, new_game in game_pairs if not was_last_person_deleted(old_game, new_game)
        ]

    def _rebuild_suspended_games(self, save_contents: SaveContents) -> None:
        active_game_id = self._get_stored_id(self._active_game)
        self.suspended_games = [
            game for game in save_contents.unfinished_games if game.is_started and game.id != active_game_id
        ]


def _sanitize_sender_name(challenge: Challenge) -> Challenge:
    sender = Player(sanitize_name(challenge.log.setup.players[0].name))
    return replace(challenge, log=challenge.log.with_players((sender,)))


def was_last_person_deleted(old_game: AnyGame, new_game: AnyGame) -> bool:
    """Return whether `old_game` has a person among its players and `new_game` has none."""
    had_people, has_people = (any(player.person for player in game.players) for game in (old_game, new_game))
    return had_people and not has_people
