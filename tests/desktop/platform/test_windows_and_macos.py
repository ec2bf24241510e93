"""Windows-only and macOS-only code, tested against fakes that follow the platforms' documentation."""

import ctypes
import struct
from pathlib import Path
from types import SimpleNamespace

import pytest

from maxiyatzy.desktop.platform import screen_reader
from maxiyatzy.desktop.platform.cocoa import CocoaWindowSystem, NSRect
from maxiyatzy.desktop.platform.macos_bundle import restore_working_directory
from maxiyatzy.desktop.platform.mouse_wheel import WheelStepEstimator
from maxiyatzy.desktop.platform.placement import FrameExtents, ScreenRect, WindowPlacement
from maxiyatzy.desktop.platform.win32 import Win32WindowSystem

WS_CAPTION = 0x00C00000


class FakeUser32:
    """Fake user32 with two monitors with task bars. The window is on the monitor left of the primary one."""

    def __init__(self):
        self.monitors = {1: (-1280, 0, 0, 1024), 2: (0, 0, 1920, 1080)}
        self.refresh_rates = {1: 30, 2: 144}
        self.rect = (-1008, 69, -192, 708)
        self.style = 0x16CF0000
        self.maximised = False
        self.api = SimpleNamespace(
            EnumDisplayMonitors=lambda _dc, _clip, callback, _data: [
                callback(monitor, 0, 0, 0) for monitor in self.monitors
            ],
            GetMonitorInfoW=self._get_monitor_info,
            MonitorFromWindow=lambda *_: 1,
            IsZoomed=lambda _: self.maximised,
            IsIconic=lambda _: False,
            ShowWindow=lambda *_: setattr(self, "maximised", False),
            GetWindowLongW=lambda *_: self.style,
            SetWindowLongW=lambda _window, _index, style: setattr(self, "style", style),
            GetWindowRect=lambda _, rect: rect.__init__(*self.rect),
            GetClientRect=lambda _, rect: rect.__init__(0, 0, 800, 600),
            MapWindowPoints=lambda _window, _to, rect, _count: rect.__init__(-1000, 100, -200, 700),
            GetWindowPlacement=self._get_placement,
            SetWindowPlacement=self._set_placement,
            SetWindowPos=self._set_window_position,
            EnumDisplaySettingsW=self._get_display_mode,
        )

    def _get_monitor_info(self, monitor, monitor_info):
        left, top, right, bottom = self.monitors[monitor.value]
        assert monitor_info.contents.size == 104
        monitor_info.contents.device[0] = monitor.value
        monitor_info.contents.bounds = left, top, right, bottom
        monitor_info.contents.work = left, top, right, bottom - 40
        monitor_info.contents.flags = left == 0

    def _get_display_mode(self, device, mode_index, display_mode):
        """Write the refresh rate of `device` into the DEVMODEW structure `display_mode`.

        dmSize is at byte 68 and dmDisplayFrequency at byte 184.
        """
        assert (
            mode_index,
            ctypes.sizeof(display_mode.contents),
            *struct.unpack_from("H", display_mode.contents, 68),
        ) == (-1, 220, 220)
        struct.pack_into("I", display_mode.contents, 184, self.refresh_rates[device[0]])

    def _get_placement(self, _, placement):
        assert placement.contents.size == 44
        placement.contents.normal = self.rect
        placement.contents.show = 3 if self.maximised else 1

    def _set_placement(self, _, placement):
        self.rect = tuple(placement.contents.normal)
        self.maximised = placement.contents.show == 3

    def _set_window_position(self, _window, _after, left, top, width, height, flags):
        if not flags & 3:
            self.rect = left, top, left + width, top + height


@pytest.mark.parametrize("maximised", [False, True])
def test_win32_fullscreen_round_trip_restores_placement(maximised):
    user32 = FakeUser32()
    window_system = Win32WindowSystem(user32.api)
    normal_placement = WindowPlacement(ScreenRect(-1000, 100, 800, 600), FrameExtents(8, 31, 8, 8))
    assert window_system.get_work_areas() == [(0, 0, 1920, 1040), (-1280, 0, 1280, 984)]
    assert window_system.get_initial_origin(normal_placement) == (-1000, 100)
    window_system.attach_window(7, normal_placement)
    user32.maximised = maximised
    windowed_state = user32.rect, user32.style, maximised
    assert window_system.get_normal_placement() == (None if maximised else normal_placement)
    window_system.set_fullscreen(True)
    assert (user32.rect, user32.style & WS_CAPTION, user32.maximised) == ((-1280, 0, 0, 1024), 0, False)
    assert (window_system.is_fullscreen(), window_system.get_normal_placement()) == (True, None)
    window_system.set_fullscreen(False)
    assert (user32.rect, user32.style, user32.maximised) == windowed_state


def test_win32_reports_refresh_rate_of_window_monitor():
    user32 = FakeUser32()
    window_system = Win32WindowSystem(user32.api)
    assert window_system.get_refresh_rate() == 30
    user32.refresh_rates[1] = 1
    assert window_system.get_refresh_rate() is None


