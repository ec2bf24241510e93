"""Detects obviously bad scoring moves.

Only the rules are used, so a warning doesn't count as assistance.
"""

import itertools
from enum import Enum, auto

from maxiyatzy.rules.legal_moves import LegalMoves
from maxiyatzy.rules.rows import FACES, Dice


class Blunder(Enum):
    """A kind of obviously bad scoring move. Each applies only while a roll is left."""

    LOSES_BONUS = auto()
    WASTES_FREE_ROLL = auto()


def detect_blunder(legal_moves: LegalMoves, row_id: str) -> Blunder | None:
    scorecard = legal_moves.scorecard
    if not legal_moves.rolls_left:
        return None
    next_scorecard = scorecard.with_score(row_id, legal_moves.compute_points(row_id))
    if next_scorecard.is_bonus_unreachable and not scorecard.is_bonus_unreachable:
        return Blunder.LOSES_BONUS
    if len(scorecard.open_rows) == 1 and _has_risk_free_reroll(legal_moves, row_id):
        return Blunder.WASTES_FREE_ROLL
    return None


def _has_risk_free_reroll(legal_moves: LegalMoves, row_id: str) -> bool:
    """Return whether some reroll can raise the score in `row_id` and can't lower it.

    It considers rerolling the unmatched dice or, if all dice match, any single die.
    """
    dice = legal_moves.dice
    matched_dice = legal_moves.scorecard.rules.get_row(row_id).pattern.match_dice(dice)
    candidate_keeps = (
        {matched_dice} if len(matched_dice) < len(dice) else set(itertools.combinations(sorted(dice), len(dice) - 1))
    )

    def list_reroll_scores(kept_dice: Dice) -> list[int]:
        rerolls = itertools.combinations_with_replacement(FACES, len(dice) - len(kept_dice))
        return [LegalMoves(legal_moves.scorecard, kept_dice + reroll, 0).compute_points(row_id) for reroll in rerolls]

    current_points = legal_moves.compute_points(row_id)
    return any(
        min(scores) >= current_points and max(scores) > current_points
        for scores in map(list_reroll_scores, candidate_keeps)
    )
