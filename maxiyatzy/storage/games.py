"""Reads and writes games in the save file."""

import secrets
import sqlite3
from collections.abc import Iterator
from datetime import datetime, timezone
from typing import Any

from maxiyatzy.entities.people import PeopleById, Person, resolve_players
from maxiyatzy.entities.raw_game import RawGame, UnreadableGame, build_unreadable_game
from maxiyatzy.entities.saved_game import (
    ChallengeReply,
    GameProgress,
    SavedGame,
    StorageSlot,
    format_timestamp,
    parse_local_time,
)
from maxiyatzy.rules import challenge_token, ruleset_text
from maxiyatzy.rules.dice_rng import SEED_BITS
from maxiyatzy.rules.game_log import DICE_COLOURS, Player
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_HEAD_START, MAX_PLAYERS
from maxiyatzy.storage import people

_COLUMNS = """id, revision, rules, seed, moves, kept, started, finished, day, assisted, replayed, real_dice,
              challenge, hinted"""
_COLUMN_TYPES = (str, int, str, int, str, str, str, str | None, str | None, int, int, int, str, str)
_SEAT_COLUMNS = "name, colour, bot, person, head_start"
_SEAT_COLUMN_TYPES = (str, str, str, str, int)
_MAX_MOVES_LENGTH = 20_000  # characters; eight players need up to about 9,000, and admin moves as many again
_COPY_SEPARATOR = "+"  # between a game's original id and the suffix of a copy that an import has split off
# SQL condition: `{game}` is the id `{original}` or the id of a copy of it. The comma follows the separator in ASCII.
IS_COPY_OF_SQL = "({game} >= {original} AND {game} < {original} || ',')"
_MAX_REVISION = 2**62  # leaves headroom for increments in SQLite's 64-bit integers


def fetch_games(
    connection: sqlite3.Connection, sql_condition: str, *sql_parameters: object, people_by_id: PeopleById | None = None
) -> list[RawGame | UnreadableGame]:
    """Return the games that match `sql_condition` with `sql_parameters`, without replaying them.

    The read is fast, and the results can be replayed later without a lock. A caller that fetches many times can pass
    the stored people as `people_by_id`.
    """
    raw_games: list[RawGame | UnreadableGame] = []
    game_rows = connection.execute(f"SELECT {_COLUMNS} FROM games WHERE {sql_condition}", sql_parameters).fetchall()
    for game_row in game_rows:
        query = f"SELECT {_SEAT_COLUMNS} FROM seats WHERE game = ? ORDER BY seat"
        seat_rows = connection.execute(query, game_row[:1]).fetchall()
        try:
            _validate_fields(game_row, seat_rows)
        except (ValueError, OverflowError) as error:
            raw_games.append(build_unreadable_game(game_row, error))
        else:
            players = _parse_players(seat_rows)
            _, _, rules_id, seed, _, _, _, finished_at, _, _, _, uses_real_dice, *_ = game_row
            is_shareable = finished_at and len(players) == 1 and not uses_real_dice
            replies = read_replies(connection, seed, rules_id) if is_shareable else ()
            seated_people = people_by_id or people.read_people(connection, [player.person for player in players])
            raw_games.append(RawGame(game_row, resolve_players(players, seated_people), replies))
    return raw_games


def load_games(connection: sqlite3.Connection, sql_condition: str, *sql_parameters: object) -> Iterator[SavedGame]:
    """Yield the games that match `sql_condition` with `sql_parameters`, skipping the unreadable ones."""
    for raw_game in fetch_games(connection, sql_condition, *sql_parameters):
        if isinstance(game := raw_game.load_game(), SavedGame):
            yield game


def read_game(connection: sqlite3.Connection, game_id: str) -> SavedGame | UnreadableGame | None:
    return next((raw_game.load_game() for raw_game in fetch_games(connection, "id = ?", game_id)), None)


def get_original_id(game_id: str) -> str:
    return game_id.partition(_COPY_SEPARATOR)[0]


def create_copy_id(game_id: str) -> str:
    return get_original_id(game_id) + _COPY_SEPARATOR + secrets.token_hex(8)


def fetch_game_copies(
    connection: sqlite3.Connection, original_id: str, people_by_id: PeopleById
) -> list[RawGame | UnreadableGame]:
    """Return the game `original_id` and the diverged copies of it that imports have created."""
    sql_condition = IS_COPY_OF_SQL.format(game="id", original="?1") + " ORDER BY rowid"
    return fetch_games(connection, sql_condition, original_id, people_by_id=people_by_id)


