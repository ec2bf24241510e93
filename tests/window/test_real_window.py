"""The game as a subprocess, driven by real mouse and key events."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import compress

import numpy as np
import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.desktop.render.frame_pacer import IDLE_TIMEOUT_S
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import RULESETS
from maxiyatzy.storage.save_service import SaveService
from tests.support.polling import LONG_TIMEOUT_S, TIMEOUT_S, wait_until
from tests.support.random_games import CHALLENGE_MESSAGE
from tests.support.virtual_desktop import LOW_FPS_COMMAND, SCREEN_SIZE, VirtualDesktop, check_fullscreen_from_maximised

MAXI_RULES = RULESETS["maxi"]
STRAIGHT_SEED = find_seed_for_first_roll((1, 2, 3, 4, 5, 6))


@pytest.fixture
def locate_targets(start_app, tmp_path):
    """Return a function that computes the controls' positions for a window size in a headless app."""

    def compute_positions(size=(1280, 720), include_ending=False):
        harness = start_app(tmp_path / f"twin {size}", size=size, fps=15)
        harness.roll_dice()
        target_positions = {
            target.id: harness.locate_target(target.id) for target in harness.screen.hud.scorecard.targets
        }
        target_positions |= {socket_index: harness.locate_socket(socket_index) for socket_index in range(6)} | {
            "bubble": harness.dice_controller.bubble.screen_circle[0]
        }
        if include_ending:
            while not harness.game.state.is_finished:
                harness.score_row(harness.choose_best_row())
                harness.roll_dice()
            target_positions["again"] = harness.locate_target("again")
        return {name: harness.to_window_point(point) for name, point in target_positions.items()}

    return compute_positions


def wait_for_tray(game_process, target_positions):
    """Wait until a die covers the last socket of the tray."""
    x, y = map(round, target_positions[5])
    wait_until(lambda: np.median(game_process.capture_screenshot((x - 12, y - 12, 24, 24))) > 190)


def drag_and_throw(game_process, target_positions, offset_x):
    x, y = target_positions["bubble"]
    rolls_left_before_throw = game_process.saved_player["rolls_left"]
    xdotool_arguments = [*game_process.build_move_arguments((x, y)), "mousedown", 1]
    for step_x, step_y in ((-60, 40), (60, 60), (-50, 20), (0, 70), (offset_x / 2, 40), (offset_x, 0)):
        xdotool_arguments += ["sleep", 0.05, *game_process.build_move_arguments((x + step_x, y + step_y))]
    game_process.run_xdotool(*xdotool_arguments, "mouseup", 1)
    wait_until(lambda: game_process.saved_player["rolls_left"] == rolls_left_before_throw - 1)


def test_full_game_by_mouse_survives_kill(launch_game, locate_targets, tmp_path):
    with closing(SaveService(tmp_path / "pelit åäö")) as save_service:
        Preferences(save_service).update_settings(speed="fast")
    target_positions = locate_targets((960, 540), include_ending=True)
    game_process = launch_game("--seed", 7, "--size", "960x540", program=LOW_FPS_COMMAND)
    expected_scorecard = {}
    for turn_index in range(20):
        drag_and_throw(game_process, target_positions, offset_x=120 if turn_index % 2 else -120)
        wait_for_tray(game_process, target_positions)
        if turn_index % 5 == 0:
            first_roll = game_process.saved_game["dice"]
            game_process.click_point(target_positions[1])
            game_process.click_point(target_positions[3])
            keep_mask = [die_index in sort_die_indices(first_roll)[1:4:2] for die_index in range(6)]
            wait_until(
                lambda game_process=game_process, keep_mask=keep_mask: game_process.saved_game["kept"] == keep_mask
            )
            drag_and_throw(game_process, target_positions, offset_x=0)
            if turn_index == 10:  # kill during the throw animation
                saved_game_before_kill = game_process.saved_game
                game_process.kill_process()
                game_process = launch_game("--size", "960x540", program=LOW_FPS_COMMAND)
                assert game_process.saved_game == saved_game_before_kill
            wait_for_tray(game_process, target_positions)
            assert sorted(compress(game_process.saved_game["dice"], keep_mask)) == sorted(first_roll)[1:4:2]
        dice = game_process.saved_game["dice"]
        row = max(
            (row for row in MAXI_RULES.rows if row.id not in expected_scorecard),
            key=lambda row: row.score_dice(tuple(dice)),
        )
        expected_scorecard[row.id] = MAXI_RULES.score(row.id, dice)
        game_process.click_point(target_positions[row.id])
        # A zero or a likely mistake needs confirmation, and a click too soon counts as a double click, so retry.
        wait_until(
            lambda game_process=game_process, row=row: (
                row.id in game_process.saved_player["card"] or game_process.click_point(target_positions[row.id])
            )
        )
        wait_until(lambda game_process=game_process: game_process.saved_player["card"] == expected_scorecard)
    upper_total = sum(expected_scorecard[row.id] for row in MAXI_RULES.upper_rows)
    assert (game_process.saved_game["finished"], game_process.saved_player["total"]) == (
        True,
        sum(expected_scorecard.values()) + 100 * (upper_total >= 84),
    )
    wait_until(lambda: game_process.click_point(target_positions["again"]) or not game_process.saved_game["finished"])
    assert game_process.stderr_lines == []


