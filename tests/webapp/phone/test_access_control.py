"""Phone server tests: address selection, admission control and isolation of misbehaving clients."""

import http.client
import json
import math
import os
import socket
import sys
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from maxiyatzy.game.commands import ThrowDice, ToggleKeep, Undo
from maxiyatzy.rules.moves import EndEarly
from maxiyatzy.webapp.phone import addresses, server
from maxiyatzy.webapp.phone.addresses import Endpoint, NetworkAdapter, parse_endpoint, rank_adapters
from maxiyatzy.webapp.phone.host import MAX_PENDING_PHONES
from maxiyatzy.webapp.phone.phone_registry import MAX_PHONES, PhoneClient, PhoneRegistry
from maxiyatzy.webapp.phone.transport import CloseCode
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    HelloMessage,
    JoinGameMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.chromium_phone import run_frames_until
from tests.support.input_drivers import PointerDriver
from tests.support.polling import LONG_TIMEOUT_S


def fetch_path(harness, path, host_header=None):
    endpoint = harness.phone_host.endpoint
    with closing(http.client.HTTPConnection(endpoint.address, endpoint.port, timeout=LONG_TIMEOUT_S)) as connection:
        connection.request("GET", path, headers={"Host": host_header or str(endpoint)})
        response = connection.getresponse()
        return response.status, response.read()


def get_listening_addresses():
    """Return the TCP addresses on which this process listens, in the hexadecimal format of /proc/net."""
    descriptor_targets = set()
    for descriptor_path in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            descriptor_targets.add(os.readlink(descriptor_path))  # noqa: PTH115
    socket_rows = [
        line.split()
        for protocol in ("tcp", "tcp6")
        for line in Path(f"/proc/net/{protocol}").read_text().splitlines()[1:]
    ]
    return {
        row[1].partition(":")[0] for row in socket_rows if row[3] == "0A" and f"socket:[{row[9]}]" in descriptor_targets
    }


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_server_listens_only_while_hosting_and_only_on_selected_address(start_app, monkeypatch):
    unbindable_adapter = NetworkAdapter("wlan1", "192.0.2.1")  # reserved for documentation, so binding to it fails
    adapters = [unbindable_adapter, NetworkAdapter("wlan0", "127.0.0.2"), NetworkAdapter("eth0", "127.0.0.3")]
    monkeypatch.setattr(addresses, "list_local_adapters", lambda: adapters)
    harness = start_app(fps=10)
    driver = PointerDriver(harness, None)
    driver.open_menu()
    driver.press_targets("phones")
    assert (get_listening_addresses(), "may now ask" in " ".join(harness.get_texts())) == (set(), True)
    driver.press_targets("play")
    assert get_listening_addresses() == {"0200007F"}
    driver.press_targets("address 127.0.0.3")
    assert get_listening_addresses() == {"0300007F"}
    assert str(harness.phone_host.endpoint) in harness.get_texts()
    driver.press_targets("stop")
    assert get_listening_addresses() == set()
    driver.press_targets("phones")
    harness.headless_app.close_app()
    assert get_listening_addresses() == set()


def test_invitation_page_shows_troubleshooting_until_phone_connects(harness, connect_phone):
    PointerDriver(harness, None).press_targets("menu", "phones")
    harness.wait_seconds(25)
    assert "firewall" not in " ".join(harness.get_texts())
    harness.wait_seconds(6)
    assert "firewall" in " ".join(harness.get_texts())
    connect_phone()
    harness.wait_until_settled()
    assert "firewall" not in " ".join(harness.get_texts())


def test_invitation_page_reports_missing_network(start_app, monkeypatch):
    monkeypatch.setattr(addresses, "list_local_adapters", list)
    harness = start_app(fps=10)
    PointerDriver(harness, None).press_targets("menu", "phones")
    assert "no local network" in " ".join(harness.get_texts())


