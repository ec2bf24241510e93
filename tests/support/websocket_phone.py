"""Phone client without a browser, which can send arbitrary WebSocket messages."""

import json
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    GoBackMessage,
    HelloMessage,
    PressControlMessage,
    TakeSeatMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.chromium_phone import run_frames_until
from tests.support.polling import LONG_TIMEOUT_S


def iter_json_objects(value):
    """Yield every dict in the JSON `value`, recursively."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from iter_json_objects(child)


class WebSocketPhone:
    """WebSocket client of the phone server. `latest_updates` holds the last value received for each key."""

    def __init__(self, harness, key=None, token="", language="en", **options):
        self.harness = harness
        origin, _, valid_key = harness.phone_host.invitation_url.partition("/#")
        self._connection = connect(
            origin.replace("http", "ws") + "/socket",
            origin=origin,
            proxy=None,
            **{"max_queue": None, "open_timeout": LONG_TIMEOUT_S} | options,
        )
        self.socket = self._connection.__enter__()
        self.latest_updates, self.received_messages, self.sent_count = {}, [], 0
        self.is_closed = False
        self.socket.send(encode_json(HelloMessage(valid_key if key is None else key, token, (language,))))
        self.wait_until(lambda: self.latest_updates.keys() & {"state", "is_awaiting_approval"} or self.is_closed)

    @property
    def state(self):
        return self.latest_updates["state"]

    @property
    def client_state(self):
        return self.state["client"]

    @property
    def close_code(self):
        self.wait_until(lambda: self.is_closed)
        return self.socket.close_code

    def wait_until(self, condition):
        return run_frames_until(self.harness, lambda: self._receive_messages() or condition())

    def send_raw_message(self, text):
        with suppress(ConnectionClosed):
            self.socket.send(text)

    def send_message(self, message):
        """Send `message` and wait for its acknowledgement. Return the rejection text, or "" if it was accepted."""
        self.send_raw_message(encode_json(message))
        self.sent_count += 1
        self.wait_until(lambda: self.client_state["received_count"] == self.sent_count)
        return self.client_state["rejection_text"]

    def send_command(self, command):
        self.wait_for_snapshot()
        return self.send_message(CommandMessage(self.state["snapshot_id"], command))

    @property
    def page(self):
        """Content of the top page, or None if no page is open."""
        return self.client_state["page"] and self.client_state["page"]["content"]

    @property
    def page_text(self):
        return " ".join(node["text"] for node in iter_json_objects(self.page) if node["kind"] == "Text")

    @property
    def controls(self):
        """Labels of the top page's enabled controls, by control id."""
        return {node["id"]: node["label"] for node in iter_json_objects(self.page) if node.get("action")}

    def press_controls(self, *control_ids, text=""):
        """Press each of `control_ids` and return the last rejection text.

        The controls are on the top page, or on the play screen if no page is open.
        """
        for control_id in control_ids:
            self.wait_for_snapshot()
            rejection_text = self.send_message(
                PressControlMessage(self.client_state["page"]["page_id"] if self.page else 0, control_id, text)
            )
        return rejection_text

    def press_control_by_label(self, label):
        return self.press_controls(
            next(control_id for control_id, control_label in self.controls.items() if control_label == label)
        )

    def go_back(self):
        self.send_message(GoBackMessage(self.client_state["page"]["page_id"]))

    def wait_for_snapshot(self):
        self.harness.wait_for_landing()
        self.wait_until(
            lambda: self.state["snapshot_id"] == self.harness.phone_host.broadcaster.snapshot_history.displayed_id
        )

    def take_seat(self, player_name):
        return self.send_message(
            TakeSeatMessage(
                next(player.person for player in self.harness.game.setup.players if player.name == player_name)
            )
        )

    def close_connection(self):
        self._connection.__exit__(None, None, None)

    def _receive_messages(self):
        try:
            while True:
                self.received_messages.append(self.socket.recv(timeout=0))
                self.latest_updates |= json.loads(self.received_messages[-1])
        except TimeoutError:
            pass
        except ConnectionClosed:
            self.is_closed = True
