"""Tests of `GameController.dispatch_command`: staleness, sender permissions and eligibility warnings."""

import itertools
import random

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game import challenges, daily
from maxiyatzy.game.commands import (
    AddPlayer,
    PlayAgain,
    RemoveSeat,
    ReplacePlayer,
    ScoreRow,
    ThrowDice,
    ToggleKeep,
    Undo,
)
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import EligibilityWarning, IneligibilityCause, Rejection, RejectionCode
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.view import build_game_view
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import dice_rng, ruleset_text, score_entries
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.rules.legal_moves import LegalMoves, RuleViolation
from maxiyatzy.rules.moves import CorrectScore, Leave, ManualScore, Rejoin, SetSubstitute, SwapSeats
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.storage.queries import BestScoresQuery, DailyTotalsQuery
from tests.support.app_harness import (
    TODAY,
    build_setup,
    commit_and_finish_throw,
    finish_game,
    flush_storage,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    type_faces,
)
from tests.support.random_games import generate_random_game
from tests.support.storage_faults import simulate_full_disk, simulate_locked_database

STALE_REJECTION = Rejection(RejectionCode.STALE)


@pytest.fixture
def game(open_save_service):
    return open_game(open_save_service())


def list_saved_scorecards(directory):
    return [[player["card"] for player in saved_game["players"]] for saved_game in list_saved_games(directory)]


def test_correction_after_rematch_applies_to_base_snapshot_game(game, tmp_path):
    game.lifecycle.start_game(build_setup("A", "B", rules="yatzy", real_dice=True))
    finish_game(game)
    base_snapshot = game.displayed_snapshot
    game.seats.set_remote_players(map(get_person_id, "AB"))
    for name in "AB":
        game.dispatch_command(PlayAgain(), RemoteSender(get_person_id(name)))
    game.dispatch_command(ManualScore("chance", 11), RemoteSender(get_person_id("B")))
    assert game.dispatch_command(CorrectScore(0, "chance", "chance", 30), base_snapshot=base_snapshot) == []
    flush_storage(game)
    rematch_scorecards, original_scorecards = list_saved_scorecards(tmp_path)
    assert (rematch_scorecards[0], original_scorecards[0]["chance"]) == ({"chance": 11}, 30)
    game.dispatch_command(CorrectScore(0, "chance", "chance", 29), base_snapshot=base_snapshot)
    assert (get_notice_codes(game.repository.save_service), list_saved_scorecards(tmp_path)[1][0]["chance"]) == (
        [NoticeCode.CORRECTION_FAILED],
        30,
    )


def test_command_on_stale_snapshot_is_rejected(game):
    game.lifecycle.start_game(build_setup("A", "B", real_dice=True))
    first_turn_snapshot = game.current_snapshot
    game.dispatch_command(ManualScore("ones", 3))
    assert game.dispatch_command(ManualScore("twos", 4), base_snapshot=first_turn_snapshot) == STALE_REJECTION
    game.dispatch_command(ManualScore("ones", 2))
    second_round_snapshot = game.current_snapshot
    assert [
        game.dispatch_command(Undo(), base_snapshot=second_round_snapshot) == STALE_REJECTION for _ in range(2)
    ] == [False, True]
    assert [scorecard.points_by_row for scorecard in game.state.scorecards] == [{"ones": 3}, {}]


def test_unrelated_changes_do_not_make_command_stale(game):
    game.lifecycle.start_game(build_setup("A", "easy"))
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    rolled_snapshot = game.displayed_snapshot
    for command in (ToggleKeep(0), ToggleKeep(1), AddPlayer(Player("C")), ScoreRow("chance")):
        assert not isinstance(game.dispatch_command(command, base_snapshot=rolled_snapshot), Rejection)
    scored_snapshot = game.current_snapshot
    play_turns(game, 1)
    game.dispatch_command(Undo(), base_snapshot=scored_snapshot)
    assert (game.state.current_seat, game.state.dice) == (0, rolled_snapshot.state.dice)


def test_player_can_join_without_interrupting_throw(game):
    game.lifecycle.start_game(build_setup("A", "B"))
    game.dispatch_command(ThrowDice())
    game.dispatch_command(AddPlayer(Player("C")), RemoteSender(""))
    assert (len(game.setup.players), game.current_snapshot.phase) == (3, Phase.ROLLING)
    assert commit_and_finish_throw(game)


