"""Windows window management. Full screen is a borderless window that covers its monitor."""

import ctypes
import sys
from ctypes import Structure, c_int32, c_uint16, c_uint32, c_void_p, pointer, sizeof
from typing import Any

from maxiyatzy.desktop.platform.placement import FrameExtents, IntPair, ScreenRect, WindowPlacement

_GWL_STYLE = -16
_WS_OVERLAPPEDWINDOW = 0x00CF0000
_SW_RESTORE = 9
_MONITOR_DEFAULTTONEAREST = 2
_MONITORINFOF_PRIMARY = 1
_ENUM_CURRENT_SETTINGS = -1
_FRAME_CHANGED_FLAGS = 0x0220  # SWP_FRAMECHANGED and SWP_NOOWNERZORDER
_KEEP_GEOMETRY_FLAGS = 0x0007  # SWP_NOSIZE, SWP_NOMOVE and SWP_NOZORDER

if sys.platform == "win32":
    _make_callback_type = ctypes.WINFUNCTYPE
else:
    _make_callback_type = ctypes.CFUNCTYPE
_MonitorEnumProc = _make_callback_type(c_int32, c_void_p, c_void_p, c_void_p, c_void_p)
_Rect = c_int32 * 4  # left, top, right and bottom
_DeviceName = c_uint16 * 32


class _MonitorInfo(Structure):
    """The Win32 MONITORINFOEXW structure."""

    _fields_ = (("size", c_uint32), ("bounds", _Rect), ("work", _Rect), ("flags", c_uint32), ("device", _DeviceName))


class _DisplayMode(Structure):
    """The Win32 DEVMODEW structure, with unused fields merged into padding."""

    _fields_ = (
        ("device", _DeviceName),
        ("versions", c_uint16 * 2),
        ("size", c_uint16),
        ("before", c_uint16 * 57),
        ("frequency", c_uint32),
        ("after", c_uint32 * 8),
    )


class _NativeWindowPlacement(Structure):
    """The Win32 WINDOWPLACEMENT structure."""

    _fields_ = (("size", c_uint32), ("flags", c_uint32), ("show", c_uint32), ("corners", _Rect), ("normal", _Rect))


class Win32WindowSystem:
    """The `WindowSystem` implementation for Windows."""

    def __init__(self, user32: Any) -> None:
        self._user32 = user32
        user32.MonitorFromWindow.restype = c_void_p
        self._window = c_void_p()
        self._windowed_placement: _NativeWindowPlacement | None = None

    def get_work_areas(self) -> list[ScreenRect]:
        monitor_infos: list[_MonitorInfo] = []

        def collect_monitor(monitor_handle: int, *_: object) -> bool:
            monitor_infos.append(self._get_monitor_info(monitor_handle))
            return True

        self._user32.EnumDisplayMonitors(None, None, _MonitorEnumProc(collect_monitor), None)
        monitor_infos.sort(key=lambda monitor_info: not monitor_info.flags & _MONITORINFOF_PRIMARY)
        return [_convert_to_screen_rect(monitor_info.work) for monitor_info in monitor_infos]

    def get_initial_origin(self, placement: WindowPlacement) -> IntPair:
        return placement.content[:2]

    def attach_window(self, window_handle: int, placement: WindowPlacement) -> None:
        self._window = c_void_p(window_handle)

    def get_normal_placement(self) -> WindowPlacement | None:
        if self.is_fullscreen() or self._user32.IsZoomed(self._window) or self._user32.IsIconic(self._window):
            return None
        window_rect = _Rect()
        client_rect = _Rect()
        self._user32.GetWindowRect(self._window, window_rect)
        self._user32.GetClientRect(self._window, client_rect)
        self._user32.MapWindowPoints(self._window, None, client_rect, 2)
        return WindowPlacement(
            _convert_to_screen_rect(client_rect),
            FrameExtents.from_rects(_convert_to_screen_rect(window_rect), _convert_to_screen_rect(client_rect)),
        )

    def is_fullscreen(self) -> bool:
        return self._windowed_placement is not None

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        user32 = self._user32
        window_handle = self._window
        if is_fullscreen and not self._windowed_placement:
            monitor_info = self._get_monitor_info(user32.MonitorFromWindow(window_handle, _MONITOR_DEFAULTTONEAREST))
            self._windowed_placement = _NativeWindowPlacement(sizeof(_NativeWindowPlacement))
            user32.GetWindowPlacement(window_handle, pointer(self._windowed_placement))
            if user32.IsZoomed(window_handle):  # the task bar stays above a maximised window
                user32.ShowWindow(window_handle, _SW_RESTORE)
            user32.SetWindowLongW(
                window_handle, _GWL_STYLE, user32.GetWindowLongW(window_handle, _GWL_STYLE) & ~_WS_OVERLAPPEDWINDOW
            )
            user32.SetWindowPos(
                window_handle, None, *_convert_to_screen_rect(monitor_info.bounds), _FRAME_CHANGED_FLAGS
            )
        elif self._windowed_placement and not is_fullscreen:
            user32.SetWindowLongW(
                window_handle, _GWL_STYLE, user32.GetWindowLongW(window_handle, _GWL_STYLE) | _WS_OVERLAPPEDWINDOW
            )
            user32.SetWindowPlacement(window_handle, pointer(self._windowed_placement))
            user32.SetWindowPos(window_handle, None, 0, 0, 0, 0, _FRAME_CHANGED_FLAGS | _KEEP_GEOMETRY_FLAGS)
            self._windowed_placement = None

    def get_refresh_rate(self) -> float | None:
        monitor_info = self._get_monitor_info(self._user32.MonitorFromWindow(self._window, _MONITOR_DEFAULTTONEAREST))
        display_mode = _DisplayMode(size=sizeof(_DisplayMode))
        self._user32.EnumDisplaySettingsW(monitor_info.device, _ENUM_CURRENT_SETTINGS, pointer(display_mode))
        # 0 and 1 mean the hardware default.
        return float(display_mode.frequency) if display_mode.frequency > 1 else None

    def poll_exposure(self) -> None:
        """Return None: only Panda3D receives the window's paint requests, and it doesn't report them."""

    def reset_idle_timer(self) -> None:
        """Do nothing: Windows has no idle timer beyond the one that `ScreenSaverInhibitor` handles."""

    def close_connection(self) -> None:
        """Do nothing: this implementation holds no resources."""

    def _get_monitor_info(self, monitor_handle: int) -> _MonitorInfo:
        monitor_info = _MonitorInfo(sizeof(_MonitorInfo))
        self._user32.GetMonitorInfoW(c_void_p(monitor_handle), pointer(monitor_info))
        return monitor_info


def _convert_to_screen_rect(native_rect: "ctypes.Array[c_int32]") -> ScreenRect:
    left, top, right, bottom = native_rect
    return ScreenRect(left, top, right - left, bottom - top)
