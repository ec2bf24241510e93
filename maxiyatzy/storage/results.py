"""The `results` table: per-player results of finished games, derived from the logs and stored for fast reads.

`games.checksum` covers a game's moves and results. While it matches, the moves are known to replay to those results, so
listing, exporting and importing the game can skip the replay.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll

# Skips corrupt `results` rows, so that one bad row can't break a whole query. The plus sign keeps SQLite from
# choosing the index on `seat` for it.
VALID_RESULT_SQL = """typeof(game) = 'text' AND typeof(name) = 'text' AND typeof(person) = 'text'
           AND +seat IN (0, 1, 2, 3, 4, 5, 6, 7) AND rank IN (1, 2, 3, 4, 5, 6, 7, 8)
           AND date(finished, '+0 days') BETWEEN '0002' AND '9998' AND typeof(total) = 'integer'
           AND total BETWEEN 0 AND 99999 AND typeof(head_start) = 'integer' AND typeof(points) = 'blob'
           AND typeof(faces) = 'blob'"""
_UNGRADABLE_ACCURACY = -1
_DERIVED_COLUMNS = "ended_early, off_record, unranked, rank, total, bonus, points, faces"


class SeatResult(NamedTuple):
    """The columns of a `results` row that are derived from the moves."""

    has_ended_early: bool
    is_off_record: bool
    is_unranked: bool
    rank: int
    total: int
    bonus: int
    packed_points: bytes
    faces: bytes


def write_results(connection: sqlite3.Connection, game: SavedGame) -> None:
    """Replace the results of `game`, whose `games` and `seats` rows are stored, with one row per player.

    An unfinished game has no rows, so undoing the last move removes its results.
    """
    connection.execute("DELETE FROM results WHERE game = ?", (game.id,))
    if game.finished_at:
        insert_results(connection, game.id, compute_results(game.log))


def compute_results(log: GameLog) -> list[SeatResult]:
    """Return the result of each seat in the finished `log`."""
    state = log.state
    seat_results = []
    for seat, (scorecard, rank, faces) in enumerate(
        zip(state.scorecards, state.ranks, _collect_generated_faces(log), strict=True)
    ):
        points_by_row = scorecard.points_by_row
        packed_points = pack_points(points_by_row.get(row.id, 0) for row in state.rules.rows)
        flags = (state.has_ended_early, not state.is_record_eligible(seat), state.is_unranked(seat))
        seat_results.append(SeatResult(*flags, rank, scorecard.total, scorecard.bonus, packed_points, bytes(faces)))
    return seat_results


def insert_results(connection: sqlite3.Connection, game_id: str, seat_results: Sequence[SeatResult]) -> None:
    """Insert `seat_results`, which must be those of the stored moves of `game_id`, and store the checksum."""
    connection.executemany(
        f"""INSERT INTO results (game, seat, name, person, bot, head_start, finished, rules, assisted, replayed,
                                 real_dice, {_DERIVED_COLUMNS})
            SELECT game, seat, name, person, bot != '', head_start, finished, rules, assisted >> seat & 1, replayed,
                   real_dice, ?, ?, ?, ?, ?, ?, ?, ?
            FROM seats JOIN games ON id = game WHERE game = ? AND seat = ?""",
        [(*seat_result, game_id, seat) for seat, seat_result in enumerate(seat_results)],
    )
    _write_checksum(connection, game_id)


def verify_results(connection: sqlite3.Connection, game: SavedGame) -> None:
    """Store the checksum of the finished `game`, if its stored results equal those of its moves."""
    if _read_results(connection, game.id) == compute_results(game.log):
        _write_checksum(connection, game.id)


def read_verified_results(connection: sqlite3.Connection, game_id: str) -> list[SeatResult] | None:
    """Return the results of `game_id`, or None if it is unfinished or its checksum is missing or doesn't match."""
    seat_results = _read_results(connection, game_id)
    query = "SELECT 1 FROM games WHERE id = ? AND checksum = ?"
    is_verified = (
        seat_results
        and connection.execute(query, (game_id, _compute_checksum(connection, game_id, seat_results))).fetchone()
    )
    return seat_results if is_verified else None


def write_accuracies(connection: sqlite3.Connection, game: SavedGame, accuracies: Sequence[float | None]) -> None:
    """Store `accuracies` by seat, unless the stored finish time differs from `game.finished_at`."""
    connection.executemany(
        "UPDATE results SET accuracy = ? WHERE game = ? AND seat = ? AND finished = ?",
        [
            (_UNGRADABLE_ACCURACY if accuracy is None else accuracy, game.id, seat, game.finished_at)
            for seat, accuracy in enumerate(accuracies)
        ],
    )


def pack_points(row_points: Iterable[int]) -> bytes:
    """Encode each of `row_points` as a UTF-8 code point. Values below 128 take one byte, as in format 2."""
    return "".join(map(chr, row_points)).encode()


def unpack_points(packed_points: bytes) -> tuple[int, ...]:
    return tuple(map(ord, packed_points.decode(errors="ignore")))


def _read_results(connection: sqlite3.Connection, game_id: str) -> list[SeatResult]:
    query = f"SELECT {_DERIVED_COLUMNS} FROM results WHERE game = ? ORDER BY seat"
    return list(map(SeatResult._make, connection.execute(query, (game_id,))))


def _write_checksum(connection: sqlite3.Connection, game_id: str) -> None:
    checksum = _compute_checksum(connection, game_id, _read_results(connection, game_id))
    connection.execute("UPDATE games SET checksum = ? WHERE id = ?", (checksum, game_id))


def _compute_checksum(connection: sqlite3.Connection, game_id: str, seat_results: Sequence[SeatResult]) -> int:
    """Return the CRC-32 of `seat_results` and of every stored value that the replay of `game_id` depends on."""
    query = """SELECT CAST(printf('%s/%s/%s/%s/%d/%d/%s/%s', rules, seed, day, challenge, real_dice, finished != '',
                                  (SELECT group_concat(head_start) FROM seats WHERE game = id), moves) AS BLOB)
               FROM games WHERE id = ?"""
    (game_bytes,) = connection.execute(query, (game_id,)).fetchone() or (b"",)
    return zlib.crc32(ascii(list(map(tuple, seat_results))).encode(), zlib.crc32(game_bytes))


def _collect_generated_faces(log: GameLog) -> list[bytearray]:
    """Return the generated faces in `log` per seat, excluding real dice."""
    setup = log.setup
    if len(setup.players) == 1 and not setup.real_dice:  # every roll counts, so no replay is needed
        return [bytearray(face for move in log.moves if isinstance(move, Roll) for face in move.faces)]
    faces_by_seat = [bytearray() for _ in setup.players]
    for state, move in log.iter_moves_with_states():
        if isinstance(move, Roll) and not setup.uses_real_dice(state):
            faces_by_seat[state.current_seat].extend(move.faces)
    return faces_by_seat
