"""Write operations on individual people."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.entities.people import Person
from maxiyatzy.storage import attempts, database, games, people, person_deletion, puzzle_answers, settings
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.save_file import SaveFile


@dataclass(frozen=True)
class SavePersonOperation(WriteOperation):
    """Inserts `person` if new, and writes `changed_fields`.

    The other stored fields are kept, since another process may have set them.
    """

    person: Person
    changed_fields: Mapping[str, Any]

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            # A cached person missing from the file was erased and must not be reinserted.
            if self.person.id not in save_file.cached_people:
                people.insert_people(connection, [self.person])
            if stored_person := people.read_people(connection, [self.person.id]).get(self.person.id):
                people.update_person(connection, replace(stored_person, **self.changed_fields))
            save_file.cached_people = people.read_people(connection)


@dataclass(frozen=True)
class MergePeopleOperation(WriteOperation):
    """Merges `person_id` into `target_id`, transferring all their games."""

    person_id: str
    target_id: str
    is_across_devices: bool = False  # the two played on different devices, until an import

    alters_results = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            is_merged = people.merge_person(connection, self.person_id, self.target_id)
            if self.is_across_devices:
                attempts.backdate_most_advanced_attempts(connection)
            attempts.resolve_first_attempts(connection)
            save_file.cached_people = people.read_people(connection)
        if not is_merged:
            save_file.notify(Notice(NoticeCode.MERGE_FAILED))


@dataclass(frozen=True)
class DeletePersonOperation(WriteOperation):
    """Deletes `person_id` and their unshared games. In shared games their seat becomes a guest."""

    person_id: str
    delay_notice_code = NoticeCode.DELETE_DELAYED
    alters_results = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            person_deletion.delete_corrupt_copies(connection, save_file.directory, self.person_id)
            if save_file.deleted_names is not None:
                save_file.deleted_names |= person_deletion.read_person_names(connection, self.person_id)
            person_deletion.mark_purge_pending(connection, self.person_id)
            person_deletion.delete_person(connection, self.person_id)
            save_file.cached_people = people.read_people(connection)
            stored_settings = settings.read_settings(connection)
            remaining_games = [game for game in save_file.cached_games.values() if games.has_game(connection, game.id)]
        save_file.cached_settings = {
            name: value for name, value in save_file.cached_settings.items() if name in stored_settings
        }
        save_file.cached_games = {
            game.id: game.with_current_identities(save_file.cached_people) for game in remaining_games
        }
        save_file.is_purge_pending = True


@dataclass(frozen=True)
class DeleteUnusedPersonOperation(WriteOperation):
    """Deletes `person_id`, created by joining a game, unless they have a seat or a puzzle answer."""

    person_id: str

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            if not people.has_played(connection, self.person_id):
                people.anonymize_person(connection, self.person_id)
            save_file.cached_people = people.read_people(connection)


@dataclass(frozen=True)
class SavePuzzleAnswerOperation(WriteOperation):
    """Stores `is_correct` as the answer of `person_id` to `puzzle_id`."""

    person_id: str
    puzzle_id: str
    is_correct: bool
    answered_at: str  # ISO 8601 timestamp

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            puzzle_answers.write_answer(connection, self.person_id, self.puzzle_id, self.is_correct, self.answered_at)
