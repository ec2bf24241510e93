"""Process-kill, crash-recovery and soak tests that run the game as a subprocess."""

import json
import random
import signal
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from maxiyatzy.app.crash_detection import GraphicsCrashDetector
from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.app_harness import run_sql
from tests.support.polling import wait_until

RAISE_ON_HINT_SCRIPT = """
import sys
from maxiyatzy import cli
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
GameScreen.perform_shortcut = lambda *_: 1 / 0
sys.exit(cli.main())
"""


def start_program(desktop, program_name, *arguments):
    command = [sys.executable, "-m", f"tests.support.programs.{program_name}", *map(str, arguments)]
    return subprocess.Popen(command, env=desktop.environment, cwd=ROOT_DIRECTORY, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("kill_count", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_kill_loses_no_displayed_move(desktop, tmp_path, kill_count):
    rng, displayed_moves = random.Random(kill_count), {}
    for _ in range(kill_count):
        with start_program(desktop, "play_until_killed", tmp_path) as process:
            assert process.stdout.readline() == "\n"
            output_lines = [process.stdout.readline() for _ in range(rng.randrange(3) if kill_count > 4 else 2)]
            time.sleep(rng.uniform(0, 1))  # randomizes the kill time within the next move
            assert process.poll() is None
            process.kill()
            for line in (*output_lines, *process.stdout):
                start_timestamp, *moves = line.strip().split("|")
                displayed_moves[start_timestamp] = moves
        assert run_sql(tmp_path, "PRAGMA integrity_check") == [("ok",)]
        stored_moves = dict(run_sql(tmp_path, "SELECT started, moves FROM games"))
        for start_timestamp, moves in displayed_moves.items():
            assert stored_moves[start_timestamp].splitlines()[: len(moves)] == moves
    print(f"\n{sum(map(len, displayed_moves.values()))} moves in {len(displayed_moves)} games")
    assert sum(map(len, displayed_moves.values())) >= kill_count / 4
    assert not list(tmp_path.glob("*damaged*"))


def test_unhandled_exception_is_logged_and_shown_and_restart_resumes(desktop, launch_game, tmp_path, monkeypatch):
    monkeypatch.setitem(desktop.environment, "XDG_STATE_HOME", str(tmp_path / "state"))
    game_process = launch_game(program=(sys.executable, "-c", RAISE_ON_HINT_SCRIPT))
    game_process.press_keys("space")
    saved_game, initial_brightness = (
        wait_until(lambda: game_process.saved_game["dice"] and game_process.saved_game),
        game_process.capture_screenshot()[:, :100].mean(),
    )
    game_process.press_keys("h")
    wait_until(lambda: game_process.capture_screenshot()[:, :100].mean() < initial_brightness * 0.6)
    (log_path,) = (tmp_path / "state").rglob("*.log")
    assert "ZeroDivisionError" in log_path.read_text()
    (error_message,) = game_process.stderr_lines
    assert str(log_path) in error_message
    wait_until(lambda: game_process.press_keys("Return") or game_process.process.poll() is not None)
    game_process.kill_process()
    assert (game_process.process.returncode, launch_game().saved_game) == (1, saved_game)


# Script template: each scenario injects code that terminates the game, which runs at Medium quality.
TERMINATION_SCRIPT = """
import ctypes, os, signal, sys
from maxiyatzy import cli
from maxiyatzy.app import windowed as app
crash = lambda *_: ctypes.pythonapi.Py_DecRef(ctypes.c_void_p(8))
invalid_function = ctypes.PYFUNCTYPE(None, ctypes.py_object)(8)
crash_in_render = lambda self: self.window.output.get_active_display_regions()[-1].set_draw_callback(invalid_function)
frames, run_frame = [], app.WindowedApp.run_frame
def run_instrumented_frame(self, *events):
    frames.append(run_frame(self, *events))
    {per_frame_code}
app.WindowedApp.run_frame = run_instrumented_frame
{startup_code}
sys.exit(cli.main())
"""
TERMINATION_SCENARIOS = {
    "a crash in the driver": (
        "",
        "len(frames) == 12 and crash_in_render(self)",
    ),
    "a hang at the first frames": ("", "os.kill(os.getpid(), signal.SIGKILL)"),
    "a crash while loading": ("app.Renderer.__init__ = crash", "pass"),
    "a crash outside the drawing": ("", "crash()"),
    "a kill in play": ("", "len(frames) == 12 and os.kill(os.getpid(), signal.SIGKILL)"),
    "SIGTERM while loading": ("app.configure_engine = lambda: os.kill(os.getpid(), signal.SIGTERM)", "pass"),
    "SIGTERM at the first frames": ("", "os.kill(os.getpid(), signal.SIGTERM)"),
}


@pytest.mark.parametrize("scenario", TERMINATION_SCENARIOS)
def test_only_graphics_failures_are_attributed_to_quality_level(desktop, tmp_path, scenario):
    startup_code, per_frame_code = TERMINATION_SCENARIOS[scenario]
    script = TERMINATION_SCRIPT.format(startup_code=startup_code, per_frame_code=per_frame_code)
    command = [sys.executable, "-c", script, "--data-dir", tmp_path, "--quality", "medium", "--size", "240x240"]
    completed_process = subprocess.run(command, env=desktop.environment, capture_output=True, text=True, check=False)
    assert completed_process.returncode in (-signal.SIGSEGV, -signal.SIGKILL, 128 + signal.SIGTERM), (
        completed_process.stderr
    )
    detector = GraphicsCrashDetector(tmp_path)
    detector.stop_detection()
    is_graphics_failure = scenario in ("a crash in the driver", "a hang at the first frames")
    assert detector.crashed_level == ("medium" if is_graphics_failure else "")


def test_second_window_reports_no_crash_and_keeps_first_marker(tmp_path):
    with ExitStack() as exit_stack:
        first_detector = GraphicsCrashDetector(tmp_path)
        exit_stack.callback(first_detector.stop_detection)
        first_detector.record_level("high", is_stable=False)
        second_detector = GraphicsCrashDetector(tmp_path)
        second_detector.record_level("low", is_stable=True)
        second_detector.stop_detection()
        assert (second_detector.crashed_level, (tmp_path / "graphics.txt").read_text()) == ("", "high\n\n")


def test_quality_level_is_lowered_after_graphics_crash(launch_game, tmp_path):
    save_directory = tmp_path / "pelit åäö"
    save_directory.mkdir()
    (save_directory / "graphics.txt").write_text("medium\n\n")
    launch_game("--quality", "medium", "--size", "640x360")
    assert wait_until(lambda: run_sql(save_directory, "SELECT value FROM settings WHERE name = 'quality'")) == [
        ('"low"',)
    ]


@pytest.mark.slow
def test_1000_launches_two_at_a_time_all_complete_rendering(desktop, tmp_path):
    script = TERMINATION_SCRIPT.format(
        startup_code="", per_frame_code="self.renderer.is_complete and self.headless.screen.quit_app()"
    )

    def run_game_process(launch_index):
        command = [sys.executable, "-c", script, "--data-dir", tmp_path / str(launch_index // 20)]
        completed_process = subprocess.run(
            command, env=desktop.environment, capture_output=True, text=True, check=False
        )
        return completed_process.returncode, [
            line for line in completed_process.stderr.splitlines() if "XFree86-DGA" not in line
        ]

    with ThreadPoolExecutor(2) as pool:
        assert [
            launch_result for launch_result in pool.map(run_game_process, range(1000)) if launch_result != (0, [])
        ] == []


@pytest.mark.slow
def test_100_games_leak_no_memory_nodes_or_tasks(desktop, tmp_path):
    with start_program(desktop, "measure_resource_usage", tmp_path, 100) as process:
        usage_samples = [json.loads(line) for line in process.stdout]
    assert len(usage_samples) == 100
    early_medians, late_medians = (
        {key: statistics.median(sample[key] for sample in sample_group) for key in sample_group[0]}
        for sample_group in (usage_samples[:20], usage_samples[-20:])
    )
    memory_growth_mb = usage_samples[-1]["memory"] - usage_samples[0]["memory"]
    print(
        f"\nmemory grew by {memory_growth_mb:.1f} MB; medians of the first and last 20 games: {early_medians}, "
        f"{late_medians}"
    )
    assert memory_growth_mb < 10
    assert (late_medians["nodes"], late_medians["tasks"]) == (
        pytest.approx(early_medians["nodes"], rel=0.05),
        early_medians["tasks"],
    )
    assert late_medians["frame"] < early_medians["frame"] * 1.25
