"""Tests of joining, leaving, substitute bots, manual scores and corrections."""

import itertools
import random

import pytest

from maxiyatzy.rules import RULESETS, ruleset_text
from maxiyatzy.rules.errors import IllegalMoveError
from maxiyatzy.rules.game_log import GameLog, Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import CorrectScore, Join, Leave, ManualScore, Rejoin, Score, SetSubstitute, parse_move
from maxiyatzy.rules.scorecard import Scorecard
from tests.support.app_harness import build_setup


def play_turns(log, turn_count):
    """Append `turn_count` turns to `log`. Return the new log and the seat index of each turn."""
    seat_order = []
    for _ in range(turn_count):
        seat_order.append(log.state.current_seat)
        log = log.with_move(log.generate_next_roll((False,) * log.setup.rules.dice_count))
        log = log.with_move(Score(next(iter(log.state.get_legal_moves().row_scores))))
    return log, seat_order


def play_three_rounds(*player_names):
    return play_turns(GameLog.from_moves(build_setup(*player_names)), 3 * len(player_names))[0]


def test_joining_player_catches_up_without_affecting_other_seats():
    baseline_log, _ = play_turns(play_three_rounds("A", "B", "C"), 6)
    joined_log, seat_order = play_turns(
        play_three_rounds("A", "B", "C").with_joined_player(Player("D")).with_move(Leave(1)), 9
    )
    assert seat_order == [0, 3, 3, 3, 2, 3, 0, 2, 3]
    for seat in (0, 2):
        assert joined_log.state.scorecards[seat] == baseline_log.state.scorecards[seat]
    assert joined_log.state.scorecards[1].entries == baseline_log.state.scorecards[1].entries[:3]


def test_departed_player_keeps_saved_rolls_ranks_last_and_can_rejoin_after_end():
    log = play_three_rounds("A", "B").with_move(Leave(0))
    assert (log.state.current_seat, log.state.rolls_by_seat, log.state.ranks) == (1, (6, 9), (2, 1))
    log, _ = play_turns(log, 17)
    assert log.state.is_finished
    log = log.with_move(Rejoin(0))
    assert (log.state.is_finished, log.state.current_seat, log.state.rolls_by_seat) == (False, 0, (9, 0))
    assert play_turns(log, 17)[0].state.is_record_eligible(0)


def test_leaving_mid_turn_or_substitute_move_marks_seat_assisted():
    log = play_three_rounds("A", "B")
    assert log.with_move(SetSubstitute(0, "easy")).with_move(SetSubstitute(0)).state.seating.assisted_seats == set()
    assert play_turns(log.with_move(SetSubstitute(1, "easy")), 2)[0].with_move(
        SetSubstitute(1)
    ).state.seating.assisted_seats == {1}
    assert log.with_move(log.generate_next_roll((False,) * 6)).with_move(Leave(0)).state.seating.assisted_seats == {0}


@pytest.mark.parametrize(
    ("moves", "expected_violation"),
    [
        ([Leave(0), Leave(1)], RuleViolation.LAST_ACTIVE_PLAYER),
        ([Leave(0), Leave(0)], RuleViolation.SEAT_NOT_ACTIVE),
        ([SetSubstitute(2, "easy")], RuleViolation.SEAT_NOT_ACTIVE),
        ([Rejoin(0)], RuleViolation.SEAT_ALREADY_ACTIVE),
        ([Join()] * 7, RuleViolation.NO_FREE_SEAT),
        ([ManualScore("threes", 7)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("sixes", 42)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("one_pair", 11)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("small_straight", 14)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("ones", -1)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("sixes", 36, is_joker=True)], RuleViolation.IMPOSSIBLE_POINTS),
        ([ManualScore("ones", 0, rolls=4)], RuleViolation.NO_ROLLS_LEFT),
        ([ManualScore("ones", 0, rolls=0)], RuleViolation.NO_ROLLS_LEFT),
        ([ManualScore("ones", 0), ManualScore("ones", 0), ManualScore("ones", 0)], RuleViolation.ROW_WRITTEN),
        ([CorrectScore(0, "ones", "ones", 1)], RuleViolation.ROW_NOT_WRITTEN),
        ([ManualScore("ones", 0), CorrectScore(0, "ones", "twos", 1)], RuleViolation.IMPOSSIBLE_POINTS),
        (
            [
                ManualScore("ones", 0),
                ManualScore("ones", 0),
                ManualScore("twos", 0),
                CorrectScore(0, "ones", "twos", 2),
            ],
            RuleViolation.ROW_WRITTEN,
        ),
    ],
    ids=str,
)
def test_illegal_admin_move_reports_violation(moves, expected_violation):
    state = GameLog.from_moves(build_setup("A", "B")).state
    for move in moves[:-1]:
        state = state.apply_move(move)
    assert state.find_move_violation(moves[-1]) is expected_violation
    with pytest.raises(IllegalMoveError):
        state.apply_move(moves[-1])


