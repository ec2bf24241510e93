import csv
import io
import json
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from maxiyatzy import __version__, cli
from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.cli import arguments as command_line
from maxiyatzy.cli.arguments import parse_arguments
from maxiyatzy.game.commands import ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games
from tests.support.app_harness import build_setup, commit_and_finish_throw, open_game, play_turns, run_sql
from tests.support.cli_process import run_cli_process


def assert_single_error_line(completed_process, expected_message):
    assert completed_process.returncode != 0
    assert len(completed_process.stderr.splitlines()) == 1, completed_process.stderr
    assert expected_message in completed_process.stderr


def test_version_flag_prints_version():
    assert run_cli_process("--version").stdout == f"maxiyatzy {__version__}\n"


def test_listing_missing_directory_does_not_create_it(tmp_path):
    assert run_cli_process("games", "--json", "--data-dir", tmp_path / "none").stdout == "[]\n"
    assert not (tmp_path / "none").exists()


def test_listing_matches_documented_format_while_game_is_open(open_save_service, tmp_path, capsys):
    save_service = open_save_service()
    game = open_game(save_service, find_seed_for_first_roll((4, 4, 4, 4, 1, 2)))
    for command in (ThrowDice(), ScoreRow("fours"), ThrowDice(), ToggleKeep(2)):
        game.dispatch_command(command)
        commit_and_finish_throw(game)
    for arguments in (
        ["games", "--json", "--data-dir", str(tmp_path)],
        ["--data-dir", str(tmp_path), "games", "--json"],
    ):
        assert cli.main(arguments) == 0
        (listed_game,) = json.loads(capsys.readouterr().out)
        keep_mask = [False, False, True, False, False, False]
        assert (
            listed_game.items()
            >= {"rules": "maxi", "finished": False, "dice": list(game.state.dice), "kept": keep_mask}.items()
        )
        (listed_player,) = listed_game["players"]
        assert (
            listed_player.items() >= {"name": "Player 1", "card": {"fours": 16}, "total": 16, "rolls_left": 4}.items()
        )
    cli.main(["games", "--data-dir", str(tmp_path)])
    assert "in progress  Player 1 16" in capsys.readouterr().out


def test_listing_corrupt_file_reports_it_without_modifying_it(tmp_path):
    (tmp_path / FILE_NAME).write_text("junk" * 100)
    assert_single_error_line(run_cli_process("games", "--json", "--data-dir", tmp_path), FILE_NAME)
    assert (tmp_path / FILE_NAME).read_text() == "junk" * 100


def test_listing_does_not_import_engine(tmp_path):
    assert "panda3d" not in run_cli_process("games", "--data-dir", tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["--colour"], "--colour"),
        (["--lang", "fr"], "en, da, de, fi, nb, sv"),
        (["--invite", "0.0.0.0"], "the game listens on one"),
        (["--challenge", "MXYZ4AAAA"], "needs a newer version"),
        (["--head-start", "Ann=40"], "it needs --players"),
        (["--players", "Ann,Bo", "--head-start", "Cy=40"], "'Cy' isn't among --players"),
        (["--players", "Ann,Bo", "--head-start", "Ann=-1"], "a name, = and 0 to"),
        (["--players", "Ann,Bo", "--head-start", "Ann=1,ann=2"], "named twice"),
        (["--seed", "-1"], "from 0 to"),
        (["--seed", "9" * 5000], "from 0 to"),
        (["--size", "big"], "1280x720"),
        (["--size", "99999x10"], "from 240 to 8192"),
        (["--quality", "ultra"], "ultra"),
        (["--data-dir", ""], "empty"),
        (["simulate", "--bot", "clever", "--games", "1"], "clever"),
        (["simulate", "--bot", "easy", "--games", "0"], "from 1 to"),
        (["simulate", "--bot", "easy", "--games", "1", "--rules", "chess"], "chess"),
        (["games", "--json", "--csv"], "not allowed with"),
        (["benchmark", "everything"], "no part 'everything'"),
    ],
)
def test_invalid_flag_prints_single_error_line(arguments, expected_message):
    assert_single_error_line(run_cli_process(*arguments), expected_message)


def test_head_start_flag_ignores_case_and_spacing():
    options = parse_arguments(["--players", "Åsa Li, Bo, bot:easy", "--head-start", " åsa  li = +40; BOT:easy=15, "])
    assert options.head_starts == ((0, 40), (2, 15))


def test_flag_values_ignore_case_and_spacing():
    options = parse_arguments(["--lang", " SV_fi", "--size", "800 × 600", "--seed", "1 000", "--quality", "Low"])
    assert (options.lang, options.size, options.seed, options.quality) == ("sv", (800, 600), 1000, "low")


@pytest.mark.parametrize("command", [[], ["benchmark"]])
def test_missing_display_prints_error_and_creates_no_save(tmp_path, command):
    if sys.platform != "linux":
        pytest.skip("only X11 can be without a display")
    assert_single_error_line(run_cli_process(*command, XDG_DATA_HOME=str(tmp_path / "saves")), "DISPLAY is not set")
    assert not (tmp_path / "saves").exists()


