"""Compare the shipped solver with exact values: `python -m tools.grade_coach [RULES]`.

A named rule set's values come from its table in build/. House rules are solved first, which takes minutes with five
dice.
"""

import argparse
import statistics

from tqdm import trange

from maxiyatzy.benchmark.solver_timing import iter_timed_decisions
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.catalog import DEFAULT_RULES, RULESETS
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.exact import ExactValueFunction
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.solver.state_space import get_state_space
from tools.coach.exact_solver import ValueTable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", type=ruleset_text.parse_ruleset, default=DEFAULT_RULES)
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args()
    rules = options.rules
    if rules.id in RULESETS and not ValueTable.get_path(rules).exists():
        parser.error("there is no table yet; run tools.make_coach first")
    space = get_state_space(rules)
    solver = Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
    exact_solver = Solver(
        rules, ValueTable.load_table(space).lookup_values if rules.id in RULESETS else ExactValueFunction(space)
    )
    print(
        "perfect play averages "
        f"{exact_solver.rank_moves(Position.from_state(GameState.create_initial(rules, 1)))[0].expected_score:.4f}",
        flush=True,
    )
    points_lost_per_game = []
    estimate_errors = []
    for seed in trange(options.games, desc="playing"):
        points_lost_per_game.append(0.0)
        for decision in iter_timed_decisions(solver, rules, seed):
            exact_values = {
                ranked_move.move: ranked_move.expected_score
                for ranked_move in exact_solver.rank_moves(decision.position)
            }
            points_lost_per_game[-1] += max(exact_values.values()) - exact_values[decision.best_move.move]
            estimate_errors.append(abs(decision.best_move.expected_score - max(exact_values.values())))
    standard_error = statistics.stdev(points_lost_per_game) / len(points_lost_per_game) ** 0.5
    print(f"points lost a game: {statistics.mean(points_lost_per_game):.4f} ± {standard_error:.4f}")
    print(f"worth off by {statistics.mean(estimate_errors):.3f}")


if __name__ == "__main__":
    main()
