"""Real dice as on paper: a score in any column, a change of seat order, and a correction of the saved rolls."""

import random

import pytest

from maxiyatzy.game.commands import PlayAgain, RemoveSeat, ScoreRow, ThrowDice, Undo
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.view import build_game_view
from maxiyatzy.pages.components.sheet_nodes import build_score_sheet
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import (
    CorrectRollCount,
    CorrectSavedRolls,
    CorrectScore,
    EraseScore,
    Leave,
    ManualScore,
    SwapSeats,
    parse_move,
)
from maxiyatzy.storage.league import LeagueQuery
from tests.support.app_harness import (
    build_setup,
    commit_and_finish_throw,
    finish_game,
    flush_storage,
    get_person_id,
    open_game,
    run_query,
    type_faces,
)


@pytest.fixture
def game(open_save_service):
    game = open_game(open_save_service())
    game.lifecycle.start_game(build_setup("A", "B", "C", "D", real_dice=True))
    return game


def write_zero(game, seat, roll_count=3, **dispatch_options):
    """Write the lowest possible score, which is 0 except in Chance, in the first open row of `seat`."""
    row_id = game.state.scorecards[seat].open_rows[0].id
    points = game.state.rules.list_possible_points(row_id)[0]
    return game.dispatch_command(ManualScore(row_id, points, roll_count, seat=seat), **dispatch_options)


def list_next_seats(game, turn_count):
    """Play `turn_count` turns in the marker's order, and return the seats that played them."""
    seats = []
    for _ in range(turn_count):
        seats.append(game.state.current_seat)
        write_zero(game, game.state.current_seat)
    return seats


def test_seat_that_writes_first_in_a_round_opens_the_later_rounds(game):
    write_zero(game, 2)
    assert list_next_seats(game, 8) == [3, 0, 1, 2, 3, 0, 1, 2]


def test_marker_continues_after_a_skipped_seat_and_then_returns_to_it(game):
    write_zero(game, 0)
    write_zero(game, 2)
    assert list_next_seats(game, 6) == [3, 1, 0, 1, 2, 3]


def test_only_a_score_out_of_turn_stores_its_seat(game):
    write_zero(game, 0)
    write_zero(game, 3, roll_count=1)
    assert list(map(str, game.log.moves)) == ["give ones 0 3", "give ones 0 1 seat 3"]
    assert [game.state.get_saved_roll_count(seat) for seat in range(4)] == [0, 0, 0, 2]


def test_undo_of_a_score_out_of_turn_restores_the_state(game):
    initial_state = game.state
    write_zero(game, 2, roll_count=1)
    game.dispatch_command(CorrectSavedRolls(2, 2, 1))
    game.dispatch_command(Undo())
    (event,) = game.dispatch_command(Undo())
    assert (game.state, game.log.moves, event.seat) == (initial_state, (), 2)


def test_column_cannot_use_more_rolls_than_it_has(game):
    write_zero(game, 0, roll_count=1)
    assert write_zero(game, 2, roll_count=4) == Rejection(RuleViolation.NO_ROLLS_LEFT)
    assert not isinstance(write_zero(game, 0, roll_count=5), Rejection)


def test_other_columns_are_closed_while_a_turn_has_faces(game):
    type_faces(game, "123")
    assert write_zero(game, 1) == Rejection(RejectionCode.ROLL_INCOMPLETE)
    type_faces(game, "456")
    assert write_zero(game, 1) == Rejection(RuleViolation.ALREADY_THROWN)


def test_columns_of_bots_departed_seats_and_generated_dice_are_closed(game):
    write_zero(game, 0)
    game.dispatch_command(Leave(0), confirmed=True)
    assert write_zero(game, 0) == Rejection(RuleViolation.SEAT_NOT_ACTIVE)
    assert game.dispatch_command(ManualScore("ones", 0, seat=7)) == Rejection(RuleViolation.SEAT_NOT_ACTIVE)
    game.lifecycle.start_game(build_setup("A", "easy", real_dice=True))
    assert write_zero(game, 1) == Rejection(RejectionCode.SEAT_IS_BOT)
    game.lifecycle.start_game(build_setup("A", "B"))
    assert write_zero(game, 1) == Rejection(RejectionCode.REQUIRES_REAL_DICE)


