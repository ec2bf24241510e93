"""Screen saver inhibition during play from phones or gamepads, which the system doesn't count as user input."""

import threading
from collections.abc import Callable
from contextlib import suppress

# Measured from the last move. It allows for a slow turn, but lets the computer sleep if the game is abandoned.
INHIBIT_TIMEOUT_S = 300.0


class ScreenSaverInhibitor:
    """Inhibits the screen saver. The request to the desktop blocks, so each inhibition runs on its own thread."""

    def __init__(self, reset_idle_timer: Callable[[], None]) -> None:
        self._reset_idle_timer = reset_idle_timer
        self._last_move_time = 0.0
        self._release_event: threading.Event | None = None

    def update_inhibition(self, now_s: float, has_new_move: bool) -> None:
        if has_new_move:
            self._last_move_time = now_s
            self._reset_idle_timer()
            if self._release_event is None:
                self._release_event = threading.Event()
                # A daemon thread is safe: every platform releases the inhibition when the process exits.
                threading.Thread(
                    target=_inhibit_screen_saver, args=(self._release_event,), name="screen saver", daemon=True
                ).start()
        elif now_s - self._last_move_time > INHIBIT_TIMEOUT_S:
            self.release_inhibition()

    def release_inhibition(self) -> None:
        if self._release_event:
            self._release_event.set()
        self._release_event = None


def _inhibit_screen_saver(release_event: threading.Event) -> None:
    from wakepy import keep

    # A bare window manager has no inhibition service, and the desktop may exit before the release.
    with suppress(RuntimeError), keep.presenting(on_fail="pass"):
        release_event.wait()
