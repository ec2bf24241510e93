"""The solver's input: the state that determines the best move, validated to be reachable."""

from dataclasses import dataclass
from functools import lru_cache

from maxiyatzy.rules.rows import FACES, Dice, Row, SingleFace
from maxiyatzy.rules.ruleset import RowOrder, Ruleset
from maxiyatzy.rules.state import GameState


class PositionError(ValueError):
    """Raised for a position that no game can reach. The message gives the cause."""


@dataclass(frozen=True)
class Position:
    """One player's open rows, upper sum, rolls and dice."""

    rules: Ruleset
    open_rows: frozenset[str]
    upper_sum: int
    rolls_left: int
    dice: Dice = ()  # empty before the turn's first roll
    can_earn_joker_bonus: bool = False  # the joker's row has been scored with points

    def __post_init__(self) -> None:
        rules = self.rules
        if unknown_row_ids := self.open_rows - {row.id for row in rules.rows}:
            raise PositionError(f"{rules.id} has no row {min(unknown_row_ids)[:40]!r}")
        if not self.open_rows:
            raise PositionError("no row is open, so the game is over")
        if self.dice and len(self.dice) != rules.dice_count:
            raise PositionError(f"{rules.id} is played with {rules.dice_count} dice, not {len(self.dice)}")
        if invalid_faces := [face for face in self.dice if face not in FACES]:
            raise PositionError(f"a die shows 1 to 6, not {invalid_faces[0]}")
        if rules.order is not RowOrder.FREE:
            self._validate_row_order()
        if self.can_earn_joker_bonus and (rules.joker is None or rules.joker.row in self.open_rows):
            raise PositionError("yatzy_scored is only for rules with a joker, once the yatzy row is written")
        if self.upper_sum not in compute_reachable_sums(tuple(self._list_scored_faces()), rules.dice_count):
            raise PositionError(f"the written upper rows can't add up to an upper sum of {self.upper_sum}")
        scored_row_count = len(rules.rows) - len(self.open_rows)
        max_saved_roll_count = (rules.rolls_per_turn - 1) * scored_row_count * rules.saves_rolls
        max_rolls_left = rules.rolls_per_turn + max_saved_roll_count - bool(self.dice)
        min_rolls_left = 0 if self.dice else rules.rolls_per_turn
        if not min_rolls_left <= self.rolls_left <= max_rolls_left:
            turn_stage = "after a throw" if self.dice else "at a turn's start"
            raise PositionError(
                f"with {scored_row_count} of the rows written, the rolls left {turn_stage} are {min_rolls_left} to "
                f"{max_rolls_left}, not {self.rolls_left}"
            )

    @classmethod
    def from_state(cls, state: GameState) -> "Position":
        scorecard = state.scorecard
        row_ids = frozenset(row.id for row in scorecard.open_rows)
        return cls(
            state.rules, row_ids, scorecard.upper_sum, state.rolls_left, state.dice, scorecard.can_earn_joker_bonus
        )

    @property
    def ordered_open_rows(self) -> tuple[Row, ...]:
        """The open rows, in scorecard order."""
        return tuple(row for row in self.rules.rows if row.id in self.open_rows)

    def compute_points(self, row_id: str) -> int:
        return self.rules.compute_points(self.rules.get_row(row_id), self.ordered_open_rows, self.dice)

    @property
    def open_upper_face_sum(self) -> int:
        return self.rules.upper_face_sum - sum(self._list_scored_faces())

    @property
    def is_bonus_undecided(self) -> bool:
        """Whether the bonus is not yet earned but still reachable."""
        return 0 < self.rules.bonus_threshold - self.upper_sum <= self.rules.dice_count * self.open_upper_face_sum

    @property
    def shortfall(self) -> int:
        """The maximum possible sum of the scored upper rows minus their actual sum."""
        return self.rules.dice_count * sum(self._list_scored_faces()) - self.upper_sum

    def _validate_row_order(self) -> None:
        remaining_rows = self.rules.rows
        while len(remaining_rows) > len(self.open_rows):
            playable_rows = self.rules.filter_playable_rows(remaining_rows)
            scored_row = next((row for row in playable_rows if row.id not in self.open_rows), None)
            if scored_row is None:
                raise PositionError(
                    f"with order={self.rules.order.value}, {playable_rows[0].id} can't be open while a later row "
                    "is written"
                )
            remaining_rows = tuple(row for row in remaining_rows if row is not scored_row)

    def _list_scored_faces(self) -> list[int]:
        scored_patterns = (row.pattern for row in self.rules.rows if row.id not in self.open_rows)
        return [pattern.face for pattern in scored_patterns if isinstance(pattern, SingleFace)]


@lru_cache(256)
def compute_reachable_sums(faces: tuple[int, ...], dice_count: int) -> frozenset[int]:
    """Return every sum of 0 to `dice_count` dice of each of `faces`."""
    reachable_sums = {0}
    for face in faces:
        reachable_sums = {
            partial_sum + face * matching_dice_count
            for partial_sum in reachable_sums
            for matching_dice_count in range(dice_count + 1)
        }
    return frozenset(reachable_sums)