@pytest.mark.parametrize("names", [("tun0", "docker0", "wlp2s0"), ("NordLynx", "vEthernet (WSL)", "Wi-Fi"), "abc"])
def test_wifi_adapter_ranks_above_vpn_and_docker(names):
    adapters = [*map(NetworkAdapter, names, ("10.5.0.2", "172.17.0.1", "192.168.1.20"))]
    non_private_adapters = [
        NetworkAdapter("lo", "127.0.0.1"),
        NetworkAdapter("eth0", "203.0.113.9"),
        NetworkAdapter("eth1", "169.254.1.1"),
    ]
    assert [adapter.address for adapter in rank_adapters(non_private_adapters + adapters)] == [
        "192.168.1.20",
        "10.5.0.2",
        "172.17.0.1",
    ]


def test_virtual_adapter_ranks_last_regardless_of_address():
    adapters = [NetworkAdapter("vboxnet0", "192.168.56.1"), NetworkAdapter("en1", "10.0.0.7")]
    assert rank_adapters(adapters) == adapters[::-1]


@pytest.mark.parametrize(
    ("text", "endpoint"),
    [
        (" 192.168.1.20 ", Endpoint("192.168.1.20")),
        ("HTTP://10.0.0.7:9000/", Endpoint("10.0.0.7", 9000)),
        ("localhost:0", Endpoint("127.0.0.1", 0)),
        ("[::1]:80", Endpoint("::1", 80)),
        ("::1", Endpoint("::1")),
    ],
)
def test_parse_endpoint_accepts_valid_address(text, endpoint):
    assert parse_endpoint(text) == endpoint


@pytest.mark.parametrize("text", ["", "0.0.0.0", "[::]:80", "example.org", "10.0.0.7:70000", "10.0.0.7:x", "1.2.3"])
def test_parse_endpoint_rejects_wildcard_or_invalid_address(text):
    with pytest.raises(ValueError, match=r"address|port"):
        parse_endpoint(text)


def test_server_serves_only_static_files_within_size_budget(harness):
    static_files = server.load_static_files()
    assert sum(len(body) for _, body in static_files.values()) < 300_000
    for url_path, (_, body) in static_files.items():
        assert fetch_path(harness, url_path) == (200, body)
    for url_path in ("/../pyproject.toml", "/%2e%2e/LICENSE", "//etc/passwd", "/web/page.js", "/saves.db"):
        assert fetch_path(harness, url_path)[0] == 404


def test_foreign_host_or_origin_header_is_rejected(harness):
    endpoint = harness.phone_host.endpoint
    assert fetch_path(harness, "/", host_header=f"example.org:{endpoint.port}")[0] == 421
    for origin in ("http://example.org", "null", f"http://127.0.0.1:{endpoint.port + 1}", None):
        with (
            pytest.raises(InvalidStatus, match="403"),
            connect(f"ws://{endpoint}/socket", origin=origin, proxy=None, open_timeout=LONG_TIMEOUT_S),
        ):
            pass


def test_phone_without_key_receives_no_state_until_approved(harness, connect_phone):
    approved_phone, rejected_phone = connect_phone(key=""), connect_phone(key="å" * 22, token="guess")
    assert "A phone asks to come in" in " ".join(harness.get_texts())
    assert harness.screen.menu_panel.page is None
    assert not any(
        "Åsa" in json.dumps(json.loads(message_text), ensure_ascii=False)
        for message_text in approved_phone.received_messages + rejected_phone.received_messages
    )
    PointerDriver(harness, None).press_targets("menu", "phones", "admit 1", "refuse 2")
    approved_phone.wait_until(lambda: "state" in approved_phone.latest_updates)
    assert (rejected_phone.close_code, "state" in rejected_phone.latest_updates) == (CloseCode.REMOVED, False)
    assert connect_phone(key="").close_code == CloseCode.REMOVED


def test_pending_phones_are_limited_and_cannot_send_commands(harness, connect_phone):
    pending_phones = [connect_phone(key="") for _ in range(MAX_PENDING_PHONES)]
    assert connect_phone(key="").close_code == CloseCode.FULL
    pending_phones[0].send_raw_message(encode_json(JoinGameMessage("Eve")))
    assert (pending_phones[0].close_code, len(harness.game.setup.players)) == (CloseCode.MALFORMED, 2)
    assert "state" in connect_phone().latest_updates