def test_remote_change_to_other_seat_and_invalid_commands_are_rejected(game):
    game.lifecycle.start_game(build_setup("A", "B", real_dice=True))
    game.dispatch_command(ManualScore("ones", 3))
    for command in (Leave(0), SetSubstitute(0, "easy"), SwapSeats(1, 0), RemoveSeat(0)):
        assert game.dispatch_command(command, RemoteSender(get_person_id("B"))) == Rejection(
            RejectionCode.NOT_YOUR_SEAT
        )
    invalid_commands = (
        ScoreRow("nope"),
        ManualScore("nope", 1),
        CorrectScore(0, "nope", "ones", 1),
        CorrectScore(9, "ones", "ones", 1),
        Leave(-1),
    )
    assert all(
        isinstance(game.dispatch_command(command), Rejection)
        for command in (*invalid_commands, SetSubstitute(0, "x"), RemoveSeat(5))
    )


def test_manual_score_is_displayed_only_after_commit_or_save_failure(game, tmp_path):
    game.lifecycle.start_game(build_setup("A", real_dice=True))
    flush_storage(game)
    with simulate_locked_database(tmp_path):
        game.dispatch_command(ManualScore("ones", 3))
        game.publish_committed_transitions()
        assert build_game_view(game).is_unsaved or build_game_view(game).current_seat_view.scorecard.points_by_row == {}
        flush_storage(game)
        assert (build_game_view(game).is_unsaved, build_game_view(game).current_seat_view.scorecard.points_by_row) == (
            True,
            {"ones": 3},
        )


def test_full_scorecard_keeps_rank_and_record_after_player_leaves(game, tmp_path):
    game.lifecycle.start_game(build_setup("A", "B", rules="yatzy", real_dice=True))
    for row in game.setup.rules.rows:
        game.dispatch_command(ManualScore(row.id, game.state.scorecard.get_possible_points(row.id)[-1]))
        if game.state.scorecards[0].is_full:
            game.dispatch_command(Leave(0))
        game.dispatch_command(ManualScore(row.id, game.state.scorecard.get_possible_points(row.id)[0]))
    best_scores = run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("yatzy", real_dice=True), 9))
    assert (
        [best_score.name for best_score in best_scores],
        [player["place"] for player in list_saved_games(tmp_path)[0]["players"]],
    ) == (
        ["A", "B"],
        [1, 2],
    )


def test_undo_after_leave_and_rejoin_restores_dice(game):
    game.lifecycle.start_game(build_setup("A", "B"))
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    state_before_scoring = game.state
    for command in (ScoreRow("chance"), Leave(0), Rejoin(0), Undo()):
        game.dispatch_command(command, confirmed=True)
    assert game.state == state_before_scoring


def test_leave_and_substitute_return_eligibility_warning(game):
    game.lifecycle.start_game(build_setup("A", "B"))
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    assert game.dispatch_command(Leave(0)) == Rejection(EligibilityWarning(IneligibilityCause.LEAVING_WITH_DICE, "A"))
    assert game.dispatch_command(Leave(1)) == Rejection(EligibilityWarning(IneligibilityCause.LEAVING, "B"))
    assert game.dispatch_command(SetSubstitute(1, "easy")) == Rejection(
        EligibilityWarning(IneligibilityCause.SUBSTITUTE_BOT, "B")
    )
    assert len(game.log.moves) == 1


def test_undo_in_daily_challenge_warns_then_marks_assisted(game):
    challenge = Challenge(generate_random_game(build_setup().rules, dice_rng.derive_daily_seed(TODAY)))
    game.lifecycle.start_game(challenges.build_challenge_setup(challenge, Player("A"), TODAY, Settings(), game.people))
    play_turns(game, 1)
    assert game.dispatch_command(Undo()) == Rejection(EligibilityWarning(IneligibilityCause.UNDO_AFTER_RIVAL, "A"))
    game.dispatch_command(Undo(), confirmed=True)
    flush_storage(game)
    assert build_game_view(game).is_assisted
    game.dispatch_command(ScoreRow("chance"))
    finish_game(game)
    assert run_query(game.repository.save_service, DailyTotalsQuery(get_person_id("A"))) == {TODAY: None}


