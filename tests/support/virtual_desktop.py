"""An Xvfb desktop and the game as a subprocess on it, driven by real X input events."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.desktop.platform.window import GLSL_VERSION, OPENGL_VERSION
from tests.support.app_harness import list_saved_games
from tests.support.polling import wait_until

SCREEN_SIZE = (1600, 1400)
# Mesa provides its newest OpenGL version by default. Force the requested one, as most Windows drivers do.
EXACT_GL_VERSION_ENVIRONMENT = {
    "MESA_GL_VERSION_OVERRIDE": "{}.{}".format(*OPENGL_VERSION),
    "MESA_GLSL_VERSION_OVERRIDE": str(GLSL_VERSION),
}


def build_patched_command(module_name, constant_name, value):
    """Return a command that runs the game with `maxiyatzy.<module_name>.<constant_name>` set to `value`."""
    patch_statement = f"import maxiyatzy.{module_name}; maxiyatzy.{module_name}.{constant_name} = {value!r}"
    return sys.executable, "-c", f"{patch_statement}; import maxiyatzy.__main__"


# For long tests: software rendering at 60 fps would take a CPU core from the other tests.
LOW_FPS_COMMAND = build_patched_command("desktop.render.frame_pacer", "SOFTWARE_FPS", 15)


def check_fullscreen_from_maximised(desktop, game):
    desktop.run_command("wmctrl", "-i", "-r", game.window_id, "-b", "add,maximized_vert,maximized_horz")
    wait_until(lambda: game.geometry[2] == SCREEN_SIZE[0])
    game.press_keys("F11")
    wait_until(lambda: game.geometry == (0, 0, *SCREEN_SIZE))
    wait_until(lambda: game.capture_screenshot()[-200:].mean() > 100)
    game.press_keys("F11")
    wait_until(lambda: game.geometry[1] > 0)


class VirtualDesktop:
    """X server with a window manager. Each of `monitors` is a (left, top, width, height) region of its screen."""

    def __init__(self, *server_options, size=SCREEN_SIZE, monitors=()):
        screen_spec = "{}x{}x24".format(*size)
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            screen_spec,
            "-nolisten",
            "tcp",
            "-noreset",
            *server_options,
        ]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display = f":{int(self._server.stdout.readline())}"
        isolation_variables = {
            "DISPLAY": self.display,
            "ALSOFT_DRIVERS": "null",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        self.environment = os.environ | EXACT_GL_VERSION_ENVIRONMENT | isolation_variables | {"LANGUAGE": "en"}
        for monitor_index, (left, top, width, height) in enumerate(monitors):
            output_name = "none" if monitor_index else "screen"
            self.run_command(
                "xrandr",
                "--setmonitor",
                f"monitor{monitor_index}",
                f"{width}/300x{height}/200+{left}+{top}",
                output_name,
            )
        self._window_manager = subprocess.Popen(
            ["openbox", "--startup", "xprop -root -f STARTED 8s -set STARTED yes"],
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        # Openbox responds before it sets the work area, and would then overwrite one set by a test.
        wait_until(lambda: "yes" in self.run_command("xprop", "-root", "STARTED"))

    def run_command(self, *command):
        completed_process = subprocess.run(
            list(map(str, command)), env=self.environment, capture_output=True, text=True, check=False
        )
        return completed_process.stdout.strip()

    def get_geometry(self, window_id):
        """Return the (left, top, width, height) of the window `window_id` in screen coordinates."""
        window_properties = dict(
            line.strip().partition(":")[::2] for line in self.run_command("xwininfo", "-id", window_id).splitlines()
        )
        return tuple(
            int(window_properties[name])
            for name in ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        )

    def find_window(self):
        return self.run_command("xdotool", "search", "--onlyvisible", "--name", "^Maxi Yatzy$")

    @contextmanager
    def use_keyboard_layout(self, layout):
        self.run_command("xdotool", "key", "Shift_L")  # the server resets the layout on a new device's first key event
        self.run_command("setxkbmap", layout)
        try:
            assert layout in self.run_command("setxkbmap", "-query").split()
            yield
        finally:
            self.run_command("setxkbmap", "us")

    @contextmanager
    def own_clipboard(self, text):
        """Run a separate process that owns the clipboard with `text` for the duration of the context."""
        script = "import copykitten, sys; copykitten.copy(sys.argv[1]); print(flush=True); sys.stdin.read()"
        pipe_options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            [sys.executable, "-c", script, text], env=self.environment, **pipe_options
        ) as owner_process:
            owner_process.stdout.readline()
            yield

    def launch_game(self, directory, *arguments, program=(sys.executable, "-m", "maxiyatzy")):
        return GameProcess(self, directory, [*program, "--data-dir", directory, *arguments])

    def close(self):
        for process in (self._window_manager, self._server):
            process.terminate()
            process.communicate()


class GameProcess:
    """The game's subprocess, observed through its window, its output and its save file."""

    def __init__(self, desktop, directory, command):
        self._desktop, self._directory = desktop, directory
        self._stderr = tempfile.TemporaryFile("w+")  # noqa: SIM115  # closed in kill_process
        self._stdout = tempfile.TemporaryFile("w+")  # noqa: SIM115  # closed in kill_process
        # Run outside the checkout, so that only installed files can be found.
        self.process = subprocess.Popen(
            list(map(str, command)),
            env=desktop.environment,
            cwd=tempfile.gettempdir(),
            stdout=self._stdout,
            stderr=self._stderr,
        )
        try:
            self.window_id = wait_until(self._find_window)
            wait_until(lambda: self.capture_screenshot().std() > 20)
        except BaseException:
            self.kill_process()
            raise

    @property
    def saved_game(self):
        return list_saved_games(self._directory)[0]

    @property
    def saved_player(self):
        return self.saved_game["players"][0]

    @property
    def stderr_lines(self):
        self._stderr.seek(0)
        # Xvfb lacks the XFree86-DGA extension, so that warning is expected.
        return [line for line in self._stderr.read().splitlines() if "XFree86-DGA" not in line]

    @property
    def stdout_lines(self):
        self._stdout.seek(0)
        return self._stdout.read().splitlines()

    @property
    def geometry(self):
        return self._desktop.get_geometry(self.window_id)

    def capture_screenshot(self, region=None):
        """Return the window's pixels as a float array, or only `region`: (left, top, width, height) in the window."""
        left, top, width, height = self.geometry
        if region:
            left, top = left + region[0], top + region[1]
            width, height = region[2:]
        return np.asarray(
            ImageGrab.grab((left, top, left + width, top + height), xdisplay=self._desktop.display), dtype=float
        )

    def run_xdotool(self, *arguments):
        self._desktop.run_command("xdotool", *arguments)

    def build_move_arguments(self, point):
        return "mousemove", "--window", self.window_id, round(point[0]), round(point[1])

    def click_point(self, point):
        self.run_xdotool(*self.build_move_arguments(point), "click", 1)

    def press_keys(self, *keys):
        self.run_xdotool("key", *keys)

    def kill_process(self):
        if not self._stderr.closed:
            self.process.kill()
            self.process.wait()
            self._stderr.close()
            self._stdout.close()
            wait_until(lambda: not self._desktop.run_command("wmctrl", "-l"))

    def _find_window(self):
        assert self.process.poll() is None, self.stderr_lines
        return self._desktop.find_window()


