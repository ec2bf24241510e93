"""Validates manually entered and corrected scores: each must be attainable with some dice in that turn.

Only jokers make this depend on the scorecard. Stored games are exempt, so that every saved game still loads.
"""

import itertools
from functools import cache
from typing import NamedTuple

from maxiyatzy.rules.legal_moves import LegalMoves, RuleViolation
from maxiyatzy.rules.moves import CorrectScore
from maxiyatzy.rules.rows import FACES, Row
from maxiyatzy.rules.scorecard import Scorecard


class ScoreEntry(NamedTuple):
    """The points in one row, and whether a joker scored them."""

    points: int
    is_joker: bool = False


def get_score_entry(scorecard: Scorecard, row_id: str) -> ScoreEntry | None:
    points = scorecard.points_by_row.get(row_id)
    return None if points is None else ScoreEntry(points, row_id in scorecard.joker_rows)


def list_manual_entries(scorecard: Scorecard, row_id: str) -> list[ScoreEntry]:
    """Return the valid manual entries for the open row `row_id` of `scorecard`, in ascending order."""
    rules = scorecard.rules
    if rules.joker is None or rules.joker.row not in scorecard.points_by_row:
        return [ScoreEntry(points) for points in rules.list_possible_points(row_id)]
    joker_row_scores = (LegalMoves(scorecard, (face,) * rules.dice_count, 0).row_scores for face in FACES)
    joker_entries = {
        ScoreEntry(row_scores[row_id], is_joker=True) for row_scores in joker_row_scores if row_id in row_scores
    }
    non_joker_scores = _compute_non_joker_scores(rules.get_row(row_id), rules.dice_count)
    return sorted(joker_entries | {ScoreEntry(points) for points in non_joker_scores})


def list_correction_entries(scorecard: Scorecard, old_row_id: str, row_id: str) -> list[ScoreEntry]:
    """Return the valid entries for `row_id` in the turn that scored `old_row_id` on `scorecard`."""
    return list_manual_entries(_truncate_before_row(scorecard, old_row_id), row_id)


def normalize_joker_flag(entry: ScoreEntry, possible_entries: list[ScoreEntry]) -> ScoreEntry:
    """Return `entry`, with `is_joker` set if `possible_entries` contains only its joker form."""
    joker_entry = entry._replace(is_joker=True)
    return joker_entry if entry not in possible_entries and joker_entry in possible_entries else entry


def find_correction_violation(scorecard: Scorecard, move: CorrectScore) -> RuleViolation | None:
    if ScoreEntry(move.points, move.is_joker) not in list_correction_entries(scorecard, move.old_row, move.row):
        return RuleViolation.IMPOSSIBLE_POINTS
    corrected_scorecard = scorecard.with_correction(move.old_row, move.row, move.points, move.is_joker)
    invalidated_row_ids = _find_impossible_row_ids(corrected_scorecard) - _find_impossible_row_ids(scorecard)
    return RuleViolation.INVALIDATES_LATER_JOKER if invalidated_row_ids else None


def _find_impossible_row_ids(scorecard: Scorecard) -> set[str]:
    return {
        row_id
        for row_id in scorecard.points_by_row
        if get_score_entry(scorecard, row_id) not in list_correction_entries(scorecard, row_id, row_id)
    }


def _truncate_before_row(scorecard: Scorecard, row_id: str) -> Scorecard:
    """Return a copy of `scorecard` with only the entries scored before `row_id`."""
    return Scorecard(scorecard.rules, scorecard.entries[: list(scorecard.points_by_row).index(row_id)])


@cache
def _compute_non_joker_scores(row: Row, dice_count: int) -> frozenset[int]:
    """Return the scores of `row` over all rolls that have at least two different faces."""
    rolls = itertools.combinations_with_replacement(FACES, dice_count)
    return frozenset(row.score_dice(roll) for roll in rolls if len(set(roll)) > 1)
