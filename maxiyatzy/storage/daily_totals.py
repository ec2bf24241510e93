"""Stores each person's daily game totals, which persist after the game is deleted."""

import sqlite3
from datetime import date, datetime, time, timedelta

from maxiyatzy.entities.results import TotalsByDay
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.storage import games
from maxiyatzy.storage.people import BELONGS_TO_PERSON_SQL

_DEADLINE = time(6)  # on the next morning, for a game that was started before midnight


def write_daily_total(connection: sqlite3.Connection, game: SavedGame, day: date) -> None:
    """Store the total of `game`, which must be its player's first attempt at `day`.

    A new row's total is NULL unless `game` is unassisted, was started no later than `day`, and was finished before
    `_DEADLINE` on the next day.
    """
    total = game.log.state.scorecard.total if _is_total_eligible(game, day) else None
    update_statement = "UPDATE days SET total = coalesce(?, total) WHERE day = ? AND game = ?"
    if not connection.execute(update_statement, (total, day.isoformat(), game.id)).rowcount:
        day_row = (day.isoformat(), game.players[0].person, game.id, total)
        connection.execute("INSERT OR IGNORE INTO days (day, person, game, total) VALUES (?, ?, ?, ?)", day_row)


def preserve_accuracy(connection: sqlite3.Connection, game_id: str) -> None:
    """Copy the accuracy of `game_id` from `results` to `days`.

    Call this before deleting the game, so that the day's points don't change.
    """
    update_statement = (
        "UPDATE days SET accuracy = coalesce((SELECT accuracy FROM results WHERE game = ?1), accuracy) WHERE game = ?1"
    )
    connection.execute(update_statement, (game_id,))


def find_deleted_total(connection: sqlite3.Connection, game_id: str) -> int | None:
    """Return the daily total of the deleted game `game_id`, or None if the game exists or has no total."""
    if games.has_game(connection, game_id):
        return None
    query = "SELECT total FROM days WHERE game = ? AND typeof(total) = 'integer'"
    return next((total for (total,) in connection.execute(query, (game_id,))), None)


def merge_daily_total(
    connection: sqlite3.Connection,
    iso_date: str,
    person_id: str,
    game_id: str,
    total: int | None,
    accuracy: float | None,
) -> None:
    """Insert an imported `days` row. If `game_id` already has a row, keep the lower non-NULL total."""
    if not connection.execute("SELECT 1 FROM days WHERE game = ?", (game_id,)).fetchone():
        connection.execute(
            "INSERT OR IGNORE INTO days VALUES (?, ?, ?, ?, ?)", (iso_date, person_id, game_id, total, accuracy)
        )
        return
    update_statement = "UPDATE days SET total = ?1, accuracy = ?2 WHERE game = ?3 AND ?1 < coalesce(total, ?1 + 1)"
    if connection.execute(update_statement, (total, accuracy, game_id)).rowcount:
        games.increment_revision(connection, game_id)


def read_daily_totals(connection: sqlite3.Connection, person_id: str) -> TotalsByDay:
    query = f"""SELECT date(day, '+0 days') AS valid_day, max(CASE typeof(total) WHEN 'integer' THEN total END)
                FROM days WHERE valid_day BETWEEN '0002' AND '9998' AND {BELONGS_TO_PERSON_SQL} GROUP BY valid_day"""
    return {date.fromisoformat(iso_date): total for iso_date, total in connection.execute(query, (person_id,))}


def _is_total_eligible(game: SavedGame, day: date) -> bool:
    if game.finished_at is None or game.assisted_seats or parse_local_time(game.started_at).date() > day:
        return False
    finished_at = parse_local_time(game.finished_at).replace(tzinfo=None)
    return finished_at - timedelta(days=1) < datetime.combine(day, _DEADLINE)
