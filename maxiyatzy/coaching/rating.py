"""Luck-independent rating: the mean score that a person's decisions are expected to achieve."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key")

CHART_GAME_COUNT = 60
_WINDOW_SIZE = 10
_DECAY_FACTOR = 0.8  # weight of a game relative to the following game
_HEAD_START_STEP = 5
_MIN_HEAD_START = 10


def compute_rating_history(accuracies: Sequence[float], optimal_mean: float) -> list[float]:
    """Return the rating after each game: a weighted moving mean of `accuracies` times `optimal_mean`."""
    skill_scores = [accuracy * optimal_mean for accuracy in accuracies]
    return [
        _compute_weighted_mean(skill_scores[max(end_index - _WINDOW_SIZE, 0) : end_index])
        for end_index in range(1, len(skill_scores) + 1)
    ]


def compute_head_starts(ratings: Mapping[Key, float]) -> dict[Key, int]:
    """Return each player's rounded difference from the highest of `ratings`.

    Differences below `_MIN_HEAD_START` become 0.
    """
    best_rating = max(ratings.values(), default=0)
    rating_deficits = {
        key: round((best_rating - rating) / _HEAD_START_STEP) * _HEAD_START_STEP for key, rating in ratings.items()
    }
    return {key: points if points >= _MIN_HEAD_START else 0 for key, points in rating_deficits.items()}


def _compute_weighted_mean(scores: Sequence[float]) -> float:
    weights = [_DECAY_FACTOR**age_in_games for age_in_games in reversed(range(len(scores)))]
    return sum(score * weight for score, weight in zip(scores, weights, strict=True)) / sum(weights)
