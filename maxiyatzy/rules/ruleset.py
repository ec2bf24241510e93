"""The `Ruleset` type, which describes a Yatzy variant as data."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.rows import FACES, Dice, Row, SingleFace


@dataclass(frozen=True)
class StarRule:
    """A rule that allows the star hint on `row` when at least `min_dice` dice match it."""

    row: str
    min_dice: int = 1


class RowOrder(Enum):
    """The order in which rows must be scored. The values appear in rule set texts."""

    FREE = "free"
    UPPER_FIRST = "upper-first"
    FORCED = "forced"
    REVERSE = "reverse"

    @property
    def is_strict(self) -> bool:
        """Whether only one row is playable in each turn."""
        return self in (RowOrder.FORCED, RowOrder.REVERSE)


class JokerMode(Enum):
    """The rows in which a joker can be scored. The values appear in rule set texts."""

    FORCED = "forced"  # its face's upper row, else a lower row at full score, else any upper row
    FREE = "free"  # any open row; lower rows give their full score
    OFF = "off"  # scored as ordinary dice, but still earns the joker bonus


@dataclass(frozen=True)
class JokerRule:
    """The rule that makes dice a joker if they match `row` after it has been scored.

    A joker earns `bonus` if `row` has a non-zero score.
    """

    row: str
    bonus: int
    mode: JokerMode = JokerMode.FORCED


@dataclass(frozen=True)
class Ruleset:
    """The dice count, rows, rolls and bonuses of one Yatzy variant."""

    id: str  # the canonical text, as defined by `rules/ruleset_text.py`
    dice_count: int
    rows: tuple[Row, ...]
    rolls_per_turn: int
    saves_rolls: bool
    bonus_threshold: int
    bonus: int  # if 0, `bonus_threshold` is unreachable
    star_order: tuple[StarRule, ...]
    order: RowOrder = RowOrder.FREE
    joker: JokerRule | None = None

    @cached_property
    def upper_rows(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.is_upper)

    @property
    def joker_bonus(self) -> int:
        """The bonus that a joker can earn in addition to its row's points."""
        return self.joker.bonus if self.joker else 0

    @property
    def has_wild_jokers(self) -> bool:
        """Whether a joker earns a row's fixed score without matching its pattern."""
        return self.joker is not None and self.joker.mode is not JokerMode.OFF

    @property
    def bonus_dice_per_face(self) -> int:
        """The number of dice of each face that reaches the bonus threshold, rounded down."""
        return self.bonus_threshold // self.upper_face_sum

    @property
    def is_bonus_threshold_divisible(self) -> bool:
        """Whether an equal number of dice of each face sums to exactly the bonus threshold."""
        return self.bonus_threshold % self.upper_face_sum == 0

    @property
    def upper_face_sum(self) -> int:
        return sum(row.pattern.face for row in self.rows if isinstance(row.pattern, SingleFace))

    @cached_property
    def max_score(self) -> int:
        """The highest possible total.

        With jokers, every turn after the first counts as a joker unless the row scores more without one.
        """
        row_maxima = [max(self.list_possible_points(row.id)) for row in self.rows]
        if self.joker:
            joker_maxima = (
                max(self.list_possible_points(row.id, is_joker=True)) + self.joker_bonus for row in self.rows
            )
            row_maxima = [
                regular_maximum if row.id == self.joker.row else max(regular_maximum, joker_maximum)
                for row, regular_maximum, joker_maximum in zip(self.rows, row_maxima, joker_maxima, strict=True)
            ]
        return self.bonus + sum(row_maxima)

    def filter_playable_rows(self, open_rows: tuple[Row, ...]) -> tuple[Row, ...]:
        """Return the subset of `open_rows` that the row order allows next."""
        if self.order is RowOrder.FORCED:
            return open_rows[:1]
        if self.order is RowOrder.REVERSE:
            return open_rows[-1:]
        if self.order is RowOrder.UPPER_FIRST:
            return tuple(row for row in open_rows if row.is_upper) or open_rows
        return open_rows

    def is_joker(self, open_rows: tuple[Row, ...], dice: Dice) -> bool:
        if self.joker is None:
            return False
        joker_row = self.get_row(self.joker.row)
        return bool(joker_row.pattern.match_dice(dice)) and joker_row not in open_rows

    def get_allowed_rows(self, open_rows: tuple[Row, ...], dice: Dice) -> tuple[Row, ...]:
        """Return the `open_rows` in which the row order or the forced joker rule allows `dice`."""
        if not (self.joker and self.joker.mode is JokerMode.FORCED and self.is_joker(open_rows, dice)):
            return self.filter_playable_rows(open_rows)
        matching_upper_rows = tuple(row for row in open_rows if row.pattern == SingleFace(dice[0]))
        lower_rows = tuple(row for row in open_rows if not row.is_upper)
        return matching_upper_rows or lower_rows or open_rows

    def compute_points(self, row: Row, open_rows: tuple[Row, ...], dice: Dice) -> int:
        if row.fixed_score and self.has_wild_jokers and self.is_joker(open_rows, dice):
            return row.fixed_score
        return row.score_dice(dice)

    def find_starred_row(self, open_rows: tuple[Row, ...], dice: Dice) -> str | None:
        """Return the id of the row in `open_rows` that the star hint recommends for `dice`, or None."""
        allowed_rows_by_id = {row.id: row for row in self.get_allowed_rows(open_rows, dice)}
        for star_rule in self.star_order:
            row = allowed_rows_by_id.get(star_rule.row)
            if row is None or not self.compute_points(row, open_rows, dice):
                continue
            if not row.is_upper or len(row.pattern.match_dice(dice)) >= star_rule.min_dice:
                return star_rule.row
        return None

    def list_possible_points(self, row_id: str, is_joker: bool = False) -> tuple[int, ...]:
        """Return each possible score of `row_id`, in ascending order."""
        return _compute_possible_points(self.get_row(row_id), self.dice_count, is_joker, self.has_wild_jokers)

    def get_row(self, row_id: str) -> Row:
        for row in self.rows:
            if row.id == row_id:
                return row
        raise MalformedError(f"{self.id} has no row {row_id!r}")

    def score(self, row_id: str, dice: Iterable[int]) -> int:
        """Return the points that `dice` score in `row_id`. Raises `MalformedError` for an invalid row or dice."""
        faces = tuple(dice)
        if len(faces) != self.dice_count or any(face not in FACES for face in faces):
            raise MalformedError(f"{self.id} is played with {self.dice_count} dice showing 1 to 6, not {faces}")
        return self.get_row(row_id).score_dice(faces)


@cache
def _compute_possible_points(row: Row, dice_count: int, is_joker: bool, is_wild: bool) -> tuple[int, ...]:
    if is_joker and is_wild and row.fixed_score:
        return (row.fixed_score,)
    rolls = (
        [(face,) * dice_count for face in FACES]
        if is_joker
        else itertools.combinations_with_replacement(FACES, dice_count)
    )
    return tuple(sorted(set(map(row.score_dice, rolls))))
