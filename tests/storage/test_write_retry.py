"""Tests that a failed write is retried automatically and is never reported as committed."""

import tempfile
from pathlib import Path

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.dice_rng import derive_daily_seed
from maxiyatzy.storage import save_service as saves_module
from maxiyatzy.storage.operations import WriteSettingsOperation
from maxiyatzy.storage.queries import PastGamesQuery, SeedPlayedQuery
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
)
from tests.support.polling import wait_until
from tests.support.storage_faults import simulate_full_disk, simulate_locked_database, simulate_read_only_directory

STORAGE_FAULTS = [simulate_full_disk, simulate_read_only_directory, simulate_locked_database]


@pytest.fixture
def directory():
    """Yield a temporary directory outside `tmp_path`.

    `simulate_read_only_directory` switches to a user who has no permission to access `tmp_path`.
    """
    with tempfile.TemporaryDirectory() as temp_path:
        yield Path(temp_path)


@pytest.fixture
def game(directory, open_save_service, monkeypatch):
    """Yield a controller with one finished game and an active game in its third turn."""
    monkeypatch.setattr(saves_module, "RETRY_INTERVAL_S", 0.01)
    monkeypatch.setattr("maxiyatzy.storage.database.LOCK_TIMEOUT_S", 0.01)
    game = open_game(open_save_service(directory), 1)
    play_turns(game, 20)
    game.lifecycle.start_rematch()
    play_turns(game, 2)
    yield game
    game.repository.save_service.close()


def poll_repository_until(game, predicate):
    wait_until(lambda: game.repository.poll_results() or predicate())


def count_filled_rows(directory):
    return [len(saved_game["players"][0]["card"]) for saved_game in list_saved_games(directory)]


@pytest.mark.parametrize("inject_fault", STORAGE_FAULTS)
def test_failed_save_is_reported_and_retried_while_play_continues(game, directory, inject_fault):
    save_service = game.repository.save_service
    with inject_fault(directory):
        play_turns(game, 3)
        Preferences(save_service).update_settings(volume=2)
        assert get_notice_codes(save_service) == [NoticeCode.CANNOT_SAVE]
    poll_repository_until(game, lambda: NoticeCode.SAVING_RESUMED in get_notice_codes(save_service))
    assert (count_filled_rows(directory), save_service.read_contents().result().settings["volume"]) == ([5, 20], 2)
    assert save_service.failure is None


@pytest.mark.parametrize("inject_fault", STORAGE_FAULTS)
@pytest.mark.parametrize(("operation", "expected_row_counts"), [("erase", [0]), ("delete", [2])])
def test_failed_deletion_is_reported_and_retried(game, directory, inject_fault, operation, expected_row_counts):
    save_service = game.repository.save_service
    past_game = run_query(save_service, PastGamesQuery())[0]
    with inject_fault(directory):
        game.save_data.erase_all_data() if operation == "erase" else game.repository.delete_past_game(past_game.game_id)
        assert get_notice_codes(save_service) == [NoticeCode.CANNOT_SAVE, NoticeCode.DELETE_DELAYED]
    poll_repository_until(game, lambda: NoticeCode.SAVING_RESUMED in get_notice_codes(save_service))
    assert count_filled_rows(directory) == expected_row_counts


def test_close_returns_whether_all_writes_committed(game, directory, open_save_service):
    with simulate_full_disk(directory):
        play_turns(game, 1)
        assert not game.repository.save_service.close()
    assert open_save_service(directory).close()


def test_operation_future_completes_only_after_commit(game, directory):
    with simulate_full_disk(directory):
        commit_future = game.repository.save_service.submit_operation(WriteSettingsOperation({"volume": 1}))
        game.repository.save_service.wait_until_idle()
        assert not commit_future.done()
    poll_repository_until(game, commit_future.done)


def test_unsaved_daily_seed_counts_as_played_after_erase(game, directory):
    with simulate_full_disk(directory):
        game.lifecycle.start_game(build_daily_setup_for("Åsa"))
        play_turns(game, 1)
        game.save_data.erase_all_data()
        game.repository.save_service.wait_until_idle()
    poll_repository_until(game, lambda: not game.repository.save_service.failure)
    assert run_query(game.repository.save_service, SeedPlayedQuery(get_person_id("Åsa"), derive_daily_seed(TODAY)))
