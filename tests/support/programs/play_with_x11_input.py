"""Play a game and visit every screen with real X events. Runs as a subprocess because it opens a window."""

import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.benchmark.scripted_player import ScriptedPlayer
from maxiyatzy.desktop.ui.kit.input_events import KeyPress, PointerDown, PointerMove, PointerUp, TextInput
from maxiyatzy.webapp.phone import addresses
from tests.support import input_drivers, screen_tours
from tests.support.polling import wait_until

FRAME_S = 1 / 15
KEYSYMS = {
    "enter": "Return",
    "escape": "Escape",
    "tab": "Tab",
    "command-z": "ctrl+z",
    "Å": "Aring",
    "2": "KP_2",
    "backspace": "BackSpace",
}


def build_xdotool_arguments(event, window_id):
    if isinstance(event, KeyPress | TextInput):
        key_name = event.name if isinstance(event, KeyPress) else event.character
        return ["key", KEYSYMS.get(key_name, key_name.removeprefix("arrow_").title() if "_" in key_name else key_name)]
    move_arguments = ["mousemove", "--window", window_id, *map(round, event.point)]
    return move_arguments + {PointerMove: [], PointerDown: ["mousedown", 1], PointerUp: ["mouseup", 1]}[type(event)]


class X11InputDriver:
    """Sends each input event through the X server, with a simulated clock that advances once per frame."""

    def __init__(self, directory, window_size):
        self.time = 0.0
        addresses.list_local_adapters = lambda: [addresses.NetworkAdapter("loopback", "127.0.0.1")]
        app_options = AppOptions(directory, "en", None, window_size, "low")  # a game with a given seed sets no record
        self.app = WindowedApp(app_options, lambda: self.time, rng=random.Random(3))
        self._window_id = self.app.window.output.get_window_handle().get_int_handle()
        self._received_events = []
        self._original_handler = self.app.headless.handle_input
        self.app.headless.handle_input = self._record_events
        wait_until(lambda: self.app.run_frame() or (self.app.renderer.is_complete and self.app.window.has_focus))

    def run_frame(self, events):
        """Send `events` and advance one frame.

        A frame without events isn't rendered, which saves most of the run time.
        """
        for event in events:
            self._send_event(event)
        self.time += FRAME_S
        self.app.pacer.reset_idle_timer()
        self.app.headless.session.coach.wait_until_idle()
        self.app.save_service.wait_until_idle()
        self.app.headless.update_frame(self.time, FRAME_S, 0)

    def _send_event(self, event):
        self._received_events.clear()
        subprocess.run(["xdotool", *map(str, build_xdotool_arguments(event, self._window_id))], check=True)
        if isinstance(event, PointerMove):
            wait_until(lambda: self.app._event_reader._point == tuple(map(round, event.point)), poll=self.app.run_frame)
        else:
            wait_until(lambda: type(event) in map(type, self._received_events), poll=self.app.run_frame)

    def _record_events(self, events, now):
        self._received_events += events
        self._original_handler(events, now)


def main(directory, driver_name, window_size):
    input_driver = X11InputDriver(directory, window_size)
    with closing(input_driver.app) as app:
        app.preferences.update_settings(speed="reduced")
        player = ScriptedPlayer(app.headless, input_driver.run_frame, app.clock)
        player.wait_seconds(0.5)
        screen_tours.play_game_and_visit_screens(getattr(input_drivers, driver_name)(player, app.headless.router.focus))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], tuple(map(int, sys.argv[3].split("x"))))
