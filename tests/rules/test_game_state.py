import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxiyatzy.rules import RULESETS
from maxiyatzy.rules.errors import IllegalMoveError, MalformedError
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.moves import Roll, Score, parse_move

MAXI = RULESETS["maxi"]
SMALL_RULESET = replace(MAXI, id="small", dice_count=3, rows=MAXI.rows[:7], saves_rolls=False, bonus_threshold=42)


def replay_moves(*move_texts, rules=MAXI, player_count=1):
    return GameLog.from_moves(
        GameSetup(rules, (Player("A"),) * player_count, 0), tuple(map(parse_move, move_texts))
    ).state


def test_unused_rolls_are_saved():
    state = replay_moves("roll 123456", "score chance")
    assert (state.rolls_left, state.saved_rolls, state.dice) == (5, 2, ())


def test_turn_rolls_are_spent_before_saved_rolls():
    turn_move_texts = ["roll 123456", "score chance"]
    assert [replay_moves(*turn_move_texts, *["roll 111111"] * roll_count).saved_rolls for roll_count in range(6)] == [
        2,
        2,
        2,
        2,
        1,
        0,
    ]


def test_last_turn_has_up_to_41_rolls():
    assert (
        replay_moves(*(move for row in MAXI.rows[:-1] for move in ("roll 123456", f"score {row.id}"))).rolls_left == 41
    )


def test_unused_rolls_are_discarded_when_saving_is_disabled():
    assert replay_moves("roll 123", "score ones", rules=SMALL_RULESET).rolls_left == 3


def test_kept_dice_retain_faces_and_indices():
    assert replay_moves("roll 123456", "roll -66-6-").dice == (1, 6, 6, 4, 6, 6)


def test_scorecards_and_saved_rolls_are_per_player():
    state = replay_moves("roll 123456", "score chance", "roll 111111", "roll 222222", "score twos", player_count=2)
    assert (state.current_seat, state.rolls_by_seat, [scorecard.total for scorecard in state.scorecards]) == (
        0,
        (5, 1),
        [21, 12],
    )


def test_perfect_game_scores_649():
    move_texts = []
    for row in MAXI.rows:
        best_dice = max(itertools.combinations_with_replacement(range(1, 7), 6), key=row.score_dice)
        move_texts += ["roll " + "".join(map(str, best_dice)), f"score {row.id}"]
    state = replay_moves(*move_texts)
    assert (state.is_finished, state.scorecard.total) == (True, 649)
    with pytest.raises(IllegalMoveError, match="over"):
        state.apply_move(parse_move("roll 123456"))


@pytest.mark.parametrize(
    ("moves", "error_type", "expected_message"),
    [
        (["score ones"], IllegalMoveError, "nothing is thrown"),
        (["roll -23456"], IllegalMoveError, "first roll"),
        (["roll 123456", "roll ------"], IllegalMoveError, "every die is kept"),
        (["roll 123456"] * 4, IllegalMoveError, "no rolls"),
        (["roll 123456", "score ones"] * 2, IllegalMoveError, "already written"),
        (["roll 12345"], MalformedError, "6 dice"),
        (["roll 123457"], MalformedError, "not a move"),
        (["roll 123456", "score hut"], MalformedError, "no row"),
    ],
)
def test_invalid_move_raises_specific_error(moves, error_type, expected_message):
    with pytest.raises(error_type, match=expected_message):
        replay_moves(*moves)


def test_out_of_range_face_raises_malformed_error():
    with pytest.raises(MalformedError, match="1 to 6"):
        replay_moves().apply_move(Roll((False,) * 6, (1, 2, 3, 4, 5, 7)))


@given(
    st.sampled_from([*RULESETS.values(), SMALL_RULESET]),
    st.integers(1, 3),
    st.integers(0, 2**40 - 1),
    st.randoms(use_true_random=True),
)
def test_random_game_terminates_and_supports_serialization_and_undo(rules, player_count, seed, rng):
    log = GameLog.from_moves(GameSetup(rules, (Player("A"),) * player_count, seed))
    while not (state := log.state).is_finished:
        keep_mask = tuple(bool(state.dice) and rng.random() < 0.5 for _ in range(rules.dice_count))
        should_roll = not state.dice or (state.rolls_left and not all(keep_mask) and rng.random() < 0.6)
        previous_log, log = (
            log,
            log.with_move(
                log.generate_next_roll(keep_mask)
                if should_roll
                else Score(rng.choice(list(state.get_legal_moves().row_scores)))
            ),
        )
    assert GameLog.from_moves(log.setup, tuple(parse_move(str(move)) for move in log.moves)).state == log.state
    assert log.undo_from_move(len(log.moves) - 1).state == previous_log.state
    assert all(len(scorecard.points_by_row) == len(rules.rows) for scorecard in log.state.scorecards)


def test_turn_order_cycles_through_seats():
    turn_move_texts = ["roll 123456", "score chance"]
    assert [replay_moves(*turn_move_texts * turn_count, player_count=3).current_seat for turn_count in range(4)] == [
        0,
        1,
        2,
        0,
    ]


def test_equal_totals_share_rank():
    move_texts = [
        move_text for dice in ("111111", "666666", "666666", "222222") for move_text in (f"roll {dice}", "score chance")
    ]
    assert replay_moves(*move_texts, player_count=4).ranks == (4, 1, 1, 3)


def test_row_scores_are_empty_until_first_roll():
    assert replay_moves().get_legal_moves().row_scores == {}
    row_scores = replay_moves("roll 123456", "score ones", "roll 666611").get_legal_moves().row_scores
    assert (len(row_scores), row_scores["tower"], row_scores["castle"], "ones" in row_scores) == (19, 26, 0, False)


def test_saved_rolls_are_zero_after_last_turn():
    assert replay_moves(*(move for row in MAXI.rows for move in ("roll 123456", f"score {row.id}"))).rolls_by_seat == (
        0,
    )


def test_roll_with_wrong_face_count_raises_malformed_error():
    with pytest.raises(MalformedError, match="keeps or throws"):
        replay_moves().apply_move(Roll((False,) * 6, (1,) * 7))