@pytest.mark.parametrize("separator", ",;")
def test_csv_has_row_per_player_and_escapes_formula_names(open_save_service, tmp_path, capsysbinary, separator):
    save_service = open_save_service()
    game = open_game(save_service)
    game.lifecycle.start_game(build_setup("=1+1", 'Åsa "Ö", jr', "007", "a;=2,@3", rules="yatzy"))
    play_turns(game, 60)
    assert cli.main(["games", "--csv", "--separator", separator, "--data-dir", str(tmp_path)]) == 0
    csv_bytes = capsysbinary.readouterr().out
    assert csv_bytes.startswith(b"\xef\xbb\xbf")
    csv_rows = list(csv.DictReader(io.StringIO(csv_bytes.decode("utf-8-sig"), newline=""), delimiter=separator))
    assert [csv_row["name"] for csv_row in csv_rows] == ["'=1+1", 'Åsa "Ö", jr', "'007", "a;'=2,'@3"]
    assert [int(csv_row["total"]) for csv_row in csv_rows] == [scorecard.total for scorecard in game.state.scorecards]
    assert (csv_rows[0]["chance"], csv_rows[0]["castle"]) == (str(game.state.scorecards[0].points_by_row["chance"]), "")


def test_simulate_is_reproducible_with_seed(capsys):
    def run_simulation(*seed_arguments):
        assert (
            cli.main(["simulate", "--bot", " Hard", "--games", "5", "--rules", "YATZY", "--json", *seed_arguments]) == 0
        )
        return json.loads(capsys.readouterr().out)

    first_summary = run_simulation()
    assert first_summary == run_simulation("--seed", str(first_summary["seed"])) != run_simulation()
    assert first_summary["mean"] == pytest.approx(
        sum(first_summary["rows"].values()) + 50 * first_summary["bonus_rate"], abs=0.1
    )
    assert first_summary["deviation"] > 0


def run_with_redirection(arguments, redirection):
    if sys.platform != "linux":
        pytest.skip("it needs /dev/full and a POSIX shell")
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "maxiyatzy", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "arguments", [["games"], ["games", "--csv"], ["advise", "123456"], ["--version"], ["--help"]], ids=" ".join
)
def test_full_stdout_prints_single_error_line(tmp_path, arguments):
    directory_arguments = ["--data-dir", tmp_path] * (arguments[0] == "games")
    assert_single_error_line(run_with_redirection([*arguments, *directory_arguments], ">/dev/full"), "No space left")


def test_closed_standard_stream_is_handled_without_traceback(tmp_path):
    assert_single_error_line(run_with_redirection(["advise", "--json"], "<&-"), "standard input is closed")
    assert_single_error_line(
        run_with_redirection(["games", "--data-dir", tmp_path], ">&-"), "standard output is closed"
    )
    assert run_with_redirection(["simulate", "--bot", "easy", "--games", 1, "--json"], "2>&-").stdout.startswith(
        '{"bot"'
    )


