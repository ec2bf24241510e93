"""The `people` table. Seats retain their original person id, so a rename or merge changes only this table."""

import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple

from maxiyatzy.entities.people import GUEST_NAME, Person
from maxiyatzy.rules.game_log import DICE_COLOURS
from maxiyatzy.rules.seating import MAX_HEAD_START

MAX_STORED_NAME_LENGTH = 200
# SQL expression that resolves a table's `person` column through merges. It is empty for a deleted person.
CANONICAL_PERSON_SQL = "coalesce((SELECT same_as FROM people WHERE people.id = person), person)"
# SQL condition for the rows of the person in parameter 1. A row with an empty `person` belongs to everyone.
BELONGS_TO_PERSON_SQL = f"(person IN ('', ?1) OR {CANONICAL_PERSON_SQL} = ?1)"
# SQL condition for the rows of the person in parameter 1, under any of their ids. It can use an index on `person`.
IS_PERSON_SQL = """person IN (SELECT id FROM people WHERE same_as = ?1
                              UNION SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM people))"""
_SEAT_TABLES = ("seats", "entered_results")
_COLUMNS = "id, same_as, name, colour, hints, head_start, name_revision"
_COLUMN_TYPES = (str, str, str, str, str, int, int)


def read_people(connection: sqlite3.Connection, person_ids: Iterable[str] | None = None) -> dict[str, Person]:
    """Return all people by id, or only `person_ids` and their merge targets. Invalid rows are skipped."""
    query = f"SELECT {_COLUMNS} FROM people"
    if person_ids is None:
        person_rows = connection.execute(f"{query} ORDER BY rowid").fetchall()
    else:
        query += " WHERE id IN (?1, (SELECT same_as FROM people WHERE id = ?1))"
        person_rows = [row for person_id in person_ids for row in connection.execute(query, (person_id,))]
    parsed_people = (Person(*row) for row in person_rows if all(map(isinstance, row, _COLUMN_TYPES)))
    return {person.id: person for person in parsed_people if _is_valid_person(person)}


def read_active_people(connection: sqlite3.Connection) -> list[Person]:
    """Return the people who are neither merged nor deleted, in creation order."""
    return [person for person in read_people(connection).values() if person.is_active]


def insert_people(connection: sqlite3.Connection, new_people: Iterable[Person]) -> None:
    """Insert `new_people`, leaving existing rows unchanged."""
    insert_statement = f"INSERT OR IGNORE INTO people ({_COLUMNS}, revision) VALUES (?, ?, ?, ?, ?, ?, ?, 0)"
    for person in new_people:
        if connection.execute(insert_statement, astuple(person)).rowcount:
            connection.execute("INSERT INTO person_keys VALUES (?, ?)", (secrets.token_hex(8), person.id))


def update_person(connection: sqlite3.Connection, person: Person) -> None:
    """Store the name and preferences of `person`, unless another process has merged or deleted them."""
    connection.execute(
        """UPDATE people SET name = ?1, colour = ?2, hints = ?3, head_start = ?4, revision = revision + 1,
                             name_revision = name_revision + (name != ?1)
           WHERE id = ?5 AND same_as = id""",
        (person.name, person.colour, person.hints, person.head_start, person.id),
    )


def read_opponent_ids(connection: sqlite3.Connection, person_id: str) -> set[str]:
    """Return the ids of the people who have played in a game with `person_id`."""
    queries = (
        f"""SELECT {CANONICAL_PERSON_SQL} FROM {table_name} WHERE bot = '' AND game IN (
                SELECT game FROM {table_name} AS second WHERE seat = 1 AND EXISTS (
                    SELECT 1 FROM {table_name} WHERE game = second.game AND {CANONICAL_PERSON_SQL} = ?1))"""
        for table_name in _SEAT_TABLES
    )
    return {opponent_id for (opponent_id,) in connection.execute(" UNION ".join(queries), (person_id,))} - {person_id}


