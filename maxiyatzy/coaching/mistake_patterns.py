"""Finds recurring mistakes across games. Each mistake is classified by its largest loss component."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from maxiyatzy.coaching.review import Decision, Review
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.rows import AnyDice

_MIN_REPORTED_LOSS = 1.0  # points per game
_MIN_GAMES_FOR_TREND = 6
_TREND_Z_SCORE = 1.5  # standard errors; a smaller change is treated as noise


class MistakePattern(Enum):
    """A category of mistake."""

    SPENDS_ROLLS = auto()
    STOPS_EARLY = auto()
    GIVES_UP_BONUS = auto()
    EARLY_CHANCE = auto()
    USES_UP_ROWS = auto()
    PASSES_UP_POINTS = auto()


class Trend(Enum):
    """The change in loss from the earlier half of the games to the later half."""

    TOO_FEW_GAMES = auto()
    BETTER = auto()
    STEADY = auto()
    WORSE = auto()


@dataclass(frozen=True)
class PatternSummary:
    """A mistake pattern and its loss in each game, oldest first."""

    pattern: MistakePattern
    losses: tuple[float, ...]

    @property
    def mean_loss(self) -> float:
        return statistics.fmean(self.losses)

    @property
    def trend(self) -> Trend:
        if len(self.losses) < _MIN_GAMES_FOR_TREND:
            return Trend.TOO_FEW_GAMES
        middle_index = len(self.losses) // 2
        earlier_losses, later_losses = self.losses[:middle_index], self.losses[middle_index:]
        mean_loss_change = statistics.fmean(later_losses) - statistics.fmean(earlier_losses)
        standard_error = (
            sum(statistics.variance(losses) / len(losses) for losses in (earlier_losses, later_losses)) ** 0.5
        )
        if abs(mean_loss_change) < max(standard_error * _TREND_Z_SCORE, _MIN_REPORTED_LOSS):
            return Trend.STEADY
        return Trend.BETTER if mean_loss_change < 0 else Trend.WORSE


def find_mistake_patterns(reviews: Sequence[Review]) -> list[PatternSummary]:
    """Return the significant patterns by descending mean loss. `reviews` are one person's, oldest first."""
    pattern_summaries = (
        PatternSummary(pattern, tuple(_sum_pattern_loss(pattern, review) for review in reviews))
        for pattern in MistakePattern
    )
    significant_summaries = (
        summary for summary in pattern_summaries if reviews and summary.mean_loss >= _MIN_REPORTED_LOSS
    )
    return sorted(significant_summaries, key=lambda summary: -summary.mean_loss)


def classify_mistake(decision: Decision) -> MistakePattern | None:
    """Return the mistake pattern of `decision`, or None if it is not a mistake."""
    if decision.component_gains is None:
        return None
    choice = decision.choice
    uses_chance_row = isinstance(choice, Score) and isinstance(
        decision.state.rules.get_row(choice.row).pattern, AnyDice
    )
    if uses_chance_row and decision.component_gains.scorecard > 0:
        return MistakePattern.EARLY_CHANCE
    if decision.chose_best_row:  # the only error was not rerolling, whichever component lost most
        return MistakePattern.STOPS_EARLY
    component_name, _ = decision.component_gains.largest_component
    return {
        "turn": MistakePattern.PASSES_UP_POINTS,
        "card": MistakePattern.USES_UP_ROWS,
        "bonus": MistakePattern.GIVES_UP_BONUS,
        # Scoring uses no roll.
        "rolls": MistakePattern.USES_UP_ROWS if isinstance(choice, Score) else MistakePattern.SPENDS_ROLLS,
    }[component_name]


def _sum_pattern_loss(pattern: MistakePattern, review: Review) -> float:
    return sum(decision.loss for decision in review.decisions if classify_mistake(decision) is pattern)