def iter_original_ids(connection: sqlite3.Connection) -> Iterator[str]:
    """Yield each game's original id once, in the order stored, and then those of deleted daily games."""
    query = f"""SELECT substr(id, 1, instr(id || '{_COPY_SEPARATOR}', '{_COPY_SEPARATOR}') - 1) AS original_id
                FROM (SELECT id, 0 AS is_deleted, rowid AS position FROM games
                      UNION ALL SELECT game, 1, rowid FROM days WHERE game NOT IN (SELECT id FROM games))
                WHERE original_id != '' GROUP BY original_id ORDER BY min(is_deleted), min(position)"""
    return (original_id for (original_id,) in connection.execute(query))


def iter_raw_games(connection: sqlite3.Connection) -> Iterator[tuple[int, RawGame | UnreadableGame]]:
    """Yield `(rowid, game)` for every game, one at a time. The table may be modified during iteration."""
    rowid = -(2**63)
    people_by_id = people.read_people(connection)
    next_rowid_query = "SELECT rowid FROM games WHERE rowid > ? ORDER BY rowid LIMIT 1"
    while next_row := connection.execute(next_rowid_query, (rowid,)).fetchone():
        (rowid,) = next_row
        yield from ((rowid, game) for game in fetch_games(connection, "rowid = ?", rowid, people_by_id=people_by_id))


def read_unfinished_games(connection: sqlite3.Connection) -> list[RawGame | UnreadableGame]:
    """Return the unfinished games, most recently saved first, regardless of the system clock."""
    return fetch_games(connection, "finished IS NULL ORDER BY saved_order DESC")


def read_slot(connection: sqlite3.Connection, game_id: str) -> StorageSlot:
    """Return the stored slot of `game_id`. Its revision is 0 if the game is missing or the revision is invalid."""
    query = "SELECT revision, moves, assisted, replayed FROM games WHERE id = ? AND revision BETWEEN 0 AND ?"
    game_row = connection.execute(query, (game_id, _MAX_REVISION)).fetchone()
    if not game_row:
        return StorageSlot(game_id)
    return StorageSlot(game_id, int(game_row[0]), GameProgress(game_row[1], game_row[2]), is_replay=game_row[3] == 1)


def has_game(connection: sqlite3.Connection, game_id: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM games WHERE id = ?", (game_id,)).fetchone())


def upsert_game(connection: sqlite3.Connection, game: SavedGame) -> None:
    """Insert or update `game` and its seats, using the id and revision of its slot."""
    setup, progress = game.log.setup, game.progress
    connection.execute(
        f"""INSERT INTO games ({_COLUMNS}, played, saved_order) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
                (SELECT 1 + max(coalesce(max(saved_order), 0), 0) FROM games WHERE finished IS NULL))
            ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, moves = excluded.moves, kept = excluded.kept,
                finished = excluded.finished, assisted = excluded.assisted, replayed = excluded.replayed,
                played = excluded.played, saved_order = excluded.saved_order, challenge = excluded.challenge,
                hinted = excluded.hinted""",
        (
            game.id,
            game.slot.revision,
            setup.rules.id,
            setup.seed,
            progress.moves,
            "".join("1" if is_kept else "0" for is_kept in game.kept),
            game.started_at,
            game.finished_at,
            setup.day.isoformat() if setup.day else None,
            progress.assisted_mask,
            game.is_replay,
            setup.real_dice,
            _resolve_challenge_token(connection, game),
            " ".join(":".join(map(str, hinted_roll)) for hinted_roll in sorted(game.hinted_rolls)),
            format_timestamp(datetime.now(timezone.utc)),
        ),
    )
    connection.execute("DELETE FROM seats WHERE game = ?", (game.id,))
    _insert_seats(connection, game.id, setup.players)
    if game.log.moves:  # a player with a default name becomes a person on the first move
        people.insert_people(connection, (Person.from_player(player) for player in setup.players if player.person))


def insert_raw_game(connection: sqlite3.Connection, game: RawGame) -> None:
    """Insert the finished `game`, which is from another file, as its next revision. Its people must be stored."""
    game_id, revision, *other_columns = game.row
    connection.execute(
        f"INSERT INTO games ({_COLUMNS}, played) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (game_id, revision + 1, *other_columns, format_timestamp(datetime.now(timezone.utc))),
    )
    _insert_seats(connection, game_id, game.players)


def increment_revision(connection: sqlite3.Connection, game_id: str) -> None:
    """Increment the revision of `game_id` and update its timestamp.

    Call it after any modification other than `upsert_game`, or the next backup treats the change as corruption.
    """
    update_statement = "UPDATE games SET revision = revision + 1, played = ? WHERE id = ?"
    connection.execute(update_statement, (format_timestamp(datetime.now(timezone.utc)), game_id))


def delete_game(connection: sqlite3.Connection, game_id: str) -> None:
    """Delete the game `game_id`. The deletion cascades to its seats and results."""
    connection.execute("DELETE FROM games WHERE id = ?", (game_id,))


def read_replies(connection: sqlite3.Connection, seed: int, rules_id: str) -> tuple[ChallengeReply, ...]:
    """Return the friends' results on the dice of `seed` under `rules_id`, in the order pasted."""
    query = """SELECT name, total, token FROM shared_results WHERE seed = ? AND rules = ? AND typeof(name) = 'text'
               AND typeof(total) = 'integer' AND typeof(token) = 'text' ORDER BY added, rowid"""
    return tuple(map(ChallengeReply._make, connection.execute(query, (seed, rules_id))))


def _insert_seats(connection: sqlite3.Connection, game_id: str, players: tuple[Player, ...]) -> None:
    connection.executemany(
        f"INSERT INTO seats (game, seat, {_SEAT_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (game_id, seat, player.name, player.colour, player.bot, player.person, player.head_start)
            for seat, player in enumerate(players)
        ],
    )


