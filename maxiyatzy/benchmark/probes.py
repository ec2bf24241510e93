"""Measurements that need a window. Each runs as `python -m maxiyatzy.benchmark.probes NAME DIRECTORY`."""

import json
import math
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from panda3d.core import DirectionalLight, NodePath, load_prc_file_data
from panda3d.core import LVector3f as Vec3

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.benchmark.scripted_player import ScriptedPlayer, find_seed_for_first_roll
from maxiyatzy.desktop.platform.window import NoWindowError, Window
from maxiyatzy.desktop.render import daylight, frame_pacer, models
from maxiyatzy.desktop.render.view import CameraView
from maxiyatzy.desktop.scene.landscape import get_island_model_name
from maxiyatzy.desktop.ui.hud.layout import compute_layout
from maxiyatzy.desktop.ui.kit.input_events import InputEvent
from maxiyatzy.game.commands import ScoreRow, ThrowDice
from maxiyatzy.game.phase import Phase
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Player
from maxiyatzy.webapp.phone.addresses import Endpoint

Metrics = dict[str, object]

_WINDOW_SIZE = (1280, 720)
_THROW_COUNT = 11
_IDLE_DURATION_S = 8.0
_DEFAULT_REFRESH_RATE = 60  # in Hz, for a monitor that reports none


@dataclass(frozen=True)
class _FrameTiming:
    """One frame's game phase, total duration and logic duration."""

    phase: Phase
    total_ms: float
    logic_ms: float


class _FrameProfiler:
    """Drives the app with a scripted player and records the timing of every frame."""

    def __init__(self, app: WindowedApp, min_frame_ms: float = 0) -> None:
        """A frame shorter than `min_frame_ms` is followed by an untimed wait, as it would be under vsync."""
        self._app = app
        self._min_frame_s = min_frame_ms / 1000
        self.frames: list[_FrameTiming] = []
        self.player = ScriptedPlayer(app.headless, self._run_timed_frame, app.clock)

    def compute_median_ms(self, phase: Phase) -> float:
        return statistics.median(frame.total_ms for frame in self.frames if frame.phase is phase)

    def _run_timed_frame(self, events: Sequence[InputEvent]) -> None:
        start_time = time.perf_counter()
        self._app.run_frame(events)
        elapsed_s = time.perf_counter() - start_time
        phase = self._app.headless.game.current_snapshot.phase
        self.frames.append(_FrameTiming(phase, elapsed_s * 1000, self._app.logic_seconds * 1000))
        if elapsed_s < self._min_frame_s:
            time.sleep(self._min_frame_s - elapsed_s)


def _get_refresh_interval_ms(window: Window) -> float:
    return 1000 / (window.get_refresh_rate() or _DEFAULT_REFRESH_RATE)


def _query_renderer(_: Path) -> Metrics:
    with closing(Window(_WINDOW_SIZE)) as window:
        return {
            "renderer": window.renderer_name,
            "software_renderer": window.is_software_rendered,
            "refresh_ms": _get_refresh_interval_ms(window),
        }


def _measure_turn_performance(data_directory: Path) -> Metrics:
    """Measure frame times, throw durations and peak memory over six-dice turns.

    The quality is low and hints are on. The first roll is a Maxi Yatzy, to include its celebration animation.
    """
    rng = random.Random(1)
    seed = find_seed_for_first_roll((6,) * DEFAULT_RULES.dice_count)
    options = AppOptions(data_directory, seed=seed, window_size=_WINDOW_SIZE, quality="low")
    with closing(WindowedApp(options, rng=rng)) as app:
        profiler = _FrameProfiler(app)
        durations_s = []
        player = profiler.player
        player.wait_until(lambda: app.renderer.is_complete)
        app.preferences.update_settings(hints="coach")
        player.wait_seconds(1.5)
        profiler.frames.clear()
        for throw_index in range(_THROW_COUNT):
            angle, speed = rng.uniform(0, math.tau), 60 * throw_index / _THROW_COUNT
            player.throw_dice((speed * math.cos(angle), speed * math.sin(angle)), shake_s=0.45)
            release_time = app.clock()
            player.wait_for_landing()
            durations_s.append(app.clock() - release_time)
            player.wait_seconds(0.2 if throw_index else 1.2)
            player.score_row(player.choose_best_row())
            player.wait_seconds(0.3)
        logic_times_ms = sorted(
            frame.logic_ms for frame in profiler.frames if frame.phase in (Phase.SHAKING, Phase.ROLLING)
        )
        return {
            "frame_ms_low": profiler.compute_median_ms(Phase.ROLLING),
            "frame_ms_low_shaking": profiler.compute_median_ms(Phase.SHAKING),
            "longest_frame_ms": max(frame.total_ms for frame in profiler.frames),
            "logic_ms_p95": logic_times_ms[round(0.95 * (len(logic_times_ms) - 1))],
            "throw_s_median": statistics.median(durations_s),
            "throw_s_max": max(durations_s),
            "memory_mb": _get_peak_memory_mb(),
        }