def test_keyboard_throws_keeps_scores_undoes_and_quits(launch_game, locate_targets):
    target_positions, game_process = locate_targets(), launch_game("--seed", STRAIGHT_SEED)
    game_process.run_xdotool("keydown", "space")
    wait_for_tray(game_process, target_positions)
    game_process.run_xdotool("sleep", 0.7, "keyup", "space")  # X auto-repeat starts after 0.66 s
    game_process.press_keys("2", "5", "Up", "Return")
    wait_until(lambda: game_process.saved_player["card"] == {"large_straight": 20})
    game_process.press_keys("ctrl+z")
    wait_until(lambda: game_process.saved_player["card"] == {})
    assert (game_process.saved_game["kept"], game_process.saved_player["rolls_left"]) == (
        [False, True, False, False, True, False],
        2,
    )
    initial_brightness = game_process.capture_screenshot()[:, :100].mean()
    game_process.press_keys("F1")
    wait_until(lambda: game_process.capture_screenshot()[:, :100].mean() < initial_brightness * 0.6)
    game_process.press_keys("Escape")
    wait_until(lambda: game_process.capture_screenshot()[:, :100].mean() > initial_brightness * 0.95)
    game_process.press_keys("Escape", "Down", *["Right"] * 3, "Return")
    assert (game_process.process.wait(TIMEOUT_S), game_process.stderr_lines) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("driver_name", "size", "layout"), [("KeyboardDriver", "800x600", "fi"), ("PointerDriver", "360x640", "se")]
)
def test_single_device_plays_game_and_reaches_every_screen(desktop, tmp_path, driver_name, size, layout):
    with desktop.use_keyboard_layout(layout):
        command = [sys.executable, "-m", "tests.support.programs.play_with_x11_input", tmp_path, driver_name, size]
        subprocess.run(command, env=desktop.environment, cwd=ROOT_DIRECTORY, timeout=LONG_TIMEOUT_S, check=True)


def test_keypad_keeps_dice_and_scores_row(launch_game, locate_targets):
    target_positions, game_process = locate_targets(), launch_game("--seed", STRAIGHT_SEED)
    game_process.press_keys("space")
    wait_for_tray(game_process, target_positions)
    game_process.press_keys("KP_1", "KP_6")
    wait_until(lambda: game_process.saved_game["kept"] == [True, False, False, False, False, True])
    game_process.press_keys("KP_Enter")
    assert wait_until(lambda: game_process.saved_player["card"]) == {"full_straight": 21}


@pytest.mark.slow
@pytest.mark.parametrize(("layout", "z_key"), [("fr", "25"), ("ru", "52")])
def test_keep_undo_and_hint_keys_work_in_non_us_layouts(launch_game, locate_targets, desktop, layout, z_key):
    """The keep, undo and hint shortcuts work in `layout` when sent as X key codes.

    Codes 11 and 14 are 2 and 5 on the digit row, and 43 is H.
    """
    target_positions = locate_targets()
    with desktop.use_keyboard_layout(layout):
        game_process = launch_game("--seed", STRAIGHT_SEED)
        game_process.press_keys("space")
        wait_for_tray(game_process, target_positions)
        game_process.press_keys("11", "14", "Up", "Return")
        wait_until(lambda: game_process.saved_player["card"] == {"large_straight": 20})
        game_process.press_keys(f"37+{z_key}")
        wait_until(lambda: game_process.saved_player["card"] == {})
        assert game_process.saved_game["kept"] == [False, True, False, False, True, False]
        game_process.press_keys("43", "Right", "Return")  # the first hint requires confirmation
        wait_until(lambda: game_process.saved_game["assisted"])


def test_mouse_release_outside_window_throws_dice(launch_game, locate_targets):
    target_positions, game_process = locate_targets((800, 600)), launch_game("--size", "800x600")
    game_process.run_xdotool(
        *game_process.build_move_arguments(target_positions["bubble"]), "mousedown", 1, "mousemove", 5, 5, "mouseup", 1
    )
    wait_until(lambda: game_process.saved_player["rolls_left"] == 2)


