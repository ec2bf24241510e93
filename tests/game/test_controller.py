import sqlite3
from contextlib import closing

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.game.commands import CancelGrab, GrabDice, ScoreRow, ThrowDice, ToggleKeep, Undo
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.events import GameReplaced, ScoreUndone
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.game.view import build_game_view
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.queries import PreviousBestQuery
from tests.support.app_harness import (
    TODAY,
    build_setup,
    commit_and_finish_throw,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
)

STRAIGHT_SEED = find_seed_for_first_roll((1, 2, 3, 4, 5, 6))


@pytest.fixture
def save_service(open_save_service):
    return open_save_service()


@pytest.fixture
def game(save_service):
    """Return a `GameController` whose first roll is complete, with faces 1 to 6."""
    game = open_game(save_service, STRAIGHT_SEED)
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    return game


def test_commands_are_rejected_while_dice_roll(game):
    game.dispatch_command(ThrowDice())
    for command in (ThrowDice(), GrabDice(), CancelGrab(), ToggleKeep(0), ScoreRow("chance"), Undo()):
        assert game.dispatch_command(command) == Rejection(RejectionCode.DICE_IN_PLAY)
    assert (game.current_snapshot.visible_dice, game.state.rolls_left) == ((), 1)


def test_throw_result_is_hidden_until_committed(game, save_service, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        game.dispatch_command(ThrowDice())
        assert not game.commands.finish_throw()
    save_service.wait_until_idle()
    assert game.commands.finish_throw()


def test_throw_with_all_dice_kept_is_rejected_without_using_roll(game):
    for die_index in range(6):
        game.dispatch_command(ToggleKeep(die_index))
    assert game.dispatch_command(ThrowDice()) == Rejection(RuleViolation.EVERY_DIE_KEPT)
    assert game.state.rolls_left == 2


def test_zero_score_requires_two_consecutive_commands(game):
    for command in (
        ScoreRow("maxi_yatzy"),
        ScoreRow("tower"),
        ScoreRow("maxi_yatzy"),
        ToggleKeep(0),
        ScoreRow("maxi_yatzy"),
    ):
        game.dispatch_command(command)
    assert game.state.scorecard.points_by_row == {}
    game.dispatch_command(ScoreRow("maxi_yatzy"))
    assert game.state.scorecard.points_by_row == {"maxi_yatzy": 0}


def test_undo_is_available_from_scoring_until_next_throw(game, save_service):
    game.dispatch_command(ToggleKeep(2))
    state_and_keep_mask = game.state, game.current_snapshot.kept
    assert not build_game_view(game).can_undo
    game.dispatch_command(ScoreRow("chance"))
    assert game.dispatch_command(Undo()) == [ScoreUndone(0, "chance")]
    assert (game.state, game.current_snapshot.kept) == state_and_keep_mask
    assert game.dispatch_command(Undo()) == Rejection(RejectionCode.NOTHING_TO_UNDO)
    game.dispatch_command(ScoreRow("chance"))
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    assert not build_game_view(game).can_undo


def test_undo_restores_keep_mask_after_restart(game, save_service, open_save_service):
    game.dispatch_command(ToggleKeep(2))
    game.dispatch_command(ScoreRow("chance"))
    save_service.close()
    resumed_game = open_game(open_save_service())
    assert not any(resumed_game.current_snapshot.kept)
    assert resumed_game.dispatch_command(Undo()) == [ScoreUndone(0, "chance")]
    assert resumed_game.current_snapshot.kept == (False, False, True, False, False, False)


def test_undo_does_not_change_next_roll(game):
    game.dispatch_command(ScoreRow("chance"))
    expected_roll = game.log.generate_next_roll(game.current_snapshot.kept)
    game.dispatch_command(Undo())
    game.dispatch_command(ScoreRow("full_straight"))
    assert game.log.generate_next_roll(game.current_snapshot.kept) == expected_roll


def test_game_is_stored_once_after_last_row_is_undone_and_rescored(save_service, tmp_path):
    game = open_game(save_service, 1)
    play_turns(game, 20)
    game.dispatch_command(Undo())
    save_service.wait_until_idle()
    assert [saved_game["finished"] for saved_game in list_saved_games(tmp_path)] == [False]
    game.dispatch_command(ScoreRow("maxi_yatzy"))
    game.dispatch_command(ScoreRow("maxi_yatzy"))
    save_service.wait_until_idle()
    assert (game.current_snapshot.phase, run_query(save_service, PreviousBestQuery(game.saved_game, 0))) == (
        Phase.OVER,
        None,
    )
    assert [saved_game["finished"] for saved_game in list_saved_games(tmp_path)] == [True]


def test_rematch_discards_only_unstarted_games(save_service, tmp_path):
    game = open_game(save_service, 1)
    play_turns(game, 20)
    finished_game_total = game.state.scorecard.total
    game.lifecycle.start_rematch()
    play_turns(game, 2)
    game.lifecycle.start_rematch()
    game.lifecycle.start_rematch()
    save_service.wait_until_idle()
    assert [saved_game.load_game().log.state.turn for saved_game in game.repository.suspended_games] == [2]
    assert [len(saved_game["players"][0]["card"]) for saved_game in list_saved_games(tmp_path)] == [0, 2, 20]
    assert run_query(save_service, PreviousBestQuery(game.saved_game, 0)) == finished_game_total


def test_seed_option_replaces_unstarted_game_with_replay(save_service, open_save_service, tmp_path):
    open_game(save_service)
    save_service.close()
    reopened_service = open_save_service()
    GameController(GameRepository(reopened_service), Preferences(reopened_service), LaunchOptions(seed=7))
    reopened_service.wait_until_idle()
    assert [(saved_game["seed"], saved_game["replayed"]) for saved_game in list_saved_games(tmp_path)] == [(7, True)]


def test_flag_override_is_not_persisted_and_yields_to_user_setting(save_service, open_save_service):
    preferences = Preferences(save_service, language="fi", quality="high")
    preferences.update_settings(language="sv")
    assert (preferences.current.language, preferences.current.quality) == ("sv", "high")
    save_service.close()
    stored_settings = Preferences(open_save_service()).current
    assert (stored_settings.language, stored_settings.quality) == ("sv", "auto")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (ToggleKeep(6), RejectionCode.NO_SUCH_DIE),
        (ToggleKeep(-1), RejectionCode.NO_SUCH_DIE),
        (CancelGrab(), RejectionCode.DICE_NOT_GRABBED),
    ],
)
def test_invalid_command_is_rejected_without_state_change(game, command, reason):
    saved_game_before_command = game.saved_game
    assert (game.dispatch_command(command), game.saved_game) == (Rejection(reason), saved_game_before_command)


