"""Structured facts that explain a move. They are the only input of `text/advice_text.py`."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.rows import FACES, AnyDice, ConsecutiveRun, Dice, Row, SingleFace, Straight
from maxiyatzy.solver import row_averages
from maxiyatzy.solver.choices import Choice, KeepFaces
from maxiyatzy.solver.position import Position

_FAIR_SCORE_FRACTION = 0.65  # fraction of a row's mean score
_MAX_MISSING_DICE = 2


@dataclass(frozen=True)
class Goal:
    """The target of a keep: ending the turn with at least `min_points` in `row`."""

    row: Row
    min_points: int
    probability: float  # assuming optimal play for the rest of the turn

    def list_missing_dice(self, kept_dice: Dice) -> list[Dice]:
        """Return each smallest set of dice that completes the goal when added to `kept_dice`.

        The result is empty if more than `_MAX_MISSING_DICE` dice are needed.
        """
        for dice_count in range(1, min(_MAX_MISSING_DICE, len(self.row.example) - len(kept_dice)) + 1):
            candidate_dice_sets = itertools.combinations_with_replacement(FACES, dice_count)
            if completing_dice_sets := [
                dice for dice in candidate_dice_sets if self.row.score_dice(kept_dice + dice) >= self.min_points
            ]:
                return completing_dice_sets
        return []


class ScoreKind(Enum):
    """A classification of the dice's score in a row. The first member that applies is used."""

    EARNS_BONUS = "earns_bonus"
    ZERO = "zero"
    KEEPS_PACE = "keeps_pace"
    BELOW_PACE_BUT_AHEAD = "below_pace_but_ahead"
    BELOW_PACE = "below_pace"
    HARD = "hard"
    GOOD = "good"
    CATCH_ALL = "catch_all"
    FAIR = "fair"
    LOW = "low"


def classify_score(position: Position, row_id: str) -> ScoreKind:
    rules = position.rules
    row = rules.get_row(row_id)
    points = position.compute_points(row_id)
    can_affect_bonus = row.is_upper and position.is_bonus_undecided
    if can_affect_bonus and position.upper_sum + points >= rules.bonus_threshold:
        return ScoreKind.EARNS_BONUS
    if not points:
        return ScoreKind.ZERO
    if can_affect_bonus and isinstance(row.pattern, SingleFace):
        return _classify_bonus_pace(position, row.pattern.face, points)
    if is_hard_row(row):
        return ScoreKind.HARD
    if row_averages.is_good_score(rules, row_id, points):
        return ScoreKind.GOOD
    if isinstance(row.pattern, AnyDice):
        return ScoreKind.CATCH_ALL
    mean_points = row_averages.load_row_means(rules)[row_id]
    return ScoreKind.FAIR if points >= _FAIR_SCORE_FRACTION * mean_points else ScoreKind.LOW


def is_hard_row(row: Row) -> bool:
    return row.is_major_pattern or isinstance(row.pattern, Straight | ConsecutiveRun)


def count_dice_for_bonus(position: Position, face: int) -> int:
    """Return the target number of dice of `face` for the bonus in `position`.

    This is the count that reaches the bonus threshold now, if the bonus is undecided and that count is at most the
    average count per face or no other upper row is open. Otherwise it is the average count per face that the threshold
    requires, or most of the dice if there is no bonus.
    """
    rules = position.rules
    required_dice_count = -((position.upper_sum - rules.bonus_threshold) // face)
    if not rules.bonus:
        return rules.dice_count // 2 + 1
    average_dice_count = max(round(rules.bonus_threshold / rules.upper_face_sum), 1)
    is_last_upper_row = position.open_upper_face_sum == face
    if position.is_bonus_undecided and (required_dice_count <= average_dice_count or is_last_upper_row):
        return required_dice_count
    return average_dice_count


class NearMiss(NamedTuple):
    """A hard `row` that the dice would match if one die were changed to `face`."""

    row: Row
    face: int
    probability: float  # of completing it in one reroll of the unneeded dice


def find_nearly_matched_row(position: Position) -> NearMiss | None:
    """Return the highest-scoring hard row that changing one die of `position` would match, or None."""
    single_reroll_keeps = set(itertools.combinations(sorted(position.dice), len(position.dice) - 1))
    unmatched_hard_rows = (
        row
        for row in position.rules.filter_playable_rows(position.ordered_open_rows)
        if is_hard_row(row) and not position.compute_points(row.id)
    )
    row_completions = [
        (row, (*kept_dice, face))
        for row in unmatched_hard_rows
        for kept_dice in single_reroll_keeps
        for face in FACES
        if row.score_dice((*kept_dice, face))
    ]
    if not row_completions:
        return None
    row, dice = max(
        row_completions, key=lambda completion: (completion[0].score_dice(completion[1]), completion[1][::-1])
    )
    completing_faces = {
        other_dice[-1] for other_row, other_dice in row_completions if other_row is row and other_dice[:-1] == dice[:-1]
    }
    rerolled_dice_count = len(dice) - len(row.pattern.match_dice(dice)) + 1
    return NearMiss(row, dice[-1], 1 - (1 - len(completing_faces) / len(FACES)) ** rerolled_dice_count)


def find_unpaired_face(kept_dice: Dice, goals: Sequence[Goal]) -> int | None:
    """Return the face of the single die in `kept_dice`, if the other dice form one equal group.

    Returns None otherwise, or if `goals` includes a straight or a run.
    """
    face_counts = Counter(kept_dice)
    single_faces = [face for face, dice_count in face_counts.items() if dice_count == 1]
    has_straight_goal = any(isinstance(goal.row.pattern, Straight | ConsecutiveRun) for goal in goals)
    return single_faces[0] if len(single_faces) == 1 and len(face_counts) == 2 and not has_straight_goal else None


def list_naive_moves(position: Position) -> list[Choice]:
    """Return the moves that simple heuristics select in `position`.

    These are the star hint's row, the highest immediate score, and keeping the largest group of equal dice.
    """
    rules = position.rules
    row_ids = [row.id for row in rules.get_allowed_rows(position.ordered_open_rows, position.dice)]
    face, group_size = max(Counter(position.dice).items(), key=lambda group: group[::-1])
    starred_row_id = rules.find_starred_row(position.ordered_open_rows, position.dice)
    greedy_row_id = max(row_ids, key=position.compute_points)
    naive_moves: list[Choice] = [Score(row_id) for row_id in (starred_row_id, greedy_row_id) if row_id]
    if position.rolls_left and 1 < group_size < rules.dice_count:
        naive_moves.append(KeepFaces((face,) * group_size))
    return naive_moves


def _classify_bonus_pace(position: Position, face: int, points: int) -> ScoreKind:
    rules = position.rules
    points_needed = rules.bonus_threshold - position.upper_sum - points
    open_face_sum = position.open_upper_face_sum - face
    if points_needed > rules.dice_count * open_face_sum:
        return ScoreKind.BELOW_PACE
    if points >= face * count_dice_for_bonus(position, face):
        return ScoreKind.KEEPS_PACE
    is_on_bonus_pace = points_needed * rules.upper_face_sum <= rules.bonus_threshold * open_face_sum
    return ScoreKind.BELOW_PACE_BUT_AHEAD if is_on_bonus_pace else ScoreKind.BELOW_PACE
