"""The cached production solver, and a brute-force reference solver with a rule set small enough for it."""

import itertools
from collections import Counter
from dataclasses import replace
from functools import cache

from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import RULESETS
from maxiyatzy.rules.ruleset import RowOrder
from maxiyatzy.solver.solver import KeepFaces, Solver

MAXI = RULESETS["maxi"]
SMALL_RULESET = replace(
    MAXI,
    id="small",
    dice_count=3,
    rows=tuple(map(MAXI.get_row, ("twos", "fives", "one_pair", "chance"))),
    bonus_threshold=14,
    bonus=20,
)


class BruteForceSolver:
    """Reference solver that enumerates every roll and tracks the raw upper sum. It shares only row scoring code."""

    def __init__(self, rules):
        self.rules = rules
        self.get_best_value = cache(lambda *position: max(self.compute_move_values(*position).values()))
        self.get_roll_value = cache(self._compute_roll_value)

    def compute_turn_value(self, open_rows, upper_sum, saved_rolls):
        if not open_rows:
            return self.rules.bonus * (upper_sum >= self.rules.bonus_threshold)
        return self.get_roll_value(open_rows, upper_sum, saved_rolls + self.rules.rolls_per_turn, ())

    def _compute_roll_value(self, open_rows, upper_sum, rolls_left, kept_faces):
        outcomes = itertools.product(range(1, 7), repeat=self.rules.dice_count - len(kept_faces))
        roll_counts = Counter(tuple(sorted(kept_faces + rolled_faces)) for rolled_faces in outcomes)
        return (
            sum(
                outcome_count * self.get_best_value(open_rows, upper_sum, rolls_left - 1, roll)
                for roll, outcome_count in roll_counts.items()
            )
            / roll_counts.total()
        )

    def compute_move_values(self, open_rows, upper_sum, rolls_left, dice):
        values_by_move = {}
        scorable_rows = [row for row in self.rules.rows if row.id in open_rows]
        if self.rules.order is RowOrder.FORCED:
            scorable_rows = scorable_rows[:1]
        elif self.rules.order is RowOrder.REVERSE:
            scorable_rows = scorable_rows[-1:]
        elif self.rules.order is RowOrder.UPPER_FIRST and scorable_rows[0].is_upper:
            scorable_rows = [row for row in scorable_rows if row.is_upper]
        for row in scorable_rows:
            points, saved_rolls = row.score_dice(dice), rolls_left if self.rules.saves_rolls else 0
            values_by_move[f"score {row.id}"] = points + self.compute_turn_value(
                open_rows - {row.id}, upper_sum + points * row.is_upper, saved_rolls
            )
        for keep_count in range(len(dice) if rolls_left else 0):
            for kept_faces in itertools.combinations(dice, keep_count):
                values_by_move[str(KeepFaces(kept_faces))] = self.get_roll_value(
                    open_rows, upper_sum, rolls_left, kept_faces
                )
        return values_by_move


@cache
def load_solver(rules_id):
    return Solver.from_model_directory(RULESETS[rules_id], SOLVER_MODELS_DIRECTORY)
