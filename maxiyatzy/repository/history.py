"""The reads of the stored games that pages need."""

from collections.abc import Callable
from datetime import date

from maxiyatzy.entities import results
from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.league import League
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.repository.query_cache import QueryCache
from maxiyatzy.repository.statistics import PlayerStatistics
from maxiyatzy.rules.game_log import GameSetup, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.storage import (
    achievements,
    daily_results,
    league,
    multiplayer_queries,
    puzzle_answers,
    queries,
    shared_dice,
)


class GameHistory:
    """Reads the stored games through `query_cache`, without blocking.

    Each method raises `ResultPendingError` until its result arrives, or `StorageError` if the file can't be read.
    """

    def __init__(self, query_cache: QueryCache) -> None:
        self._get_result = query_cache.get_result

    def find_game(self, game_id: str) -> SavedGame | None:
        return self._get_result(queries.GameByIdQuery(game_id))

    def find_entered_game(self, game_id: str) -> EnteredGame | None:
        return self._get_result(queries.EnteredGameQuery(game_id))

    def count_past_games(self) -> int:
        return self._get_result(queries.PastGameCountQuery())

    def list_past_games(self, page_index: int) -> list[results.PastGameSummary]:
        return self._get_result(queries.PastGamesQuery(page_index))

    def list_recent_games(
        self, person_id: str, limit: int, can_be_graded: Callable[[Ruleset], bool]
    ) -> list[tuple[SavedGame, int]]:
        return self._get_result(queries.RecentGamesQuery(person_id, limit, can_be_graded))

    def list_recent_accuracies(self, rules_id: str, person_id: str, limit: int) -> list[float]:
        return self._get_result(queries.RecentAccuraciesQuery(rules_id, person_id, limit))

    def list_played_categories(self, person_id: str = "") -> list[ScoreCategory]:
        return self._get_result(queries.PlayedCategoriesQuery(person_id))

    def list_category_players(self, category: ScoreCategory) -> list[Player]:
        return self._get_result(queries.CategoryPlayersQuery(category))

    def list_best_scores(self, category: ScoreCategory, limit: int, person_id: str = "") -> list[results.BestScore]:
        return self._get_result(queries.BestScoresQuery(category, limit, person_id))

    def get_statistics(self, category: ScoreCategory, person_id: str) -> PlayerStatistics | None:
        history_query = queries.ResultHistoryQuery(category, person_id)
        return self._get_result(queries.MappedQuery(history_query, PlayerStatistics.from_history))

    def count_faces(self, by_bots: bool) -> list[int]:
        return self._get_result(queries.FaceCountsQuery(by_bots))

    def has_played_seed(self, person_id: str, seed: int) -> bool:
        return self._get_result(queries.SeedPlayedQuery(person_id, seed))

    def get_daily_totals(self, person_id: str) -> results.TotalsByDay:
        return self._get_result(queries.DailyTotalsQuery(person_id))

    def get_daily_results(self, first_day: date, last_day: date) -> dict[date, dict[str, results.DailyResult]]:
        return self._get_result(daily_results.DailyResultsQuery(first_day, last_day))

    def get_puzzle_answers(self, person_id: str) -> dict[str, bool]:
        return self._get_result(puzzle_answers.PuzzleAnswersQuery(person_id))

    def get_achievement_earners(self) -> dict[results.Achievement, list[str]]:
        return self._get_result(achievements.AchievementEarnersQuery())

    def get_person_usage(self, person_id: str) -> results.PersonUsage:
        return self._get_result(multiplayer_queries.PersonUsageQuery(person_id))

    def get_league(self, first_day: date = date.min) -> League | None:
        return self._get_result(league.LeagueQuery(first_day))

    def get_shared_dice(self, setup: GameSetup) -> results.SharedDice:
        return self._get_result(shared_dice.SharedDiceQuery(setup.seed, setup.rules))
