"""Runs each probe in a separate process and reports the metrics."""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from maxiyatzy.benchmark.limits import format_report
from maxiyatzy.benchmark.solver_timing import measure_solver
from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.benchmark.throws import measure_throws

Metrics = dict[str, Any]

# Allow bytecode caching in a checkout, to match an installed game and the baseline's libraries.
_CHILD_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
_STARTUP_RUN_COUNT = 21
_STORED_GAME_COUNT = 10_000
_LARGE_HISTORY_SIZE = 100_000
_SMALL_HISTORY_SIZE = 200
_UNFINISHED_GAME_COUNT = 500
_GAME_END_COUNT = 21
_WINDOWLESS_PARTS = {"coach", "throws"}
_BASELINE_STARTUP_SCRIPT = """
from panda3d.core import load_prc_file_data
load_prc_file_data("", "win-size 1280 720")
from direct.showbase.ShowBase import ShowBase
import simplepbr
engine = ShowBase()
simplepbr.init()
drawn = []
engine.cam2d.node().get_display_region(0).set_draw_callback(drawn.append)
while not drawn:  # nothing is drawn until the window is on screen
    engine.task_mgr.step()
engine.graphics_engine.flip_frame()
print("{}", flush=True)
"""
_GAME_STARTUP_SCRIPT = """
import pathlib, sys
import maxiyatzy.cli
maxiyatzy.cli.load_subcommand([])
from maxiyatzy.app.windowed import AppOptions, WindowedApp
app = WindowedApp(AppOptions(pathlib.Path(sys.argv[1]), window_size=(1280, 720)))
drawn = []
app.window.output.get_active_display_regions()[-1].set_draw_callback(lambda region: drawn.append(region.upcall()))
while not drawn:
    app.run_frame()
print("{}", flush=True)
app.close()
"""


class BenchmarkError(Exception):
    """Raised when a benchmark can't be run. The message states the cause."""


def run_benchmark(part_names: Sequence[str], as_json: bool) -> str:
    if unknown_parts := [part_name for part_name in part_names if part_name not in PARTS]:
        raise BenchmarkError(f"there is no part {unknown_parts[0]!r}; the parts are {', '.join(PARTS)}")
    metrics: Metrics = {"system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"}
    if not part_names or set(part_names) - _WINDOWLESS_PARTS:
        metrics |= _run_probe("renderer")
    for part_name in part_names or PARTS:
        print(f"measuring {part_name}...", file=sys.stderr, flush=True)
        metrics |= PARTS[part_name]()
    metrics = {name: round(value, 3) if isinstance(value, float) else value for name, value in metrics.items()}
    return json.dumps(metrics) if as_json else format_report(metrics)


def _run_timed_python_process(*arguments: str, directory: str | None = None) -> tuple[Metrics, float]:
    """Run Python with `arguments` and `directory`, and return its JSON output and latency in seconds.

    `directory` is the data directory, by default a new temporary one. Raises `BenchmarkError` if the process prints
    nothing.
    """
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        tempfile.TemporaryFile("w+", errors="replace") as stderr_file,
    ):
        start_time = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *arguments, directory or temporary_directory],
            stdout=subprocess.PIPE,
            stderr=stderr_file,
            env=_CHILD_ENVIRONMENT,
        ) as child_process:
            output_line = child_process.stdout.readline() if child_process.stdout else b""
            elapsed_s = time.perf_counter() - start_time
        if not output_line:
            stderr_file.seek(0)
            raise BenchmarkError(["a measurement ended early", *stderr_file.read().splitlines()][-1])
    return json.loads(output_line), elapsed_s


def _run_probe(probe_name: str, directory: str | None = None) -> Metrics:
    return _run_timed_python_process("-m", "maxiyatzy.benchmark.probes", probe_name, directory=directory)[0]


def _measure_startup() -> Metrics:
    game_s, baseline_s = _measure_median_run_times([(_GAME_STARTUP_SCRIPT, None), (_BASELINE_STARTUP_SCRIPT, None)])
    return {"start_s": game_s, "start_baseline_s": baseline_s, "start_ratio": game_s / baseline_s}


@cache
def _measure_baseline() -> Metrics:
    """Run the baseline probe once, so that every ratio in a report has the reported denominator."""
    return _run_probe("baseline")


