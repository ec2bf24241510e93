"""X11 and XWayland window management through EWMH hints.

Panda3D doesn't expose work areas, frame extents or the maximised state, and its full screen always uses the first
monitor. Like `win32.py` and `cocoa.py`, this module calls the system through `ctypes` with Panda3D's window handle.
"""

from ctypes import CDLL, POINTER, Structure, byref, c_int, c_long, c_uint, c_ulong, c_void_p

from maxiyatzy.desktop.platform import xrandr
from maxiyatzy.desktop.platform.placement import FrameExtents, IntPair, ScreenRect, WindowPlacement

_FULLSCREEN_STATE = b"_NET_WM_STATE_FULLSCREEN"
_FULLSCREEN_OR_MAXIMIZED_STATES = (_FULLSCREEN_STATE, b"_NET_WM_STATE_MAXIMIZED_HORZ", b"_NET_WM_STATE_MAXIMIZED_VERT")
_EXPOSE = 12
_CLIENT_MESSAGE = 33
_EXPOSURE_MASK = 1 << 15
_WINDOW_MANAGER_EVENT_MASK = 1 << 19 | 1 << 20  # SubstructureNotifyMask and SubstructureRedirectMask
_SOURCE_APPLICATION = 1
_MAX_PROPERTY_LENGTH = 256


class _ClientMessage(Structure):
    """Xlib's XClientMessageEvent, padded to the size of any event."""

    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        ("message_type", c_ulong),
        ("format", c_int),
        ("data", c_long * 24),
    )


class X11WindowSystem:
    """The `WindowSystem` implementation for Linux. It opens its own X connection, since Panda3D's isn't exposed."""

    def __init__(self, screen_rect: ScreenRect) -> None:
        self._screen_rect = screen_rect
        self._xlib = CDLL("libX11.so.6")
        self._xlib.XOpenDisplay.restype = c_void_p
        self._xlib.XDefaultRootWindow.restype = c_ulong
        self._xlib.XInternAtom.restype = c_ulong
        self._display = c_void_p(self._xlib.XOpenDisplay(None))
        self._root = c_ulong(self._xlib.XDefaultRootWindow(self._display))
        self._window = c_ulong()
        self._event_buffer = byref(_ClientMessage())

    def get_work_areas(self) -> list[ScreenRect]:
        """Intersect each monitor with the combined `_NET_WORKAREA`. A monitor outside that area is returned whole."""
        work_area_values = self._read_integer_property(self._root, b"_NET_WORKAREA")
        combined_work_area = ScreenRect(*work_area_values[:4]) if len(work_area_values) >= 4 else self._screen_rect
        monitor_rects = xrandr.list_monitors(self._display, self._root) or [self._screen_rect]
        return [
            monitor_rect.get_intersection(combined_work_area)
            if monitor_rect.get_intersection(combined_work_area).pixel_count
            else monitor_rect
            for monitor_rect in monitor_rects
        ]

    def get_initial_origin(self, placement: WindowPlacement) -> IntPair:
        """Return the top-left corner of `placement`'s frame, since X11 applies the origin to the frame."""
        return placement.frame.expand_rect(placement.content)[:2]

    def attach_window(self, window_handle: int, placement: WindowPlacement) -> None:
        self._window = c_ulong(window_handle)
        self._xlib.XSelectInput(self._display, self._window, c_long(_EXPOSURE_MASK))

    def get_normal_placement(self) -> WindowPlacement | None:
        content_rect = self._get_content_rect()
        frame_extents = self._read_integer_property(self._window, b"_NET_FRAME_EXTENTS")
        if not content_rect.pixel_count or self._has_any_window_state(*_FULLSCREEN_OR_MAXIMIZED_STATES):
            return None
        left, right, top, bottom = frame_extents if len(frame_extents) == 4 else (0, 0, 0, 0)
        return WindowPlacement(content_rect, FrameExtents(left, top, right, bottom))

    def is_fullscreen(self) -> bool:
        return self._has_any_window_state(_FULLSCREEN_STATE)

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        message = _ClientMessage(
            type=_CLIENT_MESSAGE, window=self._window, message_type=self._get_atom(b"_NET_WM_STATE"), format=32
        )
        message.data[:4] = is_fullscreen, self._get_atom(_FULLSCREEN_STATE), 0, _SOURCE_APPLICATION
        self._xlib.XSendEvent(self._display, self._root, False, c_long(_WINDOW_MANAGER_EVENT_MASK), byref(message))
        self._xlib.XFlush(self._display)

    def get_refresh_rate(self) -> float | None:
        return xrandr.get_refresh_rate(self._display, self._root, self._get_content_rect())

    def poll_exposure(self) -> bool:
        is_exposed = False
        while self._xlib.XCheckTypedEvent(self._display, _EXPOSE, self._event_buffer):
            is_exposed = True
        return is_exposed

    def reset_idle_timer(self) -> None:
        self._xlib.XResetScreenSaver(self._display)
        self._xlib.XFlush(self._display)

    def close_connection(self) -> None:
        if self._display:
            self._xlib.XCloseDisplay(self._display)
            self._display = c_void_p()

    def _get_content_rect(self) -> ScreenRect:
        """Query the content rectangle from X. After a resize, Panda3D's origin is relative to the frame."""
        left, top = c_int(), c_int()
        width, height = c_uint(), c_uint()
        unused_output = byref(c_ulong())
        self._xlib.XGetGeometry(
            self._display,
            self._window,
            unused_output,
            unused_output,
            unused_output,
            byref(width),
            byref(height),
            unused_output,
            unused_output,
        )
        self._xlib.XTranslateCoordinates(
            self._display, self._window, self._root, 0, 0, byref(left), byref(top), unused_output
        )
        return ScreenRect(left.value, top.value, width.value, height.value)

    def _has_any_window_state(self, *state_names: bytes) -> bool:
        state_atoms = self._read_integer_property(self._window, b"_NET_WM_STATE")
        return any(self._get_atom(state_name) in state_atoms for state_name in state_names)

    def _get_atom(self, atom_name: bytes) -> int:
        return int(self._xlib.XInternAtom(self._display, atom_name, False))

    def _read_integer_property(self, window_id: c_ulong, property_name: bytes) -> list[int]:
        """Return the 32-bit values of `property_name` on `window_id`, or an empty list if it isn't set."""
        format_bits = c_int()
        item_count = c_ulong()
        property_pointer = POINTER(c_long)()
        unused_output = byref(c_ulong())
        request_arguments = (
            c_ulong(self._get_atom(property_name)),
            c_long(0),
            c_long(_MAX_PROPERTY_LENGTH),
            False,
            c_ulong(0),
        )
        self._xlib.XGetWindowProperty(
            self._display,
            window_id,
            *request_arguments,
            unused_output,
            byref(format_bits),
            byref(item_count),
            unused_output,
            byref(property_pointer),
        )
        property_values: list[int] = property_pointer[: item_count.value] if format_bits.value == 32 else []
        if property_pointer:
            self._xlib.XFree(property_pointer)
        return property_values
