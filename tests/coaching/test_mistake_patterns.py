"""Tests that a mistake pattern injected into otherwise optimal play is reported first."""

from collections import Counter

import pytest

from maxiyatzy.coaching import mistake_patterns
from maxiyatzy.coaching.mistake_patterns import MistakePattern, PatternSummary, Trend
from maxiyatzy.coaching.review import review_game
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Score
from maxiyatzy.solver.choices import KeepFaces, build_move
from maxiyatzy.solver.position import Position
from tests.support.app_harness import build_setup
from tests.support.solvers import load_solver


# Each policy overrides the solver's move with one heuristic that is independent of the score breakdown.
def choose_reroll_until_third_roll(state, ranked_choices):
    return (
        next((move for move in ranked_choices if isinstance(move, KeepFaces)), None) if state.rolls_made < 3 else None
    )


def choose_score_after_second_roll(state, ranked_choices):
    return next(move for move in ranked_choices if isinstance(move, Score)) if state.rolls_made >= 2 else None


def choose_upper_row_for_any_pair(state, ranked_choices):
    upper_rows = state.rules.upper_rows
    return next(
        (
            Score(row.id)
            for row in upper_rows
            if Score(row.id) in ranked_choices and len(row.pattern.match_dice(state.dice)) == 2
        ),
        None,
    )


def choose_chance_instead_of_reroll(state, ranked_choices):
    row_scores = state.get_legal_moves().row_scores
    return Score("chance") if "chance" in row_scores and isinstance(ranked_choices[0], KeepFaces) else None


POLICY_BY_PATTERN = {
    MistakePattern.SPENDS_ROLLS: choose_reroll_until_third_roll,
    MistakePattern.GIVES_UP_BONUS: choose_upper_row_for_any_pair,
    MistakePattern.EARLY_CHANCE: choose_chance_instead_of_reroll,
    MistakePattern.STOPS_EARLY: choose_score_after_second_roll,
    None: lambda state, moves: None,
}


def play_game_with_pattern(pattern, seed):
    solver, log = load_solver("maxi"), GameLog.from_moves(build_setup("a", seed=seed))
    while not (state := log.state).is_finished:
        ranked_choices = [ranked_move.move for ranked_move in solver.rank_moves(Position.from_state(state))]
        log = log.with_move(
            build_move((state.dice and POLICY_BY_PATTERN[pattern](state, ranked_choices)) or ranked_choices[0], log)
        )
    return log


def detect_patterns(injected_patterns, seeds):
    return mistake_patterns.find_mistake_patterns(
        [
            review_game(load_solver("maxi"), play_game_with_pattern(pattern, seed))[0]
            for pattern, seed in zip(injected_patterns, seeds, strict=True)
        ]
    )


@pytest.mark.parametrize(("run_count", "min_detections"), [(1, 1), pytest.param(10, 9, marks=pytest.mark.slow)])
@pytest.mark.parametrize("pattern", POLICY_BY_PATTERN)
def test_injected_pattern_ranks_first_and_optimal_play_has_none(pattern, run_count, min_detections):
    summaries_by_run = (
        detect_patterns([pattern] * 10, range(run_index * 10, run_index * 10 + 10)) for run_index in range(run_count)
    )
    top_pattern_counts = Counter(summaries[0].pattern if summaries else None for summaries in summaries_by_run)
    print(f"\n{pattern}: {dict(top_pattern_counts)}")
    assert top_pattern_counts[pattern] >= (min_detections if pattern else run_count)


def test_discontinued_pattern_has_improving_trend():
    top_summary = detect_patterns([MistakePattern.SPENDS_ROLLS] * 3 + [None] * 3, range(6))[0]
    assert (top_summary.pattern, top_summary.trend) == (MistakePattern.SPENDS_ROLLS, Trend.BETTER)
    assert top_summary.mean_loss == pytest.approx(sum(top_summary.losses[:3]) / 6)


@pytest.mark.parametrize(
    ("losses", "expected_trend"),
    [((9, 8, 1), Trend.TOO_FEW_GAMES), ((1, 2, 1, 9, 8, 9), Trend.WORSE), ((20, 0, 10, 0, 18, 2), Trend.STEADY)],
)
def test_trend_requires_significant_change(losses, expected_trend):
    assert PatternSummary(MistakePattern.EARLY_CHANCE, losses).trend is expected_trend
