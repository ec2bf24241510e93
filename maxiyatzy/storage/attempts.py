"""First-attempt tracking: a game counts for a person only if it is their first game with that seed.

The `tries` table has a row for each person in each started game, and the row outlives the game. The copies that an
import splits off from a game share the row of its original id.
"""

import sqlite3
import sys
from collections.abc import Container, Iterable
from itertools import groupby
from operator import itemgetter

from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll
from maxiyatzy.storage import games
from maxiyatzy.storage.people import BELONGS_TO_PERSON_SQL, CANONICAL_PERSON_SQL

_ATTEMPTS_WITH_PERSON_SQL = f"SELECT rowid AS row_id, *, {CANONICAL_PERSON_SQL} AS person_id FROM tries"
# Few seeds have more than one game, and finding them takes only a scan of the index.
_HAS_SEVERAL_GAMES_SQL = "seed IN (SELECT seed FROM tries GROUP BY seed HAVING min(game) != max(game))"


def find_game_ids_with_seed(connection: sqlite3.Connection, person_id: str, seed: int) -> list[str]:
    """Return the ids of the games, including deleted games, in which `person_id` played `seed`."""
    query = f"SELECT game FROM tries WHERE seed = ?2 AND {BELONGS_TO_PERSON_SQL}"
    return [game_id for (game_id,) in connection.execute(query, (person_id, seed))]


def is_repeat_attempt(connection: sqlite3.Connection, game: SavedGame) -> bool:
    """Return whether a person in `game` has an attempt at `game.seed`, but none for `game.id`."""
    game_ids_by_player = (
        find_game_ids_with_seed(connection, player.person, game.seed) for player in game.players if player.person
    )
    return any(game_ids and game.id not in game_ids for game_ids in game_ids_by_player)


def record_attempt(connection: sqlite3.Connection, game: SavedGame) -> None:
    """Insert a `tries` row for each person in `game`.

    The timestamp is `game.started_at`, or that of the latest attempt at `game.seed` if later, in case the system clock
    was set back.
    """
    connection.executemany(
        """INSERT OR IGNORE INTO tries (seed, person, game, had)
           SELECT ?1, ?2, ?3, max(?4, coalesce(max(had), '')) FROM tries WHERE seed = ?1""",
        [
            (game.seed, player.person, games.get_original_id(game.id), game.started_at)
            for player in game.players
            if player.person
        ],
    )


def has_attempt(connection: sqlite3.Connection, game: AnyGame) -> bool:
    """Return whether a non-anonymous attempt at `game` is stored, even if the game itself has been deleted."""
    query = "SELECT 1 FROM tries WHERE seed = ? AND game = ? AND person != ''"
    return bool(connection.execute(query, (game.seed, games.get_original_id(game.id))).fetchone())


def merge_attempt(connection: sqlite3.Connection, seed: int, person_id: str, game_id: str, started_at: str) -> None:
    """Insert an imported `tries` row, keeping the earlier timestamp if the row exists.

    The anonymous row that `delete_all_attempts` left for `seed` and `game_id` is deleted.
    """
    connection.execute("DELETE FROM tries WHERE seed = ? AND person = '' AND game = ?", (seed, game_id))
    connection.execute(
        """INSERT INTO tries VALUES (?, ?, ?, ?)
           ON CONFLICT (seed, person, game) DO UPDATE SET had = min(had, excluded.had)""",
        (seed, person_id, game_id, started_at),
    )


def invalidate_attempts_with_revealed_rolls(connection: sqlite3.Connection, replay: SavedGame) -> list[str]:
    """Mark as replays the unfinished first attempts whose future rolls `replay` has revealed.

    These are the attempts at `replay.seed`, by a person in `replay`, whose last revealed roll precedes that of
    `replay`. Returns their game ids.
    """
    person_ids = (player.person for player in replay.players if player.person)
    attempted_game_ids = {
        game_id for person_id in person_ids for game_id in find_game_ids_with_seed(connection, person_id, replay.seed)
    }
    in_progress_condition = "id = ? AND finished IS NULL AND NOT replayed"
    invalidated_game_ids = [
        game.id
        for game_id in attempted_game_ids
        for game in games.load_games(connection, in_progress_condition, game_id)
        if _find_last_revealed_roll(game.log) < _find_last_revealed_roll(replay.log)
    ]
    _mark_as_replays(connection, invalidated_game_ids)
    return invalidated_game_ids


def resolve_first_attempts(connection: sqlite3.Connection) -> None:
    """Mark as replays all games but each person's earliest attempt at each seed.

    Call this after an import or a merge of two people has combined `tries` rows.
    """
    query = f"""SELECT game FROM (
                    SELECT game, first_value(game) OVER (PARTITION BY seed, person_id ORDER BY had, row_id) AS first
                    FROM ({_ATTEMPTS_WITH_PERSON_SQL} WHERE {_HAS_SEVERAL_GAMES_SQL}) WHERE person_id != ''
                ) WHERE game != first"""
    _mark_as_replays(connection, [game_id for (game_id,) in connection.execute(query)])


