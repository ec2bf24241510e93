"""Screen reader detection. It queries the operating system directly, because the speech library is slow to load."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

_SPI_GETSCREENREADER = 0x46
_SYNCHRONIZE = 0x100000
LINUX_SCREEN_READERS = ("orca", "odilia", "cthulhu")


def is_running() -> bool:
    """Return whether a screen reader is definitely running.

    On Windows this detects only Narrator; see `is_possibly_running` for the others.
    """
    if sys.platform == "win32":
        return _is_narrator_running(ctypes.WinDLL("kernel32"))
    if sys.platform == "darwin":
        from maxiyatzy.desktop.platform.cocoa import ObjectiveCRuntime, is_voice_over_enabled

        return is_voice_over_enabled(ObjectiveCRuntime())
    for process_directory in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # the process has exited
            if (
                process_directory.stat().st_uid == os.getuid()
                and (process_directory / "comm").read_bytes().strip().decode("latin-1") in LINUX_SCREEN_READERS
            ):
                return True
    return False


def is_possibly_running() -> bool:
    """Return whether the Windows screen reader flag is set. Other programs, such as an Intel driver, also set it."""
    if sys.platform == "win32":
        return _is_screen_reader_flag_set(ctypes.WinDLL("user32"))
    return False


def _is_narrator_running(kernel32: ctypes.CDLL) -> bool:
    if mutex_handle := kernel32.OpenMutexW(_SYNCHRONIZE, False, "NarratorRunning"):
        kernel32.CloseHandle(mutex_handle)
    return bool(mutex_handle)


def _is_screen_reader_flag_set(user32: ctypes.CDLL) -> bool:
    screen_reader_flag = ctypes.c_int(0)
    user32.SystemParametersInfoW(_SPI_GETSCREENREADER, 0, ctypes.pointer(screen_reader_flag), 0)
    return bool(screen_reader_flag.value)