def _measure_baseline_frame_time(_: Path) -> Metrics:
    """Measure the median frame time of a minimal scene: the island and six rotating dice.

    It is rendered with simplepbr, without shadows or multisampling.
    """
    import simplepbr
    from direct.task.Task import TaskManager

    with closing(Window(_WINDOW_SIZE)) as window:
        layout = compute_layout(*_WINDOW_SIZE, DEFAULT_RULES.dice_count)
        view = CameraView()
        scene_root = NodePath("baseline")
        view.set_viewport(_WINDOW_SIZE, layout.lawn_centre, layout.die_size)
        camera = view.create_camera(scene_root)
        window.output.make_display_region().set_camera(camera)
        for part_name in ("turf", "body"):
            models.copy_part(get_island_model_name("summer"), part_name, scene_root)
        die_nodes = [models.copy_part("die", "die", scene_root) for _ in range(DEFAULT_RULES.dice_count)]
        sun = scene_root.attach_new_node(DirectionalLight("sun"))
        sun.look_at(*-Vec3(*daylight.SUN_DIRECTION))
        scene_root.set_light(sun)
        task_manager = TaskManager()
        simplepbr.init(
            render_node=scene_root,
            window=window.output,
            camera_node=camera,
            taskmgr=task_manager,
            msaa_samples=0,
            enable_shadows=False,
        )
        frame_times_s = []
        for frame_index in range(45):
            for die_index, die_node in enumerate(die_nodes):
                die_node.set_pos_hpr(die_index * 1.8 - 4.5, 0, 1, frame_index * 9, frame_index * 13, die_index * 40)
            start_time = time.perf_counter()
            task_manager.mgr.poll()
            window.render_frame()
            frame_times_s.append(time.perf_counter() - start_time)
        return {"frame_ms_baseline": statistics.median(frame_times_s[5:]) * 1000}


def _measure_quality_level_frame_times(data_directory: Path) -> Metrics:
    """Measure the median frame time of two six-dice throws at each of Medium and High quality."""
    metrics: Metrics = {}
    options = AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low")
    with closing(WindowedApp(options, rng=random.Random(1))) as app:
        profiler = _FrameProfiler(app)
        player = profiler.player
        for quality_level in ("medium", "high"):
            app.preferences.update_settings(quality=quality_level)
            player.wait_until(lambda level=quality_level: app.renderer.level == level and app.renderer.is_complete)  # type: ignore[misc]
            profiler.frames.clear()
            for _ in range(2):
                player.press_keys("space")
                player.wait_for_landing()
            metrics[f"frame_ms_{quality_level}"] = profiler.compute_median_ms(Phase.ROLLING)
            player.score_row(player.choose_best_row())
    return metrics


def _measure_first_throw_frame_times(data_directory: Path) -> Metrics:
    """Measure the frames from the first grab until its Maxi Yatzy has been scored and celebrated.

    The quality is automatic, hints are on, and frames are paced at the monitor's refresh rate. No frame is displayed
    for less than the refresh interval, so that is the ratio's least denominator.
    """
    seed = find_seed_for_first_roll((6,) * DEFAULT_RULES.dice_count)
    options = AppOptions(data_directory, seed=seed, window_size=_WINDOW_SIZE)
    with closing(WindowedApp(options, rng=random.Random(1))) as app:
        refresh_interval_ms = _get_refresh_interval_ms(app.window)
        profiler = _FrameProfiler(app, refresh_interval_ms)
        player = profiler.player
        app.preferences.update_settings(hints="coach")
        player.wait_until(lambda: app.renderer.is_complete)
        player.wait_seconds(1.5)
        profiler.frames.clear()
        player.throw_dice((10, -20))
        player.wait_for_landing()
        player.wait_seconds(1.5)
        player.score_row(player.choose_best_row())
        player.wait_seconds(2.5)
        frame_times_ms = [frame.total_ms for frame in profiler.frames]
        median_ms = statistics.median(frame_times_ms)
        return {
            "first_throw_ms_median": median_ms,
            "first_throw_ms_max": max(frame_times_ms),
            "first_throw_frame_ratio": max(frame_times_ms) / max(median_ms, refresh_interval_ms),
        }


