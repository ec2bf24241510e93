"""Post-game analysis, which splits each score into luck and the loss from decisions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll, Score
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import model_selection
from maxiyatzy.solver.advice import EQUIVALENCE_TOLERANCE, compute_breakdowns, compute_expected_total, find_ranked_move
from maxiyatzy.solver.choices import Choice, KeepFaces, RankedMove, ScoreBreakdown, extract_choice
from maxiyatzy.solver.position import Position

if TYPE_CHECKING:
    from maxiyatzy.solver.solver import Solver


@dataclass(frozen=True)
class Decision:
    """One played move compared with the best move."""

    state: GameState
    choice: Choice
    best_choice: Choice
    luck: float  # change in expected total caused by the preceding roll
    loss: float
    expected_total: float  # expected final score after the move
    component_gains: ScoreBreakdown | None  # best minus played; None unless the move is a mistake
    chose_best_row: bool  # best among the scoring moves, even if a reroll was better


@dataclass(frozen=True)
class Review:
    """The analysis of one player's game. `optimal_mean + luck - loss` equals the final score."""

    optimal_mean: float  # mean score under optimal play
    decisions: tuple[Decision, ...]
    total: int
    is_approximate: bool  # if set, `luck` and `loss` are unreliable
    is_partial: bool  # some turns are unplayed or have no recorded dice, with the same effect

    @property
    def luck(self) -> float:
        return sum(decision.luck for decision in self.decisions)

    @property
    def loss(self) -> float:
        return sum(decision.loss for decision in self.decisions)

    @property
    def accuracy(self) -> float | None:
        """The fraction of `optimal_mean` not lost to mistakes, or None for a partial review."""
        return None if self.is_partial else max(1 - self.loss / self.optimal_mean, 0)

    def with_losses_excused(self, is_excused: Callable[[GameState], bool]) -> "Review":
        """Return a copy with zero loss for the decisions whose state satisfies `is_excused`.

        The decisions keep their indices, because stored puzzle keys refer to them.
        """
        decisions = (
            replace(decision, loss=0, component_gains=None) if is_excused(decision.state) else decision
            for decision in self.decisions
        )
        return replace(self, decisions=tuple(decisions))

    def find_largest_mistakes(self, max_mistake_count: int) -> list[int]:
        """Return the indices in `decisions` of up to `max_mistake_count` mistakes, largest loss first."""
        mistake_indices = (
            index for index, decision in enumerate(self.decisions) if decision.loss > EQUIVALENCE_TOLERANCE
        )
        return sorted(mistake_indices, key=lambda index: -self.decisions[index].loss)[:max_mistake_count]


def review_game(solver: "Solver", log: GameLog) -> tuple[Review, ...]:
    """Return one review per seat of `log`."""
    optimal_mean = solver.rank_moves(Position.from_state(GameState.create_initial(log.setup.rules, 1)))[
        0
    ].expected_score
    decisions_by_seat: list[list[Decision]] = [[] for _ in log.setup.players]
    for state, move in log.iter_moves_with_states():
        if not state.dice or not isinstance(move, Roll | Score):
            continue
        if isinstance(move, Score) and move.unrecorded_rolls:  # the turn's other rolls are unknown
            continue
        player_decisions = decisions_by_seat[state.current_seat]
        ranked_moves = solver.rank_moves_in_game(state)
        choice = extract_choice(move, state.dice)
        if isinstance(move, Roll) and not any(move.kept) and log.setup.uses_real_dice(state):
            choice = _infer_best_keep(state.dice, move.faces, ranked_moves)
        played_move = find_ranked_move(choice, ranked_moves)
        expected_total = compute_expected_total(state.scorecard, played_move.expected_score)
        # The endgame's best move may score fewer points.
        expected_points_lost = max(ranked_moves[0].expected_score - played_move.expected_score, 0)
        luck_points = (
            expected_total
            + expected_points_lost
            - (player_decisions[-1].expected_total if player_decisions else optimal_mean)
        )
        component_gains = (
            ScoreBreakdown.subtract_breakdown(
                *compute_breakdowns(solver, Position.from_state(state), [ranked_moves[0], played_move])
            )
            if expected_points_lost > EQUIVALENCE_TOLERANCE
            else None
        )
        best_scoring_move = next(
            ranked_move.move for ranked_move in ranked_moves if isinstance(ranked_move.move, Score)
        )
        player_decisions.append(
            Decision(
                state,
                choice,
                ranked_moves[0].move,
                luck_points,
                expected_points_lost,
                expected_total,
                component_gains,
                choice == best_scoring_move,
            )
        )
    rules = log.setup.rules
    reviews = []
    for player_decisions, scorecard in zip(decisions_by_seat, log.state.scorecards, strict=True):
        reviewed_turn_count = sum(isinstance(decision.choice, Score) for decision in player_decisions)
        reviews.append(
            Review(
                optimal_mean,
                tuple(player_decisions),
                scorecard.total,
                model_selection.is_model_approximate(rules),
                reviewed_turn_count < len(rules.rows),
            )
        )
    return tuple(reviews)


def _infer_best_keep(dice_before_roll: Dice, dice_after_roll: Dice, ranked_moves: list[RankedMove]) -> Choice:
    """Return the best keep in `ranked_moves` contained in both `dice_before_roll` and `dice_after_roll`.

    Re-entering all faces doesn't record which dice were kept.
    """
    common_faces = Counter(dice_before_roll) & Counter(dice_after_roll)
    ranked_keeps = (ranked_move.move for ranked_move in ranked_moves if isinstance(ranked_move.move, KeepFaces))
    return next(keep for keep in ranked_keeps if Counter(keep.faces) <= common_faces)
