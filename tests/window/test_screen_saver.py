"""Phone and gamepad input inhibits both the X screen saver and the D-Bus screen saver service."""

import subprocess
import sys
from contextlib import closing

import pytest
from websockets.sync.client import connect

from maxiyatzy.desktop.platform.screen_saver import INHIBIT_TIMEOUT_S, ScreenSaverInhibitor
from maxiyatzy.webapp.protocol.messages import (
    HelloMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.polling import TIMEOUT_S, wait_until
from tests.support.screen_saver_service import needs_dbus, run_screen_saver_service
from tests.support.virtual_desktop import VirtualDesktop

pytestmark = needs_dbus
PRINT_SCREEN_SAVER_STATE_SCRIPT = """
from ctypes import CDLL, c_int, c_long, c_ulong, c_void_p
xlib, info = CDLL("libX11.so.6"), (c_long * 8)()
xlib.XOpenDisplay.restype = c_void_p
display = c_void_p(xlib.XOpenDisplay(None))
CDLL("libXss.so.1").XScreenSaverQueryInfo(display, c_ulong(xlib.XDefaultRootWindow(display)), info)
print(("off", "on")[c_int(info[1]).value])
"""
# Runs the game with a fake gamepad that reports stick movement once `file` exists.
FAKE_GAMEPAD_SCRIPT = """
import pathlib, sys
from maxiyatzy import cli
from maxiyatzy.desktop.ui.input.gamepad_reader import GamepadReader
from maxiyatzy.desktop.ui.kit.input_events import StickMove
GamepadReader.poll_events = lambda self: [StickMove((0, 0))] * pathlib.Path({file!r}).exists()
sys.exit(cli.main())
"""


@pytest.fixture
def screen_saver_service():
    with run_screen_saver_service() as service:
        yield service


@pytest.fixture
def isolated_desktop(desktop, screen_saver_service):
    """Yield a separate `VirtualDesktop`, since activating the screen saver would affect other tests."""
    with closing(VirtualDesktop()) as virtual_desktop:
        virtual_desktop.environment["DBUS_SESSION_BUS_ADDRESS"] = screen_saver_service.address
        yield virtual_desktop


def get_x_screen_saver_state(desktop):
    return subprocess.check_output(
        [sys.executable, "-c", PRINT_SCREEN_SAVER_STATE_SCRIPT], env=desktop.environment, text=True
    ).strip()


@pytest.mark.parametrize("device", ["phone", "gamepad"])
def test_phone_or_gamepad_input_inhibits_screen_saver(isolated_desktop, screen_saver_service, tmp_path, device):
    command = (sys.executable, "-c", FAKE_GAMEPAD_SCRIPT.format(file=str(tmp_path / "moved")))
    game_process = isolated_desktop.launch_game(
        tmp_path, "--size", "480x360", *["--invite", "127.0.0.1:0"] * (device == "phone"), program=command
    )
    try:
        isolated_desktop.run_command("xset", "s", "activate")
        assert (get_x_screen_saver_state(isolated_desktop), screen_saver_service.requests) == ("on", [])
        if device == "phone":
            origin, _, invitation_key = wait_until(lambda: game_process.stdout_lines)[0].partition("/#")
            wait_until(lambda: send_hello(origin, invitation_key) or screen_saver_service.requests)
        else:
            (tmp_path / "moved").touch()
        wait_until(lambda: get_x_screen_saver_state(isolated_desktop) == "off")
        assert (wait_until(lambda: screen_saver_service.requests)[0], game_process.stderr_lines) == ("Inhibit", [])
    finally:
        game_process.kill_process()


def send_hello(origin, invitation_key):
    with connect(
        origin.replace("http", "ws") + "/socket", origin=origin, proxy=None, open_timeout=TIMEOUT_S
    ) as websocket:
        websocket.send(encode_json(HelloMessage(invitation_key, "", ("en",))))
        websocket.recv()


def test_inhibition_expires_after_timeout_and_resumes_on_input(screen_saver_service, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", screen_saver_service.address)
    monkeypatch.setattr("wakepy.JeepneyDBusAdapter.timeout", TIMEOUT_S)
    inhibitor = ScreenSaverInhibitor(reset_idle_timer=lambda: None)
    for move_index in range(3):
        inhibitor.update_inhibition(move_index * INHIBIT_TIMEOUT_S, has_new_move=True)
        inhibitor.update_inhibition((move_index + 0.9) * INHIBIT_TIMEOUT_S, has_new_move=False)
    assert wait_until(lambda: screen_saver_service.requests) == ["Inhibit"]
    inhibitor.update_inhibition(3.1 * INHIBIT_TIMEOUT_S, has_new_move=False)
    wait_until(lambda: len(screen_saver_service.requests) > 1)
    inhibitor.update_inhibition(4 * INHIBIT_TIMEOUT_S, has_new_move=True)
    wait_until(lambda: len(screen_saver_service.requests) > 2)
    inhibitor.release_inhibition()
    wait_until(lambda: len(screen_saver_service.requests) > 3)
    assert screen_saver_service.requests == ["Inhibit", "UnInhibit"] * 2
