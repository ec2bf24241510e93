"""The solver's result types. They don't import numpy, so that the game can start without loading it."""

import operator
from dataclasses import dataclass
from typing import NamedTuple

from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Move, Roll, Score
from maxiyatzy.rules.rows import Dice


@dataclass(frozen=True)
class KeepFaces:
    """The choice to keep `faces` and reroll the other dice."""

    faces: Dice

    def __str__(self) -> str:
        return f"keep {''.join(map(str, self.faces))}".rstrip()

    @classmethod
    def from_keep_mask(cls, dice: Dice, keep_mask: tuple[bool, ...]) -> "KeepFaces":
        return cls(tuple(sorted(face for face, is_kept in zip(dice, keep_mask, strict=True) if is_kept)))

    def to_keep_mask(self, dice: Dice, keep_mask: tuple[bool, ...] = ()) -> tuple[bool, ...]:
        """Return the mask that keeps `faces` in `dice`.

        Among equal faces, dice already set in `keep_mask` take priority, then the leftmost.
        """
        preference_order = sorted(range(len(dice)), key=lambda die_index: not (keep_mask and keep_mask[die_index]))
        selected_indices: set[int] = set()
        for face in set(self.faces):
            matching_indices = [die_index for die_index in preference_order if dice[die_index] == face]
            selected_indices.update(matching_indices[: self.faces.count(face)])
        return tuple(die_index in selected_indices for die_index in range(len(dice)))


Choice = KeepFaces | Score


@dataclass(frozen=True)
class RankedMove:
    """A legal move and its evaluation."""

    move: Choice
    expected_score: float  # remaining points, including the bonus even if it is already earned
    win_probability: float | None = None  # set in the endgame; a tie counts as half a win


class ScoreBreakdown(NamedTuple):
    """The components of a move's expected score, which sum to it."""

    turn: float  # points scored in this turn
    scorecard: float  # value of the remaining open rows, without the bonus or saved rolls
    bonus: float  # additional value of the upper-section bonus
    rolls: float  # additional value of the saved rolls

    def subtract_breakdown(self, other_breakdown: "ScoreBreakdown") -> "ScoreBreakdown":
        return ScoreBreakdown(*map(operator.sub, self, other_breakdown))

    def to_dict(self) -> dict[str, float]:
        """Return the components under their stable keys, which `advise --json` and the catalogs use."""
        return {"turn": self.turn, "card": self.scorecard, "bonus": self.bonus, "rolls": self.rolls}

    @property
    def largest_component(self) -> tuple[str, float]:
        return max(self.to_dict().items(), key=lambda item: item[1])


@dataclass(frozen=True)
class Explanation:
    """The score breakdown and the likely outcomes of a move."""

    breakdown: ScoreBreakdown
    # Probability of ending the turn with points in each row, by descending expected points.
    hit_probabilities: dict[str, float]


def extract_choice(move: Roll | Score, dice: Dice) -> Choice:
    """Return the choice that `move` made with `dice`, without the rolled result."""
    return move if isinstance(move, Score) else KeepFaces.from_keep_mask(dice, move.kept)


def build_move(choice: Choice, log: GameLog) -> Move:
    """Return the move that executes `choice`. A roll gets its faces from the seed of `log`."""
    if isinstance(choice, Score):
        return choice
    state = log.state
    return log.generate_next_roll(choice.to_keep_mask(state.dice) or (False,) * state.rules.dice_count)
