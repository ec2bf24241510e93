"""The `entered_results` table, which has a row for each player of an `EnteredGame`."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from maxiyatzy.entities.entered_game import MAX_ENTERED_TOTAL, EnteredGame
from maxiyatzy.entities.people import PeopleById, resolve_players
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_HEAD_START
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL, MAX_STORED_NAME_LENGTH

# Skips corrupt rows, so that one bad row can't break a whole query.
VALID_ENTERED_RESULT_SQL = f"""typeof(game) = 'text' AND typeof(person) = 'text' AND typeof(name) = 'text'
    AND length(name) <= {MAX_STORED_NAME_LENGTH} AND bot IN {("", *BOT_LEVELS)}
    AND started = datetime(started, '+0 days') AND started BETWEEN '1900' AND '3000'
    AND typeof(total) = 'integer' AND total BETWEEN 0 AND {MAX_ENTERED_TOTAL}
    AND typeof(head_start) = 'integer' AND head_start BETWEEN 0 AND {MAX_HEAD_START}"""
UTC_START_SQL = "strftime('%Y-%m-%dT%H:%M:%S', started, 'utc')"  # sorts with the timestamps of played games
_COLUMNS = "game, started, rules, ended_early, name, bot, person, head_start, total"


def iter_stored_games(
    connection: sqlite3.Connection, sql_condition: str = "1", *sql_parameters: object
) -> Iterator[EnteredGame]:
    """Yield the games that match `sql_condition`, oldest first, with their players as they were entered."""
    query = f"""SELECT {_COLUMNS} FROM entered_results WHERE {sql_condition} AND {VALID_ENTERED_RESULT_SQL}
                ORDER BY started, rowid"""
    for game_id, row_group in groupby(connection.execute(query, sql_parameters), itemgetter(0)):
        rows = list(row_group)
        _, started_text, rules_id, has_ended_early, *_ = rows[0]
        if ruleset_text.is_canonical_text(rules_id):
            players = tuple(Player(row[4], "", *row[5:8]) for row in rows)
            totals = tuple(row[8] for row in rows)
            started_at = datetime.fromisoformat(started_text)
            yield EnteredGame(started_at, rules_id, players, totals, bool(has_ended_early), game_id)


def read_game(connection: sqlite3.Connection, game_id: str, people_by_id: PeopleById) -> EnteredGame | None:
    """Return the game `game_id` with each player's current name and id from `people_by_id`, or None."""
    game = next(iter_stored_games(connection, "game = ?", game_id), None)
    return game and replace(game, players=resolve_players(game.players, people_by_id))


def insert_game(connection: sqlite3.Connection, game: EnteredGame) -> None:
    """Store `game`, replacing any game with the same id."""
    delete_game(connection, game.id)
    game_fields = (game.id, game.started_at.isoformat(" ", "seconds"), game.rules, game.has_ended_early)
    connection.executemany(
        f"INSERT INTO entered_results (seat, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (seat, *game_fields, player.name, player.bot, player.person, player.head_start, total)
            for seat, (player, total) in enumerate(zip(game.players, game.totals, strict=True))
        ],
    )


def delete_game(connection: sqlite3.Connection, game_id: str) -> None:
    connection.execute("DELETE FROM entered_results WHERE game = ?", (game_id,))


def restore_seat(connection: sqlite3.Connection, game_id: str, seat: int, player: Player) -> None:
    """Give `seat` of `game_id` to `player`, if a guest has it."""
    connection.execute(
        f"""UPDATE entered_results SET name = ?, person = ?
            WHERE game = ? AND seat = ? AND bot = '' AND {CANONICAL_PERSON_SQL} = ''""",
        (player.name, player.person, game_id, seat),
    )
