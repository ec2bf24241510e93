"""Tests of how an import reconciles two copies of one game."""

import shutil
from datetime import date, datetime, timedelta

import pytest

from maxiyatzy.entities.import_summary import GameLabel
from maxiyatzy.game.commands import Undo
from maxiyatzy.rules.moves import CorrectScore, EndEarly, Leave, Rejoin
from maxiyatzy.storage.database import FILE_NAME
from tests.support.app_harness import TODAY, flush_storage, run_sql
from tests.support.league_lines import get_league_line


def copy_active_game(source_device, target_device):
    """Import the save of `source_device` into `target_device` and activate the imported game."""
    target_device.import_save(source_device.export_save())
    target_device.game.lifecycle.resume_game(target_device.game.repository.suspended_games[0])
    flush_storage(target_device.game)


def list_row_counts(device):
    """Return the sorted (filled row count of the first seat, is_replay) pairs of the games on `device`."""
    return sorted((len(saved_game["players"][0]["card"]), saved_game["replayed"]) for saved_game in device.list_games())


def test_importing_older_finished_copy_keeps_rows_scored_after_rejoin(computer_device):
    computer_device.start_game("Åsa", "Bo")
    computer_device.play_turns(6)
    computer_device.send_command(Leave(1))
    computer_device.finish_game()
    older_export_path = computer_device.export_save()
    computer_device.send_command(Rejoin(1))
    computer_device.play_turns(15)
    games_before_import = computer_device.list_games()
    computer_device.import_save(older_export_path)
    assert (computer_device.list_games(), len(games_before_import[0]["players"][1]["card"])) == (
        games_before_import,
        18,
    )


def test_copy_ended_early_is_imported_as_replay_and_longer_copy_is_kept(computer_device, phone_device):
    computer_device.start_game("Åsa", "Bo")
    computer_device.play_turns(4)
    copy_active_game(computer_device, phone_device)
    computer_device.play_turns(32)
    phone_device.send_command(EndEarly())
    import_summary = computer_device.import_save(phone_device.export_save())
    assert list_row_counts(computer_device) == [(2, True), (18, False)]
    assert import_summary.diverged_games == [GameLabel(TODAY, ("Åsa", "Bo"))]
    computer_device.finish_game()
    assert (
        get_league_line(
            computer_device.save_service, computer_device.game.people.find_person_by_name("Bo").id
        ).game_count
        == 1
    )


@pytest.mark.parametrize("is_finished_locally_first", [True, False])
def test_daily_game_finished_on_both_devices_counts_with_the_first_result(
    computer_device, phone_device, is_finished_locally_first
):
    computer_device.start_daily_game("Åsa")
    computer_device.play_turns(2)
    copy_active_game(computer_device, phone_device)
    first_device, second_device = (
        (computer_device, phone_device) if is_finished_locally_first else (phone_device, computer_device)
    )
    first_total, second_total = first_device.finish_game(), second_device.finish_game(row_index=-1)
    computer_device.import_save(phone_device.export_save())
    phone_device.import_save(computer_device.export_save())
    assert first_total != second_total
    for device in (computer_device, phone_device):
        totals_by_is_replay = {
            saved_game["replayed"]: saved_game["players"][0]["total"] for saved_game in device.list_games()
        }
        assert totals_by_is_replay == {False: first_total, True: second_total}
        assert device.read_daily_results()["Åsa"][0] == {TODAY: first_total}


@pytest.mark.parametrize("turn_count", [5, 20])
def test_further_played_daily_attempt_takes_priority_over_earlier_started_one(
    computer_device, phone_device, turn_count
):
    for device, device_turn_count in ((computer_device, 1), (phone_device, turn_count)):
        device.start_daily_game("Åsa")
        device.play_turns(device_turn_count)
    computer_export_path, phone_export_path = computer_device.export_save(), phone_device.export_save()
    computer_device.import_save(phone_export_path)
    phone_device.import_save(computer_export_path)
    assert list_row_counts(computer_device) == list_row_counts(phone_device) == [(1, True), (turn_count, False)]
    assert computer_device.read_daily_results()["Åsa"][0] == {
        TODAY: phone_device.game.state.scorecard.total if turn_count == 20 else None
    }


def test_corrected_copy_stays_active_when_the_other_copy_has_one_more_turn(computer_device, phone_device):
    computer_device.start_game("Åsa", real_dice=True)
    computer_device.play_turns(2)
    copy_active_game(computer_device, phone_device)
    computer_device.send_command(CorrectScore(0, "ones", "ones", 2))
    phone_device.play_turns(1)
    assert len(computer_device.import_save(phone_device.export_save()).diverged_games) == 1
    assert (
        computer_device.game.state.scorecard.points_by_row["ones"],
        len(computer_device.game.repository.suspended_games),
    ) == (2, 1)
    computer_device.play_turns(2)
    assert list_row_counts(computer_device) == [(3, False), (4, True)]