def backdate_most_advanced_attempts(connection: sqlite3.Connection) -> None:
    """Backdate each person's most advanced attempt at a seed, if their earliest is unfinished.

    The backdated attempt becomes the earliest, and replays are ignored. Call this after merging two devices' attempts
    and before `resolve_first_attempts`, which would otherwise count a game that was abandoned after one roll.
    """
    query = f"""WITH attempts AS ({_ATTEMPTS_WITH_PERSON_SQL}
                                  WHERE {_HAS_SEVERAL_GAMES_SQL} AND {CANONICAL_PERSON_SQL} != '')
                SELECT seed, person_id, had, row_id, game FROM attempts
                WHERE (seed, person_id) IN (SELECT seed, person_id FROM attempts
                                            GROUP BY seed, person_id HAVING count(*) > 1)
                ORDER BY seed, person_id, had, row_id"""
    for _, attempt_rows in groupby(connection.execute(query).fetchall(), itemgetter(0, 1)):
        attempts = [row[2:] for row in attempt_rows]
        stored_games = {row_id: games.read_game(connection, game_id) for _, row_id, game_id in attempts}
        eligible_games = {
            row_id: game for row_id, game in stored_games.items() if isinstance(game, SavedGame) and not game.is_replay
        }
        earliest_timestamp, earliest_row_id, _ = attempts[0]
        if earliest_row_id in eligible_games and not eligible_games[earliest_row_id].finished_at:
            row_id = max(eligible_games, key=lambda row_id: _compute_progress_key(eligible_games[row_id]))
            if row_id != earliest_row_id:  # a prefix of a timestamp sorts just before it
                connection.execute("UPDATE tries SET had = ? WHERE rowid = ?", (earliest_timestamp[:-1], row_id))


def invalidate_later_finishes(connection: sqlite3.Connection) -> None:
    """During migration, mark a first attempt as a replay if its player finished the same seed earlier."""
    query = f"""SELECT game FROM (
                    SELECT game, finished, min(finished) OVER (PARTITION BY attempt.seed, person_id) AS first_finished
                    FROM ({_ATTEMPTS_WITH_PERSON_SQL}) AS attempt JOIN games ON id = game WHERE person_id != ''
                ) WHERE first_finished IS NOT finished"""
    _mark_as_replays(connection, [game_id for (game_id,) in connection.execute(query)])


def delete_all_attempts(
    connection: sqlite3.Connection, retained_seeds: Iterable[int], locally_played_seeds: Container[int]
) -> None:
    """Delete every attempt, except that attempts at `retained_seeds` are anonymized.

    An anonymous attempt counts for every person, and keeps its game id so that an import can reassign it. A retained
    seed without a row gets one if it is in `locally_played_seeds`, whose attempts may not be stored yet.
    """
    retained_rows = []
    for seed in retained_seeds:
        attempt_rows = connection.execute("SELECT DISTINCT seed, game FROM tries WHERE seed = ?", (seed,)).fetchall()
        retained_rows += attempt_rows or ([(seed, "")] if seed in locally_played_seeds else [])
    connection.execute("DELETE FROM tries")
    connection.executemany("INSERT INTO tries VALUES (?, '', ?, '')", retained_rows)


def _mark_as_replays(connection: sqlite3.Connection, game_ids: list[str]) -> None:
    for game_id in game_ids:
        if connection.execute("UPDATE games SET replayed = 1 WHERE id = ? AND NOT replayed", (game_id,)).rowcount:
            games.increment_revision(connection, game_id)
        connection.execute("UPDATE results SET replayed = 1 WHERE game = ?", (game_id,))
        connection.execute("DELETE FROM days WHERE game = ?", (game_id,))


def _compute_progress_key(game: SavedGame) -> tuple[int, int]:
    """Return a sort key for the progress of `game`. All finished games tie, and sort after every unfinished one."""
    return (sys.maxsize, 0) if game.finished_at else _find_last_revealed_roll(game.log)


def _find_last_revealed_roll(log: GameLog) -> tuple[int, int]:
    """Return the `(turn, roll)` indices of the latest generated roll of a human seat in `log`."""
    roll_states = (
        state
        for state, move in log.iter_moves_with_states()
        if isinstance(move, Roll) and not log.setup.uses_real_dice(state)
    )
    human_roll_states = (state for state in roll_states if not log.setup.players[state.current_seat].bot)
    return max(((state.turn, state.rolls_made) for state in human_roll_states), default=(-1, 0))
