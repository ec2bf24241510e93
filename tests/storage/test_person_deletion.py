"""Tests that a deleted person's name is purged from every file in the save directory."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from maxiyatzy.entities.results import Achievement
from maxiyatzy.game import challenges
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage import database, maintenance
from maxiyatzy.storage.achievements import UnlockedAchievementsQuery
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.save_service import SaveService
from tests.support.app_harness import (
    TODAY,
    build_setup,
    finish_game,
    flush_storage,
    get_notice_codes,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.save_files import create_format_2_save, restore_and_count_finished_games
from tests.support.storage_faults import capture_crash_states


def find_files_containing(directory, person_name="Zachariah"):
    return [file_path.name for file_path in directory.iterdir() if person_name.encode() in file_path.read_bytes()]


def create_save_with_name_in_all_files(directory):
    """Create a migrated save in `directory` whose files contain the name "Zachariah".

    The name occurs in the database's free pages, three backups, an archived backup and a corrupt file.
    """
    create_format_2_save(directory, [["Zachariah"]] * 40 + [["Zachariah", "Bo"]])
    with closing(sqlite3.connect(directory / FILE_NAME)) as connection, connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("CREATE TABLE gone AS SELECT * FROM seats, (SELECT 1 FROM games)")
        connection.execute("DROP TABLE gone")
    shutil.copy(directory / FILE_NAME, directory / f"{FILE_NAME}.backup-1")
    (directory / f"{FILE_NAME}.damaged-1").write_bytes((directory / FILE_NAME).read_bytes()[100:])
    (directory / f"{FILE_NAME}.damaged-2").write_bytes(b"of someone else")
    with closing(SaveService(directory)) as save_service:
        game = open_game(save_service)
        for seed in (101, 102, 103):
            game.lifecycle.start_game(build_setup("Zachariah", "Bo", rules="short", seed=seed))
            finish_game(game)
        Preferences(save_service).update_settings(lineup=str(NewGameConfig(seats=game.setup.players)))


def delete_test_person(save_service):
    game = open_game(save_service)
    game.people.delete_person(game.people.find_person_by_name("Zachariah"))
    flush_storage(game)


@pytest.mark.parametrize("max_vacuum_bytes", [0, 10**9], ids=["large file", "small file"])
def test_deletion_purges_name_and_backup_retains_other_games(
    open_save_service, tmp_path, monkeypatch, max_vacuum_bytes
):
    monkeypatch.setattr(maintenance, "MAX_UNCONDITIONAL_VACUUM_BYTES", max_vacuum_bytes)
    create_save_with_name_in_all_files(tmp_path)
    assert len(find_files_containing(tmp_path)) == 7
    save_service = open_save_service()
    delete_test_person(save_service)
    assert (find_files_containing(tmp_path), get_notice_codes(save_service)) == ([], [])
    assert database.is_valid_database(tmp_path / f"{FILE_NAME}.backup-1")
    assert (tmp_path / f"{FILE_NAME}.damaged-2").exists()
    save_service.close()
    finished_game_count = sum(saved_game["finished"] for saved_game in list_saved_games(tmp_path))
    (tmp_path / FILE_NAME).unlink()
    assert restore_and_count_finished_games(open_save_service()) == finished_game_count == 6


@pytest.mark.parametrize("has_name_in_free_page", [False, True])
def test_large_file_is_vacuumed_only_if_it_has_deleted_name(computer_device, monkeypatch, has_name_in_free_page):
    monkeypatch.setattr(maintenance, "MAX_UNCONDITIONAL_VACUUM_BYTES", 0)
    computer_device.start_game("Zachariah", "Bo")
    computer_device.play_turns(1)
    with closing(sqlite3.connect(computer_device.directory / FILE_NAME)) as connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("CREATE TABLE gone AS SELECT ?", ("Zachariah" * 999 * has_name_in_free_page,))
        connection.execute("DROP TABLE gone")
    computer_device.remove_person("Zachariah")
    ((free_page_count,),) = run_sql(computer_device.directory, "PRAGMA freelist_count")
    assert (find_files_containing(computer_device.directory), free_page_count == 0) == ([], has_name_in_free_page)


def test_purge_interrupted_by_kill_resumes_at_next_start(tmp_path):
    directory = tmp_path / "saves"
    create_save_with_name_in_all_files(directory)
    with (
        capture_crash_states(directory, tmp_path / "killed") as crash_directories,
        closing(SaveService(directory)) as save_service,
    ):
        delete_test_person(save_service)
    committed_deletion_count = 0
    for crash_directory in crash_directories:
        with closing(SaveService(crash_directory)) as save_service:
            save_service.wait_until_idle()
            is_deleted = all(person.name != "Zachariah" for person in save_service.initial_contents.people.values())
        committed_deletion_count += is_deleted
        assert not is_deleted or find_files_containing(crash_directory) == [], crash_directory
    assert committed_deletion_count > 5


def test_other_instance_does_not_rewrite_deleted_name(open_save_service, tmp_path):
    game = open_game(open_save_service())
    game.lifecycle.start_game(build_setup("Zachariah", "Bo"))
    play_turns(game, 1)
    delete_test_person(open_save_service())
    finish_game(game)
    assert (find_files_containing(tmp_path), game.setup.players[0].name) == ([], "Guest")


def test_deletion_removes_sender_name_from_local_challenge(open_save_service):
    game = open_game(open_save_service())
    game.lifecycle.start_game(build_setup("Zachariah", rules="yatzy"))
    finish_game(game)
    game.lifecycle.start_game(
        challenges.build_challenge_setup(
            game.saved_game.shareable_challenge, Player("Bo"), TODAY, Settings(), game.people
        )
    )
    play_turns(game, 1)
    delete_test_person(open_save_service())
    play_turns(game, 1)
    assert [
        challenges.get_sender_name(controller.setup.challenge) for controller in (game, open_game(open_save_service()))
    ] == ["", ""]


def test_person_deletion_preserves_achievements_of_shared_game(open_save_service):
    save_service = open_save_service()
    game = open_game(save_service)
    game.lifecycle.start_game(build_setup("Bo", "Zachariah", rules="short"))
    finish_game(game)
    achievements_before_deletion = run_query(save_service, UnlockedAchievementsQuery())
    delete_test_person(open_save_service())
    assert run_query(save_service, UnlockedAchievementsQuery()) == achievements_before_deletion
    assert Achievement.MULTIPLAYER in achievements_before_deletion


def test_deleting_person_with_reused_name_preserves_offered_backup(open_save_service, tmp_path):
    game = open_game(open_save_service())
    play_turns(game, 1)
    game.people.update_person(game.people.active_people[0], name="Åsa")
    finish_game(game)
    game.repository.save_service.close()
    (tmp_path / FILE_NAME).write_bytes((tmp_path / FILE_NAME).read_bytes()[100:])
    game = open_game(open_save_service())
    play_turns(game, 1)
    game.people.delete_person(game.people.find_person_by_name("Player 1"))
    flush_storage(game)
    game.save_data.restore_backup()
    flush_storage(game)
    assert [
        saved_game["players"][0]["name"] for saved_game in list_saved_games(tmp_path) if saved_game["finished"]
    ] == ["Åsa"]
    assert find_files_containing(tmp_path, "Åsa").count(f"{FILE_NAME}.damaged-1") == 1


def test_corrupt_file_containing_only_longer_name_is_not_deleted(open_save_service, tmp_path):
    game = open_game(open_save_service())
    game.people.get_or_create_person(Player("Anna"))
    flush_storage(game)
    corrupt_path = shutil.copy(tmp_path / FILE_NAME, tmp_path / f"{FILE_NAME}.damaged-1")
    game.people.delete_person(game.people.get_or_create_person(Player("Ann")))
    flush_storage(game)
    assert corrupt_path.exists()