def _resolve_challenge_token(connection: sqlite3.Connection, game: SavedGame) -> str:
    """Return the challenge token to store for `game`.

    The stored token is kept if `game` has no challenge, or if it encodes the same challenge anonymized for a deleted
    person.
    """
    (stored_token,) = connection.execute("SELECT challenge FROM games WHERE id = ?", (game.id,)).fetchone() or ("",)
    received_challenge = game.log.setup.challenge
    if received_challenge is None or stored_token == challenge_token.encode_challenge(received_challenge.anonymized):
        return str(stored_token)
    return challenge_token.encode_challenge(received_challenge)


def _validate_fields(game_row: tuple[Any, ...], seat_rows: list[tuple[Any, ...]]) -> None:
    _, revision, rules_id, seed, moves_text, keep_mask_text, started_at, finished_at, *_ = game_row
    has_valid_seat_types = all(all(map(isinstance, seat_row, _SEAT_COLUMN_TYPES)) for seat_row in seat_rows)
    if not all(map(isinstance, game_row, _COLUMN_TYPES)) or not has_valid_seat_types:
        raise ValueError("a field is missing or of the wrong type")
    if not 0 <= revision <= _MAX_REVISION:
        raise ValueError(f"its revision is {revision}")
    if not ruleset_text.is_canonical_text(rules_id):
        raise ValueError(f"unknown rule set {rules_id[:40]!r}")
    if not 1 <= len(seat_rows) <= MAX_PLAYERS:
        raise ValueError(f"it has {len(seat_rows)} players")
    for name, colour, bot_level, _person, head_start in seat_rows:
        has_valid_choices = colour in ("", *DICE_COLOURS) and bot_level in ("", *BOT_LEVELS)
        if len(name) > people.MAX_STORED_NAME_LENGTH or not has_valid_choices or not 0 <= head_start <= MAX_HEAD_START:
            raise ValueError(f"the player {name[:20]!r} makes no sense")
    if not 0 <= seed < 2**SEED_BITS:
        raise ValueError(f"its seed is {seed}")
    if len(keep_mask_text) != ruleset_text.parse_ruleset(rules_id).dice_count or not set(keep_mask_text) <= {"0", "1"}:
        raise ValueError(f"its locks read {keep_mask_text[:40]!r}")
    if len(moves_text) > _MAX_MOVES_LENGTH:
        raise ValueError(f"its moves are longer than {_MAX_MOVES_LENGTH} characters")
    for timestamp in (started_at, finished_at or started_at):
        parse_local_time(timestamp)


def _parse_players(seat_rows: list[tuple[Any, ...]]) -> tuple[Player, ...]:
    default_colours = DICE_COLOURS if len(seat_rows) > 1 else ("",)  # format 1 stored no colours
    return tuple(
        Player(name, colour or default_colours[seat], *other_fields)
        for seat, (name, colour, *other_fields) in enumerate(seat_rows)
    )