def read_person_games(connection: sqlite3.Connection, person_id: str) -> dict[str, bool]:
    """Map the id of each started or entered game of `person_id` to whether another person is seated in it."""
    queries = (
        f"""SELECT game, max({CANONICAL_PERSON_SQL} NOT IN (?1, '')) FROM {table_name}
            WHERE game IN (SELECT game FROM {table_name} WHERE {IS_PERSON_SQL})
            AND game NOT IN (SELECT id FROM games WHERE finished IS NULL AND moves = '') GROUP BY game"""
        for table_name in _SEAT_TABLES
    )
    game_rows = connection.execute(" UNION ALL ".join(queries), (person_id,))
    return {game_id: bool(is_shared) for game_id, is_shared in game_rows}


def merge_person(connection: sqlite3.Connection, person_id: str, target_id: str) -> bool:
    """Merge `person_id` into `target_id`, and return whether the merge succeeded.

    It fails if both have a seat in one game, or if `target_id` is missing, merged or deleted. Another process may have
    caused either.
    """
    target_person = read_people(connection, [target_id]).get(target_id)
    if not target_person or not target_person.is_active or target_id in read_opponent_ids(connection, person_id):
        return False
    connection.execute(
        "UPDATE people SET same_as = ?, revision = revision + 1 WHERE same_as = ?", (target_id, person_id)
    )
    return True


def replace_duplicate_players(connection: sqlite3.Connection) -> list[str]:
    """Convert a person's duplicate seats in every stored game to guests, as `resolve_players` does.

    Returns the ids of the modified games.
    """
    query = f"""WITH seated AS (SELECT game, seat, {CANONICAL_PERSON_SQL} AS person_id FROM seats
                                WHERE game IN (SELECT game FROM seats WHERE seat = 1))
                SELECT game, seat FROM seated WHERE person_id != ''
                EXCEPT SELECT game, min(seat) FROM seated GROUP BY game, person_id"""
    duplicate_seats = connection.execute(query).fetchall()
    for table_name in ("seats", "results"):
        connection.executemany(
            f"UPDATE {table_name} SET name = '{GUEST_NAME}', person = '' WHERE game = ? AND seat = ?", duplicate_seats
        )
    return [game_id for game_id, _ in duplicate_seats]


def has_played(connection: sqlite3.Connection, person_id: str) -> bool:
    """Return whether `person_id` has a seat in any game or has answered a puzzle."""
    query = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE {IS_PERSON_SQL}" for table in (*_SEAT_TABLES, "answers"))
    return bool(connection.execute(query, (person_id,)).fetchone())


def anonymize_person(connection: sqlite3.Connection, person_id: str) -> None:
    """Erase the name of `person_id` from every table. The id is retained so that it is never reused."""
    seated_games_sql = f"game IN (SELECT game FROM seats WHERE {IS_PERSON_SQL})"
    connection.execute(
        f"UPDATE results SET name = ?2 WHERE {seated_games_sql} AND {IS_PERSON_SQL}", (person_id, GUEST_NAME)
    )
    for table_name in _SEAT_TABLES:
        connection.execute(f"UPDATE {table_name} SET name = ?2 WHERE {IS_PERSON_SQL}", (person_id, GUEST_NAME))
    for table_name in ("days", "answers", "tries"):
        connection.execute(f"DELETE FROM {table_name} WHERE {IS_PERSON_SQL}", (person_id,))
    connection.execute(
        "UPDATE people SET same_as = '', name = '', colour = '', hints = '', revision = revision + 1 WHERE same_as = ?",
        (person_id,),
    )


def _is_valid_person(person: Person) -> bool:
    has_valid_preferences = person.colour in ("", *DICE_COLOURS) and 0 <= person.head_start <= MAX_HEAD_START
    return bool(person.id) and len(person.name) <= MAX_STORED_NAME_LENGTH and has_valid_preferences
