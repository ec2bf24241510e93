"""macOS window management, using native full screen because Panda3D's captures every display."""

import os
from ctypes import CDLL, CFUNCTYPE, Structure, c_bool, c_double, c_long, c_ulong, c_void_p
from typing import Any

from maxiyatzy.desktop.platform.placement import FrameExtents, IntPair, ScreenRect, WindowPlacement

_STYLE_MASK_FULLSCREEN = 1 << 14  # NSWindowStyleMaskFullScreen
_BEHAVIOR_FULLSCREEN_PRIMARY = 1 << 7  # NSWindowCollectionBehaviorFullScreenPrimary


class NSRect(Structure):
    """A rectangle in points, with Y up from the bottom of the main screen."""

    _fields_ = tuple((name, c_double) for name in ("x", "y", "width", "height"))


class ObjectiveCRuntime:
    """A ctypes wrapper that sends Objective-C messages. It requires that Panda3D has already loaded AppKit."""

    def __init__(self) -> None:
        self._runtime = CDLL("/usr/lib/libobjc.A.dylib")
        self._runtime.objc_getClass.restype = c_void_p
        self._runtime.sel_registerName.restype = c_void_p

    def find_class(self, class_name: str) -> int:
        return int(self._runtime.objc_getClass(class_name.encode()))

    def find_selector(self, selector_name: str) -> c_void_p:
        return c_void_p(self._runtime.sel_registerName(selector_name.encode()))

    def send_message(self, receiver: int, selector_name: str, *arguments: Any, return_type: Any = c_void_p) -> Any:
        """Send the message `selector_name` to `receiver`, and return its result as `return_type`.

        `arguments` must be ctypes values, which determine the call's C signature.
        """
        uses_struct_return = return_type is NSRect and os.uname().machine == "x86_64"
        symbol_name = "objc_msgSend_stret" if uses_struct_return else "objc_msgSend"
        send_function = CFUNCTYPE(return_type, c_void_p, c_void_p, *map(type, arguments))((symbol_name, self._runtime))
        return send_function(receiver, self.find_selector(selector_name), *arguments)


def is_voice_over_enabled(objective_c: ObjectiveCRuntime) -> bool:
    workspace = objective_c.send_message(objective_c.find_class("NSWorkspace"), "sharedWorkspace")
    return bool(objective_c.send_message(workspace, "isVoiceOverEnabled", return_type=c_bool))


class CocoaWindowSystem:
    """The `WindowSystem` implementation for macOS."""

    def __init__(self, objective_c: ObjectiveCRuntime) -> None:
        self._send_message = objective_c.send_message
        self._find_selector = objective_c.find_selector
        self._screen_class = objective_c.find_class("NSScreen")
        self._window = 0

    def get_work_areas(self) -> list[ScreenRect]:
        return [
            self._convert_to_screen_rect(self._send_message(screen, "visibleFrame", return_type=NSRect))
            for screen in self._list_screens()
        ]

    def get_initial_origin(self, placement: WindowPlacement) -> IntPair:
        return placement.content[:2]

    def attach_window(self, window_handle: int, placement: WindowPlacement) -> None:
        """Attach to the window that owns the NSView `window_handle`, and move it to `placement`.

        The move is needed because Panda3D centres a window whose origin is left of or above the main screen.
        """
        self._window = self._send_message(window_handle, "window")
        self._send_message(
            self._window, "setCollectionBehavior:", c_ulong(_BEHAVIOR_FULLSCREEN_PRIMARY), return_type=None
        )
        left, top, width, height = placement.content
        content_rect = NSRect(left, self._get_main_screen_height() - top - height, width, height)
        frame_rect = self._send_message(self._window, "frameRectForContentRect:", content_rect, return_type=NSRect)
        self._send_message(self._window, "setFrame:display:", frame_rect, c_bool(True), return_type=None)

    def get_normal_placement(self) -> WindowPlacement | None:
        if self.is_fullscreen() or self._send_message(self._window, "isZoomed", return_type=c_bool):
            return None
        frame_rect = self._send_message(self._window, "frame", return_type=NSRect)
        content_rect = self._convert_to_screen_rect(
            self._send_message(self._window, "contentRectForFrameRect:", frame_rect, return_type=NSRect)
        )
        return WindowPlacement(
            content_rect, FrameExtents.from_rects(self._convert_to_screen_rect(frame_rect), content_rect)
        )

    def is_fullscreen(self) -> bool:
        return bool(self._send_message(self._window, "styleMask", return_type=c_ulong) & _STYLE_MASK_FULLSCREEN)

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        if is_fullscreen != self.is_fullscreen():
            self._send_message(self._window, "toggleFullScreen:", c_void_p(), return_type=None)

    def get_refresh_rate(self) -> float | None:
        """Return the screen's refresh rate in Hz, or None before macOS 12 or if the window is on no screen."""
        screen = self._send_message(self._window, "screen")
        if not self._send_message(
            screen, "respondsToSelector:", self._find_selector("maximumFramesPerSecond"), return_type=c_bool
        ):
            return None
        return float(self._send_message(screen, "maximumFramesPerSecond", return_type=c_long)) or None

    def poll_exposure(self) -> None:
        """Return None: only Panda3D receives the window's paint requests, and it doesn't report them."""

    def reset_idle_timer(self) -> None:
        """Do nothing: macOS has no idle timer beyond the one that `ScreenSaverInhibitor` handles."""

    def close_connection(self) -> None:
        """Do nothing: this implementation holds no resources."""

    def _list_screens(self) -> list[int]:
        """Return the NSScreen handles, starting with the screen that has the menu bar."""
        screens = self._send_message(self._screen_class, "screens")
        screen_count = self._send_message(screens, "count", return_type=c_ulong)
        return [self._send_message(screens, "objectAtIndex:", c_ulong(index)) for index in range(screen_count)]

    def _get_main_screen_height(self) -> float:
        return float(self._send_message(self._list_screens()[0], "frame", return_type=NSRect).height)

    def _convert_to_screen_rect(self, native_rect: NSRect) -> ScreenRect:
        top = self._get_main_screen_height() - native_rect.y - native_rect.height
        return ScreenRect(round(native_rect.x), round(top), round(native_rect.width), round(native_rect.height))