@pytest.mark.parametrize(("roll_count", "expected_saved_rolls"), [(1, 2), (3, 0)])
def test_scoring_single_typed_roll_requires_roll_count(game, open_save_service, roll_count, expected_saved_rolls):
    game.lifecycle.start_game(build_setup("A", real_dice=True))
    type_faces(game, "666612")
    assert game.dispatch_command(ScoreRow("sixes")) == Rejection(RejectionCode.ROLL_COUNT_REQUIRED)
    assert game.dispatch_command(ScoreRow("sixes", 4)) == Rejection(RuleViolation.NO_ROLLS_LEFT)
    game.dispatch_command(ScoreRow("sixes", roll_count))
    flush_storage(game)
    assert open_game(open_save_service()).state.saved_rolls == expected_saved_rolls


def test_manual_joker_score_follows_joker_rules(game):
    game.lifecycle.start_game(build_setup("A", rules="american", real_dice=True))
    game.dispatch_command(ManualScore("yatzy", 50))
    assert game.dispatch_command(ManualScore("large_straight", 40, is_joker=True)) == Rejection(
        RuleViolation.IMPOSSIBLE_POINTS
    )
    game.dispatch_command(ManualScore("sixes", 30))
    assert game.state.scorecard.joker_bonus_total == 100
    game.dispatch_command(ManualScore("large_straight", 40, is_joker=True))
    assert game.state.scorecard.total == 50 + 30 + 40 + 200
    assert game.dispatch_command(CorrectScore(0, "sixes", "fives", 5)) != Rejection(RuleViolation.IMPOSSIBLE_POINTS)
    assert game.dispatch_command(CorrectScore(0, "fives", "chance", 20)) == Rejection(
        RuleViolation.INVALIDATES_LATER_JOKER
    )


@pytest.mark.parametrize("seed", range(5))
def test_manual_entries_match_scores_reachable_by_dice(seed):
    rng = random.Random(seed)
    scorecard = Scorecard(ruleset_text.parse_ruleset("american"))
    possible_rolls = list(itertools.combinations_with_replacement(range(1, 7), 5))
    scorecard = scorecard.with_score("yatzy", rng.choice([0, 50]))
    while not scorecard.is_full:
        all_legal_moves = (LegalMoves(scorecard, dice, 0) for dice in possible_rolls)
        reachable_entries = {
            (row, points, legal_moves.is_joker)
            for legal_moves in all_legal_moves
            for row, points in legal_moves.row_scores.items()
        }
        assert reachable_entries == {
            (row.id, *entry)
            for row in scorecard.open_rows
            for entry in score_entries.list_manual_entries(scorecard, row.id)
        }
        scorecard = scorecard.with_score(*rng.choice(sorted(reachable_entries)))


def test_replacing_or_removing_unplayed_seat_deletes_unused_person(game, tmp_path):
    game.lifecycle.start_game(build_setup("A", "easy"))
    play_turns(game, 2)
    assert game.dispatch_command(AddPlayer(Player("EASY"))) == Rejection(RejectionCode.NAME_USED_BY_BOT)
    assert (
        game.dispatch_command(RemoveSeat(0))
        == game.dispatch_command(ReplacePlayer(0, Player("X")))
        == Rejection(RejectionCode.SEAT_HAS_MOVED)
    )
    for command in (AddPlayer(Player("Bp")), ReplacePlayer(2, Player("Bo")), AddPlayer(Player("Cu")), RemoveSeat(3)):
        game.dispatch_command(command)
    flush_storage(game)
    assert [player["name"] for player in list_saved_games(tmp_path)[0]["players"]] == ["A", "easy", "Bo"]
    assert [person.name for person in game.people.active_people] == ["A", "Bo"]


def test_new_person_dice_colour_is_assigned_before_first_throw(game):
    play_turns(game, 1)
    game.lifecycle.start_game(daily.build_daily_setup(TODAY, Player("New")))
    initial_colour = build_game_view(game).dice_colour
    play_turns(game, 1)
    assert build_game_view(game).dice_colour == initial_colour != "ivory"


def test_player_removed_and_readded_before_commit_has_person_id(game, tmp_path):
    play_turns(game, 1)
    with simulate_full_disk(tmp_path):
        for command in (AddPlayer(Player("Cy")), RemoveSeat(1), AddPlayer(Player("Cy"))):
            game.dispatch_command(command)
        flush_storage(game)
    play_turns(game, 1)
    assert [(player.name, bool(player.person)) for player in game.setup.players] == [("Player 1", True), ("Cy", True)]
