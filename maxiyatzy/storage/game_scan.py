"""Iterates over all games with bounded memory and short locks, so that the game can run concurrently."""

import sqlite3
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import TypeVar

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.game_summary import GameSummary, SeatSummary, summarize_game
from maxiyatzy.entities.import_summary import ProgressCallback, ignore_progress
from maxiyatzy.entities.raw_game import RawGame, UnreadableGame
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.rules import ruleset_text
from maxiyatzy.storage import database, entered_games, games, people, results
from maxiyatzy.storage.errors import translate_errors

T = TypeVar("T")
_TIMESTAMP_BATCH_SIZE = 2000
_GAME_BATCH_SIZE = 100
# Each selects (rowid, entered game id, start time in UTC) for the rows after the rowid in parameter 1.
_START_TIME_QUERIES = (
    "SELECT rowid, NULL, started FROM games WHERE rowid > ?",
    f"SELECT rowid, game, {entered_games.UTC_START_SQL} FROM entered_results WHERE rowid > ? AND seat = 0",
)


def iter_all_games(
    directory: Path, on_progress: ProgressCallback = ignore_progress
) -> Iterator[SavedGame | EnteredGame | UnreadableGame]:
    """Yield every game, newest first. Creates no file in `directory` and holds no lock while yielding."""
    for game in _iter_stored_games(directory, lambda _connection, raw_game: raw_game, on_progress):
        yield game.load_game() if isinstance(game, RawGame) else game


def iter_game_summaries(
    directory: Path, on_progress: ProgressCallback = ignore_progress
) -> Iterator[GameSummary | UnreadableGame]:
    """Yield a summary for each game of `iter_all_games`. A game with verified results isn't replayed."""
    for stored_game in _iter_stored_games(directory, _summarize_verified_game, on_progress):
        game = stored_game.load_game() if isinstance(stored_game, RawGame) else stored_game
        yield game if isinstance(game, GameSummary | UnreadableGame) else summarize_game(game)


def _iter_stored_games(
    directory: Path, convert_game: Callable[[sqlite3.Connection, RawGame], T], on_progress: ProgressCallback
) -> Iterator[T | EnteredGame | UnreadableGame]:
    """Yield every game, newest first. `convert_game` runs in the transaction that has read the `RawGame`."""
    save_path = directory / database.FILE_NAME
    with translate_errors():
        if not save_path.exists():
            return
    with (
        database.open_read_connection(save_path) as connection,
        database.open_connection(database.TEMP_DATABASE) as temp_connection,
    ):
        _copy_start_times(connection, temp_connection)
        (total_count,) = temp_connection.execute("SELECT count(*) FROM starts").fetchone()
        key_cursor = temp_connection.execute("SELECT row, entered_id FROM starts ORDER BY started DESC, row DESC")
        processed_count = 0
        while key_rows := key_cursor.fetchmany(_GAME_BATCH_SIZE):
            game_batch: list[T | EnteredGame | UnreadableGame] = []
            with database.begin_transaction(connection, is_write=False):
                people_by_id = people.read_people(connection)
                for rowid, entered_id in key_rows:
                    if entered_id is None:
                        for game in games.fetch_games(connection, "rowid = ?", rowid, people_by_id=people_by_id):
                            game_batch.append(convert_game(connection, game) if isinstance(game, RawGame) else game)
                    elif entered_game := entered_games.read_game(connection, entered_id, people_by_id):
                        game_batch.append(entered_game)
            yield from game_batch
            processed_count += len(key_rows)
            on_progress(processed_count, total_count)


def _copy_start_times(connection: sqlite3.Connection, temp_connection: sqlite3.Connection) -> None:
    """Fill the table `starts` in `temp_connection`.

    The sort runs in a temporary database, because sorting in the save file would lock it until the last game was read.
    """
    temp_connection.execute("CREATE TABLE starts (row, entered_id, started)")
    with database.begin_transaction(temp_connection):
        for query in _START_TIME_QUERIES:
            last_rowid = -(2**63)
            batch_query = f"{query} ORDER BY rowid LIMIT {_TIMESTAMP_BATCH_SIZE}"
            while start_time_rows := connection.execute(batch_query, (last_rowid,)).fetchall():
                temp_connection.executemany("INSERT INTO starts VALUES (?, ?, ?)", start_time_rows)
                last_rowid = start_time_rows[-1][0]


def _summarize_verified_game(connection: sqlite3.Connection, game: RawGame) -> GameSummary | RawGame:
    """Return the summary of `game` from its stored results, or `game` itself if it has to be replayed."""
    seat_results = results.read_verified_results(connection, game.id)
    # The stored points don't distinguish an open row from a zero, and only an off-record scorecard can have one.
    if not seat_results or any(seat_result.is_off_record for seat_result in seat_results):
        return game
    _, _, rules_id, _, _, _, started_at, _, day_text, assisted_mask, is_replay, real_dice, *_ = game.row
    row_ids = [row.id for row in ruleset_text.parse_ruleset(rules_id).rows]
    seats = []
    for player, (*_, rank, total, bonus, packed_points, _) in zip(game.players, seat_results, strict=True):
        points = results.unpack_points(packed_points)
        points_by_row = dict(zip(row_ids, points, strict=True))
        seats.append(SeatSummary(player, rank, total, bonus, total - bonus - sum(points), points_by_row))
    return GameSummary(
        parse_local_time(started_at),
        rules_id,
        seats,
        is_assisted=bool(assisted_mask),
        day=date.fromisoformat(day_text) if day_text else None,
        is_replay=bool(is_replay),
        real_dice=bool(real_dice),
    )
