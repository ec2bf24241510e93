"""Import of a save file, an export or a CSV file, in one transaction. It never discards a move of either file."""

import sqlite3
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from pathlib import Path

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.import_summary import ImportRejectedError, ImportReport, ImportSummary, ProgressCallback
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.storage import (
    attempts,
    daily_totals,
    database,
    entered_game_merging,
    games,
    import_people,
    import_source,
    people,
    puzzle_answers,
    settings,
    shared_results,
)
from maxiyatzy.storage.exporting import PORTABLE_SETTINGS
from maxiyatzy.storage.import_games import GameImporter
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.save_file import SaveFile


@dataclass(frozen=True)
class ImportOperation(WriteOperation):
    """Backs up the save file and merges the file at `path` into it. `report` receives the result."""

    path: Path
    report: ImportReport
    read_csv_games: Callable[[Path, str], list[EnteredGame]]  # receives `path` and the default rule set's text
    on_progress: ProgressCallback  # called on the writer thread

    alters_results = True

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        try:
            import_file = self._import_database if import_source.is_database_file(self.path) else self._import_csv
            self.report.summary = import_file(connection, save_file)
        except ImportRejectedError as error:
            self.report.error = error
        save_file.cached_people = people.read_people(connection)

    def _import_database(self, connection: sqlite3.Connection, save_file: SaveFile) -> ImportSummary:
        with import_source.open_import_source(self.path) as source_connection:
            if self.path.samefile(save_file.directory / database.FILE_NAME):
                return ImportSummary()  # the source's read lock would block the commit for ever
            save_file.create_backup()
            with database.begin_transaction(connection):
                return self._merge_save_file(source_connection, connection)

    def _import_csv(self, connection: sqlite3.Connection, save_file: SaveFile) -> ImportSummary:
        csv_games = self.read_csv_games(self.path, _find_most_played_rules(connection))
        summary = ImportSummary()
        save_file.create_backup()
        with database.begin_transaction(connection):
            entered_game_merging.add_games(connection, csv_games, summary, self.on_progress)
        return summary

    def _merge_save_file(self, source_connection: sqlite3.Connection, connection: sqlite3.Connection) -> ImportSummary:
        summary = ImportSummary()
        processed_count = 0
        (total_count,) = source_connection.execute("SELECT count(*) FROM games").fetchone()
        person_mapping = import_people.import_people(source_connection, connection, summary)
        importer = GameImporter(source_connection, connection, person_mapping, summary)
        for original_id in games.iter_original_ids(source_connection):
            processed_count += importer.import_game(original_id)
            self.on_progress(processed_count, total_count)
        for game_id in people.replace_duplicate_players(connection):
            games.increment_revision(connection, game_id)
        local_ids = person_mapping.local_ids
        summary.added_game_count += entered_game_merging.merge_games(source_connection, connection, local_ids)
        shared_results.merge_results(source_connection, connection)
        _import_attempts(source_connection, connection, local_ids)
        _import_daily_totals(source_connection, connection, local_ids, importer.superseded_game_ids)
        for person_id, puzzle_id, is_correct, answered_at in puzzle_answers.read_answer_rows(source_connection):
            if person_id in local_ids:
                puzzle_answers.merge_answer(connection, local_ids[person_id], puzzle_id, is_correct, answered_at)
        source_settings = settings.read_settings(source_connection)
        portable_settings = {name: value for name, value in source_settings.items() if name in PORTABLE_SETTINGS}
        settings.write_settings(connection, portable_settings, should_overwrite=False)
        return summary


def _find_most_played_rules(connection: sqlite3.Connection) -> str:
    rules_rows = connection.execute("SELECT rules FROM results WHERE seat = 0 GROUP BY rules ORDER BY count(*) DESC")
    rules_ids = [rules_id for (rules_id,) in rules_rows]
    return next(filter(ruleset_text.is_canonical_text, rules_ids), DEFAULT_RULES.id)


def _import_attempts(
    source_connection: sqlite3.Connection, connection: sqlite3.Connection, local_ids: Mapping[str, str]
) -> None:
    """Merge the `tries` rows of `source_connection` for the people in `local_ids`.

    Each person keeps one first attempt per seed, and their other games with that seed become replays.
    """
    query = "SELECT seed, person, game, had FROM tries ORDER BY rowid"
    for seed, person_id, game_id, started_at in source_connection.execute(query):
        if person_id in local_ids:
            attempts.merge_attempt(connection, seed, local_ids[person_id], game_id, started_at)
    attempts.backdate_most_advanced_attempts(connection)
    attempts.resolve_first_attempts(connection)  # frees the `days` rows that later attempts occupied


def _import_daily_totals(
    source_connection: sqlite3.Connection,
    connection: sqlite3.Connection,
    local_ids: Mapping[str, str],
    superseded_game_ids: Container[str],
) -> None:
    query = "SELECT day, person, game, total, accuracy FROM days"
    for iso_date, person_id, game_id, *total_and_accuracy in source_connection.execute(query):
        if person_id in local_ids and game_id not in superseded_game_ids:
            daily_totals.merge_daily_total(connection, iso_date, local_ids[person_id], game_id, *total_and_accuracy)
    connection.execute("DELETE FROM days WHERE game IN (SELECT id FROM games WHERE replayed)")
    attempts.resolve_first_attempts(connection)
