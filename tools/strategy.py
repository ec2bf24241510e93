"""Print the tables of docs/strategy.md from the exact value table in build/: `python -m tools.strategy`."""

import json

from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.solver.state_space import get_state_space
from maxiyatzy.text.player_text import format_row_name
from tools.coach.exact_solver import ValueTable

_FIRST_ROLLS = (
    "123456",
    "123455",
    "112346",
    "113356",
    "225566",
    "111245",
    "124666",
    "333666",
    "244445",
    "126666",
    "155555",
)
_EASY_ROWS = ("one_pair", "two_pairs", "three_of_a_kind", "full_house", "large_straight", "chance")


def main() -> None:
    rules = DEFAULT_RULES
    space = get_state_space(rules)
    table = ValueTable.load_table(space)
    solver = Solver(rules, table.lookup_values)
    all_row_ids = frozenset(row.id for row in rules.rows)

    def compute_expected_score(open_row_ids: frozenset[str], upper_sum: int, roll_count: int) -> float:
        return solver.rank_moves(Position(rules, open_row_ids, upper_sum, roll_count))[0].expected_score

    def print_table_row(*cells: object) -> None:
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")

    print("\nfirst roll, best move, expected score, next best move, behind by")
    for dice_text in _FIRST_ROLLS:
        best_move, second_best_move = solver.rank_moves(Position(rules, all_row_ids, 0, 2, tuple(map(int, dice_text))))[
            :2
        ]
        print_table_row(
            dice_text,
            best_move.move,
            best_move.expected_score,
            second_best_move.move,
            best_move.expected_score - second_best_move.expected_score,
        )

    print("\nrow, mean points, cost of a 0 in the first turn")
    mean_points_by_row = json.loads((SOLVER_MODELS_DIRECTORY / f"{rules.id}.json").read_text())["rows"]
    initial_score = compute_expected_score(all_row_ids, 0, 3)
    for row in rules.rows:
        print_table_row(
            format_row_name(row.id, rules),
            mean_points_by_row[row.id],
            initial_score - compute_expected_score(all_row_ids - {row.id}, 0, 3),
        )

    print("\nopen rows, what the 1st, 2nd and 10th saved roll add")
    for scenario_name, open_rows, upper_sum in (
        ("all but six easy ones", all_row_ids - set(_EASY_ROWS), 0),
        ("castle, tower, maxi_yatzy", frozenset({"castle", "tower", "maxi_yatzy"}), 84),
        ("maxi_yatzy", frozenset({"maxi_yatzy"}), 84),
        ("chance", frozenset({"chance"}), 84),
    ):
        print_table_row(
            scenario_name,
            *(
                compute_expected_score(open_rows, upper_sum, 3 + saved_roll_count)
                - compute_expected_score(open_rows, upper_sum, 2 + saved_roll_count)
                for saved_roll_count in (1, 2, 10)
            ),
        )


if __name__ == "__main__":
    main()
