"""Legal moves of the current player, used by the scorecard, input handling, bots and hints."""

from dataclasses import dataclass
from enum import Enum

from maxiyatzy.rules.rows import Dice, Row
from maxiyatzy.rules.ruleset import RowOrder
from maxiyatzy.rules.scorecard import Scorecard


class RuleViolation(Enum):
    """The rule that a move violates."""

    GAME_OVER = "the game is over"
    NOTHING_THROWN = "nothing is thrown yet"
    KEPT_BEFORE_FIRST_ROLL = "a turn's first roll throws every die"
    EVERY_DIE_KEPT = "every die is kept"
    NO_ROLLS_LEFT = "no rolls are left"
    ROW_WRITTEN = "the row is already written"
    OUT_OF_ORDER = "the rows are written from the top down"
    OUT_OF_REVERSE_ORDER = "the rows are written from the bottom up"
    UPPER_ROWS_FIRST = "the upper rows are written first"
    NOT_FOR_JOKER = "the joker must go in another row"
    ALREADY_THROWN = "the turn has dice already"
    IMPOSSIBLE_POINTS = "no dice score that in the row"
    INVALIDATES_LATER_JOKER = "a later joker would be in the wrong row"
    ROW_NOT_WRITTEN = "the row isn't written yet"
    IMPOSSIBLE_ROLL_COUNT = "the seat can't have saved that many rolls"
    NO_COMPLETED_ROUND = "two players haven't played a whole round yet"
    NO_FREE_SEAT = "every seat is taken"
    LAST_ACTIVE_PLAYER = "nobody would be left"
    SEAT_NOT_ACTIVE = "nobody sits there"
    SEAT_ALREADY_ACTIVE = "the player hasn't left"


VIOLATION_BY_ROW_ORDER = {
    RowOrder.FORCED: RuleViolation.OUT_OF_ORDER,
    RowOrder.REVERSE: RuleViolation.OUT_OF_REVERSE_ORDER,
    RowOrder.UPPER_FIRST: RuleViolation.UPPER_ROWS_FIRST,
}


@dataclass(frozen=True)
class LegalMoves:
    """The moves available for `scorecard`, given `dice` and `rolls_left`."""

    scorecard: Scorecard
    dice: Dice
    rolls_left: int

    @property
    def row_scores(self) -> dict[str, int]:
        """The points for each row that can be scored now, by row id in scorecard order."""
        return {row.id: self.compute_points(row.id) for row in self._get_allowed_rows()} if self.dice else {}

    @property
    def is_joker(self) -> bool:
        return self.scorecard.rules.is_joker(self.scorecard.open_rows, self.dice)

    @property
    def joker_bonus(self) -> int:
        """The joker bonus that the dice earn in addition to the points of any row."""
        return self.scorecard.rules.joker_bonus if self.scorecard.can_earn_joker_bonus and self.is_joker else 0

    def compute_points(self, row_id: str) -> int:
        rules = self.scorecard.rules
        return rules.compute_points(rules.get_row(row_id), self.scorecard.open_rows, self.dice)

    def find_score_violation(self, row_id: str) -> RuleViolation | None:
        row = self.scorecard.rules.get_row(row_id)
        if self.scorecard.is_full:
            return RuleViolation.GAME_OVER
        if not self.dice:
            return RuleViolation.NOTHING_THROWN
        if row_id in self.scorecard.points_by_row:
            return RuleViolation.ROW_WRITTEN
        if any(row is allowed_row for allowed_row in self._get_allowed_rows()):
            return None
        if self.is_joker:
            return RuleViolation.NOT_FOR_JOKER
        return VIOLATION_BY_ROW_ORDER[self.scorecard.rules.order]

    def find_manual_score_violation(self, row_id: str) -> RuleViolation | None:
        """Return the violation that prevents scoring `row_id` manually without dice, or None."""
        row = self.scorecard.rules.get_row(row_id)
        if self.scorecard.is_full:
            return RuleViolation.GAME_OVER
        if row_id in self.scorecard.points_by_row:
            return RuleViolation.ROW_WRITTEN
        if self.dice:
            return RuleViolation.ALREADY_THROWN
        return None if row in self.scorecard.playable_rows else VIOLATION_BY_ROW_ORDER[self.scorecard.rules.order]

    def find_roll_violation(self, keep_mask: tuple[bool, ...]) -> RuleViolation | None:
        if self.scorecard.is_full:
            return RuleViolation.GAME_OVER
        if not self.rolls_left:
            return RuleViolation.NO_ROLLS_LEFT
        if all(keep_mask):
            return RuleViolation.EVERY_DIE_KEPT
        if any(keep_mask) and not self.dice:
            return RuleViolation.KEPT_BEFORE_FIRST_ROLL
        return None

    def _get_allowed_rows(self) -> tuple[Row, ...]:
        return self.scorecard.rules.get_allowed_rows(self.scorecard.open_rows, self.dice)