def _measure_turn_performance() -> Metrics:
    metrics = _run_probe("play") | _measure_baseline()
    return metrics | {"frame_ratio": metrics["frame_ms_low"] / metrics["frame_ms_baseline"]}


def _measure_quality_levels() -> Metrics:
    metrics = _run_probe("levels") | _measure_baseline()
    return metrics | {
        f"frame_ratio_{quality_level}": metrics[f"frame_ms_{quality_level}"] / metrics["frame_ms_baseline"]
        for quality_level in ("medium", "high")
    }


def _measure_records_performance() -> Metrics:
    with tempfile.TemporaryDirectory() as full_directory, tempfile.TemporaryDirectory() as empty_directory:
        write_history(Path(full_directory), _STORED_GAME_COUNT)
        full_startup_s, empty_startup_s = _measure_median_startup_times(full_directory, empty_directory)
        metrics = {"start_s_10000_games": full_startup_s, "start_s_no_games": empty_startup_s}
        metrics["export_s"] = _measure_export_duration_s(full_directory)
        return metrics | _run_probe("records", full_directory)


def _measure_history_overhead() -> Metrics:
    """Measure the overhead of a long history and of many unfinished games, relative to a nearly empty save file."""
    with tempfile.TemporaryDirectory() as parent_directory:

        def create_history(game_count: int, unfinished_game_count: int) -> str:
            directory = tempfile.mkdtemp(dir=parent_directory)
            write_history(Path(directory), game_count, unfinished_game_count)
            return directory

        large_history_directory = create_history(_LARGE_HISTORY_SIZE, _GAME_END_COUNT)
        no_history_directory = create_history(0, _GAME_END_COUNT)
        small_history_directory = create_history(_SMALL_HISTORY_SIZE, 0)
        many_unfinished_directory = create_history(0, _UNFINISHED_GAME_COUNT)
        one_unfinished_directory = create_history(0, 1)
        many_unfinished_startup_s, one_unfinished_startup_s = _measure_median_startup_times(
            many_unfinished_directory, one_unfinished_directory
        )
        return {
            "next_throw_added_s": _run_probe("next_game", large_history_directory)["throw_s"]
            - _run_probe("next_game", no_history_directory)["throw_s"],
            "unfinished_start_added_s": many_unfinished_startup_s - one_unfinished_startup_s,
            "unfinished_menu_added_s": _run_probe("menu", many_unfinished_directory)["menu_s"]
            - _run_probe("menu", one_unfinished_directory)["menu_s"],
            "records_logic_ms_100000": _run_probe("records", large_history_directory)["records_logic_ms_max"],
            "records_logic_ms_200": _run_probe("records", small_history_directory)["records_logic_ms_max"],
        }


def _measure_median_startup_times(*directories: str) -> list[float]:
    """Return the median startup time in seconds for each of the data `directories`."""
    return _measure_median_run_times([(_GAME_STARTUP_SCRIPT, directory) for directory in directories])


def _measure_median_run_times(runs: list[tuple[str, str | None]]) -> list[float]:
    """Return the median latency in seconds of each (script, data directory) pair in `runs`.

    Runs are interleaved. The first round only warms the disk and driver caches, and is discarded.
    """
    durations_by_round = [
        [_run_timed_python_process("-c", script, directory=directory)[1] for script, directory in runs]
        for _ in range(_STARTUP_RUN_COUNT + 1)
    ][1:]
    return [statistics.median(durations_s) for durations_s in zip(*durations_by_round, strict=True)]


def _measure_export_duration_s(directory: str) -> float:
    command = [sys.executable, "-m", "maxiyatzy", "games", "--csv", "--data-dir", directory]
    start_time = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start_time


PARTS: dict[str, Callable[[], Metrics]] = {
    "start": _measure_startup,
    "play": _measure_turn_performance,
    "levels": _measure_quality_levels,
    "first_throw": lambda: _run_probe("first_throw"),
    "light": lambda: _run_probe("light"),
    "rest": lambda: _run_probe("rest"),
    "throws": measure_throws,
    "coach": measure_solver,
    "records": _measure_records_performance,
    "history": _measure_history_overhead,
    "phones": lambda: _run_probe("phones"),
}
