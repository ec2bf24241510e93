"""Tests that a day's stored result is that of its first attempt."""

from dataclasses import replace
from datetime import date, datetime

import pytest

from maxiyatzy.game.commands import ThrowDice, Undo
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.rules.game_log import Challenge
from maxiyatzy.storage.daily_results import DailyResultsQuery
from maxiyatzy.storage.queries import PastGamesQuery
from tests.support.app_harness import TODAY, flush_storage, run_query
from tests.support.random_games import generate_random_game

TOMORROW = date(2026, 12, 26)


def test_finished_first_attempt_cannot_be_undone_but_a_replay_can(computer_device):
    computer_device.start_daily_game("Åsa")
    first_attempt_total = computer_device.finish_game()
    assert computer_device.game.dispatch_command(Undo(), confirmed=True) == Rejection(
        RejectionCode.DAILY_RESULT_IS_FINAL
    )
    computer_device.start_daily_game("Åsa")
    computer_device.finish_game(row_index=-1)
    assert (computer_device.send_command(Undo()), computer_device.read_daily_results()["Åsa"][0]) == (
        True,
        {TODAY: first_attempt_total},
    )


def test_deleting_daily_game_preserves_its_accuracy(computer_device):
    computer_device.start_daily_game("Åsa")
    computer_device.finish_game()
    computer_device.game.repository.save_accuracies(computer_device.game.saved_game, [0.25])
    results_before_deletion = run_query(computer_device.save_service, DailyResultsQuery(TODAY, TODAY))
    computer_device.delete_active_game()
    assert run_query(computer_device.save_service, DailyResultsQuery(TODAY, TODAY)) == results_before_deletion
    assert [daily_result.accuracy for daily_result in results_before_deletion[TODAY].values()] == [0.25]


def test_previous_daily_game_started_at_5_am_is_late_and_keeps_its_date(computer_device):
    computer_device.clock.start = datetime(2026, 12, 26, 5)
    computer_device.start_daily_game("Åsa", TODAY)
    computer_device.restart_game()
    computer_device.finish_game()
    assert computer_device.read_daily_results()["Åsa"][0] == {TODAY: None}
    assert [past_game.day for past_game in run_query(computer_device.save_service, PastGamesQuery())] == ["2026-12-25"]


@pytest.mark.parametrize("is_restarted", [False, True])
def test_unstarted_daily_game_switches_to_next_day(computer_device, is_restarted):
    computer_device.start_daily_game("Åsa")
    computer_device.clock.start = datetime(2026, 12, 26, 9)
    if is_restarted:
        computer_device.restart_game()
    else:
        assert computer_device.game.dispatch_command(
            ThrowDice(), base_snapshot=computer_device.game.displayed_snapshot
        ) == Rejection(RejectionCode.STALE)
    final_total = computer_device.finish_game()
    assert computer_device.read_daily_results()["Åsa"][0] == {TOMORROW: final_total}


def test_unstarted_daily_challenge_keeps_its_seed_after_midnight_and_is_late(computer_device):
    computer_device.start_daily_game("Åsa")
    setup = computer_device.game.setup
    computer_device.game.lifecycle.start_game(
        replace(setup, challenge=Challenge(generate_random_game(setup.rules, setup.seed, "Bo")))
    )
    computer_device.clock.start = datetime(2026, 12, 26, 5)
    flush_storage(computer_device.game)
    computer_device.finish_game()
    assert computer_device.read_daily_results()["Åsa"][0] == {TODAY: None}
