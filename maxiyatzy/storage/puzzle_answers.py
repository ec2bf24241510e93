"""Stores puzzle answers per person.

A correct answer is never overwritten, and for a daily puzzle only the first answer counts.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from maxiyatzy.storage.people import CANONICAL_PERSON_SQL
from maxiyatzy.storage.queries import Query

_IS_DAILY_SQL = "puzzle LIKE 'day/%'"


def write_answer(
    connection: sqlite3.Connection, person_id: str, puzzle_id: str, is_correct: bool, answered_at: str
) -> None:
    """Store an answer to `puzzle_id`. `answered_at` is an ISO 8601 timestamp.

    An existing answer changes only from incorrect to correct, and never for a daily puzzle.
    """
    connection.execute(
        f"""INSERT INTO answers VALUES (?, ?, ?, ?)
            ON CONFLICT (person, puzzle) DO UPDATE SET is_right = 1 WHERE excluded.is_right AND NOT {_IS_DAILY_SQL}""",
        (person_id, puzzle_id, is_correct, answered_at),
    )


def merge_answer(
    connection: sqlite3.Connection, person_id: str, puzzle_id: str, is_correct: bool, answered_at: str
) -> None:
    """Store an imported answer as `write_answer` does, except for a daily puzzle.

    For a daily puzzle the earlier `answered_at` wins, and on a tie the correct answer.
    """
    write_answer(connection, person_id, puzzle_id, is_correct, answered_at)
    connection.execute(
        f"""UPDATE answers SET is_right = ?3, answered = ?4
            WHERE person = ?1 AND puzzle = ?2 AND {_IS_DAILY_SQL} AND (?4, NOT ?3) < (answered, NOT is_right)""",
        (person_id, puzzle_id, is_correct, answered_at),
    )


def read_answer_rows(connection: sqlite3.Connection) -> Iterator[tuple[str, str, bool, str]]:
    """Yield (person id, puzzle id, is_correct, answered_at) for each row whose `puzzle` is text."""
    yield from connection.execute(
        "SELECT person, puzzle, is_right = 1, answered FROM answers WHERE typeof(puzzle) = 'text'"
    )


def build_answers_query(sql_condition: str) -> str:
    """Return SQL that selects (person_id, puzzle, is_right) for the answers matching `sql_condition`.

    If merged people have answered the same puzzle, one answer is selected, with the precedence of `merge_answer`.
    """
    return f"""SELECT person_id, puzzle, is_right FROM (
                   SELECT {CANONICAL_PERSON_SQL} AS person_id, puzzle, is_right = 1 AS is_right, row_number() OVER (
                       PARTITION BY {CANONICAL_PERSON_SQL}, puzzle
                           ORDER BY CASE WHEN {_IS_DAILY_SQL} THEN answered END, is_right != 1
                   ) AS position FROM answers WHERE {sql_condition}
               ) WHERE position = 1"""


@dataclass(frozen=True)
class PuzzleAnswersQuery(Query[dict[str, bool]]):
    """Maps the id of each puzzle that `person_id` has attempted to whether it was solved."""

    person_id: str

    def execute_query(self, connection: sqlite3.Connection) -> dict[str, bool]:
        answer_rows = connection.execute(build_answers_query(f"{CANONICAL_PERSON_SQL} = ?"), (self.person_id,))
        return {puzzle_id: bool(is_correct) for _, puzzle_id, is_correct in answer_rows}
