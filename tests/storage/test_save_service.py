import sqlite3
from contextlib import closing
from datetime import date

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.commands import ThrowDice, ToggleKeep
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.storage import database, results
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games
from maxiyatzy.storage.queries import DailyTotalsQuery, PastGamesQuery, PreviousBestQuery, ResultHistoryQuery
from maxiyatzy.storage.schema import FORMAT_VERSION
from tests.support.app_harness import (
    build_setup,
    commit_and_finish_throw,
    flush_storage,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY
from tests.support.storage_faults import simulate_locked_database


def test_dice_keep_mask_and_scorecard_survive_restart(open_save_service):
    save_service = open_save_service()
    game = open_game(save_service, seed=3)
    play_turns(game, 2)
    for command in (ThrowDice(), ThrowDice(), ToggleKeep(1), ToggleKeep(4)):
        game.dispatch_command(command)
        commit_and_finish_throw(game)
    resumed_game = open_game(open_save_service(), seed=99)
    assert resumed_game.state == game.state
    assert (resumed_game.current_snapshot.kept, resumed_game.state.rolls_left) == (
        (False, True, False, False, True, False),
        5,
    )


def test_finished_games_are_stored_and_determine_previous_best(open_save_service, tmp_path):
    game_totals = []
    for seed in (1, 2, 3):
        save_service = open_save_service()
        game = open_game(save_service, seed)
        assert run_query(save_service, PreviousBestQuery(game.saved_game, 0)) == max(game_totals, default=None)
        play_turns(game, 20)
        game_totals.append(game.state.scorecard.total)
    assert [game["players"][0]["total"] for game in list_saved_games(tmp_path)] == game_totals[::-1]


def test_every_format_version_has_fixture_file():
    assert {path.name for path in SAVE_FIXTURES_DIRECTORY.glob("format-?.db")} == {
        f"format-{version}.db" for version in range(1, FORMAT_VERSION + 1)
    }


def test_format_1_save_loads_without_data_loss(open_save_service, tmp_path):
    (tmp_path / FILE_NAME).write_bytes((SAVE_FIXTURES_DIRECTORY / "format-1.db").read_bytes())
    save_service = open_save_service()
    game = open_game(save_service)
    assert get_notice_codes(save_service) == []
    assert Preferences(save_service).current == Settings(
        language="fi",
        hints="off",
        fullscreen=True,
        quality="low",
        speed="fast",
        dice_colour="plum",
        volume=2,
        muted=True,
        knows_grab=True,
        knows_keep=True,
        knows_write=True,
    )
    assert (game.state.dice, game.current_snapshot.kept, game.state.rolls_left) == (
        (1, 5, 3, 3, 6, 4),
        (True, False, True, False, False, True),
        7,
    )
    assert game.state.scorecard.points_by_row == {"ones": 0, "twos": 6, "threes": 3}
    assert run_query(save_service, PreviousBestQuery(game.saved_game, 0)) == 96
    assert [(saved_game["finished"], saved_game["seed"]) for saved_game in list_saved_games(tmp_path)] == [
        (False, 2),
        (True, 1),
    ]
    assert run_sql(tmp_path, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    with closing(sqlite3.connect(tmp_path / f"{FILE_NAME}.format-1")) as backup_connection:
        assert backup_connection.execute("SELECT total FROM players ORDER BY total").fetchall() == [(9,), (96,)]


def test_listing_games_does_not_migrate_old_format(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(original_bytes := (SAVE_FIXTURES_DIRECTORY / "format-1.db").read_bytes())
    assert len(list_saved_games(tmp_path)) == 2
    assert [file_path.read_bytes() for file_path in tmp_path.iterdir()] == [original_bytes]


def test_format_2_save_loads_without_data_loss(open_save_service, tmp_path):
    (tmp_path / FILE_NAME).write_bytes((SAVE_FIXTURES_DIRECTORY / "format-2.db").read_bytes())
    save_service = open_save_service()
    game = open_game(save_service)
    assert (
        get_notice_codes(save_service),
        Preferences(save_service).current.text_size,
        Preferences(save_service).current.hints,
    ) == (
        [],
        125,
        "coach",
    )
    assert game.setup == build_setup("Åsa 李", "hard", rules="yatzy", seed=5)
    assert (
        game.state.current_seat,
        bool(game.saved_game.assisted_seats),
        game.repository.suspended_games[0].load_game().log.setup.day,
    ) == (
        1,
        True,
        date(2026, 12, 25),
    )
    assert NewGameConfig.from_settings(Preferences(save_service).current, game.people).players == game.setup.players
    assert run_query(save_service, DailyTotalsQuery(get_person_id("Bo"))) == {
        date(2026, 12, 24): 73,
        date(2026, 12, 25): None,
    }
    assert [(past_game.rules, past_game.is_replay) for past_game in run_query(save_service, PastGamesQuery())] == [
        ("maxi-classic", True),
        ("maxi", False),
    ]
    assert [
        game_result.accuracy
        for game_result in run_query(save_service, ResultHistoryQuery(ScoreCategory("maxi"), get_person_id("Bo")))
    ] == [0.5]


def test_settings_survive_restart(open_save_service):
    save_service = open_save_service()
    Preferences(save_service).update_settings(language="sv", hints="off", fullscreen=True)
    save_service.close()
    assert Preferences(open_save_service()).current == Settings(language="sv", hints="off", fullscreen=True)


@pytest.mark.parametrize(("name", "value"), [("volume", "99"), ("volume", "true"), ("hints", "{"), ("gone", "1")])
def test_invalid_stored_setting_falls_back_to_default(open_save_service, tmp_path, name, value):
    open_save_service().close()
    run_sql(tmp_path, "INSERT INTO settings VALUES (?, ?), ('muted', 'true')", name, value)
    assert Preferences(open_save_service()).current == Settings(language="en", muted=True)


def test_unwritable_directory_does_not_block_play_and_saving_resumes(open_save_service, tmp_path):
    blocked_path = tmp_path / "åäö x"
    blocked_path.write_text("")
    save_service = open_save_service(blocked_path)
    game = open_game(save_service)
    play_turns(game, 2)
    assert (get_notice_codes(save_service), game.state.turn) == ([NoticeCode.CANNOT_SAVE], 2)
    blocked_path.unlink()
    play_turns(game, 1)
    assert get_notice_codes(save_service) == [NoticeCode.CANNOT_SAVE, NoticeCode.SAVING_RESUMED]
    assert open_game(open_save_service(blocked_path)).state == game.state


@pytest.mark.parametrize(
    "corrupt", [lambda file_bytes: b"not a database" * 99, lambda file_bytes: file_bytes[:5000]], ids=["junk", "cut"]
)
def test_corrupt_file_is_quarantined_unchanged(open_save_service, tmp_path, corrupt):
    corrupt_bytes = corrupt((SAVE_FIXTURES_DIRECTORY / "format-1.db").read_bytes())
    for copy_number in (1, 2):
        (tmp_path / FILE_NAME).write_bytes(corrupt_bytes)
        save_service = open_save_service()
        play_turns(open_game(save_service), 1)
        assert get_notice_codes(save_service) == [NoticeCode.FILE_QUARANTINED]
        assert (tmp_path / f"{FILE_NAME}.damaged-{copy_number}").read_bytes() == corrupt_bytes
        assert len(list_saved_games(tmp_path)) == 1
        save_service.close()


def test_newer_format_file_is_not_modified(open_save_service, tmp_path):
    open_save_service().close()
    run_sql(tmp_path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    original_bytes = (tmp_path / FILE_NAME).read_bytes()
    save_service = open_save_service()
    play_turns(open_game(save_service), 1)
    save_service.close()
    assert get_notice_codes(save_service) == [NoticeCode.NEWER_FORMAT]
    assert (tmp_path / FILE_NAME).read_bytes() == original_bytes


@pytest.mark.parametrize("assignment", ["moves = 'score ones'", "moves = x'00'", "rules = 'chess'", "kept = '1'"])
def test_unreadable_game_is_retained_and_hides_no_other_game(open_save_service, tmp_path, assignment):
    (tmp_path / FILE_NAME).write_bytes((SAVE_FIXTURES_DIRECTORY / "format-1.db").read_bytes())
    run_sql(tmp_path, f"UPDATE games SET {assignment} WHERE finished IS NULL")
    save_service = open_save_service()
    open_game(save_service)
    assert get_notice_codes(save_service) == [NoticeCode.UNREADABLE_GAME]
    assert sorted(isinstance(game, UnreadableGame) for game in iter_all_games(tmp_path)) == [False, False, True]


def test_game_locked_at_startup_is_found_on_refresh(open_save_service, tmp_path):
    play_turns(open_game(open_save_service()), 10)
    with simulate_locked_database(tmp_path):
        save_service = open_save_service()
    game = open_game(save_service)
    game.repository.refresh_suspended_games()
    flush_storage(game)
    assert [saved_game.load_game().log.state.turn for saved_game in game.repository.suspended_games] == [10]


@pytest.mark.waits_for_the_disk
def test_connection_enables_synchronous_extra_and_fullfsync(tmp_path):
    with database.open_connection(tmp_path / FILE_NAME) as connection:
        pragma_values = [
            connection.execute(f"PRAGMA {pragma_name}").fetchone()[0] for pragma_name in ("synchronous", "fullfsync")
        ]
    assert pragma_values == [3, 1]


def test_packed_points_support_large_values_and_keep_single_byte_format():
    assert results.unpack_points(results.pack_points([0, 127, 128, 1250])) == (0, 127, 128, 1250)
    assert results.pack_points([0, 36, 100]) == bytes([0, 36, 100])