def test_own_export_from_before_an_undo_does_not_make_the_active_game_a_replay(computer_device):
    computer_device.start_game("Åsa")
    computer_device.play_turns(3)
    older_export_path = computer_device.export_save()
    computer_device.send_command(Undo())
    computer_device.play_turns(1, row_index=-1)
    computer_device.import_save(older_export_path)
    assert (computer_device.game.saved_game.is_replay, list_row_counts(computer_device)) == (
        False,
        [(3, False), (3, True)],
    )


def test_import_after_erasing_everything_restores_the_streak_and_the_unplayed_days(computer_device):
    for day_offset in range(5):
        computer_device.clock.start = datetime(2026, 12, 21, 12) + timedelta(day_offset)
        computer_device.start_daily_game("Åsa")
        computer_device.finish_game()
    games_before_erase, days_before_erase, export_path = (
        computer_device.list_games(),
        computer_device.read_daily_results(),
        computer_device.export_save(),
    )
    computer_device.game.save_data.erase_all_data()
    import_summary = computer_device.import_save(export_path)
    assert (computer_device.list_games(), computer_device.read_daily_results(), import_summary.restored_games) == (
        games_before_erase,
        days_before_erase,
        [],
    )
    assert len([total for total in days_before_erase["Åsa"][0].values() if total]) == 5
    computer_device.start_daily_game("Bo")
    computer_device.play_turns(1)
    assert not computer_device.game.saved_game.is_replay


def test_restored_deleted_game_is_reported_once(computer_device):
    computer_device.start_game("Åsa", "Bo", rules="yatzy")
    computer_device.finish_game()
    export_path = computer_device.export_save()
    computer_device.delete_active_game()
    assert computer_device.import_save(export_path).restored_games == [GameLabel(TODAY, ("Åsa", "Bo"))]
    assert computer_device.import_save(export_path).restored_games == []


def test_unfinished_copy_of_a_deleted_daily_game_cannot_replace_its_result(computer_device):
    computer_device.start_daily_game("Åsa")
    computer_device.play_turns(2)
    export_path = computer_device.export_save()
    first_attempt_total = computer_device.finish_game()
    computer_device.delete_active_game()
    computer_device.import_save(export_path)
    computer_device.start_daily_game("Åsa")
    assert computer_device.finish_game(row_index=-1) != first_attempt_total
    assert (computer_device.read_daily_results()["Åsa"][0], list_row_counts(computer_device)) == (
        {TODAY: first_attempt_total},
        [(20, True)],
    )


@pytest.mark.parametrize("is_first_answer_right", [True, False])
def test_earlier_daily_puzzle_answer_takes_precedence_on_both_devices(
    computer_device, phone_device, is_first_answer_right
):
    puzzle_key = f"day/{date(2026, 12, 25)}/0"
    for device, is_correct in ((phone_device, is_first_answer_right), (computer_device, not is_first_answer_right)):
        device.start_game("Åsa")
        device.play_turns(1)
        device.game.repository.save_puzzle_answer(
            device.game.people.find_person_by_name("Åsa").id, puzzle_key, is_correct
        )
    computer_device.import_save(phone_device.export_save())
    phone_device.import_save(computer_device.export_save())
    assert [device.read_daily_results()["Åsa"][1] for device in (computer_device, phone_device)] == [
        {puzzle_key: is_first_answer_right}
    ] * 2


def test_restoring_a_backup_keeps_a_copy_that_has_diverged_from_it(computer_device, phone_device):
    computer_device.start_game("Åsa")
    computer_device.play_turns(2)
    copy_active_game(computer_device, phone_device)
    computer_device.finish_game()
    phone_device.play_turns(1, row_index=-1)
    shutil.copy(computer_device.directory / FILE_NAME, phone_device.directory / f"{FILE_NAME}.offered-1")
    phone_device.game.save_data.restore_backup()
    flush_storage(phone_device.game)
    assert list_row_counts(phone_device) == [(3, True), (20, False)]
    assert run_sql(phone_device.directory, "SELECT count(*) FROM results") == [(1,)]


def test_active_game_undone_to_no_moves_is_reloaded_when_import_extends_it(computer_device):
    computer_device.start_game("Åsa", real_dice=True)
    computer_device.play_turns(1)
    older_export_path = computer_device.export_save()
    computer_device.send_command(Undo())
    computer_device.import_save(older_export_path)
    computer_device.play_turns(1)
    assert list_row_counts(computer_device) == [(2, False)]
