"""Runs the solver on a background executor, loading it on first use."""

import json
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from maxiyatzy.coaching import daily_scores, puzzles
from maxiyatzy.coaching.review import Review, review_game
from maxiyatzy.coaching.solver_worker import SolverWorker
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.statistics import OptimalPlayStats
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.advice import Advice, compute_advice
from maxiyatzy.solver.choices import Choice
from maxiyatzy.storage.queries import UngradedGamesQuery

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

T = TypeVar("T")
ArgumentT = TypeVar("ArgumentT")
_GIL_SWITCH_INTERVAL_S = 0.001  # the longest that the main thread waits for the GIL
_GRADING_BATCH_SIZE = 20  # games
ANALYZED_GAME_COUNT = 20  # recent games per person that are analyzed for mistakes and their patterns


class CoachService:
    """Asynchronous interface to the solver. A rule set without a model file has bots but no advice."""

    def __init__(self, model_directory: Path, repository: GameRepository, executor: Executor | None = None) -> None:
        """Create the service for the model files in `model_directory`.

        `executor` runs `SolverWorker` methods and must be serial. It defaults to a single thread.
        """
        self._model_directory = model_directory
        self._repository = repository
        self._model_paths = set(model_directory.glob("*.npz"))
        self.supports_rules = cache(self._has_model)
        self._executor = executor or ThreadPoolExecutor(
            1, "coach", initializer=sys.setswitchinterval, initargs=(_GIL_SWITCH_INTERVAL_S,)
        )
        self._pending_reviews: deque[tuple[SavedGame, Future[tuple[Review, ...]]]] = deque()
        self._worker = SolverWorker(model_directory)
        self._preloaded_rules_ids: set[str] = set()
        self._last_future: Future[Any] | None = None
        # Cached, because several pages, or one page reopened, request the same results.
        self.get_optimal_stats = cache(self._load_optimal_stats)
        self.request_analysis = lru_cache(ANALYZED_GAME_COUNT)(self._submit_analysis)
        self.request_daily_puzzles = lru_cache(1)(self._submit_daily_puzzles)
        self.request_bot_daily_scores = lru_cache(16)(self._submit_bot_daily_scores)

    @property
    def is_busy(self) -> bool:
        return bool(self._pending_reviews) or self.is_computing

    @property
    def is_computing(self) -> bool:
        return self._last_future is not None and not self._last_future.done()

    def can_grade(self, rules: Ruleset) -> bool:
        """Return whether `rules` has a matching model. An approximate one can't separate luck from skill."""
        return self.supports_rules(rules) and not model_selection.is_model_approximate(rules)

    def preload_solver(self, rules: Ruleset) -> None:
        """Load the solver for `rules`. Call it while little is animating: importing numpy stalls a few frames."""
        if rules.id not in self._preloaded_rules_ids:
            self._preloaded_rules_ids.add(rules.id)
            self._submit_worker_call(self._worker.preload_solver, rules)

    def request_advice(self, state: GameState) -> Future[Advice]:
        return self._submit_solver_task(state.rules, compute_advice, state)

    def request_bot_move(self, bot_level: str, state: GameState) -> Future[Choice]:
        return self._submit_worker_call(self._worker.choose_bot_move, state.rules, bot_level, state)

    def request_review(self, game: SavedGame) -> Future[tuple[Review, ...]] | None:
        """Start reviewing `game` and queue its accuracies for saving. Returns None for unsupported rules."""
        if not self.supports_rules(game.log.setup.rules):
            return None
        reviews_future = self.request_analysis(game.log)
        if self.can_grade(game.log.setup.rules):
            self._pending_reviews.append((game, reviews_future))
        return reviews_future

    def review_ungraded_games(self) -> None:
        """Review the most recent finished games that have no stored accuracy."""

        def review_games(future: Future[list[SavedGame]]) -> None:
            for game in () if future.exception() else future.result():
                self.request_review(game)

        if not self._pending_reviews:
            self._repository.add_done_callback(
                self._repository.submit_query(UngradedGamesQuery(_GRADING_BATCH_SIZE, self.can_grade)), review_games
            )

    def _load_optimal_stats(self, rules: Ruleset) -> OptimalPlayStats | None:
        """Return the optimal-play statistics for `rules`, or None. They are precomputed only for the presets."""
        preset_name = ruleset_text.find_preset_name(rules)
        if preset_name is None or not self.supports_rules(rules):
            return None
        precomputed_stats: dict[str, Any] = json.loads((self._model_directory / f"{preset_name}.json").read_bytes())
        row_means = [precomputed_stats["rows"][row.id] for row in rules.rows]
        bot_means = {**precomputed_stats["bots"], "perfect": precomputed_stats["expected"]}
        return OptimalPlayStats(
            precomputed_stats["expected"],
            precomputed_stats["bonus_rate"],
            row_means,
            precomputed_stats["percentiles"],
            bot_means,
        )

    def save_completed_reviews(self) -> None:
        """Save the accuracies of the completed reviews. Call it on the main thread."""
        while self._pending_reviews and self._pending_reviews[0][1].done():
            game, reviews_future = self._pending_reviews.popleft()
            self._repository.save_accuracies(
                game, [player_review.accuracy for player_review in reviews_future.result()]
            )

    def wait_until_idle(self) -> None:
        if self._last_future:
            wait([self._last_future])
        self.save_completed_reviews()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _has_model(self, rules: Ruleset) -> bool:
        return (
            model_selection.get_model_path(model_selection.find_source_ruleset(rules), self._model_directory)
            in self._model_paths
        )

    def _submit_analysis(self, log: GameLog) -> Future[tuple[Review, ...]]:
        return self._submit_solver_task(log.setup.rules, review_game, log)

    def _submit_daily_puzzles(self, day: date) -> Future[list[puzzles.Puzzle]]:
        return self._submit_solver_task(DEFAULT_RULES, puzzles.generate_daily_puzzles, day)

    def _submit_bot_daily_scores(self, day: date) -> Future[dict[str, daily_scores.DailyScore]]:
        return self._submit_solver_task(DEFAULT_RULES, daily_scores.compute_bot_scores, day)

    def _submit_solver_task(
        self, rules: Ruleset, task: Callable[["Solver", ArgumentT], T], task_argument: ArgumentT
    ) -> Future[T]:
        return self._submit_worker_call(self._worker.run_task, rules, task, task_argument)

    def _submit_worker_call(self, worker_method: Callable[..., T], rules: Ruleset, *arguments: object) -> Future[T]:
        self._last_future = future = self._executor.submit(worker_method, rules, *arguments)
        return future
