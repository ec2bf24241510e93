"""The `shared_results` table: friends' finished games from pasted tokens, keyed by their seed and rule set.

A result belongs to the dice rather than to a local game, so it can arrive before anyone here has played them.
"""

import sqlite3
from collections.abc import Iterable

from maxiyatzy.entities.import_summary import ImportErrorCode, ImportRejectedError
from maxiyatzy.entities.people import PeopleById, is_default_name, normalize_name, resolve_player
from maxiyatzy.entities.results import Standing, rank_totals
from maxiyatzy.entities.saved_game import ChallengeReply, SavedGame, decode_reply
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Challenge, GameSetup, Player
from maxiyatzy.storage import games
from maxiyatzy.storage.results import VALID_RESULT_SQL

# SQL condition on `games`: one human played alone with the generated dice of the seed and rule set in parameters 1, 2.
ON_DICE_SQL = """seed = ?1 AND rules = ?2 AND NOT real_dice
                 AND NOT EXISTS (SELECT 1 FROM seats WHERE game = id AND (seat > 0 OR bot != ''))"""
# The seeds and rule sets for which a token has been pasted.
SHARED_DICE_SQL = "SELECT seed, rules FROM shared_results UNION SELECT seed, rules FROM games WHERE challenge != ''"
_INSERT_SQL = "INSERT OR IGNORE INTO shared_results (seed, rules, name, total, token, added) VALUES (?, ?, ?, ?, ?, ?)"


def add_results(connection: sqlite3.Connection, challenges: Iterable[Challenge], timestamp: str) -> None:
    """Store the finished ones of `challenges`, except those that were encoded from a local game."""
    for challenge in challenges:
        log = challenge.log
        local_games = load_finished_games(connection, log.setup)
        if log.state.is_finished and not any(is_token_of_game(connection, challenge, game) for game in local_games):
            token = challenge_token.encode_challenge(challenge.anonymized)
            reply = ChallengeReply(log.setup.players[0].name, log.state.scorecard.total, token)
            connection.execute(_INSERT_SQL, (log.setup.seed, log.setup.rules.id, *reply, timestamp))


def load_finished_games(connection: sqlite3.Connection, setup: GameSetup) -> list[SavedGame]:
    """Return the finished solo games on the dice of `setup`, first attempts first."""
    sql_condition = f"{ON_DICE_SQL} AND finished IS NOT NULL ORDER BY replayed, finished"
    return list(games.load_games(connection, sql_condition, setup.seed, setup.rules.id))


def is_token_of_game(connection: sqlite3.Connection, challenge: Challenge, game: SavedGame) -> bool:
    """Return whether `challenge` has the moves of `game` and its player's stored or current name.

    The name is compared because a friend can make identical moves.
    """
    (stored_name,) = connection.execute("SELECT name FROM seats WHERE game = ?", (game.id,)).fetchone()
    sender_name = normalize_name(challenge.log.setup.players[0].name)
    if sender_name not in (normalize_name(stored_name), normalize_name(game.players[0].name)):
        return False
    local_token, pasted_token = (
        challenge_token.encode_challenge(Challenge(log).anonymized) for log in (game.log, challenge.log)
    )
    return local_token == pasted_token


def read_standings(
    connection: sqlite3.Connection, seed: int, rules_id: str, people_by_id: PeopleById
) -> tuple[str, list[Standing]]:
    """Return the local time at which the dice were first finished here, and each player's first result on them.

    A friend who has the name of a local person is that person. An unnamed friend has an empty name. The result is
    `("", [])` if nobody has finished the dice here.
    """
    query = f"""SELECT name, person, total, datetime(finished, 'localtime') FROM results
                WHERE game IN (SELECT id FROM games WHERE {ON_DICE_SQL}) AND {VALID_RESULT_SQL}
                ORDER BY replayed, finished"""
    local_rows = connection.execute(query, (seed, rules_id)).fetchall()
    if not local_rows:
        return "", []
    players_by_name = {
        normalize_name(person.name): person.player for person in people_by_id.values() if person.is_active
    }
    entries: dict[str, tuple[Player, int]] = {}
    for name, person_id, total, _ in local_rows:
        player = resolve_player(Player(name, person=person_id), people_by_id)
        players_by_name.setdefault(normalize_name(name), player)
        entries.setdefault(player.person, (player, total))
    for name, total, token in games.read_replies(connection, seed, rules_id):
        if not name or is_default_name(name):
            entries[token] = Player(""), total
        else:
            player = players_by_name.get(normalize_name(name), Player(name))
            entries.setdefault(player.person or f"/{normalize_name(name)}", (player, total))
    players, totals = zip(*entries.values(), strict=True)
    return min(row[3] for row in local_rows), list(map(Standing, players, totals, rank_totals(totals)))


def merge_results(source_connection: sqlite3.Connection, connection: sqlite3.Connection) -> None:
    """Add the results in `source_connection`. Raises `ImportRejectedError` if one doesn't match its token.

    An anonymized result is deleted if its token also has a named result.
    """
    query = (
        "SELECT seed, rules, CAST(name AS TEXT), total, CAST(token AS TEXT), added FROM shared_results ORDER BY rowid"
    )
    for row in source_connection.execute(query):
        if connection.execute(_INSERT_SQL, row).rowcount:
            challenge = decode_reply(ChallengeReply(*row[2:5]))
            log = challenge and challenge.log
            if not log or (log.setup.seed, log.setup.rules.id, log.state.scorecard.total) != (*row[:2], row[3]):
                raise ImportRejectedError(ImportErrorCode.CORRUPT, "a friend's result")
    connection.execute(
        "DELETE FROM shared_results WHERE name = '' AND token IN (SELECT token FROM shared_results WHERE name != '')"
    )


def delete_results_of_game(connection: sqlite3.Connection, game_id: str) -> None:
    """Delete the results on the dice of `game_id`, unless another game has them. Call it before deleting the game."""
    connection.execute(
        """DELETE FROM shared_results WHERE (seed, rules) IN (
               SELECT seed, rules FROM games AS deleted WHERE id = ?1 AND NOT EXISTS (
                   SELECT 1 FROM games WHERE seed = deleted.seed AND rules = deleted.rules AND id != ?1))""",
        (game_id,),
    )
