"""Tests of how an import matches imported people to local people."""

import shutil

import pytest

from maxiyatzy.game.commands import ReplacePlayer
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage.database import FILE_NAME
from tests.support.app_harness import flush_storage, run_sql
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY


def list_player_names(device):
    return sorted([player["name"] for player in saved_game["players"]] for saved_game in device.list_games())


@pytest.mark.parametrize("is_copied_to_phone", [True, False])
def test_person_replacing_unplayed_seat_is_not_merged_with_replaced_person(
    computer_device, phone_device, is_copied_to_phone
):
    computer_device.start_game("Åsa", "Bo", rules="yatzy")
    computer_device.play_turns(1)
    older_export_path = computer_device.export_save()
    phone_device.import_save(older_export_path)
    computer_device.send_command(ReplacePlayer(1, Player("Cy")))
    computer_device.finish_game()
    computer_device.start_game("Cy")
    computer_device.play_turns(1)
    importing_device = phone_device if is_copied_to_phone else computer_device
    importing_device.import_save(computer_device.export_save() if is_copied_to_phone else older_export_path)
    assert (list_player_names(importing_device), importing_device.list_person_names()) == (
        [["Cy"], ["Åsa", "Cy"]],
        ["Åsa", "Bo", "Cy"],
    )


def test_renamed_player_1_and_new_player_1_are_not_merged(computer_device, phone_device):
    computer_device.play_turns(1)
    phone_device.import_save(computer_device.export_save())
    computer_device.rename_person("Player 1", "Åsa")
    computer_device.start_game("Player 1")
    computer_device.play_turns(1)
    import_summary = phone_device.import_save(computer_device.export_save())
    assert (list_player_names(phone_device), phone_device.list_person_names()) == (
        [["Player 1"], ["Åsa"]],
        ["Åsa", "Player 1"],
    )
    assert [(change.old_name, change.new_name) for change in import_summary.name_changes] == [("Player 1", "Åsa")]


def test_older_export_does_not_undo_a_rename(computer_device):
    computer_device.start_game("Christopher")
    computer_device.play_turns(1)
    older_export_path = computer_device.export_save()
    computer_device.rename_person("Christopher", "Chris")
    computer_device.import_save(older_export_path)
    assert computer_device.list_person_names() == ["Chris"]


def test_default_players_of_two_devices_stay_separate_and_keep_daily_results(computer_device, phone_device):
    daily_totals = []
    for device, row_index in ((computer_device, 0), (phone_device, -1)):
        device.start_daily_game("Player 1")
        daily_totals.append(device.finish_game(row_index))
    import_summary = computer_device.import_save(phone_device.export_save())
    phone_device.import_save(computer_device.export_save())
    assert [(question.name, question.is_imported) for question in import_summary.identity_questions] == [
        ("Player 1", True)
    ]
    for device in (computer_device, phone_device):
        daily_totals_by_name = {
            name: list(totals_by_day.values())
            for name, (totals_by_day, _answers) in device.read_daily_results().items()
        }
        assert daily_totals_by_name == {"Player 1": daily_totals[:1], "Player 2": daily_totals[1:]}
        assert [saved_game["replayed"] for saved_game in device.list_games()] == [False, False]


@pytest.mark.parametrize("turn_count", [1, 4])
def test_person_deleted_on_one_device_keeps_seat_on_other_and_is_reported_when_restored(
    computer_device, phone_device, turn_count
):
    computer_device.start_game("Åsa", "Bo")
    computer_device.play_turns(turn_count)
    phone_device.import_save(computer_device.export_save())
    computer_device.remove_person("Bo")
    computer_device.play_turns(4)
    phone_device.import_save(computer_device.export_save())
    assert (list_player_names(computer_device), list_player_names(phone_device)) == (
        [["Åsa", "Guest"]],
        [["Åsa", "Bo"]],
    )
    assert computer_device.import_save(phone_device.export_save()).restored_person_names == ["Bo"]
    assert (list_player_names(computer_device), computer_device.game.setup.players[1].name) == ([["Åsa", "Bo"]], "Bo")


def test_merge_on_one_device_propagates_to_other(computer_device, phone_device):
    for name in ("Bo", "Bosse"):
        computer_device.start_game(name)
        computer_device.play_turns(1)
    phone_device.import_save(computer_device.export_save())
    computer_device.game.people.merge_person(
        computer_device.game.people.find_person_by_name("Bo"), computer_device.game.people.find_person_by_name("Bosse")
    )
    phone_device.import_save(computer_device.export_save())
    assert (len(phone_device.list_person_names()), len(set(map(tuple, list_player_names(phone_device))))) == (1, 1)
    flush_storage(computer_device.game)
    computer_device.import_save(phone_device.export_save())
    assert list_player_names(computer_device) == list_player_names(phone_device) == [["Bosse"], ["Bosse"]]


@pytest.mark.parametrize("is_restarted", [False, True])
def test_unstarted_game_on_new_device_is_assigned_to_imported_person(computer_device, phone_device, is_restarted):
    computer_device.start_game("Åsa", "Bo", rules="yatzy")
    computer_device.finish_game()
    phone_device.import_save(computer_device.export_save())
    if is_restarted:
        phone_device.restart_game()
    phone_device.play_turns(1)
    assert (phone_device.list_person_names(), list_player_names(phone_device)) == (
        ["Åsa", "Bo"],
        [["Åsa"], ["Åsa", "Bo"]],
    )


def test_people_imported_before_format_8_are_recognized_by_a_shared_game(computer_device, phone_device):
    computer_device.start_game("Player 1", "Player 2", rules="yatzy")
    computer_device.finish_game()
    phone_device.import_save(computer_device.export_save())
    run_sql(phone_device.directory, "UPDATE person_keys SET key = key || ' derived on the phone'")
    import_summary = phone_device.import_save(computer_device.export_save())
    assert (import_summary.added_person_count, list_player_names(phone_device)) == (0, [["Player 1", "Player 2"]])


@pytest.mark.parametrize("format_number", range(1, 8))
def test_importing_pre_migration_copy_of_save_adds_nothing(create_device, tmp_path, format_number):
    old_save_path = SAVE_FIXTURES_DIRECTORY / f"format-{format_number}.db"
    (tmp_path / "upgraded").mkdir()
    shutil.copy(old_save_path, tmp_path / "upgraded" / FILE_NAME)
    device = create_device("upgraded")
    games_before_import, names_before_import = device.list_games(), device.list_person_names()
    device.import_save(old_save_path)
    assert (device.list_games(), device.list_person_names()) == (games_before_import, names_before_import)


def test_unmoved_guest_seat_gets_person_back_from_copy_with_same_moves(computer_device, phone_device):
    computer_device.start_game("Åsa", "Bo")
    computer_device.play_turns(1)
    older_export_path = computer_device.export_save()
    computer_device.remove_person("Bo")
    phone_device.import_save(computer_device.export_save())
    phone_device.import_save(older_export_path)
    assert list_player_names(phone_device) == [["Åsa", "Bo"]]