def test_removed_phone_loses_seat_token_and_key(harness, connect_phone):
    invitation_key = harness.phone_host.invitation_url.partition("#")[2]
    removed_phone, remaining_phone = connect_phone(), connect_phone()
    removed_phone.take_seat("Åsa")
    PointerDriver(harness, None).press_targets("menu", "phones", "away 1")
    assert (removed_phone.close_code, harness.game.seats.remote_player_ids) == (CloseCode.REMOVED, frozenset())
    assert (
        connect_phone(key=invitation_key, token=removed_phone.latest_updates["token"]).close_code == CloseCode.REMOVED
    )
    assert remaining_phone.take_seat("Åsa") == ""


def test_phone_over_limit_is_rejected_until_one_disconnects(harness, connect_phone):
    phones = [connect_phone() for _ in range(MAX_PHONES)]
    assert connect_phone().close_code == CloseCode.FULL
    phones[3].close_connection()
    run_frames_until(harness, lambda: not all(client.connection for client in harness.phone_host.phones))
    assert "state" in connect_phone().latest_updates
    assert phones[0].take_seat("Åsa") == ""


@pytest.mark.parametrize(
    "message",
    [
        "",
        "[]",
        b"\x00",
        "x" * 4097,
        encode_json(HelloMessage("", "", ())),
        encode_json(CommandMessage(1, ToggleKeep(True))),
        encode_json(CommandMessage(1, ThrowDice((201, 0)))),
        encode_json(CommandMessage(1, ThrowDice((math.nan, 0)))),
        encode_json(CommandMessage(1, EndEarly())),
    ],
    ids=lambda message: str(message[-24:]),
)
def test_malformed_message_closes_only_its_connection(connect_phone, message):
    faulty_phone, healthy_phone = connect_phone(), connect_phone()
    faulty_phone.send_raw_message(message)
    assert faulty_phone.close_code in (CloseCode.MALFORMED, 1009)
    assert healthy_phone.take_seat("Åsa") == healthy_phone.send_command(ThrowDice()) == ""


def test_exceeding_rate_limit_closes_only_that_connection(connect_phone):
    faulty_phone, healthy_phone = connect_phone(), connect_phone()
    while not faulty_phone.is_closed:
        for _ in range(server.MAX_FRAMES_PER_SECOND + 1):
            faulty_phone.send_raw_message(encode_json(CommandMessage(0, Undo())))
        faulty_phone.wait_until(lambda: True)
    assert healthy_phone.take_seat("Åsa") == ""


def test_stalled_phone_has_bounded_buffer_and_is_disconnected(harness, connect_phone, monkeypatch):
    endpoint = harness.phone_host.endpoint
    small_buffer_socket = socket.socket()
    small_buffer_socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    small_buffer_socket.connect((endpoint.address, endpoint.port))
    stalled_phone = connect_phone(sock=small_buffer_socket, max_queue=1, max_size=None, close_timeout=0)
    (client,) = harness.phone_host.phones
    connection = client.connection
    monkeypatch.setattr(server, "_IO_TIMEOUT_S", 0.3)

    def send_payload_and_check_disconnected():
        connection.send_message({"token": "x" * 100_000})
        assert connection._connection.transport.get_write_buffer_size() < 300_000
        return client.connection is None

    run_frames_until(harness, send_payload_and_check_disconnected)
    assert not stalled_phone.is_closed  # it has not read the close frame either
    assert connect_phone().take_seat("Åsa") == ""


def test_phone_registry_is_restored_unless_expired_or_corrupt():
    saved_at = datetime(2026, 12, 25, 18)
    registry = PhoneRegistry(
        port=9000, phones=[PhoneClient(phone_number, person_id="a" * 12) for phone_number in range(MAX_PHONES)]
    )
    registry_json = registry.to_json(saved_at)
    assert len(json.dumps(registry_json)) < 4096  # size limit of a stored setting
    assert PhoneRegistry.from_json(registry_json, saved_at + timedelta(hours=3)).to_json(saved_at) == registry_json
    assert (
        PhoneRegistry.from_json(registry_json, saved_at + timedelta(hours=13)).invitation_key != registry.invitation_key
    )
    for corrupt_text in (
        "",
        "[1]",
        registry_json.replace(registry.invitation_key, ""),
        registry_json.replace("9000", "1e999"),
    ):
        assert PhoneRegistry.from_json(corrupt_text, saved_at).phones == []
