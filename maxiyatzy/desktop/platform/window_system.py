"""Interface to the native window manager.

Panda3D doesn't expose work areas, frame extents or the maximised state, and its full screen always uses the first
monitor.
"""

import ctypes
import sys
from typing import Protocol

from maxiyatzy.desktop.platform.placement import IntPair, ScreenRect, WindowPlacement


class WindowSystem(Protocol):
    """Platform-specific access to the monitors and the game window."""

    def get_work_areas(self) -> list[ScreenRect]:
        """Return each monitor's rectangle excluding task bars, primary monitor first."""

    def get_initial_origin(self, placement: WindowPlacement) -> IntPair:
        """Return the origin to request from Panda3D so that the window opens at `placement`."""

    def attach_window(self, window_handle: int, placement: WindowPlacement) -> None:
        """Attach to the newly opened native window `window_handle`. The methods below operate on that window."""

    def get_normal_placement(self) -> WindowPlacement | None:
        """Return the current placement, or None while the window is maximised or full screen."""

    def is_fullscreen(self) -> bool: ...

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        """Enter full screen on the window's current monitor, or restore the previous size and position."""

    def get_refresh_rate(self) -> float | None:
        """Return the monitor's refresh rate in Hz, or None if it is unknown."""

    def poll_exposure(self) -> bool | None:
        """Return whether part of the window has lost its contents since the last call, or None if that is unknown."""

    def reset_idle_timer(self) -> None:
        """Reset the X server's screen saver timer, which ignores desktop inhibition requests."""

    def close_connection(self) -> None: ...


def create_window_system(screen_rect: ScreenRect) -> WindowSystem:
    """Return the current platform's `WindowSystem`.

    `screen_rect` is the fallback if monitors can't be enumerated.
    """
    if sys.platform == "win32":
        from maxiyatzy.desktop.platform.win32 import Win32WindowSystem

        return Win32WindowSystem(ctypes.WinDLL("user32"))
    if sys.platform == "darwin":
        from maxiyatzy.desktop.platform.cocoa import CocoaWindowSystem, ObjectiveCRuntime

        return CocoaWindowSystem(ObjectiveCRuntime())
    from maxiyatzy.desktop.platform.x11 import X11WindowSystem

    return X11WindowSystem(screen_rect)
