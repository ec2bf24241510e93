"""The write operation and the query for pasted tokens."""

import sqlite3
from dataclasses import dataclass

from maxiyatzy.entities.results import SharedDice
from maxiyatzy.entities.saved_game import SavedGame, decode_reply
from maxiyatzy.rules.game_log import Challenge, GameSetup
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.storage import database, games, shared_results
from maxiyatzy.storage.operations import WriteOperation
from maxiyatzy.storage.queries import Query
from maxiyatzy.storage.save_file import SaveFile


@dataclass(frozen=True)
class AddSharedResultsOperation(WriteOperation):
    """Stores the results in `challenges` that are new."""

    challenges: tuple[Challenge, ...]
    timestamp: str

    def execute_write(self, connection: sqlite3.Connection, save_file: SaveFile) -> None:
        with database.begin_transaction(connection):
            shared_results.add_results(connection, self.challenges, self.timestamp)


@dataclass(frozen=True)
class SharedDiceQuery(Query[SharedDice]):
    """Returns the local games and the friends' results on the dice of `seed` under `rules`."""

    seed: int
    rules: Ruleset

    def execute_query(self, connection: sqlite3.Connection) -> SharedDice:
        dice_key = (self.seed, self.rules.id)
        finished_games = shared_results.load_finished_games(connection, GameSetup(self.rules, (), self.seed))
        first_games: dict[str, SavedGame] = {}
        for game in finished_games:
            first_games.setdefault(game.players[0].person, game)
        # An import can bring the game that a stored token was encoded from.
        friend_results = [
            challenge
            for challenge in map(decode_reply, games.read_replies(connection, *dice_key))
            if challenge
            and (challenge.log.setup.seed, challenge.log.setup.rules.id) == dice_key
            and not any(shared_results.is_token_of_game(connection, challenge, game) for game in finished_games)
        ]
        unfinished_games = games.load_games(connection, f"{shared_results.ON_DICE_SQL} AND finished IS NULL", *dice_key)
        query = "SELECT CAST(added AS TEXT) FROM shared_results WHERE seed = ? AND rules = ?"
        paste_timestamps = {timestamp for (timestamp,) in connection.execute(query, dice_key)}
        return SharedDice(list(first_games.values()), list(unfinished_games), friend_results, paste_timestamps)
