"""Drives an installed game with key events, and reads the results through its command-line interface."""

import json
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import numpy as np
from websockets.sync.client import connect

from maxiyatzy.game.commands import ThrowDice
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    HelloMessage,
    TakeSeatMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.polling import LONG_TIMEOUT_S, TIMEOUT_S, wait_until
from tests.support.virtual_desktop import GameProcess


class InstalledGame:
    """Keyboard and command-line driver of one installed game."""

    def __init__(self, desktop, command, console_command=None):
        """Store the argument lists `command` and `console_command`, which may run Wine or a container."""
        self._desktop = desktop
        self._command = command
        self._console_command = console_command or command

    def run_cli(self, *arguments):
        command = list(map(str, [*self._console_command, *arguments]))
        completed_process = subprocess.run(
            command,
            env=self._desktop.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=LONG_TIMEOUT_S,
            check=False,
        )
        assert completed_process.returncode == 0, completed_process
        return completed_process.stdout

    @property
    def saved_game(self):
        (game,) = json.loads(self.run_cli("games", "--json"))
        return game

    @property
    def scorecard(self):
        return self.saved_game["players"][0]["card"]

    @contextmanager
    def launch_game(self, *arguments):
        """Yield a `GameProcess` run in Finnish with `arguments`, then close it and assert a clean exit."""
        game_process = GameProcess(
            self._desktop, None, [*self._command, "--lang", "fi", "--size", "800x500", *arguments]
        )
        try:
            yield game_process
            game_process.press_keys("alt+F4")
            assert (game_process.process.wait(TIMEOUT_S), game_process.stderr_lines) == (0, [])
        finally:
            game_process.kill_process()

    def throw_dice(self, game_process):
        wait_until(lambda: game_process.press_keys("space") or self.saved_game["dice"])

    def request_hint(self, game_process):
        """Press H until the dice have landed and the first-hint dialog dims the scene, then confirm."""

        def measure_brightness():
            return game_process.capture_screenshot()[:, :100].mean()

        wait_until(lambda: measure_brightness() > 100)
        initial_brightness = measure_brightness()
        wait_until(lambda: game_process.press_keys("h") or measure_brightness() < initial_brightness * 0.6)
        game_process.press_keys("Right", "Return")
        wait_until(lambda: self.saved_game["assisted"])

    def paste_player_name(self, game_process):
        """Paste a name into the first seat of the New game page."""
        with self._desktop.own_clipboard("Åsa"):
            game_process.press_keys("Escape", "Right", "Return", "Up", "Up", "Up", "Return", "ctrl+v", "Return")
            wait_until(lambda: self.saved_game["players"][0]["name"] == "Åsa")
        game_process.press_keys("Escape", "Escape", "Escape")

    def score_row(self, game_process):
        scored_row_count = len(self.scorecard)
        wait_until(lambda: game_process.press_keys("Return") or len(self.scorecard) == scored_row_count + 1)


def check_phone_throw(installation):
    """Check that `installation` serves the phone page, draws the QR code and saves a phone's throw."""
    with installation.launch_game("--invite", "127.0.0.1:0") as game:
        (invitation_url,) = wait_until(lambda: game.stdout_lines)
        origin, _, invitation_key = invitation_url.partition("/#")
        with closing(HTTPConnection(origin.removeprefix("http://"))) as http_connection:
            http_connection.request("GET", "/")
            assert b"Maxi Yatzy" in http_connection.getresponse().read()
        game.press_keys("Escape", "Right", "Right", "Right", "Return")
        # Only the QR code is pure white.
        wait_until(lambda: (game.capture_screenshot().min(axis=2) > 253).mean() > 0.03)
        with connect(
            origin.replace("http", "ws") + "/socket", origin=origin, proxy=None, open_timeout=TIMEOUT_S
        ) as websocket:
            states = (updates["state"] for updates in map(json.loads, websocket) if "state" in updates)
            websocket.send(encode_json(HelloMessage(invitation_key, "", ("de",))))
            websocket.send(encode_json(TakeSeatMessage(next(states)["shared"]["seats"][0]["free_person_id"])))
            seated_state = next(state for state in states if state["client"]["turn"])
            rolls_left = installation.saved_game["players"][0]["rolls_left"]
            websocket.send(encode_json(CommandMessage(seated_state["snapshot_id"], ThrowDice((5, -20)))))
            wait_until(lambda: installation.saved_game["players"][0]["rolls_left"] == rolls_left - 1)


def check_cli_commands(installation):
    assert "Maxi Yatzy" in installation.run_cli("advise", "666666").splitlines()[1]
    assert json.loads(installation.run_cli("simulate", "--bot", BOT_LEVELS[0], "--games", 2, "--json"))["games"] == 2
    assert len(installation.run_cli("games", "--csv").splitlines()) == 2


def check_quit_and_resume(installation):
    """Check that `installation` resumes a turn after a restart.

    The first run uses low quality and the second high quality, to cover the shaders.
    """
    with installation.launch_game("--quality", "low") as game:
        for turn_index in range(3):
            installation.throw_dice(game)
            if turn_index == 0:
                installation.request_hint(game)
            installation.score_row(game)
        game.press_keys("Escape", "Return", "Escape", "Escape")  # the Today page formats a Finnish month name
        game.press_keys("Escape", "Down", "Return", "Escape", "Escape")  # the Learn page
        installation.paste_player_name(game)
        installation.throw_dice(game)
    game_before_restart = installation.saved_game
    assert (len(game_before_restart["players"][0]["card"]), len(game_before_restart["dice"])) == (3, 6)
    with installation.launch_game("--quality", "high") as game:
        assert installation.saved_game == game_before_restart
        installation.score_row(game)
        installation.throw_dice(game)
        installation.score_row(game)
    assert game_before_restart["players"][0]["card"].items() < installation.scorecard.items()
    check_cli_commands(installation)


class AudioRecorder:
    """Configures OpenAL to write its output to a WAV file."""

    def __init__(self, directory, translate_path=str):
        self._wav_path = directory / "sound.wav"
        config_path = directory / "alsoft.conf"
        config_path.write_text(f"sample-type=int16\n[wave]\nfile={translate_path(self._wav_path)}\n", encoding="utf-8")
        self.environment_assignments = ["ALSOFT_DRIVERS=wave", f"ALSOFT_CONF={translate_path(config_path)}"]

    @property
    def has_sound(self):
        sample_bytes = self._wav_path.read_bytes().partition(b"data")[2][4:] if self._wav_path.exists() else b""
        return np.frombuffer(sample_bytes, "<i2", len(sample_bytes) // 2).max(initial=0) > 0.05 * 2**15
