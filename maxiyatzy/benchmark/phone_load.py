"""Simulates eight phones on loopback. `python -m maxiyatzy.benchmark.phone_load LINK` prints each tap's latency."""

import asyncio
import json
import sys
import time
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin

from maxiyatzy.game.commands import ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.webapp.phone.server import SOCKET_PATH
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    HelloMessage,
    InputMessage,
    TakeSeatMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json

PHONE_COUNT = 8
_LANGUAGES = ("en", "fi", "sv")
_TAP_INTERVAL_S = 0.15
_KEEP_TOGGLE_COUNT = 6  # three dice, each kept and then released


class _SimulatedPhone:
    """A client that takes a seat and, on each turn, throws, toggles dice and scores a row."""

    def __init__(self, connection: ClientConnection, latencies_s: list[float]) -> None:
        self._connection = connection
        self._latencies_s = latencies_s
        self._state: dict[str, Any] = {}
        self._sent_message_count = 0

    async def play_turns(self, invitation_key: str, seat: int) -> None:
        language = _LANGUAGES[seat % len(_LANGUAGES)]
        await self._connection.send(encode_json(HelloMessage(invitation_key, "", (language,))))
        while not self._state:
            await self._receive_state()
        await self._send_and_await_ack(TakeSeatMessage(self._state["shared"]["seats"][seat]["free_person_id"]))
        while True:
            while (
                not self._state["client"]["turn"]
                or sum(seat_state["is_taken"] for seat_state in self._state["shared"]["seats"]) < PHONE_COUNT
            ):
                await self._receive_state()
            await self._measure_tap_latency(ThrowDice((8 * (seat - 4), -20)))
            while self._state["shared"]["is_rolling"]:
                await self._receive_state()
            for toggle_index in range(_KEEP_TOGGLE_COUNT):
                await self._measure_tap_latency(ToggleKeep(toggle_index // 2))
            row_scores = self._state["client"]["turn"]["row_scores"]
            await self._measure_tap_latency(ScoreRow(max(row_scores, key=row_scores.get)))

    async def _measure_tap_latency(self, command: ThrowDice | ToggleKeep | ScoreRow) -> None:
        await asyncio.sleep(_TAP_INTERVAL_S)
        start_time = time.perf_counter()
        await self._send_and_await_ack(CommandMessage(self._state["snapshot_id"], command))
        self._latencies_s.append(time.perf_counter() - start_time)

    async def _send_and_await_ack(self, message: InputMessage) -> None:
        await self._connection.send(encode_json(message))
        self._sent_message_count += 1
        while self._state["client"]["received_count"] < self._sent_message_count:
            await self._receive_state()

    async def _receive_state(self) -> None:
        self._state = json.loads(await self._connection.recv()).get("state", self._state)


async def _run_phones(invitation_url: str) -> list[float]:
    origin, _, invitation_key = invitation_url.partition("/#")
    latencies_s: list[float] = []

    socket_url = origin.replace("http", "ws") + SOCKET_PATH

    async def run_phone(seat: int) -> None:
        with suppress(ConnectionClosed):  # the host ends the measurement by closing the connection
            async with connect(socket_url, origin=Origin(origin), proxy=None) as connection:
                await _SimulatedPhone(connection, latencies_s).play_turns(invitation_key, seat)

    await asyncio.gather(*map(run_phone, range(PHONE_COUNT)))
    return latencies_s


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_run_phones(sys.argv[1]))))
