"""Generates practice positions: five daily puzzles, and puzzles from a person's own mistakes."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from maxiyatzy.coaching.review import Review
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.dice_rng import SEED_BITS
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.choices import Choice, KeepFaces, build_move
from maxiyatzy.solver.facts import list_naive_moves
from maxiyatzy.solver.position import Position

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

MIN_BEST_MOVE_MARGIN = 1.5  # points by which the best move must beat the second best
_DAILY_MOVE_KINDS = ("keep", "keep", "points", "points", "zero")  # required kinds of best move
DAILY_PUZZLE_COUNT = len(_DAILY_MOVE_KINDS)
_MIN_MISTAKE_LOSS = 2.0  # points
_MAX_MISTAKE_PUZZLES = 5


@dataclass(frozen=True)
class Puzzle:
    """A practice position, and the key under which its answer is stored."""

    key: str
    state: GameState
    played_choice: Choice | None = None  # set if the position is from the person's own game
    game_id: str = ""  # the source game, if any


def generate_daily_puzzles(solver: "Solver", day: date) -> list[Puzzle]:
    """Select puzzles from self-play games seeded by `day`. The seeds are independent of the daily game's."""
    missing_move_kinds = list(_DAILY_MOVE_KINDS)
    states_by_best_move: dict[Choice, GameState] = {}
    for state in _iter_self_play_states(solver, random.Random(f"puzzles/{day.isoformat()}")):
        best_move, *other_moves = solver.rank_moves(Position.from_state(state))
        move_kind = _classify_move(best_move.move, state)
        has_clear_margin = (
            bool(other_moves) and best_move.expected_score - other_moves[0].expected_score >= MIN_BEST_MOVE_MARGIN
        )
        is_unique_move_and_turn = best_move.move not in states_by_best_move and all(
            state.turn != selected_state.turn for selected_state in states_by_best_move.values()
        )
        if (
            has_clear_margin
            and is_unique_move_and_turn
            and move_kind in missing_move_kinds
            and best_move.move not in find_obvious_moves(solver, state)
        ):
            states_by_best_move[best_move.move] = state
            missing_move_kinds.remove(move_kind)
        if not missing_move_kinds:
            break
    sorted_states = sorted(states_by_best_move.values(), key=lambda state: state.turn)
    return [Puzzle(f"day/{day.isoformat()}/{index}", state) for index, state in enumerate(sorted_states)]


def find_obvious_moves(solver: "Solver", state: GameState) -> set[Choice]:
    """Return the greedy single-turn move in `state` and the moves from `list_naive_moves`."""
    greedy_move = solver.with_discount(0).rank_moves(Position.from_state(state))[0].move
    return {greedy_move, *list_naive_moves(Position.from_state(state))}


def build_puzzle_from_game(game_id: str, seat: int, review: Review, decision_index: int) -> Puzzle:
    decision = review.decisions[decision_index]
    return Puzzle(f"game/{game_id}/{seat}/{decision_index}", decision.state, decision.choice, game_id)


def list_unsolved_mistake_puzzles(
    reviewed_games: Sequence[tuple[str, int, Review]], is_solved_by_key: Mapping[str, bool]
) -> list[Puzzle]:
    """Return unsolved puzzles for the largest mistakes in `reviewed_games`.

    `reviewed_games` holds (game id, seat, review) tuples. `is_solved_by_key` is keyed by `Puzzle.key`.
    """
    loss_puzzle_pairs = [
        (decision.loss, build_puzzle_from_game(game_id, seat, review, decision_index))
        for game_id, seat, review in reviewed_games
        for decision_index, decision in enumerate(review.decisions)
        if decision.loss >= _MIN_MISTAKE_LOSS
    ]
    loss_puzzle_pairs.sort(key=lambda pair: -pair[0])
    return [puzzle for _, puzzle in loss_puzzle_pairs if not is_solved_by_key.get(puzzle.key)][:_MAX_MISTAKE_PUZZLES]


def _iter_self_play_states(solver: "Solver", rng: random.Random) -> Iterator[GameState]:
    """Yield every state with rolled dice from an endless sequence of optimally played games."""
    while True:
        log = GameLog.from_moves(GameSetup(DEFAULT_RULES, (Player(""),), rng.getrandbits(SEED_BITS)))
        while not (state := log.state).is_finished:
            if state.dice:
                yield state
            log = log.with_move(build_move(solver.rank_moves(Position.from_state(state))[0].move, log))


def _classify_move(move: Choice, state: GameState) -> str:
    if isinstance(move, KeepFaces):
        return "keep"
    return "points" if state.get_legal_moves().compute_points(move.row) else "zero"
