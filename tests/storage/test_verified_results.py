"""Tests of the checksum that lets a listing, an export and an import skip the replay of a game."""

import shutil

import pytest

from maxiyatzy.entities import raw_game
from maxiyatzy.entities.game_summary import summarize_game
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games, iter_game_summaries
from tests.support.app_harness import run_sql
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY, finish_games


@pytest.mark.parametrize("fixture_path", sorted(SAVE_FIXTURES_DIRECTORY.iterdir()), ids=lambda path: path.stem)
def test_summaries_of_upgraded_save_equal_those_of_replayed_games(open_save_service, tmp_path, fixture_path):
    shutil.copy(fixture_path, tmp_path / FILE_NAME)
    open_save_service()
    assert list(iter_game_summaries(tmp_path)) == list(map(summarize_game, iter_all_games(tmp_path)))
    assert run_sql(tmp_path, "SELECT id FROM games WHERE finished IS NOT NULL AND checksum IS NULL") == []


def test_verified_game_is_listed_exported_and_imported_without_replay(computer_device, phone_device, monkeypatch):
    computer_device.start_game("Åsa", "Bo", rules="yatzy")
    computer_device.finish_game()
    replayed_rows, original_parse = [], raw_game._parse_game
    monkeypatch.setattr(
        raw_game, "_parse_game", lambda *arguments: replayed_rows.append(arguments[0]) or original_parse(*arguments)
    )
    progress_counts = []
    phone_device.game.repository.import_listener = lambda *counts: progress_counts.append(counts)
    for _ in range(2):
        phone_device.import_save(computer_device.export_save())
    assert len(list(iter_game_summaries(computer_device.directory))) == 1
    assert computer_device.game.saved_game.id not in [game_row[0] for game_row in replayed_rows]
    assert (progress_counts, phone_device.list_games()) == ([(1, 1)] * 2, computer_device.list_games())


def test_changed_result_or_move_makes_listing_replay_game(tmp_path):
    finish_games(tmp_path, 1)
    expected_summaries = list(iter_game_summaries(tmp_path))
    run_sql(tmp_path, "UPDATE games SET moves = replace(moves, 'chance', 'chanse')")
    assert list(map(type, iter_game_summaries(tmp_path))) == [UnreadableGame]
    run_sql(tmp_path, "UPDATE games SET moves = replace(moves, 'chanse', 'chance')")
    run_sql(tmp_path, "UPDATE results SET total = total + 1")
    assert list(iter_game_summaries(tmp_path)) == expected_summaries
