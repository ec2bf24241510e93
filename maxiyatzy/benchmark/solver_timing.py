"""Measures the solver's search times in self-played games."""

import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.advice import compute_advice
from maxiyatzy.solver.choices import KeepFaces, RankedMove, build_move
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.solver import Solver
from maxiyatzy.text import advice_text

_GAME_COUNT = 10


@dataclass(frozen=True)
class TimedDecision:
    """A game state, the solver's best move in it, and the search time."""

    state: GameState
    best_move: RankedMove
    duration_ms: float

    @property
    def position(self) -> Position:
        return Position.from_state(self.state)

    @property
    def is_first_of_turn(self) -> bool:
        """Whether this is the turn's first decision, which runs the search that later decisions reuse."""
        return self.state.rolls_made == 1


def iter_timed_decisions(solver: Solver, rules: Ruleset, seed: int) -> Iterator[TimedDecision]:
    log = GameLog.from_moves(GameSetup(rules, (Player("Coach"),), seed))
    while not (state := log.state).is_finished:
        if not state.dice:
            log = log.with_move(build_move(KeepFaces(()), log))
            continue
        decision = TimedDecision(state, *_measure_move_ranking(solver, Position.from_state(state)))
        yield decision
        log = log.with_move(build_move(decision.best_move.move, log))


def measure_solver() -> dict[str, float]:
    rules = DEFAULT_RULES
    solver = Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY)
    timed_decisions = [
        decision for seed in range(_GAME_COUNT) for decision in iter_timed_decisions(solver, rules, seed)
    ]
    worst_case_timings = [
        _measure_move_ranking(solver, Position(rules, frozenset([row.id]), 0, 40, row.example)) for row in rules.rows
    ]
    turn_states = [decision.state for decision in timed_decisions if decision.is_first_of_turn]
    return {
        "coach_explained_ms_median": statistics.median(_measure_hint_ms(solver, state) for state in turn_states),
        "coach_turn_ms_median": statistics.median(
            decision.duration_ms for decision in timed_decisions if decision.is_first_of_turn
        ),
        "coach_later_ms_median": statistics.median(
            decision.duration_ms for decision in timed_decisions if not decision.is_first_of_turn
        ),
        "coach_turn_ms_40_rolls": max(duration_ms for _, duration_ms in worst_case_timings),
    }


def _measure_move_ranking(solver: Solver, position: Position) -> tuple[RankedMove, float]:
    start_time = time.perf_counter()
    best_move = solver.rank_moves(position)[0]
    return best_move, (time.perf_counter() - start_time) * 1000


def _measure_hint_ms(solver: Solver, state: GameState) -> float:
    """Return the milliseconds that `solver` takes to explain a hint for `state`.

    This includes every move's score breakdown. The measured states outnumber the solver's cache entries.
    """
    start_time = time.perf_counter()
    advice_text.format_explanation(compute_advice(solver, state))
    return (time.perf_counter() - start_time) * 1000
