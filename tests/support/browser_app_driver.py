"""Driver for the browser app's Python side, with no browser."""

import json

from maxiyatzy.game.commands import ScoreRow, ThrowDice
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.rules.game_log import Player
from maxiyatzy.webapp.browser import executors
from maxiyatzy.webapp.browser.browser_app import BrowserApp
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    PressControlMessage,
    ShortcutMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.app_harness import build_setup
from tests.support.websocket_phone import iter_json_objects

BASE_URL = "https://example.org/dice/"


class BrowserAppDriver:
    """Exchanges protocol messages with a `BrowserApp` and executes its coach requests inline."""

    def __init__(self, directory, launch_options=None):
        self.directory = directory
        self.app = BrowserApp(str(directory), str(directory / "outbox"), BASE_URL, launch_options)
        self.effects, self.platform_requests = [], []
        self.is_coach_paused = False
        self.process_updates()

    def process_updates(self, elapsed_s=0):
        for _ in range(4):
            self.app.update_session(elapsed_s)
            updates = json.loads(self.app.collect_updates() or "{}")
            vars(self).update({key: updates[key] for key in ("state", "strings", "key_map") if key in updates})
            self.effects += updates.get("effects", [])
            self.platform_requests += updates.get("platform_requests", [])
            while not self.is_coach_paused and (request := self.app.coach_executor.pop_request()):
                self.app.coach_executor.receive_response(executors.execute_request(request.payload))

    def send_message(self, message):
        self.app.receive_message(encode_json(message))
        self.process_updates()

    def send_command(self, command):
        self.send_message(CommandMessage(self.state["snapshot_id"], command))

    def press_key(self, input_name):
        self.send_message(ShortcutMessage(self.state["snapshot_id"], input_name))

    def press_controls(self, *control_ids, text=""):
        for control_id in control_ids:
            self.send_message(PressControlMessage(self.page["page_id"] if self.page else 0, control_id, text))
            assert not self.state["client"]["rejection_text"], control_id

    def press_copy_button(self):
        """Press Copy, and return the text that the web page copies."""
        (button,) = (node for node in iter_json_objects(self.page) if node.get("gesture_request") == "copy")
        self.press_controls(button["id"])
        return button["clipboard_text"]

    def finish_flight(self):
        self.app.finish_flight(self.scene["flight"]["flight_id"])
        self.process_updates()

    def roll_dice(self):
        self.send_command(ThrowDice())
        self.finish_flight()

    def finish_game(self):
        while self.state["shared"]["current_seat"] is not None:
            turn_state = self.state["client"]["turn"]
            if self.scene["flight"]:
                self.finish_flight()
            elif not turn_state:
                self.process_updates(5)
            elif turn_state["row_scores"]:
                self.send_command(ScoreRow(max(turn_state["row_scores"], key=turn_state["row_scores"].get)))
            else:
                self.roll_dice()
        self.process_updates(5)  # the ending's sequence

    def open_link(self, link_text):
        self.app.open_link(link_text)
        self.process_updates()

    @property
    def page(self):
        return self.state["client"]["page"]

    @property
    def scene(self):
        return self.state["device"]["scene"]

    @property
    def faces(self):
        return [socket["face"] for socket in self.state["shared"]["dice"]]

    def is_text_on_page(self, text):
        return text in json.dumps(self.page, ensure_ascii=False)


def start_short_game(directory, *players):
    return BrowserAppDriver(
        directory, LaunchOptions(7, build_setup("Åsa", rules="short").rules, players or (Player("Åsa"),))
    )