def test_placement_and_window_manager_fullscreen_are_restored(launch_game, desktop, tmp_path):
    def is_fullscreen_stored():
        with closing(SaveService(tmp_path / "pelit åäö")) as save_service:
            return Preferences(save_service).current.fullscreen

    game_process = launch_game()
    game_process.run_xdotool(
        "windowmove", game_process.window_id, 210, 130, "windowsize", game_process.window_id, 700, 500
    )
    wait_until(lambda: game_process.geometry[2:] == (700, 500))
    normal_geometry = game_process.geometry
    game_process.press_keys("space")  # once this takes effect, all earlier events have been processed
    wait_until(lambda: game_process.saved_game["dice"])
    desktop.run_command("wmctrl", "-i", "-r", game_process.window_id, "-b", "add,fullscreen")
    wait_until(is_fullscreen_stored)
    desktop.run_command("wmctrl", "-i", "-c", game_process.window_id)
    assert game_process.process.wait(TIMEOUT_S) == 0
    game_process.kill_process()
    game_process = launch_game()
    wait_until(lambda: game_process.geometry == (0, 0, *SCREEN_SIZE))
    game_process.press_keys("F11")
    wait_until(lambda: game_process.geometry == normal_geometry)


def test_click_uses_its_own_position_when_pointer_moves_in_same_frame(launch_game, locate_targets):
    target_positions, game_process = locate_targets(), launch_game("--seed", STRAIGHT_SEED)
    game_process.press_keys("space")
    wait_for_tray(game_process, target_positions)
    game_process.process.send_signal(signal.SIGSTOP)
    game_process.run_xdotool(
        *game_process.build_move_arguments(target_positions["fours"]),
        "click",
        1,
        *game_process.build_move_arguments(target_positions["chance"]),
    )
    game_process.process.send_signal(signal.SIGCONT)
    assert wait_until(lambda: game_process.saved_player["card"]) == {"fours": 4}


def test_resize_to_portrait_accepts_input_and_close_exits_cleanly(launch_game, locate_targets, desktop):
    portrait_positions, game_process = locate_targets((600, 1000)), launch_game("--seed", STRAIGHT_SEED)
    game_process.press_keys("space")
    game_process.run_xdotool("windowsize", game_process.window_id, 600, 1000)
    wait_until(lambda: game_process.geometry[2:] == (600, 1000))
    assert wait_until(
        lambda: game_process.click_point(portrait_positions["chance"]) or game_process.saved_player["card"]
    ) == {"chance": 21}
    desktop.run_command("wmctrl", "-i", "-c", game_process.window_id)
    assert (game_process.process.wait(TIMEOUT_S), game_process.stderr_lines) == (0, [])


def test_fullscreen_toggles_from_maximised_window(launch_game, desktop):
    game_process = launch_game("--size", "800x600")
    check_fullscreen_from_maximised(desktop, game_process)
    game_process.press_keys("space")
    wait_until(lambda: game_process.saved_player["rolls_left"] == 2)


def test_missing_sound_card_causes_no_error_output(launch_game, locate_targets, desktop, monkeypatch):
    monkeypatch.setitem(desktop.environment, "ALSOFT_DRIVERS", "alsa")
    monkeypatch.setitem(desktop.environment, "ALSA_CONFIG_PATH", os.devnull)
    target_positions, game_process = locate_targets(), launch_game()
    game_process.press_keys("space")
    wait_for_tray(game_process, target_positions)
    assert game_process.stderr_lines == []


def test_unusable_save_directory_prints_one_message_and_game_opens(launch_game, tmp_path):
    (tmp_path / "pelit åäö").write_text("")
    (error_message,) = launch_game().stderr_lines
    assert "Nothing can be saved" in error_message


