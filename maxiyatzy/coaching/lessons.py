"""Beginner lessons: Maxi Yatzy positions that each teach one idea. Tests check them against the solver."""

from dataclasses import dataclass

from maxiyatzy.coaching.puzzles import Puzzle
from maxiyatzy.common.i18n import N_, LazyText
from maxiyatzy.rules.catalog import MAXI
from maxiyatzy.rules.rows import Dice, SingleFace
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState


@dataclass(frozen=True)
class Lesson:
    """A position with the texts shown before and after the player's answer."""

    id: str
    title: LazyText
    introduction: LazyText
    conclusion: LazyText
    points_by_row: dict[str, int]
    dice: Dice
    rolls_left: int

    @property
    def puzzle(self) -> Puzzle:
        scorecard = Scorecard(MAXI, tuple(self.points_by_row.items()))
        rolls_made = max(MAXI.rolls_per_turn - self.rolls_left, 1)
        state = GameState(MAXI, (scorecard,), (self.rolls_left,), dice=self.dice, rolls_made=rolls_made)
        return Puzzle(f"lesson/{self.id}", state)


def _build_scores_except_rows(*open_row_ids: str) -> dict[str, int]:
    """Return scores for every row except `open_row_ids`.

    Each upper row scores `MAXI.bonus_dice_per_face` dice, and each lower row its example dice.
    """
    return {
        row.id: row.pattern.face * MAXI.bonus_dice_per_face
        if isinstance(row.pattern, SingleFace)
        else row.score_dice(row.example)
        for row in MAXI.rows
        if row.id not in open_row_ids
    }


LESSONS = (
    Lesson(
        "saving",
        N_("Saving rolls"),
        N_("One more die would make a Full Straight. But the rolls that you don’t use are yours to keep."),
        N_("A saved roll is worth a few points, so take a good row when it comes."),
        {"fours": 16},
        (1, 2, 3, 4, 5, 5),
        rolls_left=4,
    ),
    Lesson(
        "bonus",
        N_("The bonus"),
        N_("Ones to Sixes earn 100 more if they reach 84. Two rows would pay the same here."),
        N_("Four of each number is just enough for the bonus, so four alike often belong in the upper rows."),
        {"ones": 4, "twos": 8},
        (1, 2, 5, 5, 5, 5),
        rolls_left=0,
    ),
    Lesson(
        "zero",
        N_("When to take a 0"),
        N_("The dice are poor, and something must be written."),
        N_("Give up a hard row before you waste an easy one, or spoil the bonus."),
        _build_scores_except_rows("fives", "sixes", "one_pair", "two_pairs", "tower"),
        (1, 1, 2, 3, 5, 6),
        rolls_left=0,
    ),
    Lesson(
        "chance",
        N_("Keeping Chance"),
        N_("Chance pays the most here, and it takes any dice."),
        N_("Keep Chance for a turn when nothing else fits."),
        _build_scores_except_rows("one_pair", "three_of_a_kind", "large_straight", "castle", "tower", "chance"),
        (1, 2, 4, 4, 4, 6),
        rolls_left=0,
    ),
    Lesson(
        "spending",
        N_("Spending rolls"),
        N_("You have Five of a Kind, and plenty of saved rolls."),
        N_("This is what rolls are saved for: one die short of 100 points."),
        _build_scores_except_rows("fives", "sixes", "five_of_a_kind", "chance", "maxi_yatzy"),
        (2, 4, 4, 4, 4, 4),
        rolls_left=7,
    ),
)
