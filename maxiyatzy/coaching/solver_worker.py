"""The solver's worker. It shares no state with the game, so it can run in a thread or another process."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.common import i18n
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.choices import Choice
from maxiyatzy.solver.position import Position

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

T = TypeVar("T")


class SolverWorker:
    """Runs solver tasks, loading each rule set's solver on first use."""

    def __init__(self, model_directory: Path) -> None:
        self._model_directory = model_directory
        self._solvers: dict[str, Solver] = {}
        self._get_bot = cache(Bot)

    def run_task(self, rules: Ruleset, task: Callable[["Solver", Any], T], task_argument: object) -> T:
        return task(self._get_solver(rules), task_argument)

    def choose_bot_move(self, rules: Ruleset, bot_level: str, state: GameState) -> Choice:
        return self._get_bot(bot_level, self._get_solver(rules)).choose_move(state)

    def preload_solver(self, rules: Ruleset) -> None:
        self._get_solver(rules).rank_moves(Position.from_state(GameState.create_initial(rules, 1)))

    def _get_solver(self, rules: Ruleset) -> "Solver":
        from maxiyatzy.solver.solver import Solver

        if rules.id not in self._solvers:
            has_model = model_selection.get_model_path(
                model_selection.find_source_ruleset(rules), self._model_directory
            ).exists()
            self._solvers[rules.id] = (
                Solver.from_model_directory(rules, self._model_directory)
                if has_model
                else Solver.create_single_turn_solver(rules)
            )
            i18n.format_number(0)  # imports Babel here, so that displaying the first advice doesn't stall a frame
        return self._solvers[rules.id]