def test_daily_game_listing_includes_day(save_service, tmp_path):
    open_game(save_service).lifecycle.start_game(build_setup("Åsa", day=TODAY))
    save_service.wait_until_idle()
    assert [saved_game["day"] for saved_game in list_saved_games(tmp_path)] == ["2026-12-25"]


def test_only_layout_settings_require_relayout():
    assert Settings().has_same_layout(Settings(volume=1, speed="fast"))
    assert not Settings().has_same_layout(Settings(text_size=150))


def test_grabbed_dice_reject_commands_other_than_throw_or_cancel(game):
    game.dispatch_command(GrabDice())
    for command in (GrabDice(), ToggleKeep(0), ScoreRow("chance"), Undo()):
        assert game.dispatch_command(command) == Rejection(RejectionCode.DICE_IN_PLAY)


def test_pending_confirmation_clears_when_any_row_is_scored(game):
    for second_row_id in ("tower", "chance"):
        game.dispatch_command(ScoreRow("tower"))
        game.dispatch_command(ScoreRow(second_row_id))
        assert (game.current_snapshot.pending_confirmation, list(game.state.scorecard.points_by_row)) == (
            None,
            [second_row_id],
        )
        game.dispatch_command(Undo())


def test_listeners_receive_game_replaced_event(game):
    received_events = []
    game.listeners.append(received_events.extend)
    game.lifecycle.start_rematch()
    assert received_events == [GameReplaced()]


def test_listing_has_empty_keep_mask_and_no_game_code_when_not_applicable(game, save_service, tmp_path):
    game.dispatch_command(ToggleKeep(0))
    game.dispatch_command(ScoreRow("chance"))
    save_service.wait_until_idle()
    assert [(saved_game["kept"], saved_game["code"]) for saved_game in list_saved_games(tmp_path)] == [([], None)]
