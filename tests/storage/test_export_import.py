"""Tests of export and import, from the command line and from the UI."""

import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from maxiyatzy import cli
from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.entities.import_summary import ImportReport
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.rules.game_log import Challenge
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.queries import DailyTotalsQuery
from maxiyatzy.storage.schema import FORMAT_VERSION
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    build_setup,
    finish_game,
    flush_storage,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.input_drivers import PointerDriver
from tests.support.page_driver import open_page_driver
from tests.support.random_games import generate_random_game
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY


@pytest.fixture
def run_cli(capsys):
    def run_main(*arguments):
        exit_code = cli.main(list(map(str, arguments)))
        captured_output = capsys.readouterr()
        return exit_code, captured_output.out + captured_output.err

    return run_main


@pytest.fixture
def transfer_save(run_cli, tmp_path):
    def export_and_import(source_directory_name, target_directory_name):
        assert run_cli("export", tmp_path / "trip", "--data-dir", tmp_path / source_directory_name)[0] == 0
        exit_code, cli_output = run_cli("import", tmp_path / "trip", "--data-dir", tmp_path / target_directory_name)
        assert exit_code == 0, cli_output
        return cli_output.strip()

    return export_and_import


@pytest.fixture
def play_game(open_save_service, tmp_path):
    def play_game_in_directory(directory_name, setup=None, turn_count=None, new_name=None):
        save_service = open_save_service(tmp_path / directory_name)
        game = open_game(save_service)
        game.lifecycle.start_game(setup) if setup else None
        play_turns(game, turn_count) if turn_count else finish_game(game)
        if new_name:
            game.people.update_person(game.people.active_people[0], name=new_name)
        save_service.close()
        return game

    return play_game_in_directory


def list_player_names(directory):
    return [[player["name"] for player in saved_game["players"]] for saved_game in list_saved_games(directory)]


def test_import_adds_games_and_is_idempotent(play_game, transfer_save, tmp_path):
    play_game("a", build_setup("Åsa", "Bo", rules="yatzy"))
    play_game("b", build_setup("åsa ", rules="yatzy", seed=2))
    assert [transfer_save("a", "b"), transfer_save("a", "b")] == [
        "Added 1 game and 1 person.",
        "Added 0 games and 0 people.",
    ]
    assert (
        len({player["person"] for saved_game in list_saved_games(tmp_path / "b") for player in saved_game["players"]})
        == 2
    )
    assert list_saved_games(tmp_path / "a")[0]["players"][1] == list_saved_games(tmp_path / "b")[1]["players"][1]


def test_import_separates_default_name_people_and_tracks_renames(play_game, transfer_save, tmp_path):
    play_game("a", build_setup("Player 1", rules="yatzy"), new_name="Åsa")
    play_game("b", build_setup("Player 1", rules="yatzy", seed=2), new_name="Bo")
    transfer_save("a", "b")
    assert sorted(list_player_names(tmp_path / "b")) == [["Bo"], ["Åsa"]]
    play_game("a", build_setup("Player 1", rules="yatzy", seed=3), new_name="Åsa L")
    assert transfer_save("a", "b") == "Added 1 game and 0 people.\nÅsa is now called Åsa L."
    assert sorted(list_player_names(tmp_path / "b")) == [["Bo"], ["Åsa L"], ["Åsa L"]]


def test_import_keeps_same_name_opponents_separate(play_game, transfer_save, tmp_path):
    play_game("a", build_setup("Cy", "Di", rules="yatzy"))
    run_sql(tmp_path / "a", "UPDATE people SET name = 'CY' WHERE name = 'Di'")
    play_game("b", build_setup("cy", rules="yatzy", seed=2))
    assert transfer_save("a", "b") == "Added 1 game and 1 person."
    assert sorted(list_player_names(tmp_path / "b")) == [["cy"], ["cy", "CY"]]


