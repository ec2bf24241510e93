"""Detects whether the previous run crashed or hung in the graphics driver."""

import contextlib
import faulthandler
import re
from pathlib import Path
from typing import TextIO

from maxiyatzy.entities.notices import StorageError
from maxiyatzy.storage import database

_STABLE_MARKER = "drew"
# A faulthandler trace lists each thread's innermost call first. The driver runs inside `Window.render_frame`.
_DRAW_CRASH_PATTERN = re.compile(r"first\):\n.*window.* in render_frame\n")


class GraphicsCrashDetector:
    """Detects graphics crashes with a marker file that names the quality level being rendered.

    A clean exit deletes the file. If it exists at startup, its level becomes `crashed_level` in two cases: the file has
    a trace of a crash during rendering, or the run ended without a trace during the level's first frames, as after a
    hang.
    """

    def __init__(self, directory: Path) -> None:
        self._marker_path = directory / "graphics.txt"
        self._marker_file: TextIO | None = None
        self._recorded_state: tuple[str, bool] | None = None
        self._lock = contextlib.ExitStack()
        self._is_active = False
        self.crashed_level = ""
        # While one instance is running, its marker file doesn't indicate a crash, so a second instance stays inactive.
        with contextlib.suppress(StorageError, OSError):
            self._lock.enter_context(database.acquire_file_lock(directory / "graphics.lock", timeout_s=0))
            self._is_active = True
            self.crashed_level = _find_crashed_level(self._marker_path.read_text(encoding="ascii", errors="replace"))
            self._marker_path.unlink()

    def record_level(self, quality_level: str, is_stable: bool) -> None:
        """Write `quality_level` and `is_stable` to the marker file if they have changed.

        Call it just before rendering a frame.
        """
        if not self._is_active or (quality_level, is_stable) == self._recorded_state:
            return
        self._recorded_state = quality_level, is_stable
        with contextlib.suppress(OSError):
            self._close_marker_file()
            self._marker_file = self._marker_path.open("w", encoding="ascii")
            print(quality_level, _STABLE_MARKER if is_stable else "", sep="\n", file=self._marker_file, flush=True)
            faulthandler.enable(self._marker_file)

    def stop_detection(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._close_marker_file()
            if self._is_active:
                self._marker_path.unlink(missing_ok=True)

    def _close_marker_file(self) -> None:
        if marker_file := self._marker_file:
            self._marker_file = None
            faulthandler.disable()
            marker_file.close()


def _find_crashed_level(marker_text: str) -> str:
    quality_level, _, stability_marker_and_trace = marker_text.partition("\n")
    has_hung_during_startup = not stability_marker_and_trace.strip()
    return quality_level if has_hung_during_startup or _DRAW_CRASH_PATTERN.search(stability_marker_and_trace) else ""