def test_seated_phone_keeps_score_for_everyone_but_a_spectator_does_not(game):
    keeper = RemoteSender(get_person_id("B"))
    game.seats.set_remote_players([keeper.person])
    assert write_zero(game, 3, sender=RemoteSender("")) == Rejection(RejectionCode.NOT_YOUR_SEAT)
    write_zero(game, 3, sender=keeper)
    assert game.state.scorecards[3].entries == (("ones", 0),)
    game.dispatch_command(Undo(), keeper)
    assert game.log.moves == ()


def test_score_is_stale_only_if_its_own_column_has_changed(game):
    base_snapshot = game.current_snapshot
    write_zero(game, 0)
    assert not isinstance(write_zero(game, 1, base_snapshot=base_snapshot), Rejection)
    assert write_zero(game, 1, base_snapshot=base_snapshot) == Rejection(RejectionCode.STALE)


def test_swap_changes_the_turn_order_and_the_rematch(game):
    game.dispatch_command(SwapSeats(1, 0))
    game.dispatch_command(SwapSeats(3, 2))
    assert list_next_seats(game, 5) == [1, 0, 3, 2, 1]
    finish_game(game)
    game.dispatch_command(PlayAgain())
    assert [player.name for player in game.setup.players] == ["A", "D", "C", "B"]


def test_swap_does_not_interrupt_a_turn_or_change_anyones_dice(game):
    setup = build_setup("A", "B", seed=9)
    game.lifecycle.start_game(setup)
    game.dispatch_command(ThrowDice())
    assert game.dispatch_command(SwapSeats(1, 0)) == Rejection(RejectionCode.DICE_IN_PLAY)
    commit_and_finish_throw(game)
    dice = game.state.dice
    game.dispatch_command(SwapSeats(1, 0))
    assert (game.state.seat_order, game.state.current_seat, game.state.dice) == ((1, 0), 0, dice)
    swapped_back_log = GameLog.from_moves(setup, (SwapSeats(1, 0), SwapSeats(0, 1)))
    assert swapped_back_log.generate_next_roll((False,) * 6).faces == dice


def test_removing_an_absent_seat_renumbers_scores_and_swaps(game):
    game.dispatch_command(SwapSeats(3, 2))
    for seat in (0, 3, 2, 0):
        write_zero(game, seat)
    game.dispatch_command(RemoveSeat(1))
    assert [game.setup.players[seat].name for seat in game.state.seat_order] == ["A", "D", "C"]
    assert [len(scorecard.entries) for scorecard in game.state.scorecards] == [2, 1, 1]


def test_saved_rolls_can_be_corrected_up_to_two_for_each_turn(game):
    list_next_seats(game, 4)
    assert game.dispatch_command(CorrectSavedRolls(0, 0, 3)) == Rejection(RuleViolation.IMPOSSIBLE_ROLL_COUNT)
    base_snapshot = game.current_snapshot
    game.dispatch_command(CorrectSavedRolls(0, 0, 1))
    assert (game.state.rolls_left, game.state.saved_rolls) == (4, 1)
    outdated_result = game.dispatch_command(CorrectSavedRolls(0, 0, 1), base_snapshot=base_snapshot)
    assert outdated_result == Rejection(RejectionCode.STALE)


def test_score_in_the_wrong_column_is_erased_with_its_saved_rolls(game):
    game.dispatch_command(ManualScore("twos", 8, 1, seat=1))  # it was seat 0's turn
    for seat in (1, 2, 3):
        write_zero(game, seat, roll_count=2)
    game.dispatch_command(CorrectScore(1, "twos", "fours", 8))
    base_snapshot = game.current_snapshot
    game.dispatch_command(EraseScore(1, "fours"))
    assert game.dispatch_command(EraseScore(1, "fours"), base_snapshot=base_snapshot) == Rejection(
        RuleViolation.ROW_NOT_WRITTEN
    )
    assert (str(game.log.moves[-1]), game.state.current_seat) == ("erase 1 fours 1", 0)
    assert [game.state.get_saved_roll_count(seat) for seat in range(4)] == [0, 1, 1, 1]
    assert game.state.scorecards[1] == game.state.scorecards[2]
    assert GameLog.from_moves(game.setup, tuple(parse_move(str(move)) for move in game.log.moves)).state == game.state


def test_erasing_a_turn_whose_saved_rolls_were_used_leaves_none(game):
    write_zero(game, 0, roll_count=1)
    write_zero(game, 0, roll_count=5)
    game.dispatch_command(EraseScore(0, "ones"))
    assert (game.state.get_saved_roll_count(0), game.state.scorecards[0].entries) == (0, (("twos", 0),))