@pytest.mark.parametrize(
    ("server_options", "environment"),
    [(("-extension", "GLX"), {}), ((), {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"})],
    ids=["none", "too old"],
)
def test_missing_opengl_exits_with_one_message(desktop, tmp_path, server_options, environment):
    limited_desktop = VirtualDesktop(*server_options)
    try:
        command = [sys.executable, "-m", "maxiyatzy", "--data-dir", tmp_path]
        completed_process = subprocess.run(
            command,
            env=limited_desktop.environment | environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
    finally:
        limited_desktop.close()
    (error_message,) = (line for line in completed_process.stderr.splitlines() if not line.startswith("Xlib:"))
    assert (completed_process.returncode, "needs OpenGL 3.3" in error_message) == (1, True)


# Runs the game and logs each frame to a file: "d" if it was rendered, "-" if it only polled input.
LOG_FRAMES_SCRIPT = """
import sys
from maxiyatzy import cli
from maxiyatzy.desktop.platform.window import Window
log_file, render_frame = open({log_path!r}, "wb", buffering=0), Window.render_frame
Window.render_frame = lambda self: (log_file.write(b"d" if self.output.is_active() else b"-"), render_frame(self))
sys.exit(cli.main())
"""


def measure_frame_rates(frame_log_path, duration_s):
    """Return the total and rendered frames per second logged to `frame_log_path` over `duration_s`.

    The benchmark's `rest_cpu_percent` measures their CPU cost.
    """
    start_time, start_offset = time.monotonic(), len(frame_log_path.read_bytes())
    time.sleep(duration_s)
    frame_log_bytes = frame_log_path.read_bytes()[start_offset:]
    duration_s = time.monotonic() - start_time
    return len(frame_log_bytes) / duration_s, frame_log_bytes.count(b"d") / duration_s


@pytest.mark.slow
def test_idle_or_minimised_window_stops_rendering_until_input(desktop, launch_game, tmp_path):
    frame_log_path = tmp_path / "frames"
    game_process = launch_game(program=(sys.executable, "-c", LOG_FRAMES_SCRIPT.format(log_path=str(frame_log_path))))
    game_process.run_xdotool("mousemove", 0, 0)  # outside the window, where covering it causes no pointer event
    time.sleep(IDLE_TIMEOUT_S)
    wait_until(lambda: frame_log_path.read_bytes().endswith(b"-"))
    idle_screenshot = game_process.capture_screenshot()
    frame_rate, render_rate = measure_frame_rates(frame_log_path, 12)
    assert 0 < frame_rate < 13
    assert render_rate == 0
    assert np.array_equal(game_process.capture_screenshot(), idle_screenshot)
    rendered_frame_count = frame_log_path.read_bytes().count(b"d")
    desktop.run_command("xrefresh", "-white")  # covers and uncovers the window, without input or a change of focus
    wait_until(lambda: frame_log_path.read_bytes().count(b"d") > rendered_frame_count)
    wait_until(lambda: np.array_equal(game_process.capture_screenshot(), idle_screenshot))
    game_process.press_keys("space")
    wait_until(lambda: game_process.saved_player["rolls_left"] == 2)
    wait_until(lambda: not np.array_equal(game_process.capture_screenshot(), idle_screenshot))
    time.sleep(3)
    game_process.run_xdotool("windowminimize", "--sync", game_process.window_id)
    wait_until(lambda: frame_log_path.read_bytes().endswith(b"-"))
    frame_rate, render_rate = measure_frame_rates(frame_log_path, 6)
    assert 0 < frame_rate < 13
    assert render_rate == 0
    game_process.run_xdotool("windowactivate", "--sync", game_process.window_id)
    wait_until(lambda: game_process.capture_screenshot().std() > 20)


def test_players_and_real_dice_flags_start_game_with_key_entry(launch_game):
    game_process = launch_game(
        "--players", " Åsa ; bo,BOT: Easy,", "--real-dice", "--rules", "yatzy", "--size", "800x600"
    )
    for key in ("3", "3", "5", "BackSpace", "6", "6", "6"):
        game_process.press_keys(key)
    saved_game = wait_until(lambda: game_process.saved_game["dice"] and game_process.saved_game)
    assert (saved_game["dice"], saved_game["real_dice"], saved_game["rules"]) == ([3, 3, 6, 6, 6], True, "yatzy")
    assert [(player["name"], player["bot"]) for player in saved_game["players"]] == [
        ("Åsa", None),
        ("bo", None),
        ("Pip", "easy"),
    ]


def test_name_is_pasted_from_another_process(desktop, tmp_path):
    with desktop.own_clipboard("  Åsa\n Öberg\n"):
        command = [sys.executable, "-m", "tests.support.programs.paste_name", tmp_path]
        completed_process = subprocess.run(
            command, env=desktop.environment, cwd=ROOT_DIRECTORY, capture_output=True, text=True, check=True
        )
    assert completed_process.stdout.splitlines() == ["Åsa Öberg"] * 2


def test_invite_flag_prints_link_and_reports_busy_port(launch_game, desktop, tmp_path):
    game_process = launch_game("--invite", "127.0.0.1:0", "--challenge", CHALLENGE_MESSAGE)
    (invitation_url,) = wait_until(lambda: game_process.stdout_lines)
    address = re.fullmatch(r"http://(127\.0\.0\.1:\d+)/#[\w-]{22}", invitation_url)[1]
    assert wait_until(lambda: game_process.saved_game["seed"]) == 123456789
    command = [sys.executable, "-m", "maxiyatzy", "--data-dir", tmp_path / "other", "--invite", address]
    second_process = subprocess.run(command, env=desktop.environment, capture_output=True, text=True, check=False)
    assert (second_process.returncode, second_process.stdout) == (1, "")
    assert f"can't invite phones on {address}: Address already in use." in second_process.stderr