def test_import_keeps_copy_with_more_moves(play_game, transfer_save, tmp_path):
    play_game("a", build_setup("Åsa"), turn_count=2)
    transfer_save("a", "b")
    advanced_game = play_game("b", turn_count=3)
    assert transfer_save("a", "b") == "Added 0 games and 0 people."
    assert transfer_save("b", "a").endswith("1 game was further on in the file.")
    assert [saved_game["players"][0]["card"] for saved_game in list_saved_games(tmp_path / "a")] == [
        advanced_game.state.scorecard.points_by_row
    ]


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_import_keeps_earlier_first_attempt(play_game, transfer_save, open_save_service, tmp_path, order):
    first_game, _second_game = (play_game(directory_name, build_daily_setup_for("Åsa")) for directory_name in order)
    transfer_save("a", "b")
    assert [saved_game["replayed"] for saved_game in list_saved_games(tmp_path / "b")] == [True, False]
    assert run_query(
        open_save_service(tmp_path / "b"), DailyTotalsQuery(first_game.current_snapshot.current_player.person)
    ) == {TODAY: first_game.state.scorecard.total}


def test_export_omits_secrets_and_device_settings(play_game, transfer_save, open_save_service, tmp_path):
    game = play_game("a", build_setup("Åsa", rules="yatzy"))
    with open_page_driver(tmp_path / "a") as page_driver:
        page_driver.session.preferences.update_settings(invitation="SECRET-KEY", window="1,2,3,4", hints="coach")
        page_driver.session.repository.save_replies(
            (Challenge(generate_random_game(game.setup.rules, 1, "Bo")),), "then"
        )
    transfer_save("a", "b")
    assert b"SECRET-KEY" not in (tmp_path / "trip").read_bytes()
    stored_settings = open_save_service(tmp_path / "b").initial_contents.settings
    assert (
        stored_settings["hints"],
        "window" in stored_settings,
        list_saved_games(tmp_path / "b")[0]["replies"][0]["name"],
    ) == (
        "coach",
        False,
        "Bo",
    )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_import_reads_every_format_without_modifying_source(run_cli, tmp_path, version):
    (tmp_path / "old").mkdir()
    source_path = shutil.copy(SAVE_FIXTURES_DIRECTORY / f"format-{version}.db", tmp_path / "old" / FILE_NAME)
    assert run_cli("import", source_path, "--data-dir", tmp_path / "new")[0] == 0
    assert list_saved_games(tmp_path / "new") == [
        saved_game
        for saved_game in list_saved_games(tmp_path / "old")
        if saved_game["dice"] or saved_game["players"][0]["card"] or saved_game["entered"]
    ]
    assert source_path.read_bytes() == (SAVE_FIXTURES_DIRECTORY / f"format-{version}.db").read_bytes()


def build_sql_corrupter(statement):
    def execute_statement(database_path):
        with closing(sqlite3.connect(database_path)) as connection, connection:
            connection.execute(statement)

    return execute_statement


def extend_file_past_size_limit(file_path):
    with file_path.open("r+b") as stream:
        stream.truncate(500_000_001)


@pytest.mark.parametrize(
    ("corrupt", "expected_message"),
    [
        (lambda file_path: file_path.unlink(), "can't be read"),
        (lambda file_path: file_path.write_text("hello"), "not a Maxi Yatzy"),
        (lambda file_path: file_path.write_bytes(file_path.read_bytes()[:9000]), "it is damaged or cut short. Nothing"),
        (build_sql_corrupter("DROP TABLE games"), "not a Maxi Yatzy"),
        (build_sql_corrupter("CREATE TRIGGER t AFTER UPDATE ON games BEGIN SELECT 1; END"), "not a Maxi Yatzy"),
        (build_sql_corrupter("PRAGMA user_version = 99"), "newer version"),
        (
            build_sql_corrupter("UPDATE games SET moves = moves || 'x' WHERE rowid = (SELECT max(rowid) FROM games)"),
            "damaged",
        ),
        (extend_file_past_size_limit, "over 500 MB"),
    ],
)
def test_invalid_import_is_rejected_without_changes(play_game, run_cli, tmp_path, corrupt, expected_message):
    for seed in (1, 2):
        play_game("a", build_setup("Åsa", rules="yatzy", seed=seed))
    play_game("b", build_setup("Bo", rules="yatzy"))
    contents_before_import = list_saved_games(tmp_path / "b"), run_sql(tmp_path / "b", "SELECT * FROM people")
    run_cli("export", tmp_path / "trip", "--data-dir", tmp_path / "a")
    corrupt(tmp_path / "trip")
    exit_code, cli_output = run_cli("import", tmp_path / "trip", "--data-dir", tmp_path / "b")
    assert (exit_code, expected_message in cli_output, cli_output.count("\n")) == (1, True, 1), cli_output
    assert (list_saved_games(tmp_path / "b"), run_sql(tmp_path / "b", "SELECT * FROM people")) == contents_before_import