SIGINT_DURING_IMPORT_SCRIPT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs start with SIGINT ignored
sys.addaudithook(lambda event, details: event == "import" and details[0] == "{}" and signal.raise_signal(signal.SIGINT))
from maxiyatzy.cli import main
sys.exit(main(["advise"]))
"""


@pytest.mark.parametrize("module", ["argparse", "maxiyatzy.rules", "numpy"])
def test_sigint_during_import_exits_silently(module):
    command = [sys.executable, "-c", SIGINT_DURING_IMPORT_SCRIPT.format(module)]
    completed_process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (completed_process.returncode, completed_process.stderr) == (128 + signal.SIGINT, "")


def test_startup_skips_solver_and_server_imports_and_leaves_gc_enabled():
    script = "import gc, sys, maxiyatzy.cli; maxiyatzy.cli.load_subcommand([]); print(gc.isenabled(), *sys.modules)"
    gc_enabled_text, *module_names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert gc_enabled_text == "True"
    assert "maxiyatzy.app.windowed" in module_names
    assert {"numpy", "websockets", "simplepbr"}.isdisjoint(module_names)


@pytest.mark.parametrize(
    ("arguments", "expected_warning"),
    [
        (["--seed", "3", "games"], "--seed has no effect on games"),
        (["--lang", "fi", "advise"], "--lang has no effect on advise"),
        (["--data-dir", "x", "advise"], "--data-dir has no effect on advise"),
        (["--size", "800x600", "benchmark"], "--size has no effect on benchmark"),
        (["--quality", "low", "benchmark"], "--quality has no effect on benchmark"),
        (["games", "--json", "--separator", ";"], "--separator has no effect without --csv"),
        (["advise", "--rules", "yatzy", "--rules", "maxi"], "--rules is given more than once"),
        (["--data-dir", "x", "games", "--data-dir", "y"], "--data-dir is given more than once"),
    ],
)
def test_ineffective_flag_prints_warning(capsys, arguments, expected_warning):
    parse_arguments(arguments)
    assert expected_warning in capsys.readouterr().err


def test_effective_flags_print_no_warning(capsys):
    options = parse_arguments(["--seed", "3", "simulate", "--bot", "easy", "--games", "1", "--rules", "Classic Maxi"])
    parse_arguments(["--data-dir", "x", "games", "--csv", "--separator", ";"])
    parse_arguments(["--lang", "fi", "--seed", "3", "--size", "800x600", "--quality", "low", "--data-dir", "x"])
    assert (options.seed, options.rules.id, capsys.readouterr().err) == (3, "maxi-classic", "")


def test_text_listing_uses_local_date(tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows doesn't read TZ")
    write_history(tmp_path, 1)  # started at 2020-01-01 00:00 UTC
    assert run_cli_process("games", "--data-dir", tmp_path, TZ="XXX+5").stdout.startswith("2019-12-31 ")


def test_game_scan_holds_no_lock_between_games_and_yields_all(tmp_path):
    write_history(tmp_path, 230)
    start_times = []
    with closing(sqlite3.connect(tmp_path / FILE_NAME, timeout=0, isolation_level=None)) as writer_connection:
        for saved_game in iter_all_games(tmp_path):
            writer_connection.executescript("BEGIN EXCLUSIVE; COMMIT")
            start_times.append(saved_game.started_at)
    assert start_times == sorted(set(start_times), reverse=True)
    assert len(start_times) == 230


def duplicate_saved_games(directory, multiplier):
    copies_sql = (
        f"(WITH RECURSIVE n(copy) AS (SELECT 1 UNION SELECT copy + 1 FROM n LIMIT {multiplier - 1}) SELECT copy FROM n)"
    )
    for table_name in ("games", "seats"):
        id_column, *non_id_columns = (
            name for (name,) in run_sql(directory, "SELECT name FROM pragma_table_info(?)", table_name)
        )
        select_list_sql = ", ".join([f"{id_column} || '-' || copy", *non_id_columns])
        run_sql(directory, f"INSERT INTO {table_name} SELECT {select_list_sql} FROM {table_name}, {copies_sql}")


@pytest.mark.slow
@pytest.mark.parametrize("format_flag", ["--csv", "--json"])
def test_listing_100000_games_stays_under_80_mb_during_saves(open_save_service, tmp_path, format_flag):
    write_history(tmp_path, 50)
    duplicate_saved_games(tmp_path, 2000)
    save_service = open_save_service()
    game = open_game(save_service)
    command = [sys.executable, "-m", "maxiyatzy", "games", format_flag, "--data-dir", tmp_path]
    with (tmp_path / "listed").open("wb") as output_file, subprocess.Popen(command, stdout=output_file) as process:
        peak_memory_kb, max_save_duration_s = 0, 0
        while process.poll() is None:
            proc_status_text = Path(f"/proc/{process.pid}/status").read_text()
            peak_memory_kb = max([peak_memory_kb, *map(int, re.findall(r"VmHWM:\s*(\d+)", proc_status_text))])
            start_time_s = time.perf_counter()
            game.repository.save_game(game.saved_game)
            save_service.wait_until_idle()
            max_save_duration_s = max(max_save_duration_s, time.perf_counter() - start_time_s)
            time.sleep(0.05)
    print(
        f"\n{format_flag}: {peak_memory_kb / 1024:.0f} MB at most; the longest save took "
        f"{max_save_duration_s * 1000:.0f} ms"
    )
    assert (process.returncode, list(save_service.notices)) == (0, [])
    assert 0 < peak_memory_kb < 80 * 1024
    assert (tmp_path / "listed").read_bytes().count(b"Player 1") in (100_000, 100_001)


@pytest.mark.parametrize("arguments", [["simulate", "--rules", "TEXT"], ["--rules", "TEXT", "simulate"]])
def test_simulate_accepts_ruleset_text_and_prints_canonical_form(capsys, arguments):
    expanded_arguments = [argument.replace("TEXT", "Yatzy, bonus=50@42, order=FORCED") for argument in arguments]
    assert cli.main([*expanded_arguments, "--bot", "easy", "--games", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"] == "yatzy,order=forced,bonus=50@42"


def test_invalid_rules_flag_prints_error_and_creates_no_save(tmp_path):
    assert_single_error_line(
        run_cli_process("--data-dir", tmp_path / "saves", "--rules", "maxi,without=sixes"), "without takes lower"
    )
    assert not (tmp_path / "saves").exists()


@pytest.mark.parametrize(
    ("players", "expected_message"),
    [
        (",".join("abcdefghi"), "9 seats"),
        ("Åsa,bot:wizard", "'bot:wizard' is an unknown bot"),
        ("Åsa,bot", "bot:easy, bot:medium"),
        ("Åsa,,Bo", "seat 2 has no name"),
        ("", "seat 1 has no name"),
        ("Anna Lena,annalena", "named twice"),
        ("x" * 21, "longer than 20"),
        ("x" * 100_000, "longer than 1000"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_players_flag_prints_cause_and_creates_no_save(tmp_path, capsys, players, expected_message):
    with pytest.raises(SystemExit, match="2"):
        command_line.parse_arguments(["--data-dir", str(tmp_path), "--players", players])
    (error_line,) = capsys.readouterr().err.splitlines()
    assert (expected_message in error_line, list(tmp_path.iterdir())) == (True, [])
