"""Queries every person's results in the daily game and daily puzzles."""

import sqlite3
from dataclasses import dataclass
from datetime import date, timedelta

from maxiyatzy.entities.results import DailyResult
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL
from maxiyatzy.storage.puzzle_answers import build_answers_query
from maxiyatzy.storage.queries import Query


@dataclass(frozen=True)
class DailyResultsQuery(Query[dict[date, dict[str, DailyResult]]]):
    """Returns the results from `first_day` to `last_day` inclusive, keyed by date and then by person id."""

    first_day: date
    last_day: date

    def execute_query(self, connection: sqlite3.Connection) -> dict[date, dict[str, DailyResult]]:
        day_count = (self.last_day - self.first_day).days + 1
        days = (self.first_day + timedelta(day_offset) for day_offset in range(day_count))
        return {day: _read_day_results(connection, day.isoformat()) for day in days}


def _read_day_results(connection: sqlite3.Connection, iso_date: str) -> dict[str, DailyResult]:
    games_query = f"""SELECT person_id, total, CASE WHEN accuracy BETWEEN 0 AND 1 THEN accuracy END, is_late FROM (
                       SELECT person_id, coalesce(day_total, total) AS total, coalesce(accuracy, preserved) AS accuracy,
                              day_total IS NULL AS is_late
                       FROM (SELECT {CANONICAL_PERSON_SQL} AS person_id, game, total AS day_total, accuracy AS preserved
                             FROM days WHERE day = ?1)
                       LEFT JOIN (SELECT game, total, accuracy FROM results WHERE NOT assisted AND game IN (
                           SELECT game FROM days WHERE day = ?1)) USING (game))
                   WHERE typeof(total) = 'integer'"""
    game_rows = connection.execute(games_query, (iso_date,))
    results_by_person = {
        person_id: DailyResult(total, accuracy, bool(is_late)) for person_id, total, accuracy, is_late in game_rows
    }
    puzzles_query = (
        f"SELECT person_id, sum(is_right), count(*) FROM ({build_answers_query('puzzle LIKE ?')}) GROUP BY person_id"
    )
    for person_id, correct_count, attempted_count in connection.execute(puzzles_query, (f"day/{iso_date}/%",)):
        results_by_person[person_id] = results_by_person.get(person_id, DailyResult())._replace(
            puzzles_correct=correct_count, puzzles_attempted=attempted_count
        )
    return results_by_person