def test_manual_score_and_correction_obey_row_order():
    state = GameLog.from_moves(build_setup("A", rules="yatzy,order=forced")).state
    assert state.find_move_violation(ManualScore("twos", 4)) is RuleViolation.OUT_OF_ORDER
    assert (
        state.apply_move(ManualScore("ones", 2)).find_move_violation(CorrectScore(0, "ones", "twos", 2))
        is RuleViolation.OUT_OF_ORDER
    )


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_possible_points_match_reachable_scores(rules):
    possible_rolls = list(itertools.combinations_with_replacement(range(1, 7), rules.dice_count))
    for row in rules.rows:
        possible_points = Scorecard(rules).get_possible_points(row.id)
        assert list(possible_points) == sorted({rules.score(row.id, roll) for roll in possible_rolls})


def test_correction_updates_cell_and_totals_but_not_turn():
    manual_scores = [
        ManualScore(row.id, 4 * face, 2) for face, row in enumerate(RULESETS["maxi"].upper_rows, 1) for _ in "AB"
    ]
    state_before_correction = GameLog.from_moves(
        build_setup("A", "B"), (*manual_scores, ManualScore("chance", 6))
    ).state
    state_after_correction = state_before_correction.apply_move(CorrectScore(0, "twos", "twos", 6))
    assert (
        state_before_correction.scorecards[0].total,
        state_before_correction.ranks,
        state_after_correction.scorecards[0].total,
        state_after_correction.ranks,
    ) == (
        190,
        (1, 2),
        88,
        (2, 1),
    )
    assert (
        state_after_correction.current_seat,
        state_after_correction.rolls_by_seat,
        state_after_correction.scorecards[1],
    ) == (
        state_before_correction.current_seat,
        state_before_correction.rolls_by_seat,
        state_before_correction.scorecards[1],
    )
    corrected_scorecard = state_after_correction.apply_move(CorrectScore(0, "twos", "one_pair", 4)).scorecards[0]
    assert (
        corrected_scorecard.entries[1],
        corrected_scorecard.corrected_rows,
        "twos" in corrected_scorecard.points_by_row,
    ) == (
        ("one_pair", 4),
        {"one_pair"},
        False,
    )


def test_correcting_yatzy_row_recomputes_joker_bonus():
    state = GameLog.from_moves(
        build_setup("A", rules="american"), (ManualScore("yatzy", 0), ManualScore("large_straight", 40, 1, True))
    ).state
    assert state.scorecard.total == 40
    state = state.apply_move(CorrectScore(0, "yatzy", "yatzy", 50))
    assert state.scorecard.total == 190
    assert state.apply_move(CorrectScore(0, "large_straight", "large_straight", 40)).scorecard.total == 90


@pytest.mark.parametrize("seed", range(25))
def test_random_admin_moves_terminate_and_round_trip_as_text(seed):
    rng = random.Random(seed)
    rules_text = rng.choice(["maxi", "american", "yatzy,order=upper-first", ruleset_text.SHORT_GAME.id])
    log = GameLog.from_moves(build_setup("A", "B", rules=rules_text))
    while not (state := log.state).is_finished:
        seat = rng.randrange(len(state.scorecards))
        row_id, old_row_id = (rng.choice(state.rules.rows).id for _ in range(2))
        is_joker = rng.random() < 0.2
        points = rng.choice(state.scorecards[seat].get_possible_points(row_id, is_joker) or [0])
        candidate_moves = [
            ManualScore(row_id, points, rng.randint(1, 4), is_joker),
            CorrectScore(seat, old_row_id, row_id, points, is_joker),
        ] * 5
        move = rng.choice(
            [*candidate_moves, Leave(seat), Rejoin(seat), SetSubstitute(seat, rng.choice(["", "easy"])), Join()]
        )
        if state.find_move_violation(move):
            log, _ = play_turns(log, 1)
        else:
            log = log.with_joined_player(Player("late")) if move == Join() else log.with_move(move)
    assert all(
        scorecard.is_full for seat, scorecard in enumerate(state.scorecards) if seat not in state.seating.departed_seats
    )
    assert GameLog.from_moves(log.setup, tuple(parse_move(str(move)) for move in log.moves)).state == state