def test_import_backs_up_previous_save(play_game, transfer_save, tmp_path):
    play_game("a", build_setup("Åsa", rules="yatzy"))
    play_game("b", build_setup("Bo"), turn_count=1)
    transfer_save("a", "b")
    shutil.copy(tmp_path / "b" / f"{FILE_NAME}.backup", tmp_path / FILE_NAME)
    assert list_player_names(tmp_path) == [["Bo"]]


def test_export_onto_save_file_is_rejected(play_game, run_cli, tmp_path):
    play_game("a", build_setup("Åsa"), turn_count=1)
    assert run_cli("export", tmp_path / "a" / FILE_NAME, "--data-dir", tmp_path / "a")[0] == 1


@pytest.mark.parametrize("file_name", [FILE_NAME, f"{FILE_NAME}.backup", "renamed save"])
def test_export_onto_another_save_file_is_rejected(play_game, run_cli, tmp_path, file_name):
    for directory_name in "ab":
        play_game(directory_name, build_setup("Åsa"), turn_count=1)
    target_path = (tmp_path / "b" / FILE_NAME).rename(tmp_path / "b" / file_name)
    original_bytes = target_path.read_bytes()
    exit_code, cli_output = run_cli("export", target_path, "--data-dir", tmp_path / "a")
    assert (exit_code, "it is a save file" in cli_output, target_path.read_bytes()) == (1, True, original_bytes)


def test_import_command_reports_diverged_restored_and_unmerged_entries(computer_device, phone_device, run_cli):
    computer_device.start_game("Åsa", "Bo")
    computer_device.play_turns(2)
    computer_device.start_game("Åsa", rules="yatzy")
    computer_device.play_turns(1)
    phone_device.import_save(computer_device.export_save())
    phone_device.start_game("Player 1")
    phone_device.play_turns(1)
    phone_device.game.lifecycle.resume_game(phone_device.game.repository.suspended_games[-1])
    flush_storage(phone_device.game)
    phone_device.play_turns(1, row_index=-1)
    computer_device.delete_active_game()
    computer_device.game.lifecycle.resume_game(computer_device.game.repository.suspended_games[0])
    flush_storage(computer_device.game)
    computer_device.play_turns(1)
    computer_device.remove_person("Bo")
    computer_device.start_game("Cy")
    computer_device.play_turns(1)
    assert run_cli("import", phone_device.export_save(), "--data-dir", computer_device.directory)[1].splitlines() == [
        "Added 3 games and 2 people.",
        "Played differently on two devices, so both copies are kept, one as a replay: 2026-12-25 Åsa, Bo",
        "A deleted game is back: 2026-12-25 Åsa",
        "A removed person is back: Bo",
        "Player 1 from the file is kept apart from the people here. Merge, under Players, joins two.",
    ]


def test_ui_import_finds_export_and_advances_active_game(start_app, play_game, transfer_save, tmp_path):
    play_game("here", build_setup("Åsa"), turn_count=1)
    transfer_save("here", "there")
    source_harness = start_app(tmp_path / "there", fps=10)
    play_turns(source_harness.game, 2)
    PointerDriver(source_harness, None).press_targets("menu", "settings", "tab device", "transfer", "export")
    assert "1 game is saved in" in " ".join(source_harness.get_texts())
    target_harness = start_app(tmp_path / "here", fps=10)
    PointerDriver(target_harness, None).press_targets("menu", "settings", "tab device", "transfer", "file 0")
    assert "Games that were further on in the file: 1" in target_harness.get_texts()
    play_turns(target_harness.game, 1)
    assert (
        target_harness.game.state.turn,
        len(list_saved_games(tmp_path / "here")),
        target_harness.game.saved_game.is_replay,
    ) == (4, 1, False)