class BareWindowProcess:
    """Handle of a subprocess that runs `programs/bare_window.py`."""

    def __init__(self, desktop, process):
        self._desktop = desktop
        self._process = process
        self.window_id = wait_until(desktop.find_window)
        wait_until(lambda: desktop.run_command("xdotool", "getactivewindow") == self.window_id)

    @property
    def geometry(self):
        return self._desktop.get_geometry(self.window_id)

    @property
    def outer_bounds(self):
        """Left, top, right and bottom of the window, including its frame."""
        frame_extents_text = self._desktop.run_command("xprop", "-id", self.window_id, "_NET_FRAME_EXTENTS").partition(
            "="
        )[2]
        frame_left, frame_right, frame_top, frame_bottom = map(int, frame_extents_text.split(","))
        left, top, width, height = self.geometry
        return left - frame_left, top - frame_top, left + width + frame_right, top + height + frame_bottom

    def press_keys(self, *keys):
        """Send `keys`. Return a dict of the received key names, the typed text and the placement to be saved."""
        self._desktop.run_command("xdotool", "key", *keys, "F9")
        return json.loads(self._process.stdout.readline())


@contextmanager
def open_bare_window(desktop, stored_placement=""):
    command = [sys.executable, "-m", "tests.support.programs.bare_window", stored_placement]
    environment = desktop.environment | {"LC_ALL": "C.UTF-8"}
    with subprocess.Popen(command, env=environment, cwd=ROOT_DIRECTORY, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield BareWindowProcess(desktop, process)
        finally:
            process.kill()
    wait_until(lambda: not desktop.run_command("wmctrl", "-l"))