def _measure_daylight_change_times(data_directory: Path) -> Metrics:
    """Measure frame times while the daylight advances to dusk in steps and then resets.

    The quality is low, and the dice are in the bubble.
    """
    with closing(WindowedApp(AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low"))) as app:
        profiler = _FrameProfiler(app)
        world = app.headless.world
        profiler.player.wait_until(lambda: app.renderer.is_complete)
        profiler.player.wait_seconds(1.5)
        profiler.frames.clear()
        durations_s = []
        for game_progress in (0.25, 0.5, 0.75, 1.0, 0.0):
            change_time = app.clock()
            world.set_game_progress(game_progress)
            profiler.player.wait_until(lambda: app.renderer.is_complete)
            durations_s.append(app.clock() - change_time)
        return {
            "light_frame_ms_median": statistics.median(frame.total_ms for frame in profiler.frames),
            "light_frame_ms_max": max(frame.total_ms for frame in profiler.frames),
            "light_change_s": statistics.median(durations_s),
        }


def _measure_idle_cpu_usage(data_directory: Path) -> Metrics:
    """Measure idle CPU use as a percentage of one core. The clock is advanced past the idle timeout."""
    clock_offset_s = 0.0
    options = AppOptions(data_directory, window_size=_WINDOW_SIZE)
    with closing(WindowedApp(options, clock=lambda: time.perf_counter() + clock_offset_s)) as app:
        player = ScriptedPlayer(app.headless, app.run_frame, app.clock)
        player.wait_seconds(1)
        player.wait_until(lambda: app.renderer.is_complete)
        clock_offset_s = frame_pacer.IDLE_TIMEOUT_S
        app.run_frame()
        start_time = time.perf_counter()
        start_cpu_time = time.process_time()
        while time.perf_counter() - start_time < _IDLE_DURATION_S:
            app.run_frame()
            app.pacer.wait_for_next_frame()
        return {"rest_cpu_percent": 100 * (time.process_time() - start_cpu_time) / (time.perf_counter() - start_time)}


def _measure_records_tab_latency(data_directory: Path) -> Metrics:
    """Measure the time from the press that opens each history page to the end of the frame that displays it."""
    with closing(WindowedApp(AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low"))) as app:
        profiler = _FrameProfiler(app)
        player, metrics = profiler.player, Metrics()
        player.wait_seconds(1.5)
        player.tap_target("menu")
        player.wait_until_settled()
        profiler.frames.clear()
        steps = (
            ("records", "best_scores"),
            ("tab past", "past_games"),
            ("close", ""),
            ("players", ""),
            ("name 0", "progress"),
            ("tab statistics", "statistics"),
        )
        for control_id, metric_name in steps:
            player.wait_until_settled()
            press_time = app.clock()
            player.tap_target(control_id)
            player.wait_until(player.are_pages_loaded)
            if metric_name:
                metrics[f"{metric_name}_s"] = app.clock() - press_time
        return metrics | {"records_logic_ms_max": max(frame.logic_ms for frame in profiler.frames)}


def _measure_menu_latency(data_directory: Path) -> Metrics:
    """Measure the time from the key press until the menu has loaded the games saved by other windows."""
    with closing(WindowedApp(AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low"))) as app:
        player = ScriptedPlayer(app.headless, app.run_frame, app.clock)
        player.wait_seconds(1.5)
        durations_s = []
        for _ in range(_THROW_COUNT):
            player.wait_until_settled()
            press_time = app.clock()
            player.press_keys("escape")
            player.wait_until(player.are_pages_loaded)
            durations_s.append(app.clock() - press_time)
            player.press_keys("escape")
        return {"menu_s": statistics.median(durations_s)}


def _measure_next_game_throw_time(data_directory: Path) -> Metrics:
    """Measure the median duration of a new game's first throw, during a backup.

    Each unfinished game in `data_directory` is finished in turn, to trigger the backup.
    """
    options = AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low")
    with closing(WindowedApp(options, rng=random.Random(1))) as app:
        player = ScriptedPlayer(app.headless, app.run_frame, app.clock)
        game = player.game
        player.wait_seconds(1.5)
        durations_s = []
        for game_index, unfinished_game in enumerate([game.saved_game, *game.repository.suspended_games]):
            game.lifecycle.resume_game(unfinished_game)
            player.wait_until_settled()
            player.score_row(player.choose_best_row())
            player.wait_until(lambda: player.screen.ending_panel.page)
            game.lifecycle.start_game(replace(game.setup, seed=2**30 + game_index))
            player.wait_seconds(0.5)  # wait for the dice to enter the bubble
            throw_time = app.clock()
            player.screen.dispatch_command(ThrowDice((0, -20)))
            player.wait_for_landing()
            durations_s.append(app.clock() - throw_time)
        return {"throw_s": statistics.median(durations_s)}


def _measure_phone_overhead(data_directory: Path) -> Metrics:
    """Measure tap latency, and frame times with eight simulated phones and with none.

    At low quality, the phones play two rounds from a subprocess, and two more are played locally.
    """
    players = tuple(Player(name) for name in "ABCDEFGH")
    options = AppOptions(data_directory, window_size=_WINDOW_SIZE, quality="low", players=players)
    with closing(WindowedApp(options, rng=random.Random(1))) as app:
        profiler = _FrameProfiler(app)
        player = profiler.player
        phone_host = player.phone_host

        def play_local_round() -> list[_FrameTiming]:
            profiler.frames.clear()
            for seat in range(len(players)):
                player.screen.dispatch_command(ThrowDice((8 * (seat - 4), -20)))
                player.wait_for_landing()
                player.wait_seconds(1)
                player.screen.dispatch_command(ScoreRow(player.choose_best_row()))
                player.wait_seconds(0.15)
                player.wait_until(lambda: player.game.is_display_current)
            return list(profiler.frames)

        player.wait_until(lambda: app.renderer.is_complete)
        player.wait_seconds(1.5)
        baseline_frames = play_local_round()
        phone_host.start_hosting(Endpoint("127.0.0.1", 0))
        profiler.frames.clear()
        with subprocess.Popen(
            [sys.executable, "-m", "maxiyatzy.benchmark.phone_load", phone_host.invitation_url], stdout=subprocess.PIPE
        ) as load_process:
            try:
                for turn_index in (2, 3):
                    player.wait_until(
                        lambda index=turn_index: player.game.displayed_snapshot.state.turn == index  # type: ignore[misc]
                    )
            finally:
                phone_host.stop_hosting()
            tap_latencies_s = sorted(json.loads(load_process.communicate()[0]))
        frame_ms_with_phones = profiler.compute_median_ms(Phase.ROLLING)
        profiler.frames = baseline_frames + play_local_round()
        return {
            "phone_tap_ms_p95": 1000 * tap_latencies_s[round(0.95 * (len(tap_latencies_s) - 1))],
            "frame_ms_8_phones": frame_ms_with_phones,
            "frame_ms_no_phones": profiler.compute_median_ms(Phase.ROLLING),
            "phones_frame_growth": frame_ms_with_phones / profiler.compute_median_ms(Phase.ROLLING),
        }


def _get_peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


_PROBES: dict[str, Callable[[Path], Metrics]] = {
    "renderer": _query_renderer,
    "play": _measure_turn_performance,
    "baseline": _measure_baseline_frame_time,
    "levels": _measure_quality_level_frame_times,
    "first_throw": _measure_first_throw_frame_times,
    "light": _measure_daylight_change_times,
    "rest": _measure_idle_cpu_usage,
    "records": _measure_records_tab_latency,
    "menu": _measure_menu_latency,
    "next_game": _measure_next_game_throw_time,
    "phones": _measure_phone_overhead,
}

if __name__ == "__main__":
    load_prc_file_data("benchmark", "sync-video 0")
    try:
        print(json.dumps(_PROBES[sys.argv[1]](Path(sys.argv[2]))), flush=True)
    except NoWindowError as error:
        sys.exit(f"can't open a window: {error}")
