"""Derives the goals of a keep from the distribution of the turn's outcomes."""

from typing import NamedTuple

from maxiyatzy.rules.rows import Dice, Row, SingleFace
from maxiyatzy.solver.facts import Goal, count_dice_for_bonus, is_hard_row
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.state_space import Array

_MIN_GOAL_PROBABILITY = 0.1
_MIN_FALLBACK_PROBABILITY = 0.02  # applies if no goal reaches `_MIN_GOAL_PROBABILITY`
_SINGLE_GOAL_PROBABILITY = 0.55
_ONE_DIE_AWAY_WEIGHT = 2  # favours rows that are one die away, because players notice them in the kept dice


class RowOutcomes(NamedTuple):
    """The probability of ending the turn in `row`, and the points scored, as arrays indexed by roll."""

    row: Row
    probabilities: Array
    points: Array

    def compute_tail_probability(self, min_points: int) -> float:
        return float(self.probabilities[self.points >= min_points].sum())


def select_goals(position: Position, kept_dice: Dice, row_outcomes: list[RowOutcomes]) -> tuple[Goal, ...]:
    """Return up to two goals from `row_outcomes` for keeping `kept_dice` in `position`.

    Goals are ranked by probability times the points gained over the current dice.
    """
    weighted_goals = []
    for outcomes in row_outcomes:
        current_points = position.compute_points(outcomes.row.id)
        min_points = _find_target_points(position, kept_dice, outcomes, current_points)
        if min_points and (probability := outcomes.compute_tail_probability(min_points)):
            weighted_gains = outcomes.probabilities * (outcomes.points - current_points)
            expected_gain = float(weighted_gains[outcomes.points >= min_points].sum())
            goal = Goal(outcomes.row, min_points, probability)
            needs_one_more_die = (
                is_hard_row(goal.row)
                and not current_points
                and {len(missing_dice) for missing_dice in goal.list_missing_dice(kept_dice)} == {1}
            )
            weighted_goals.append((expected_gain * (_ONE_DIE_AWAY_WEIGHT if needs_one_more_die else 1), goal))
    ranked_goals = [goal for _gain, goal in sorted(weighted_goals, key=lambda weighted_goal: -weighted_goal[0])]
    likely_goals = [goal for goal in ranked_goals if goal.probability >= _MIN_GOAL_PROBABILITY]
    if not likely_goals:
        return tuple(
            goal for goal in ranked_goals if goal.probability >= _MIN_FALLBACK_PROBABILITY or len(row_outcomes) == 1
        )[:1]
    primary_goal, *other_goals = likely_goals
    secondary_goals = [goal for goal in other_goals if goal.row.is_upper or not position.compute_points(goal.row.id)]
    if primary_goal.probability >= _SINGLE_GOAL_PROBABILITY:
        return (primary_goal,)
    return (primary_goal, *secondary_goals[:1])


def _find_target_points(position: Position, kept_dice: Dice, outcomes: RowOutcomes, current_points: int) -> int | None:
    """Return the minimum points of a goal in `outcomes.row`, always above `current_points`.

    Returns None for an upper row whose face is not in `kept_dice`, because it wouldn't explain the keep.
    """
    pattern = outcomes.row.pattern
    if not isinstance(pattern, SingleFace):
        return current_points + 1
    if kept_dice and pattern.face not in kept_dice:
        return None
    points_with_extra_die = current_points + pattern.face
    bonus_points = count_dice_for_bonus(position, pattern.face) * pattern.face
    candidate_points = range(bonus_points, points_with_extra_die, -pattern.face)
    return next(
        (points for points in candidate_points if outcomes.compute_tail_probability(points) >= _MIN_GOAL_PROBABILITY),
        points_with_extra_die,
    )
