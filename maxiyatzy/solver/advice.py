"""The solver's evaluation of one position, with the values needed to explain it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.choices import Choice, KeepFaces, RankedMove, ScoreBreakdown
from maxiyatzy.solver.facts import Goal, list_naive_moves
from maxiyatzy.solver.position import Position

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver

EQUIVALENCE_TOLERANCE = 0.05  # points; approximately the solver's own error
MINOR_LOSS_THRESHOLD = 1.0  # points; a smaller loss still gets positive feedback
_WIN_PROBABILITY_TOLERANCE = 0.001  # a smaller difference in win probability is lost in display rounding


@dataclass(frozen=True)
class MoveComparison:
    """A comparison of the best move with an alternative."""

    best: RankedMove
    alternative: RankedMove
    component_gains: ScoreBreakdown  # best minus alternative

    @property
    def score_gap(self) -> float:
        """The expected points lost by the alternative. It is 0 if the best move trades points for win probability."""
        return max(self.best.expected_score - self.alternative.expected_score, 0)

    @property
    def win_probabilities(self) -> tuple[float, float] | None:
        """The win probabilities of the best move and the alternative, or None unless they differ noticeably."""
        best_probability, alternative_probability = self.best.win_probability, self.alternative.win_probability
        if best_probability is None or alternative_probability is None:
            return None
        is_noticeable = best_probability - alternative_probability >= _WIN_PROBABILITY_TOLERANCE
        return (best_probability, alternative_probability) if is_noticeable else None

    @property
    def is_equivalent(self) -> bool:
        return self.win_probabilities is None and self.score_gap <= EQUIVALENCE_TOLERANCE

    @property
    def is_minor_loss(self) -> bool:
        return self.win_probabilities is None and self.score_gap < MINOR_LOSS_THRESHOLD


@dataclass(frozen=True)
class Advice:
    """The expected score and score breakdown of every legal move in a position."""

    position: Position
    ranked_moves: list[RankedMove]  # best first
    breakdowns: Mapping[Choice, ScoreBreakdown]
    expected_total: float
    is_approximate: bool
    goals: tuple[Goal, ...]  # set if the best move is a keep
    saved_rolls_target_row: str | None  # can be set if the best move scores a row

    @property
    def best_choice(self) -> Choice:
        return self.ranked_moves[0].move

    @property
    def runner_up(self) -> MoveComparison | None:
        return self.compare_with_best(self.ranked_moves[1].move) if len(self.ranked_moves) > 1 else None

    def compare_with_best(self, choice: Choice) -> MoveComparison:
        component_gains = self.breakdowns[self.best_choice].subtract_breakdown(self.breakdowns[choice])
        return MoveComparison(self.ranked_moves[0], find_ranked_move(choice, self.ranked_moves), component_gains)

    @property
    def is_win_driven(self) -> bool:
        """Whether moves are ranked by win probability and the game's outcome is still undecided."""
        win_probabilities = {
            round(ranked_move.win_probability, 9)
            for ranked_move in self.ranked_moves
            if ranked_move.win_probability is not None
        }
        return bool(win_probabilities) and win_probabilities not in ({0}, {1})

    @property
    def naive_alternative(self) -> MoveComparison | None:
        """The comparison with the best naive move other than the best move, or None.

        If the best move scores a row, only other scoring moves are considered.
        """
        zero_point_moves = {
            Score(row_id) for row_id in self.position.open_rows if not self.position.compute_points(row_id)
        }
        naive_moves = set(list_naive_moves(self.position)) - zero_point_moves - {self.best_choice}
        is_best_a_score = isinstance(self.best_choice, Score)
        ranked_naive_moves = (ranked_move.move for ranked_move in self.ranked_moves if ranked_move.move in naive_moves)
        alternatives = (move for move in ranked_naive_moves if isinstance(move, Score) or not is_best_a_score)
        return next(map(self.compare_with_best, alternatives), None)


def compute_advice(solver: "Solver", state: GameState) -> Advice:
    scored_points = state.scorecard.total - state.scorecard.bonus
    return build_advice(solver, Position.from_state(state), solver.rank_moves_in_game(state), scored_points)


def build_advice(solver: "Solver", position: Position, ranked_moves: list[RankedMove], scored_points: int) -> Advice:
    """Build the advice for `ranked_moves` in `position`.

    `scored_points` excludes the bonus, which the expected scores include.
    """
    choices = [ranked_move.move for ranked_move in ranked_moves]
    best_choice = choices[0]
    return Advice(
        position,
        ranked_moves,
        dict(zip(choices, compute_breakdowns(solver, position, ranked_moves), strict=True)),
        scored_points + ranked_moves[0].expected_score,
        model_selection.is_model_approximate(position.rules),
        solver.compute_goals(position, best_choice) if isinstance(best_choice, KeepFaces) else (),
        solver.find_saved_rolls_target(position, best_choice.row) if isinstance(best_choice, Score) else None,
    )


def compute_breakdowns(solver: "Solver", position: Position, ranked_moves: list[RankedMove]) -> list[ScoreBreakdown]:
    """Return the score breakdown of each of `ranked_moves` in `position`.

    In an endgame turn, all points belong to the current turn.
    """
    if ranked_moves[0].win_probability is not None:
        return [ScoreBreakdown(ranked_move.expected_score, 0, 0, 0) for ranked_move in ranked_moves]
    return solver.compute_breakdowns(position, [ranked_move.move for ranked_move in ranked_moves])


def compute_expected_total(scorecard: Scorecard, expected_score: float) -> float:
    return scorecard.total - scorecard.bonus + expected_score  # `expected_score` includes the bonus


def find_ranked_move(choice: Choice, ranked_moves: list[RankedMove]) -> RankedMove:
    return next(ranked_move for ranked_move in ranked_moves if ranked_move.move == choice)
