"""Summary statistics of a player's results, and the distribution of rolled faces."""

import bisect
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from maxiyatzy.entities.results import PlayerResult
from maxiyatzy.rules.rows import FACES

HISTOGRAM_BIN_WIDTH = 50  # points
_MAX_CHART_POINTS = 60  # in a time-series chart
_FAIRNESS_Z_SCORE = 3.2  # fair dice put any face outside this range with a probability below 1%


@dataclass(frozen=True)
class OptimalPlayStats:
    """Statistics of optimal play under one rule set."""

    mean: float  # the solver's value of a new game, matching the figure in the review
    bonus_rate: float
    row_means: Sequence[float]
    percentiles: Sequence[int]  # 1st to 99th percentiles of the totals
    bot_means: Mapping[str, float]  # mean total by bot level

    def get_fraction_below(self, total: int) -> float:
        """Return the fraction of optimal-play games that `total` beats, rounded down to 0.01."""
        return bisect.bisect_left(self.percentiles, total) / 100


@dataclass(frozen=True)
class PlayerStatistics:
    """One player's statistics under one rule set."""

    game_count: int
    mean: float
    best_total: int
    bonus_rate: float
    row_means: list[float]
    totals: list[float]  # chronological, downsampled
    histogram: dict[int, int]  # game count by the lower bound of each score bin

    @classmethod
    def from_history(cls, result_history: Sequence[PlayerResult]) -> "PlayerStatistics | None":
        if not result_history:
            return None
        game_count = len(result_history)
        totals = [player_result.total for player_result in result_history]
        bin_counts = Counter(total // HISTOGRAM_BIN_WIDTH * HISTOGRAM_BIN_WIDTH for total in totals)
        return cls(
            game_count,
            sum(totals) / game_count,
            max(totals),
            sum(bool(player_result.bonus) for player_result in result_history) / game_count,
            [
                sum(row_points) / game_count
                for row_points in zip(*(player_result.points for player_result in result_history), strict=True)
            ],
            _downsample_series(totals),
            {
                bin_start: bin_counts[bin_start]
                for bin_start in range(min(bin_counts), max(bin_counts) + 1, HISTOGRAM_BIN_WIDTH)
            },
        )


@dataclass(frozen=True)
class FaceDistribution:
    """The observed count of each face, and the range expected of fair dice."""

    counts: list[int]  # per face
    lower_bound: float
    upper_bound: float

    @classmethod
    def from_counts(cls, face_counts: list[int]) -> "FaceDistribution":
        expected_count = sum(face_counts) / len(FACES)
        margin_of_error = _FAIRNESS_Z_SCORE * math.sqrt(expected_count * (1 - 1 / len(FACES)))
        return cls(face_counts, max(expected_count - margin_of_error, 0), expected_count + margin_of_error)


def _downsample_series(time_series: Sequence[float]) -> list[float]:
    """Reduce `time_series` to at most `_MAX_CHART_POINTS` by averaging consecutive equal-size buckets."""
    bucket_count = min(len(time_series), _MAX_CHART_POINTS)
    buckets = (
        time_series[
            bucket_index * len(time_series) // bucket_count : (bucket_index + 1) * len(time_series) // bucket_count
        ]
        for bucket_index in range(bucket_count)
    )
    return [sum(bucket) / len(bucket) for bucket in buckets]
