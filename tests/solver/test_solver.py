"""Tests of the exact solver and the turn search against a brute-force recursion on small rule sets."""

import itertools
from dataclasses import replace

import pytest

from maxiyatzy.rules import RULESETS
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.solver.state_space import get_state_space
from tests.support.solvers import SMALL_RULESET, BruteForceSolver

pytest.importorskip("numba", reason="the solver needs numba, which has no wheel for Intel Macs")
from tools.coach.exact_solver import solve_ruleset

pytestmark = pytest.mark.xdist_group("solver")  # one worker compiles the solver once

MAXI = RULESETS["maxi"]


@pytest.fixture(
    scope="module", params=[SMALL_RULESET, replace(SMALL_RULESET, saves_rolls=False)], ids=["saved rolls", "lost rolls"]
)
def solved_ruleset(request):
    state_space = get_state_space(request.param)
    return state_space, solve_ruleset(state_space), BruteForceSolver(request.param)


def test_value_table_matches_reference_at_every_turn_start(solved_ruleset):
    state_space, value_table, reference_solver = solved_ruleset
    rows, checked_state_count = state_space.rules.rows, 0
    for open_rows_mask in range(state_space.all_rows_mask + 1):
        open_row_ids = frozenset(row.id for index, row in enumerate(rows) if open_rows_mask >> index & 1)
        filled_upper_faces = [row.pattern.face for row in rows if row.is_upper and row.id not in open_row_ids]
        for face_counts in itertools.product(range(4), repeat=len(filled_upper_faces)):
            upper_sum = sum(face * face_count for face, face_count in zip(filled_upper_faces, face_counts, strict=True))
            bonus_shortfall = min(3 * sum(filled_upper_faces) - upper_sum, state_space.bonus_lost_shortfall)
            for saved_rolls in range(state_space.get_max_saved_roll_count(len(rows) - len(open_row_ids)) + 1):
                assert value_table.get_value(open_rows_mask, saved_rolls, bonus_shortfall) == pytest.approx(
                    reference_solver.compute_turn_value(open_row_ids, upper_sum, saved_rolls), abs=1e-4
                )
                checked_state_count += 1
    assert checked_state_count >= 100


def test_move_ranking_with_exact_table_matches_reference(solved_ruleset):
    state_space, value_table, reference_solver = solved_ruleset
    solver = Solver(state_space.rules, value_table.lookup_values)
    for open_row_ids, upper_sum in (
        (frozenset(["fives", "chance"]), 4),
        (frozenset(["twos", "one_pair", "chance"]), 10),
        (frozenset(["twos"]), 10),
    ):
        for rolls_left, dice in itertools.product(range(3 + 2 * state_space.rules.saves_rolls), state_space.rolls):
            ranked_moves = solver.rank_moves(
                Position(state_space.rules, open_row_ids, upper_sum, rolls_left, dice[::-1])
            )
            assert {str(ranked_move.move): ranked_move.expected_score for ranked_move in ranked_moves} == pytest.approx(
                reference_solver.compute_move_values(open_row_ids, upper_sum, rolls_left, dice), abs=1e-4
            )
            assert [ranked_move.expected_score for ranked_move in ranked_moves] == sorted(
                (ranked_move.expected_score for ranked_move in ranked_moves), reverse=True
            )