def test_turn_with_faces_and_finished_game_refuse_an_erasure(game):
    type_faces(game, "111236")
    game.dispatch_command(ScoreRow("ones", 1))
    assert game.dispatch_command(EraseScore(0, "ones", 1)) == Rejection(RuleViolation.ROW_NOT_WRITTEN)
    while not game.state.is_finished:
        list_next_seats(game, 1)
    assert game.dispatch_command(EraseScore(1, "ones")) == Rejection(RuleViolation.GAME_OVER)


@pytest.mark.parametrize(
    "correction", [CorrectScore(0, "ones", "ones", 4), EraseScore(0, "ones"), CorrectSavedRolls(0, 0, 1)], ids=str
)
def test_undo_removes_the_latest_correction_and_no_score(game, correction):
    list_next_seats(game, 3)
    expected_log = game.log
    game.dispatch_command(correction)
    base_snapshot = game.current_snapshot
    assert base_snapshot.state != expected_log.state
    game.dispatch_command(Undo(), base_snapshot=base_snapshot)
    assert game.dispatch_command(Undo(), base_snapshot=base_snapshot) == Rejection(RejectionCode.STALE)
    assert (game.log, game.state) == (expected_log, expected_log.state)


def test_undo_of_a_correction_after_the_end_restores_the_stored_winner(game):
    list_next_seats(game, 79)
    game.dispatch_command(ManualScore("maxi_yatzy", 100, 3))
    game.dispatch_command(CorrectScore(3, "maxi_yatzy", "maxi_yatzy", 0))
    game.dispatch_command(Undo())
    flush_storage(game)
    league = run_query(game.repository.save_service, LeagueQuery())
    assert (game.state.is_finished, [player.name for player in league.champions]) == (True, ["D"])


def test_stored_roll_count_correction_still_replays():
    moves = (ManualScore("ones", 1, 1), ManualScore("twos", 2, 4), parse_move("recount 0 twos 4 1"))
    assert moves[-1] == CorrectRollCount(0, "twos", 4, 1)
    assert GameLog.from_moves(build_setup("A", real_dice=True), moves).state.rolls_left == 7


@pytest.mark.parametrize("seed", range(3))
def test_game_written_in_random_order_finishes_and_reloads(game, seed):
    rng = random.Random(seed)
    expected_saved_rolls = [0] * 4
    while open_seats := [seat for seat in range(4) if not game.state.scorecards[seat].is_full]:
        assert not game.state.is_finished
        assert [game.state.get_saved_roll_count(seat) for seat in open_seats] == [
            expected_saved_rolls[seat] for seat in open_seats
        ]
        game.dispatch_command(SwapSeats(*rng.sample(range(4), 2)))
        seat = rng.choice(open_seats)
        row_id = rng.choice(game.state.scorecards[seat].open_rows).id
        roll_count = rng.randint(1, 3 + expected_saved_rolls[seat])
        expected_saved_rolls[seat] += 3 - roll_count
        points = rng.choice(game.state.rules.list_possible_points(row_id))
        assert not isinstance(game.dispatch_command(ManualScore(row_id, points, roll_count, seat=seat)), Rejection)
    flush_storage(game)
    stored_moves = tuple(map(parse_move, game.saved_game.progress.moves.splitlines()))
    assert game.state.is_finished
    assert GameLog.from_moves(game.setup, stored_moves).state == game.state


def test_only_the_latest_entry_is_highlighted(game):
    def list_highlighted_cell_ids():
        flush_storage(game)
        sheet = build_score_sheet(build_game_view(game).seats)
        return [cell.id for line in sheet.lines for cell in line.cells if cell.is_latest]

    assert list_highlighted_cell_ids() == []
    game.dispatch_command(ManualScore("twos", 8, 3, seat=1))
    game.dispatch_command(ManualScore("twos", 0, 3, seat=3))
    assert list_highlighted_cell_ids() == ["cell 3 twos"]
    game.dispatch_command(Undo())
    assert list_highlighted_cell_ids() == ["cell 1 twos"]
    game.dispatch_command(CorrectScore(1, "twos", "fours", 8))
    assert list_highlighted_cell_ids() == ["cell 1 fours"]
    game.dispatch_command(EraseScore(1, "fours"))
    assert list_highlighted_cell_ids() == []
