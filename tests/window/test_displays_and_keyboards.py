"""Window behaviour with small screens, two monitors, a low refresh rate and non-US keyboard layouts."""

import subprocess
import sys
from contextlib import closing

import pytest

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import LONG_TIMEOUT_S, wait_until
from tests.support.virtual_desktop import VirtualDesktop, open_bare_window

TASK_BAR_HEIGHT = 48
OVERSIZED_PLACEMENT = "300 200 2000 1200 1 20 1 5"


@pytest.mark.usefixtures("desktop")
@pytest.mark.parametrize(
    ("size", "stored_placement", "dpi"),
    [
        ((1280, 720), "", 96),
        ((1024, 600), OVERSIZED_PLACEMENT, 96),
        ((1920, 1080), "", 144),
        pytest.param((1366, 768), "", 96, marks=pytest.mark.slow),
        pytest.param((1024, 600), "", 96, marks=pytest.mark.slow),
        pytest.param((1366, 768), OVERSIZED_PLACEMENT, 96, marks=pytest.mark.slow),
        pytest.param((1280, 720), "300 200 2000 1200", 96, marks=pytest.mark.slow),
    ],
)
def test_window_and_title_bar_fit_work_area(size, stored_placement, dpi):
    width, height = size
    with closing(VirtualDesktop(size=size)) as small_desktop:
        work_area = f"0,0,{width},{height - TASK_BAR_HEIGHT}"
        small_desktop.run_command("xprop", "-root", "-f", "_NET_WORKAREA", "32c", "-set", "_NET_WORKAREA", work_area)
        subprocess.run(
            ["xrdb", "-nocpp"], input=f"Xft.dpi: {dpi}\n", text=True, env=small_desktop.environment, check=True
        )
        with open_bare_window(small_desktop, stored_placement) as window:
            left, top, right, bottom = window.outer_bounds
    assert 0 <= left < right <= width
    assert 0 <= top < bottom <= height - TASK_BAR_HEIGHT
    assert right - left > 0.9 * width


@pytest.mark.usefixtures("desktop")
def test_fullscreen_fills_second_monitor_and_normal_placement_is_kept():
    second_monitor = (1024, 100, 1280, 800)
    with closing(VirtualDesktop(size=(2304, 900), monitors=[(0, 0, 1024, 768), second_monitor])) as dual_desktop:
        with open_bare_window(dual_desktop) as window:
            assert window.outer_bounds[2] <= 1024, "the first window is on one monitor"
            dual_desktop.run_command(
                "xdotool", "windowmove", window.window_id, 1200, 200, "windowsize", window.window_id, 700, 500
            )
            wait_until(lambda: window.geometry[2:] == (700, 500))
            normal_geometry = window.geometry
            window.press_keys("F11")
            wait_until(lambda: window.geometry == second_monitor)
            window.press_keys("F11")
            wait_until(lambda: window.geometry == normal_geometry)
            window.press_keys()
            dual_desktop.run_command("wmctrl", "-i", "-r", window.window_id, "-b", "add,maximized_vert,maximized_horz")
            wait_until(lambda: window.geometry[2] == second_monitor[2])
            stored_placement = window.press_keys()["placement"]
        with open_bare_window(dual_desktop, stored_placement) as window:
            assert (window.geometry, window.press_keys()["placement"]) == (normal_geometry, stored_placement)


@pytest.mark.usefixtures("desktop")
def test_auto_quality_drops_on_slow_frames_but_not_at_30_hz_or_unfocused(tmp_path):
    with closing(VirtualDesktop(size=(800, 600))) as slow_desktop:
        # 21 MHz, 1000 × 700 total pixels.
        slow_desktop.run_command("xrandr", "--newmode", "30Hz", 21, 800, 850, 900, 1000, 600, 620, 640, 700)
        slow_desktop.run_command("xrandr", "--addmode", "screen", "30Hz")
        slow_desktop.run_command("xrandr", "--output", "screen", "--mode", "30Hz")
        command = [sys.executable, "-m", "tests.support.programs.simulate_slow_frames", tmp_path]
        quality_levels_output = subprocess.check_output(
            command, env=slow_desktop.environment, cwd=ROOT_DIRECTORY, text=True, timeout=LONG_TIMEOUT_S
        )
    assert quality_levels_output.split() == ["high", "high", "medium"]


# X key codes, which identify physical positions. The names follow the US layout.
DIGIT_ROW = ("10", "11", "12", "13", "14", "15")
CONTROL, SHIFT, SUPER = "37", "50", "133"
Q, W, E, Y, F, H, Z, BRACKET = "24", "25", "26", "29", "41", "43", "52", "34"
KEYPAD_2, NUM_LOCK = "88", "77"


def test_shortcuts_and_text_input_work_in_any_keyboard_layout(desktop):
    def press_shortcuts(*keys):
        return [name for name in window.press_keys(*keys)["keys"] if name[-1].isalnum()]

    with open_bare_window(desktop) as window:
        for layout, z_key in (("us", Z), ("fr", W), ("ru", Z), ("de", Y)):
            with desktop.use_keyboard_layout(layout):
                assert press_shortcuts(*DIGIT_ROW, H, f"{CONTROL}+{z_key}") == [*"123456", "h", "command-z"], layout
                assert press_shortcuts(f"{CONTROL}+{SUPER}+{F}") == ["control-command-f"], layout
                keypad_keys = press_shortcuts(KEYPAD_2, NUM_LOCK, KEYPAD_2, NUM_LOCK)
                # Num Lock's initial state is unknown.
                assert sorted(keypad_keys) == ["2", "arrow_down", "num_lock", "num_lock"], layout
        with desktop.use_keyboard_layout("fr"):
            assert press_shortcuts(f"{CONTROL}+{Z}") == ["command-w"]
            assert window.press_keys(f"{SHIFT}+{Q}", DIGIT_ROW[1], BRACKET, E)["text"] == "Aéê"
        with desktop.use_keyboard_layout("ru"):
            assert window.press_keys(f"{SHIFT}+{Z}", Y, F)["text"] == "Яна"
