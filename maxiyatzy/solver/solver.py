"""Ranks the legal moves of a position."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.ruleset import RowOrder, Ruleset
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import endgame
from maxiyatzy.solver.choices import Choice, Explanation, KeepFaces, RankedMove, ScoreBreakdown
from maxiyatzy.solver.facts import Goal, is_hard_row
from maxiyatzy.solver.goals import RowOutcomes, select_goals
from maxiyatzy.solver.position import Position
from maxiyatzy.solver.search import COMPARISON_DIGITS, ExpectedScoreSearch, ValueFunction, list_keeps
from maxiyatzy.solver.state_space import get_state_space
from maxiyatzy.solver.value_functions import load_value_function


class Solver:
    """Searches the current turn exactly, and evaluates later turns with a value function."""

    def __init__(self, rules: Ruleset, value_function: ValueFunction) -> None:
        self._space = get_state_space(rules)
        self._value_function = value_function
        self._get_cached_search = lru_cache(8)(partial(ExpectedScoreSearch, self._space, value_function))

    @classmethod
    def from_model_directory(cls, rules: Ruleset, model_directory: Path) -> "Solver":
        return cls(rules, load_value_function(rules, model_directory))

    @classmethod
    def create_single_turn_solver(cls, rules: Ruleset) -> "Solver":
        """Return a solver for `rules` that maximizes the current turn's points and needs no model file."""
        column_count = get_state_space(rules).get_max_saved_roll_count(len(rules.rows)) + 1
        return cls(rules, lambda open_masks, shortfalls: np.zeros((len(open_masks), column_count)))

    def with_discount(self, discount_factor: float) -> "Solver":
        """Return a solver that scales the value of later turns, the bonus and saved rolls by `discount_factor`."""
        return Solver(
            self._space.rules,
            lambda open_masks, shortfalls: discount_factor * self._value_function(open_masks, shortfalls),
        )

    def rank_moves(self, position: Position) -> list[RankedMove]:
        """Return every legal move in `position`, best first.

        Before a turn's first roll, the only move is to roll all dice.
        """
        state_space = self._space
        rolls_left = position.rolls_left
        sorted_dice = tuple(sorted(position.dice))
        turn_search = self._get_turn_search(position)
        ranked_moves = []
        if sorted_dice:
            expected_scores = turn_search.compute_score_values(rolls_left)[:, state_space.get_roll_index(sorted_dice)]
            ranked_moves += [
                RankedMove(Score(state_space.rules.rows[row_index].id), _round_score(expected_score))
                for row_index, expected_score in zip(turn_search.score_table.rows, expected_scores, strict=True)
                if expected_score > -np.inf
            ]
        if rolls_left:
            expected_scores = turn_search.compute_keep_values(rolls_left)
            ranked_moves += [
                RankedMove(KeepFaces(keep), _round_score(expected_scores[state_space.multiset_indices[keep]]))
                for keep in list_keeps(sorted_dice) or [()]
            ]
        return sorted(ranked_moves, key=lambda ranked_move: -ranked_move.expected_score)

    def rank_moves_in_game(self, state: GameState) -> list[RankedMove]:
        """Return every legal move in `state`, best first.

        Moves are ranked by win probability in the final round of a multiplayer game, and otherwise by expected score.
        """
        if endgame.is_final_round(state):
            return endgame.rank_endgame_moves(state)
        return self.rank_moves(Position.from_state(state))

    def explain_move(self, position: Position, move: Choice) -> Explanation:
        """Return the breakdown and row probabilities of the legal `move`, assuming optimal play afterwards."""
        turn_search = self._get_turn_search(position)
        row_ids = self._list_row_ids(turn_search)
        points_table = turn_search.score_table.points
        if isinstance(move, Score):
            outcome_probabilities = np.zeros(points_table.shape)
            outcome_probabilities[row_ids.index(move.row), self._space.get_roll_index(position.dice)] = 1
        else:
            keep_index = self._space.multiset_indices[move.faces]
            outcome_probabilities = turn_search.compute_outcome_probabilities(keep_index, position.rolls_left)
        hit_probabilities = (outcome_probabilities * (points_table > 0)).sum(axis=1).tolist()
        ranked_row_indices = np.argsort(-(outcome_probabilities * points_table).sum(axis=1), kind="stable")
        (breakdown,) = self.compute_breakdowns(position, [move])
        hit_row_indices = (row_index for row_index in ranked_row_indices if hit_probabilities[row_index])
        return Explanation(breakdown, {row_ids[index]: hit_probabilities[index] for index in hit_row_indices})

    def compute_goals(self, position: Position, keep: KeepFaces) -> tuple[Goal, ...]:
        turn_search = self._get_turn_search(position)
        keep_index = self._space.multiset_indices[keep.faces]
        outcome_probabilities = turn_search.compute_outcome_probabilities(keep_index, position.rolls_left)
        playable_rows = map(position.rules.get_row, self._list_row_ids(turn_search))
        row_outcomes = list(map(RowOutcomes, playable_rows, outcome_probabilities, turn_search.score_table.points))
        return select_goals(position, keep.faces, row_outcomes)

    def find_saved_rolls_target(self, position: Position, scored_row_id: str) -> str | None:
        """Return the hard row that most increases the value of the rolls saved by scoring `scored_row_id`, or None."""
        state_space = self._space
        rules = position.rules
        remaining_row_ids = position.open_rows - {scored_row_id}
        hard_row_ids = [
            row.id for row in position.ordered_open_rows if row.id in remaining_row_ids and is_hard_row(row)
        ]
        if not (rules.saves_rolls and position.rolls_left and hard_row_ids):
            return None
        # A restricted order makes single-row removals unreachable.
        if len(hard_row_ids) == 1 or rules.order is not RowOrder.FREE:
            return hard_row_ids[0] if len(hard_row_ids) == 1 else None
        shortfall = position.shortfall
        if rules.get_row(scored_row_id).is_upper:
            shortfall += max(rules.list_possible_points(scored_row_id)) - position.compute_points(scored_row_id)
        row_id_sets = (remaining_row_ids - {row_id} for row_id in hard_row_ids)
        open_masks = np.array([state_space.encode_open_rows(ids, position.can_earn_joker_bonus) for ids in row_id_sets])
        shortfalls = np.full_like(open_masks, min(shortfall, state_space.bonus_lost_shortfall))
        expected_scores = self._value_function(open_masks, shortfalls)
        return hard_row_ids[int((expected_scores[:, position.rolls_left] - expected_scores[:, 0]).argmin())]

    def compute_breakdowns(self, position: Position, moves: Sequence[Choice]) -> list[ScoreBreakdown]:
        """Return the score breakdown of each of `moves`, as `explain_move` does for one move."""
        state_space = self._space
        turn_search = self._get_turn_search(position)
        rolls_left = position.rolls_left
        row_ids = self._list_row_ids(turn_search)
        roll_indices = np.full(len(row_ids), state_space.get_roll_index(position.dice) if position.dice else 0)
        score_components = turn_search.compute_score_components(np.arange(len(row_ids)), roll_indices, rolls_left)
        components_by_row = dict(zip(row_ids, score_components, strict=True))
        move_components = (
            components_by_row[move.row]
            if isinstance(move, Score)
            else turn_search.compute_keep_metrics(rolls_left)[state_space.multiset_indices[move.faces]]
            for move in moves
        )
        return [ScoreBreakdown(*components.tolist()) for components in move_components]

    def _list_row_ids(self, turn_search: ExpectedScoreSearch) -> list[str]:
        return [self._space.rules.rows[row_index].id for row_index in turn_search.score_table.rows]

    def _get_turn_search(self, position: Position) -> ExpectedScoreSearch:
        state_space = self._space
        open_mask = state_space.encode_open_rows(position.open_rows, position.can_earn_joker_bonus)
        return self._get_cached_search(open_mask, min(position.shortfall, state_space.bonus_lost_shortfall))


def _round_score(expected_score: float) -> float:
    return round(float(expected_score), COMPARISON_DIGITS)