@pytest.mark.parametrize(("is_narrator_running", "is_flag_set"), [(False, True), (True, False)])
def test_win32_narrator_is_definite_and_screen_reader_flag_is_tentative(monkeypatch, is_narrator_running, is_flag_set):
    def get_system_parameter(action, _, result_pointer, __):
        result_pointer.contents.value = is_flag_set and action == 0x46

    open_handles = [5] * is_narrator_running
    libraries = {
        "user32": SimpleNamespace(SystemParametersInfoW=get_system_parameter),
        "kernel32": SimpleNamespace(
            OpenMutexW=lambda _access, _inherit, name: 5 * (is_narrator_running and name == "NarratorRunning"),
            CloseHandle=open_handles.remove,
        ),
    }
    monkeypatch.setattr(screen_reader, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("ctypes.WinDLL", libraries.get, raising=False)
    assert (screen_reader.is_running(), screen_reader.is_possibly_running(), open_handles) == (
        is_narrator_running,
        is_flag_set,
        [],
    )


class FakeAppKit:
    """Fake AppKit: a main screen with menu bar and Dock, a taller screen to its left, and a 28-point title bar."""

    def __init__(self):
        self.frames = {0: NSRect(0, 0, 1440, 900), 1: NSRect(-1920, 0, 1920, 1080)}
        self.visible_frames = {0: NSRect(0, 70, 1440, 805), 1: NSRect(-1920, 0, 1920, 1055)}
        self.style = 15
        self.is_zoomed = False
        self.refresh_rate = None  # unavailable before macOS 12

    def find_class(self, name):
        return name

    def find_selector(self, name):
        return name

    def send_message(self, receiver, selector, *arguments, return_type=None):
        assert selector.count(":") == len(arguments)
        match selector, arguments:
            case "setFrame:display:", (rect, _):
                self.frames[receiver] = rect
            case "toggleFullScreen:", _:
                self.style ^= 1 << 14
            case "frameRectForContentRect:", (rect,):
                return NSRect(rect.x, rect.y, rect.width, rect.height + 28)
            case "contentRectForFrameRect:", (rect,):
                return NSRect(rect.x, rect.y, rect.width, rect.height - 28)
            case "respondsToSelector:", ("maximumFramesPerSecond",):
                return self.refresh_rate is not None
            case "maximumFramesPerSecond", _:
                assert self.refresh_rate is not None, "an unknown selector aborts the process"
                return self.refresh_rate
            case "objectAtIndex:", (index,):
                return index.value
            case "frame" | "visibleFrame", _:
                assert return_type is NSRect
                return (self.frames if selector == "frame" else self.visible_frames)[receiver]
        return {"window": "window", "count": 2, "styleMask": self.style, "isZoomed": self.is_zoomed}.get(selector)


def test_cocoa_reports_work_areas_placement_and_fullscreen_state():
    app_kit = FakeAppKit()
    window_system = CocoaWindowSystem(app_kit)
    normal_placement = WindowPlacement(ScreenRect(-1500, -100, 800, 600), FrameExtents(0, 28, 0, 0))
    assert window_system.get_work_areas() == [(0, 25, 1440, 805), (-1920, -155, 1920, 1055)]
    window_system.attach_window(7, normal_placement)
    assert (app_kit.frames["window"].y, window_system.get_normal_placement()) == (400, normal_placement)
    for is_fullscreen in (True, True, False):
        window_system.set_fullscreen(is_fullscreen)
        assert (window_system.is_fullscreen(), window_system.get_normal_placement()) == (
            is_fullscreen,
            None if is_fullscreen else normal_placement,
        )
    app_kit.is_zoomed = True
    assert window_system.get_normal_placement() is None


@pytest.mark.parametrize("refresh_rate", [30, None])
def test_cocoa_reports_refresh_rate_only_if_supported(refresh_rate):
    app_kit = FakeAppKit()
    app_kit.refresh_rate = refresh_rate
    assert CocoaWindowSystem(app_kit).get_refresh_rate() == refresh_rate


@pytest.mark.parametrize("platform", ["win32", "darwin"])
@pytest.mark.parametrize(("steps_per_second", "expected_notches"), [(5, 5), (60, 11), (120, 11)])
def test_trackpad_scroll_rate_is_scaled_to_wheel_rate(platform, steps_per_second, expected_notches):
    estimator = WheelStepEstimator(platform)
    assert (
        round(sum(estimator.estimate_notches(step_index / steps_per_second) for step_index in range(steps_per_second)))
        == expected_notches
    )


def test_x11_wheel_step_is_one_notch():
    estimator = WheelStepEstimator("linux")
    assert [estimator.estimate_notches(0), estimator.estimate_notches(0)] == [1, 1]


@pytest.mark.parametrize(
    ("shell_directory", "expected_directory"), [("home", "home"), ("deleted", "bundle"), (None, "bundle")]
)
def test_macos_bundle_restores_shell_working_directory(tmp_path, monkeypatch, shell_directory, expected_directory):
    (tmp_path / "home").mkdir()
    (tmp_path / "bundle").mkdir()
    monkeypatch.chdir(tmp_path / "bundle")
    monkeypatch.delenv("PWD", raising=False)
    if shell_directory:
        monkeypatch.setenv("PWD", str(tmp_path / shell_directory))
    restore_working_directory("darwin")
    assert Path.cwd().name == expected_directory
