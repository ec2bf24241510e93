"""Daily scoring, which combines the daily game's total, its skill score and the solved puzzles."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.coaching.review import review_game
from maxiyatzy.game import daily
from maxiyatzy.rules.game_log import GameLog, Player
from maxiyatzy.rules.seating import BOT_LEVELS

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

POINTS_PER_PUZZLE = 20


class DailyScore(NamedTuple):
    """One player's score for a day. The skill score excludes luck, so a player with poor dice can still win."""

    total: int | None
    skill_score: int | None
    puzzles_correct: int | None = None  # None if no puzzle was attempted
    is_late: bool = False

    @property
    def points(self) -> int:
        """The combined points. A deleted game has no skill score, so its total counts twice."""
        total = self.total or 0
        return (
            total
            + (total if self.skill_score is None else self.skill_score)
            + POINTS_PER_PUZZLE * (self.puzzles_correct or 0)
        )


def compute_bot_scores(solver: "Solver", day: date) -> dict[str, DailyScore]:
    """Return the score of each bot level playing the daily game of `day` solo."""
    initial_log = GameLog.from_moves(daily.build_daily_setup(day, Player("")))
    reviews_by_level = {
        level: review_game(solver, Bot(level, solver).play_remaining_moves(initial_log))[0] for level in BOT_LEVELS
    }
    return {
        level: DailyScore(bot_review.total, round(bot_review.optimal_mean - bot_review.loss))
        for level, bot_review in reviews_by_level.items()
    }
