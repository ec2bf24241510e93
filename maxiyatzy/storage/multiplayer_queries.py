"""Queries on multiplayer games: opponents, and the tally of an evening."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from maxiyatzy.entities.results import PersonUsage, SeriesTally
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.storage import people
from maxiyatzy.storage.games import IS_COPY_OF_SQL
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL
from maxiyatzy.storage.queries import Query
from maxiyatzy.storage.results import VALID_RESULT_SQL

_MAX_SERIES_GAP = timedelta(hours=5)  # maximum time between the ends of consecutive games in a series

# Two processes or devices that continue the same game create two copies of it. This matches the `results` of all but
# one: the first stored, unless only a later one is eligible for records.
IS_DUPLICATE_FORK_SQL = f"""results.replayed AND EXISTS (
    SELECT 1 FROM games AS candidate JOIN tries USING (seed)
    JOIN games AS fork ON {IS_COPY_OF_SQL.format(game="fork.id", original="tries.game")}
    WHERE candidate.id = results.game AND fork.started = candidate.started AND fork.finished IS NOT NULL
    AND (fork.replayed, fork.rowid) < (candidate.replayed, candidate.rowid))"""


class _SeatResult(NamedTuple):
    """The final rank and total of one seat."""

    rank: int
    total: int


@dataclass(frozen=True)
class SeriesTallyQuery(Query[SeriesTally]):
    """Tallies the finished `game` and the consecutive earlier games that share at least two players with it."""

    game: SavedGame

    def execute_query(self, connection: sqlite3.Connection) -> SeriesTally:
        game = self.game
        state = game.log.state
        player_keys = [player.person or player.name for player in game.log.setup.players]
        win_counts = [int(rank == 1) for rank in state.ranks]
        points_by_seat = [0 if state.is_unranked(seat) else total for seat, total in enumerate(state.totals)]
        game_count = 1
        next_finished_at = datetime.fromisoformat(game.finished_at or game.started_at)
        for started_at, finished_at, results_by_player in _iter_multiplayer_games(connection):
            shared_player_count = len(results_by_player.keys() & player_keys)
            if started_at == game.started_at or finished_at > next_finished_at or shared_player_count < 2:
                continue
            if next_finished_at - finished_at > _MAX_SERIES_GAP:
                break
            next_finished_at = finished_at
            game_count += 1
            for seat, player_key in enumerate(player_keys):
                if seat_result := results_by_player.get(player_key):
                    win_counts[seat] += seat_result.rank == 1
                    points_by_seat[seat] += seat_result.total
        return SeriesTally(game_count, win_counts, points_by_seat)


@dataclass(frozen=True)
class PersonUsageQuery(Query[PersonUsage]):
    """Returns the game counts and opponent ids of `person_id`, which a merge or deletion affects."""

    person_id: str

    def execute_query(self, connection: sqlite3.Connection) -> PersonUsage:
        shared_game_flags = list(people.read_person_games(connection, self.person_id).values())
        opponent_ids = people.read_opponent_ids(connection, self.person_id)
        return PersonUsage(shared_game_flags.count(False), shared_game_flags.count(True), opponent_ids)


def _iter_multiplayer_games(connection: sqlite3.Connection) -> Iterator[tuple[str, datetime, dict[str, _SeatResult]]]:
    """Yield the start time, finish time and seat results of each multiplayer game, newest first.

    Results are keyed by person id for humans and by name for bots.
    """
    # The rows are streamed from the index on `finished`, so a caller that stops early reads only the latest games.
    query = f"""SELECT game, (SELECT started FROM games WHERE id = game), datetime(finished) || '+00:00',
                       CASE WHEN bot THEN name ELSE {CANONICAL_PERSON_SQL} END, rank, total + head_start
                FROM results WHERE +game IN (SELECT game FROM seats WHERE seat = 1) AND NOT unranked
                    AND {VALID_RESULT_SQL} AND NOT ({IS_DUPLICATE_FORK_SQL})
                ORDER BY finished DESC, game DESC"""
    for (_, started_at, finished_at), result_rows in groupby(connection.execute(query), itemgetter(0, 1, 2)):
        results_by_player = {player_key: _SeatResult(rank, total) for *_, player_key, rank, total in result_rows}
        yield started_at, datetime.fromisoformat(finished_at), results_by_player
