"""One player's scorecard."""

from dataclasses import dataclass
from functools import cached_property

from maxiyatzy.rules.rows import Dice, Row, SingleFace
from maxiyatzy.rules.ruleset import Ruleset


@dataclass(frozen=True)
class Scorecard:
    """One player's scored rows and the totals derived from them."""

    rules: Ruleset
    entries: tuple[tuple[str, int], ...] = ()  # (row id, points), in scoring order
    joker_rows: frozenset[str] = frozenset()  # ids of the rows scored with a joker
    corrected_rows: frozenset[str] = frozenset()

    @property
    def points_by_row(self) -> dict[str, int]:
        return dict(self.entries)

    @cached_property
    def open_rows(self) -> tuple[Row, ...]:
        points_by_row = self.points_by_row
        return tuple(row for row in self.rules.rows if row.id not in points_by_row)

    @property
    def playable_rows(self) -> tuple[Row, ...]:
        return self.rules.filter_playable_rows(self.open_rows)

    @property
    def is_full(self) -> bool:
        return len(self.entries) == len(self.rules.rows)

    @property
    def can_save_rolls(self) -> bool:
        """Whether the rules save unused rolls and a later turn remains to use them."""
        return self.rules.saves_rolls and len(self.open_rows) > 1

    @property
    def upper_sum(self) -> int:
        points_by_row = self.points_by_row
        return sum(points_by_row.get(row.id, 0) for row in self.rules.upper_rows)

    @property
    def bonus(self) -> int:
        return self.rules.bonus if self.upper_sum >= self.rules.bonus_threshold else 0

    @property
    def is_bonus_unreachable(self) -> bool:
        """Whether the maximum score in every open upper row would still miss the bonus threshold."""
        return self.upper_sum + self.rules.dice_count * self._sum_open_upper_faces() < self.rules.bonus_threshold

    @property
    def bonus_pace(self) -> int:
        """`upper_sum` minus the bonus threshold prorated to the scored upper rows."""
        scored_fraction = 1 - self._sum_open_upper_faces() / self.rules.upper_face_sum
        return round(self.upper_sum - self.rules.bonus_threshold * scored_fraction)

    @property
    def can_earn_joker_bonus(self) -> bool:
        """Whether a joker would earn the joker bonus, which requires points in the joker's row."""
        return self.rules.joker is not None and bool(self.points_by_row.get(self.rules.joker.row))

    @property
    def joker_bonus_total(self) -> int:
        """The sum of the joker bonuses earned, excluding the rows' own points."""
        return self.rules.joker_bonus * len(self.joker_rows) if self.can_earn_joker_bonus else 0

    @property
    def total(self) -> int:
        return sum(points for _, points in self.entries) + self.bonus + self.joker_bonus_total

    def get_possible_points(self, row_id: str, is_joker: bool = False) -> tuple[int, ...]:
        """Return the scores that a stored game may have in `row_id`, in ascending order.

        New moves must also satisfy the stricter checks in `rules/score_entries.py`.
        """
        joker_rule = self.rules.joker
        if is_joker and (joker_rule is None or joker_rule.row == row_id or joker_rule.row not in self.points_by_row):
            return ()
        return self.rules.list_possible_points(row_id, is_joker)

    def with_score(self, row_id: str, points: int, is_joker: bool = False) -> "Scorecard":
        joker_row_ids = self.joker_rows | {row_id} if is_joker else self.joker_rows
        return Scorecard(self.rules, (*self.entries, (row_id, points)), joker_row_ids, self.corrected_rows)

    def with_correction(self, old_row_id: str, row_id: str, points: int, is_joker: bool) -> "Scorecard":
        """Return a copy with the entry for `old_row_id` replaced by `points` in `row_id`, in the same turn."""
        entries = tuple((row_id, points) if entry[0] == old_row_id else entry for entry in self.entries)
        joker_row_ids = self.joker_rows - {old_row_id} | ({row_id} if is_joker else set())
        return Scorecard(self.rules, entries, joker_row_ids, self.corrected_rows - {old_row_id} | {row_id})

    def with_open_row(self, row_id: str) -> "Scorecard":
        return self._with_remaining_entries(tuple(entry for entry in self.entries if entry[0] != row_id))

    def truncate_to_round(self, round_count: int) -> "Scorecard":
        """Return a copy with only the entries of the first `round_count` turns."""
        return self._with_remaining_entries(self.entries[:round_count])

    def find_starred_row(self, dice: Dice) -> str | None:
        return self.rules.find_starred_row(self.open_rows, dice)

    def _with_remaining_entries(self, entries: tuple[tuple[str, int], ...]) -> "Scorecard":
        row_ids = {row_id for row_id, _ in entries}
        return Scorecard(self.rules, entries, self.joker_rows & row_ids, self.corrected_rows & row_ids)

    def _sum_open_upper_faces(self) -> int:
        return sum(row.pattern.face for row in self.open_rows if isinstance(row.pattern, SingleFace))