def test_pasted_import_path_accepts_quotes_and_file_uri(play_game, tmp_path):
    play_game("å b", build_setup("Åsa"), turn_count=1)
    save_path = tmp_path / "å b" / FILE_NAME
    for index, clipboard_text in enumerate((f' "{save_path}"\n', save_path.as_uri())):
        with open_page_driver(tmp_path / str(index)) as page_driver:
            page_driver.clipboard = clipboard_text
            page_driver.open_route(ExportImportRoute())
            page_driver.press_controls("paste")
            assert page_driver.page.body[0].text == "Games added: 1"


def test_pasted_file_uri_loses_slash_before_drive_letter(tmp_path):
    with open_page_driver(tmp_path) as page_driver:
        page_driver.clipboard = "file:///C:/My%20games/a.maxiyatzy"
        page_driver.open_route(ExportImportRoute())
        page_driver.press_controls("paste")
        assert page_driver.route.path.as_posix() == "C:/My games/a.maxiyatzy"


def test_import_of_own_save_file_adds_nothing_and_saving_continues(computer_device):
    computer_device.play_turns(1)
    import_summary = computer_device.import_save(computer_device.directory / FILE_NAME)
    computer_device.play_turns(1)
    assert (import_summary.added_game_count, len(computer_device.list_games()[0]["players"][0]["card"])) == (0, 2)


def test_import_path_with_unknown_home_directory_is_usage_error(capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["import", "~no-such-user/games"])
    assert "there is no home folder" in capsys.readouterr().err


@pytest.mark.parametrize("value", ["text", b"\xff", 2**63 - 1])
@pytest.mark.parametrize(
    "table",
    [
        "games",
        "seats",
        "results",
        "people",
        "person_keys",
        "days",
        "tries",
        "answers",
        "entered_results",
        "shared_results",
    ],
)
def test_import_with_invalid_value_in_any_column_completes_or_is_rejected(create_device, tmp_path, table, value):
    valid_path = SAVE_FIXTURES_DIRECTORY / ("format-9.db" if table.endswith("results") else "format-8.db")
    device = create_device("local")
    device.import_save(valid_path)
    with closing(sqlite3.connect(valid_path)) as connection:
        column_names = [column_info[1] for column_info in connection.execute(f"PRAGMA table_info({table})")]
    for column_name in column_names:
        invalid_path = shutil.copy(valid_path, tmp_path / "invalid")
        with closing(sqlite3.connect(invalid_path)) as connection, connection:
            connection.execute(
                f"UPDATE {table} SET {column_name} = ? WHERE rowid = (SELECT min(rowid) FROM {table})", (value,)
            )
        commit_future = device.game.save_data.import_save_file(invalid_path, ImportReport())
        flush_storage(device.game)
        assert (commit_future.done(), device.save_service.failure) == (True, None), column_name


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_import_memory_does_not_grow_from_1000_to_10000_games(tmp_path):
    program = "import sys; from maxiyatzy import cli; cli.main(sys.argv[1:]); print(open('/proc/self/status').read())"
    peak_memories_mb = []
    for game_count in (1000, 10_000):
        write_history(tmp_path / str(game_count), game_count)
        arguments = ["import", tmp_path / str(game_count) / FILE_NAME, "--data-dir", tmp_path / f"new {game_count}"]
        start_time_s = time.perf_counter()
        process_output = subprocess.run(
            [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
        ).stdout
        peak_memories_mb.append(int(re.search(r"VmHWM:\s*(\d+)", process_output)[1]) / 1000)
        print(
            f"\n{process_output.splitlines()[0]} {time.perf_counter() - start_time_s:.1f} s, "
            f"{peak_memories_mb[-1]:.0f} MB"
        )
        assert process_output.startswith(f"Added {game_count} games")
    assert peak_memories_mb[1] < peak_memories_mb[0] + 5
