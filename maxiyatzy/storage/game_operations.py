"""Write operations on individual games."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.import_summary import ImportSummary
from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.entities.people import PeopleById
from maxiyatzy.entities.saved_game import SavedGame, StorageSlot
from maxiyatzy.rules import score_entries
from maxiyatzy.rules.moves import CorrectScore
from maxiyatzy.rules.score_entries import ScoreEntry
from maxiyatzy.storage import (
    daily_totals,
    database,
    entered_game_merging,
    entered_games,
    games,
    people,
    results,
    shared_results,
)
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.save_file import SaveFile, persist_game


@dataclass(frozen=True)
class SaveGameOperation(WriteOperation):
    """Writes a game. If another process has advanced the stored game, this version is forked under a new id."""

    game: SavedGame

    @property
    def needs_backup(self) -> bool:
        return bool(self.game.finished_at)

    def can_supersede(self, pending_operation: WriteOperation) -> bool:
        return (
            isinstance(pending_operation, SaveGameOperation)
            and pending_operation.game.slot.handle is self.game.slot.handle
            and not pending_operation.needs_backup
        )

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        original_game = replace(self.game, slot=save_file.get_slot(self.game))
        if original_game.slot.is_deleted:
            return
        with database.begin_transaction(connection):
            people_by_id = people.read_people(connection)
            has_erased_player = _has_erased_player(original_game, save_file.cached_people, people_by_id)
            if has_erased_player or _has_been_deleted(connection, original_game):
                written_game = replace(original_game, slot=replace(original_game.slot, is_deleted=True))
                invalidated_game_ids: list[str] = []
            else:
                game = replace(original_game, slot=_compute_next_slot(connection, original_game))
                written_game, invalidated_game_ids = persist_game(
                    connection, game.with_current_identities(people_by_id)
                )
                people_by_id = people.read_people(connection)
        save_file.slots[original_game.slot.handle] = written_game.slot
        save_file.cached_people = people_by_id
        if written_game.slot.is_deleted:
            save_file.cached_games.pop(written_game.id, None)
        else:
            save_file.cache_game(written_game)
        if notice_code := _determine_notice_code(original_game, written_game, invalidated_game_ids):
            save_file.notify(Notice(notice_code))


@dataclass(frozen=True)
class CorrectGameOperation(WriteOperation):
    """Corrects one score of a finished, inactive game, provided that it still equals `expected_entry`."""

    game_id: str
    correction: CorrectScore
    expected_entry: ScoreEntry | None

    needs_backup = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            game = games.read_game(connection, self.game_id)
            if not isinstance(game, SavedGame) or not self._is_applicable(game):
                save_file.notify(Notice(NoticeCode.CORRECTION_FAILED))
                return
            slot = replace(game.slot, revision=game.slot.revision + 1)
            log = game.log.with_move(self.correction)
            corrected_game, _ = persist_game(connection, replace(game, log=log, slot=slot))
        if self.game_id in save_file.cached_games:
            save_file.cache_game(corrected_game)

    def _is_applicable(self, game: SavedGame) -> bool:
        state = game.log.state
        if not game.log.can_add_admin_move or state.find_move_violation(self.correction):
            return False
        scorecard = state.scorecards[self.correction.seat]
        return score_entries.get_score_entry(scorecard, self.correction.old_row) == self.expected_entry


@dataclass(frozen=True)
class AddPastGamesOperation(WriteOperation):
    """Writes many solo games in one transaction, for benchmarks and screenshots."""

    games: Sequence[SavedGame]
    accuracy: float

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            for game in self.games:
                persist_game(connection, game)
                results.write_accuracies(connection, game, [self.accuracy])


@dataclass(frozen=True)
class EnterGameOperation(WriteOperation):
    """Adds `game`, whose players have distinct names, unless the save file has it already."""

    game: EnteredGame

    needs_backup = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            entered_game_merging.add_games(connection, [self.game], ImportSummary())
        save_file.cached_people = people.read_people(connection)


@dataclass(frozen=True)
class DeleteUnfinishedGameOperation(WriteOperation):
    """Deletes an unfinished game, unless another process has advanced it."""

    game: SavedGame

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        slot = save_file.get_slot(self.game)
        with database.begin_transaction(connection):
            if not _has_write_conflict(games.read_slot(connection, slot.id), slot):
                games.delete_game(connection, slot.id)
        save_file.cached_games.pop(slot.id, None)


@dataclass(frozen=True)
class DeletePastGameOperation(WriteOperation):
    """Deletes a finished or entered game, and triggers a backup so that the newest one omits it too."""

    game_id: str
    delay_notice_code = NoticeCode.DELETE_DELAYED
    needs_backup = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            daily_totals.preserve_accuracy(connection, self.game_id)
            shared_results.delete_results_of_game(connection, self.game_id)
            games.delete_game(connection, self.game_id)
            entered_games.delete_game(connection, self.game_id)
        save_file.cached_games.pop(self.game_id, None)


@dataclass(frozen=True)
class GradeGameOperation(WriteOperation):
    """Writes each player's accuracy for a finished game."""

    game: SavedGame
    accuracies: Sequence[float | None]

    alters_results = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            game = replace(self.game, slot=save_file.get_slot(self.game))
            results.write_accuracies(connection, game, self.accuracies)


def _has_been_deleted(connection: sqlite3.Connection, game: SavedGame) -> bool:
    """Return whether `game.slot` has stored moves but `game.id` is missing from the file.

    Unstarted games are excluded: any process deletes an unstarted game on suspending it, which must not end the game in
    this process.
    """
    return bool(game.slot.progress.moves) and not games.has_game(connection, game.id)


def _has_erased_player(game: SavedGame, previous_people: PeopleById, current_people: PeopleById) -> bool:
    """Return whether a person in `game` is in `previous_people` but not in `current_people`.

    Only `EraseAllOperation` removes an id from the `people` table.
    """
    return any(player.person in previous_people and player.person not in current_people for player in game.players)


def _compute_next_slot(connection: sqlite3.Connection, game: SavedGame) -> StorageSlot:
    slot = game.slot
    stored_slot = games.read_slot(connection, slot.id)
    if _has_write_conflict(stored_slot, slot):  # the other process has already revealed these dice
        return StorageSlot(revision=1, progress=game.progress, is_replay=True, handle=slot.handle)
    revision = max(slot.revision, stored_slot.revision) + 1
    return replace(slot, revision=revision, progress=game.progress, is_replay=slot.is_replay or stored_slot.is_replay)


def _determine_notice_code(
    original_game: SavedGame, written_game: SavedGame, invalidated_game_ids: list[str]
) -> NoticeCode | None:
    if written_game.slot.is_deleted:
        return NoticeCode.ENDED_IN_OTHER_WINDOW
    if written_game.id != original_game.id:
        return NoticeCode.GAME_FORKED
    if written_game.is_started and written_game.is_replay and not original_game.is_replay:
        return NoticeCode.SEED_ALREADY_PLAYED
    return NoticeCode.FIRST_ATTEMPT_INVALIDATED if invalidated_game_ids else None


def _has_write_conflict(stored_slot: StorageSlot, local_slot: StorageSlot) -> bool:
    """Return whether `stored_slot` has a higher `revision` than `local_slot` and different `progress`.

    Another process has then advanced the game. Opening a game or toggling a keep doesn't change `progress`.
    """
    return stored_slot.revision > local_slot.revision and stored_slot.progress != local_slot.progress
