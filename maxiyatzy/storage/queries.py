"""Read queries on the save file. A query is a hashable value whose type parameter is its result type."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.people import PeopleById, resolve_player
from maxiyatzy.entities.results import (
    PAST_GAMES_PER_PAGE,
    BestScore,
    PastGameSummary,
    PlayerResult,
    ScoreCategory,
    Standing,
    TotalsByDay,
)
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.rows import FACES
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.storage import attempts, daily_totals, entered_games, games, people, results, shared_results
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL, IS_PERSON_SQL
from maxiyatzy.storage.results import VALID_RESULT_SQL

T = TypeVar("T")
U = TypeVar("U")

# A result that a human achieved on a first attempt, even if that person has since been deleted.
ELIGIBLE_RESULT_SQL = f"NOT bot AND NOT replayed AND NOT off_record AND {VALID_RESULT_SQL}"
# A result that counts toward records and statistics.
COUNTED_RESULT_SQL = f"{ELIGIBLE_RESULT_SQL} AND {CANONICAL_PERSON_SQL} != ''"
_IN_CATEGORY_SQL = f"rules = ? AND real_dice = ? AND assisted = ? AND {COUNTED_RESULT_SQL}"
_FACE_BATCH_SIZE = 1000
_LOCAL_DAY_SQL = "date(finished, 'localtime')"


class Query(ABC, Generic[T]):
    """A read-only query on the save file that returns a `T`."""

    @abstractmethod
    def execute_query(self, connection: sqlite3.Connection) -> T: ...


@dataclass(frozen=True)
class MappedQuery(Query[U], Generic[T, U]):
    """Applies `transform` to the result of `query` on the storage thread instead of the main thread."""

    query: Query[T]
    transform: Callable[[T], U]

    def execute_query(self, connection: sqlite3.Connection) -> U:
        return self.transform(self.query.execute_query(connection))


@dataclass(frozen=True)
class PlayedCategoriesQuery(Query[list[ScoreCategory]]):
    """Returns the categories with results of `person_id`, or of anyone if that is empty, most recent first."""

    person_id: str = ""

    def execute_query(self, connection: sqlite3.Connection) -> list[ScoreCategory]:
        query = f"""SELECT rules, real_dice, assisted FROM results NOT INDEXED WHERE {COUNTED_RESULT_SQL}
                    AND ? IN ('', {CANONICAL_PERSON_SQL}) GROUP BY 1, 2, 3 ORDER BY max(finished) DESC"""
        return [
            ScoreCategory(rules_id, bool(uses_real_dice), bool(is_assisted))
            for rules_id, uses_real_dice, is_assisted in connection.execute(query, (self.person_id,))
            if ruleset_text.is_canonical_text(rules_id)
        ]


@dataclass(frozen=True)
class BestScoresQuery(Query[list[BestScore]]):
    """Returns the `limit` highest totals in `category` for `person_id`, or for everyone if that is empty."""

    category: ScoreCategory
    limit: int
    person_id: str = ""

    def execute_query(self, connection: sqlite3.Connection) -> list[BestScore]:
        query = f"""SELECT game, seat, name, person, total, {_LOCAL_DAY_SQL} FROM results
                    WHERE {_IN_CATEGORY_SQL} AND ? IN ('', {CANONICAL_PERSON_SQL})
                    ORDER BY total DESC, finished LIMIT ?"""
        people_by_id = people.read_people(connection)
        result_rows = connection.execute(query, (*self.category, self.person_id, self.limit))
        return [
            BestScore(game_id, seat, resolve_player(Player(name, person=person_id), people_by_id).name, total, day)
            for game_id, seat, name, person_id, total, day in result_rows
        ]


@dataclass(frozen=True)
class PreviousBestQuery(Query[int | None]):
    """Returns the best total of the person in `seat` among their other games in the same category, or None."""

    game: SavedGame
    seat: int

    def execute_query(self, connection: sqlite3.Connection) -> int | None:
        # The finish time is compared too: until this game is written, its id may refer to another process's version.
        query = f"""SELECT total FROM results
                    WHERE {_IN_CATEGORY_SQL} AND {CANONICAL_PERSON_SQL} = ? AND NOT (game = ? AND finished IS ?)
                    ORDER BY total DESC LIMIT 1"""
        game = self.game
        setup = game.log.setup
        category = ScoreCategory(setup.rules.id, setup.real_dice, self.seat in game.assisted_seats)
        result_rows = connection.execute(query, (*category, setup.players[self.seat].person, game.id, game.finished_at))
        return next((int(total) for (total,) in result_rows), None)


@dataclass(frozen=True)
class CategoryPlayersQuery(Query[list[Player]]):
    """Returns the people who have results in `category`, most recently active first."""

    category: ScoreCategory

    def execute_query(self, connection: sqlite3.Connection) -> list[Player]:
        query = f"""SELECT name, {CANONICAL_PERSON_SQL} AS person_id FROM results NOT INDEXED WHERE {_IN_CATEGORY_SQL}
                    GROUP BY person_id ORDER BY max(finished) DESC, min(seat)"""
        people_by_id = people.read_people(connection)
        return [
            resolve_player(Player(name, person=person_id), people_by_id)
            for name, person_id in connection.execute(query, self.category)
        ]


@dataclass(frozen=True)
class ResultHistoryQuery(Query[list[PlayerResult]]):
    """Returns the results of `person_id` in `category`, oldest first."""

    category: ScoreCategory
    person_id: str

    def execute_query(self, connection: sqlite3.Connection) -> list[PlayerResult]:
        query = f"""SELECT total, bonus, points, CASE WHEN accuracy BETWEEN 0 AND 1 THEN accuracy END
                    FROM results NOT INDEXED WHERE {_IN_CATEGORY_SQL} AND {CANONICAL_PERSON_SQL} = ?
                    ORDER BY finished"""
        result_rows = connection.execute(query, (*self.category, self.person_id))
        player_results = (
            PlayerResult(total, bonus, results.unpack_points(packed_points), accuracy)
            for total, bonus, packed_points, accuracy in result_rows
        )
        scorecard_row_count = len(ruleset_text.parse_ruleset(self.category.rules).rows)
        return [player_result for player_result in player_results if len(player_result.points) == scorecard_row_count]


@dataclass(frozen=True)
class RecentAccuraciesQuery(Query[list[float]]):
    """Returns the accuracies of the last `limit` unassisted first attempts of `person_id`, oldest first."""

    rules: str
    person_id: str
    limit: int

    def execute_query(self, connection: sqlite3.Connection) -> list[float]:
        query = f"""SELECT accuracy FROM results
                    WHERE {IS_PERSON_SQL} AND +rules = ?2 AND NOT assisted AND accuracy BETWEEN 0 AND 1
                        AND {COUNTED_RESULT_SQL}
                    ORDER BY finished DESC LIMIT ?3"""  # the plus sign makes SQLite use the index on `finished`
        return [accuracy for (accuracy,) in connection.execute(query, (self.person_id, self.rules, self.limit))][::-1]


@dataclass(frozen=True)
class FaceCountsQuery(Query[list[int]]):
    """Counts each face rolled by bots, or by humans if `by_bots` is false.

    Replays are excluded, because they would count the same dice twice.
    """

    by_bots: bool

    def execute_query(self, connection: sqlite3.Connection) -> list[int]:
        query = "SELECT faces FROM results WHERE bot = ? AND NOT replayed AND typeof(faces) = 'blob'"
        face_counts = [0] * len(FACES)
        cursor = connection.execute(query, (self.by_bots,))
        while face_rows := cursor.fetchmany(_FACE_BATCH_SIZE):
            face_bytes = b"".join(faces for (faces,) in face_rows)
            face_counts = [count + face_bytes.count(face) for count, face in zip(face_counts, FACES, strict=True)]
        return face_counts


@dataclass(frozen=True)
class PastGameCountQuery(Query[int]):
    """Counts the finished and entered games."""

    def execute_query(self, connection: sqlite3.Connection) -> int:
        query = "SELECT (SELECT count(*) FROM results WHERE seat = 0) + count(*) FROM entered_results WHERE seat = 0"
        return int(connection.execute(query).fetchone()[0])


@dataclass(frozen=True)
class PastGamesQuery(Query[list[PastGameSummary]]):
    """Returns the zero-based `page` of the finished and entered games, newest first."""

    page: int = 0

    def execute_query(self, connection: sqlite3.Connection) -> list[PastGameSummary]:
        query = f"""SELECT game, is_entered FROM (
                       SELECT game, 0 AS is_entered, finished, rowid AS row_id FROM results WHERE seat = 0 UNION ALL
                       SELECT game, 1, {entered_games.UTC_START_SQL}, rowid FROM entered_results
                       WHERE seat = 0 ORDER BY 3 DESC, 4 DESC LIMIT ? OFFSET ?)"""
        game_rows = connection.execute(query, (PAST_GAMES_PER_PAGE, self.page * PAST_GAMES_PER_PAGE)).fetchall()
        people_by_id = people.read_people(connection)
        summaries = (
            (_summarize_entered_game if is_entered else _summarize_played_game)(connection, game_id, people_by_id)
            for game_id, is_entered in game_rows
        )
        return list(filter(None, summaries))


@dataclass(frozen=True)
class EnteredGameQuery(Query[EnteredGame | None]):
    """Returns the entered game `game_id`, or None if it is missing."""

    game_id: str

    def execute_query(self, connection: sqlite3.Connection) -> EnteredGame | None:
        return entered_games.read_game(connection, self.game_id, people.read_people(connection))


@dataclass(frozen=True)
class GameByIdQuery(Query[SavedGame | None]):
    """Loads and replays the game `game_id`. Returns None if it is missing or unreadable."""

    game_id: str

    def execute_query(self, connection: sqlite3.Connection) -> SavedGame | None:
        return next(games.load_games(connection, "id = ?", self.game_id), None)


@dataclass(frozen=True)
class UngradedGamesQuery(Query[list[SavedGame]]):
    """Returns the last `limit` games that have no accuracy and whose rules `can_be_graded` accepts."""

    limit: int
    can_be_graded: Callable[[Ruleset], bool]

    def execute_query(self, connection: sqlite3.Connection) -> list[SavedGame]:
        query = (
            f"SELECT DISTINCT game, rules FROM results WHERE accuracy IS NULL AND {COUNTED_RESULT_SQL} ORDER BY "
            "finished DESC"
        )
        result_rows = connection.execute(query).fetchall()
        gradable_rules_ids = set(_filter_gradable_rules({rules_id for _, rules_id in result_rows}, self.can_be_graded))
        game_ids = [game_id for game_id, rules_id in result_rows if rules_id in gradable_rules_ids][: self.limit]
        return list(filter(None, (GameByIdQuery(game_id).execute_query(connection) for game_id in game_ids)))


@dataclass(frozen=True)
class RecentGamesQuery(Query[list[tuple[SavedGame, int]]]):
    """Returns a person's last `limit` complete games as `(game, seat)`, oldest first.

    Replays and assisted games are included. All use one rule set: the most recently played one that `can_be_graded`
    accepts.
    """

    person_id: str
    limit: int
    can_be_graded: Callable[[Ruleset], bool]

    def execute_query(self, connection: sqlite3.Connection) -> list[tuple[SavedGame, int]]:
        person_condition = f"{IS_PERSON_SQL} AND NOT off_record AND coalesce(accuracy, 0) >= 0 AND {VALID_RESULT_SQL}"
        query = f"SELECT rules FROM results WHERE {person_condition} ORDER BY finished DESC"
        with closing(connection.execute(query, (self.person_id,))) as cursor:
            played_rules_ids = (rules_id for rules_id, _ in groupby(rules_id for (rules_id,) in cursor))
            latest_rules_id = next(_filter_gradable_rules(played_rules_ids, self.can_be_graded), "")
        query = f"SELECT game, seat FROM results WHERE {person_condition} AND +rules = ? ORDER BY finished DESC LIMIT ?"
        result_rows = connection.execute(query, (self.person_id, latest_rules_id, self.limit)).fetchall()
        games_with_seats = (
            (GameByIdQuery(game_id).execute_query(connection), seat) for game_id, seat in reversed(result_rows)
        )
        return [
            (game, seat)
            for game, seat in games_with_seats
            if game and game.finished_at and seat < len(game.log.state.scorecards)
        ]


@dataclass(frozen=True)
class DailyTotalsQuery(Query[TotalsByDay]):
    """Returns the total of the first attempt of `person_id` at each daily game."""

    person_id: str

    def execute_query(self, connection: sqlite3.Connection) -> TotalsByDay:
        return daily_totals.read_daily_totals(connection, self.person_id)


@dataclass(frozen=True)
class SeedPlayedQuery(Query[bool]):
    """Returns whether `person_id` has started a game with `seed`."""

    person_id: str
    seed: int

    def execute_query(self, connection: sqlite3.Connection) -> bool:
        return bool(attempts.find_game_ids_with_seed(connection, self.person_id, self.seed))


def _summarize_entered_game(
    connection: sqlite3.Connection, game_id: str, people_by_id: PeopleById
) -> PastGameSummary | None:
    game = entered_games.read_game(connection, game_id, people_by_id)
    if game is None:
        return None
    return PastGameSummary(
        game.id,
        game.rules,
        game.started_at.date().isoformat(),
        game.standings,
        has_ended_early=game.has_ended_early,
        is_entered=True,
    )


def _summarize_played_game(
    connection: sqlite3.Connection, game_id: str, people_by_id: PeopleById
) -> PastGameSummary | None:
    query = f"""SELECT name, person, total + head_start, rank, assisted, seed, is_shared, rules,
                       coalesce(date(day, '+0 days'), {_LOCAL_DAY_SQL}), replayed, real_dice,
                       day IS NOT NULL, ended_early
                FROM results JOIN (
                    SELECT id, seed, day, challenge != '' OR seed IN (SELECT seed FROM shared_results) AS is_shared
                    FROM games) ON id = game
                WHERE game = ? AND {VALID_RESULT_SQL} ORDER BY seat"""
    rows = connection.execute(query, (game_id,)).fetchall()
    if not rows or not ruleset_text.is_canonical_text(rows[0][7]):
        return None
    seed, is_shared, rules_id, day, is_replay, real_dice, is_daily, has_ended_early = rows[0][5:]
    standings = [
        Standing(resolve_player(Player(name, person=person_id), people_by_id), total, rank)
        for name, person_id, total, rank, *_ in rows
    ]
    if is_shared and len(rows) == 1 and not real_dice:
        _, shared_standings = shared_results.read_standings(connection, seed, rules_id, people_by_id)
        # A person's second try at the dice is not in the shared standings.
        if any(standing[:2] == standings[0][:2] for standing in shared_standings):
            standings, is_replay = shared_standings, is_replay and len(shared_standings) == 1
    flags = (any(row[4] for row in rows), is_replay, real_dice, is_daily, has_ended_early)
    return PastGameSummary(game_id, rules_id, day, standings, *map(bool, flags))


def _filter_gradable_rules(rules_ids: Iterable[str], can_be_graded: Callable[[Ruleset], bool]) -> Iterator[str]:
    canonical_ids = filter(ruleset_text.is_canonical_text, rules_ids)
    return (rules_id for rules_id in canonical_ids if can_be_graded(ruleset_text.parse_ruleset(rules_id)))
