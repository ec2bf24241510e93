"""Bot strategies. Each picks the solver's best move, but weaker levels discount future turns.

Discounting produces human-like mistakes: taking immediate points, wasting rolls that should be saved, and neglecting
the bonus. A bot receives only the `GameState`, so it can't predict the dice.
"""

from typing import TYPE_CHECKING

from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.choices import Choice, KeepFaces, build_move
from maxiyatzy.solver.position import Position

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

_DISCOUNT_BY_LEVEL = {"easy": 0.01, "medium": 0.325, "hard": 0.68, "perfect": 1.0}
_WIN_MAXIMIZING_LEVELS = ("hard", "perfect")


class Bot:
    """Chooses moves at one difficulty level."""

    def __init__(self, bot_level: str, solver: "Solver") -> None:
        self._solver = solver.with_discount(_DISCOUNT_BY_LEVEL[bot_level])
        self._maximizes_wins = bot_level in _WIN_MAXIMIZING_LEVELS

    def choose_move(self, state: GameState) -> Choice:
        ranked_moves = (
            self._solver.rank_moves_in_game(state)
            if self._maximizes_wins
            else self._solver.rank_moves(Position.from_state(state))
        )
        return ranked_moves[0].move

    def play_remaining_moves(self, log: GameLog) -> GameLog:
        """Play all remaining moves of `log` for every seat, and return the finished log."""
        while not (state := log.state).is_finished:
            choice = self.choose_move(state) if state.dice else KeepFaces(())
            log = log.with_move(build_move(choice, log))
        return log
