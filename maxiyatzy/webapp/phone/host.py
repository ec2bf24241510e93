"""Admits phones and routes their messages to their clients. Everything here runs on the main thread."""

import itertools
import time
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from maxiyatzy.common import i18n
from maxiyatzy.game.events import EraseStarted, Event
from maxiyatzy.session import GameSession
from maxiyatzy.webapp.phone.addresses import Endpoint
from maxiyatzy.webapp.phone.broadcast import StateBroadcaster
from maxiyatzy.webapp.phone.phone_registry import MAX_PHONES, PhoneClient, PhoneRegistry, generate_secret
from maxiyatzy.webapp.phone.remote_client import RemoteWebClient
from maxiyatzy.webapp.phone.seat_assignment import SeatAssigner
from maxiyatzy.webapp.phone.transport import CloseCode, PhoneConnection
from maxiyatzy.webapp.phone.ui_strings import build_connection_error_strings, build_phone_strings
from maxiyatzy.webapp.protocol.messages import (
    ClientMessage,
    HelloMessage,
    InputMessage,
    JoinGameMessage,
    TakeSeatMessage,
)
from maxiyatzy.webapp.protocol.view_serialization import serialize_key_map

if TYPE_CHECKING:
    from maxiyatzy.webapp.phone.server import PhoneServer

MAX_PENDING_PHONES = 4


class PhoneHost:
    """Manages the phone server and the phones. It is inactive and has no socket until `start_hosting`."""

    def __init__(self, session: GameSession, clock: Callable[[], float] = time.monotonic) -> None:
        self._session = session
        self._game = game = session.game
        self._preferences = session.preferences
        self._seat_assigner = SeatAssigner(game, lambda: self._registry, self._commit_roster_change)
        self.broadcaster = StateBroadcaster(session)
        self._clients: dict[PhoneConnection, RemoteWebClient] = {}  # connections that have sent a `HelloMessage`
        self._server: PhoneServer | None = None
        self._registry = PhoneRegistry()
        self.pending_phones: list[PhoneClient] = []  # connected without the invitation key, and awaiting approval
        self._blocked_addresses: set[str] = set()  # addresses that may not request approval again
        self._clock = clock
        self._connection_wait_start_time: float | None = None
        self.roster_revision = 0  # incremented when a phone or its seat changes
        self._is_registry_loaded = False
        game.listeners.append(self._handle_game_events)

    @property
    def endpoint(self) -> Endpoint | None:
        """The server's endpoint, or None while not hosting."""
        return self._server.endpoint if self._server else None

    @property
    def invitation_url(self) -> str:
        """The URL in the QR code. The key is in the fragment, so it never appears in an HTTP request."""
        return f"http://{self.endpoint}/#{self._registry.invitation_key}"

    @property
    def phones(self) -> list[PhoneClient]:
        """All phones that hold a token, whether or not they are connected."""
        return self._registry.phones

    @property
    def seconds_without_connection(self) -> float:
        """Seconds since hosting started, or 0 once any phone has connected."""
        return (
            self._clock() - self._connection_wait_start_time
            if self._server and self._connection_wait_start_time is not None
            else 0
        )

    @property
    def has_incoming_messages(self) -> bool:
        return bool(self._server and self._server.inbox)

    @property
    def is_busy(self) -> bool:
        """Whether there are incoming messages to process or updates to send."""
        return self.has_incoming_messages or self.broadcaster.needs_broadcast(
            self._admitted_clients, self.roster_revision
        )

    def start_hosting(self, endpoint: Endpoint) -> None:
        """Start listening on `endpoint`. Raises `OSError` if that fails, leaving the current state unchanged."""
        from maxiyatzy.webapp.phone.server import PhoneServer  # imported lazily to shorten startup

        registry = self._registry if self._is_registry_loaded else self._load_registry()
        server = PhoneServer(endpoint, build_connection_error_strings(), registry.port)
        self._is_registry_loaded = True
        self._stop_server(CloseCode.STOPPED)
        self._server = server
        self._registry = registry
        self._registry.port = server.endpoint.port or registry.port
        self._connection_wait_start_time = self._clock()
        self._commit_roster_change()

    def stop_hosting(self) -> None:
        """Stop the server, return every seat to local control, and revoke the invitation key and all tokens."""
        self._stop_server(CloseCode.STOPPED)
        self._registry = PhoneRegistry()
        self._start_new_epoch()
        self._blocked_addresses.clear()
        self._commit_roster_change()

    def close_server(self) -> None:
        """Stop the server when the game quits. Phones keep their seats for the next invitation."""
        if self._server:
            self._commit_roster_change()
            self._stop_server(CloseCode.QUIT)

    def approve_phone(self, phone: PhoneClient) -> None:
        if phone in self.pending_phones:
            self.pending_phones.remove(phone)
            self._admit_phone(phone)

    def remove_phone(self, phone: PhoneClient) -> None:
        """Disconnect `phone` and block its address.

        An admitted phone knows the invitation key and may hold other tokens, so the key is rotated and idle tokens are
        revoked.
        """
        if phone.connection:
            self._blocked_addresses.add(phone.connection.address)
            phone.connection.close_connection(CloseCode.REMOVED)
        if phone in self.pending_phones:
            self.pending_phones.remove(phone)
        elif phone in self._registry.phones:
            self._seat_assigner.join_service.release_added_seat(phone.person_id)
            self._registry.phones = [
                other_phone
                for other_phone in self.phones
                if other_phone is not phone and not self._is_phone_idle(other_phone)
            ]
            self._registry.invitation_key = generate_secret()
            self._start_new_epoch()
        self._commit_roster_change()

    def update_frame(self, delta_seconds: float) -> None:
        if self._server is None:
            return
        for _ in range(len(self._server.inbox)):
            self._route_message(*self._server.inbox.popleft())
        for client in self._admitted_clients:
            with i18n.set_language_temporarily(client.language):
                client.update_frame(delta_seconds)
        self.broadcaster.broadcast_state(self._admitted_clients, self.roster_revision)

    @property
    def _current_time(self) -> datetime:
        return self._game.repository.clock()

    @property
    def _admitted_clients(self) -> list[RemoteWebClient]:
        return [self._clients[phone.connection] for phone in self.phones if phone.connection]

    def _is_phone_idle(self, phone: PhoneClient) -> bool:
        return not phone.connection and self._game.current_snapshot.find_seat(phone.person_id) is None

    def _load_registry(self) -> PhoneRegistry:
        """Load the registry from the save file, not the cached settings, since another window may have revoked it."""
        registry_json, epoch = (
            str(self._game.repository.save_service.read_setting(name)) for name in ("invitation", "invitation_era")
        )
        return PhoneRegistry.from_json(registry_json, self._current_time, epoch)

    def _start_new_epoch(self) -> None:
        self._registry.epoch = generate_secret()
        self._preferences.update_settings(invitation_era=self._registry.epoch)

    def _route_message(self, connection: PhoneConnection, message: ClientMessage | None) -> None:
        phone = next(
            (
                known_phone
                for known_phone in (*self._registry.phones, *self.pending_phones)
                if known_phone.connection is connection
            ),
            None,
        )
        if message is None:
            self._clients.pop(connection, None)
            self._handle_disconnect(phone)
        elif phone is None and isinstance(message, HelloMessage):
            self._handle_hello(connection, message)
        elif phone is None or phone in self.pending_phones or isinstance(message, HelloMessage):
            connection.close_connection(CloseCode.MALFORMED)
        else:
            with i18n.set_language_temporarily(self._clients[connection].language):
                self._handle_message(self._clients[connection], message)

    def _handle_hello(self, connection: PhoneConnection, hello_message: HelloMessage) -> None:
        self._connection_wait_start_time = None
        registered_phone = self._registry.find_phone_by_token(hello_message.token)
        phone = registered_phone or PhoneClient(self._allocate_phone_number())
        if phone.connection:
            phone.connection.close_connection(CloseCode.SUPERSEDED)
        phone.connection = connection
        language = next(filter(None, map(i18n.match_language, hello_message.languages)), i18n.SOURCE_LANGUAGE)
        self._clients[connection] = RemoteWebClient(self._session, phone, connection, language)
        with i18n.set_language_temporarily(language):
            connection.send_message({"strings": build_phone_strings(phone.number), "key_map": serialize_key_map()})
        if registered_phone:
            self._send_token(phone)
        elif self._registry.matches_invitation_key(hello_message.invitation_key):
            self._admit_phone(phone)
        elif connection.address in self._blocked_addresses:
            connection.close_connection(CloseCode.REMOVED)
        elif len(self.pending_phones) >= MAX_PENDING_PHONES:
            connection.close_connection(CloseCode.FULL)
        else:
            self.pending_phones.append(phone)
            connection.send_message({"is_awaiting_approval": True})
            self.roster_revision += 1

    def _allocate_phone_number(self) -> int:
        used_numbers = {phone.number for phone in (*self._registry.phones, *self.pending_phones)}
        return next(number for number in itertools.count(1) if number not in used_numbers)

    def _admit_phone(self, phone: PhoneClient) -> None:
        """Add `phone` to the registry. At `MAX_PHONES`, evict an idle phone, or else reject `phone`."""
        if len(self.phones) >= MAX_PHONES and (idle_phone := next(filter(self._is_phone_idle, self.phones), None)):
            self.phones.remove(idle_phone)
        if len(self.phones) < MAX_PHONES:
            self.phones.append(phone)
            self._send_token(phone)
        elif phone.connection:
            phone.connection.close_connection(CloseCode.FULL)
            self.roster_revision += 1

    def _send_token(self, phone: PhoneClient) -> None:
        assert phone.connection
        phone.connection.send_message({"token": phone.token})
        self._commit_roster_change()

    def _handle_disconnect(self, phone: PhoneClient | None) -> None:
        if phone:
            phone.connection = None
            self.pending_phones = [other_phone for other_phone in self.pending_phones if other_phone is not phone]
            self.roster_revision += 1

    def _handle_message(self, client: RemoteWebClient, message: InputMessage) -> None:
        if not client.accept_message(message):
            return
        match message:
            case TakeSeatMessage(person_id):
                client.close_dialogs()
                self._seat_assigner.take_seat(client, person_id)
            case JoinGameMessage(name):
                client.close_dialogs()
                self._seat_assigner.join_game(client, name)
            case _:
                client.handle_message(message, self.broadcaster.snapshot_history)

    def _handle_game_events(self, game_events: list[Event]) -> None:
        if EraseStarted() in game_events:
            self.stop_hosting()
        if clients := self._admitted_clients:
            view = self._session.build_view(None)
            for client in clients:
                with i18n.set_language_temporarily(client.language):
                    client.handle_game_events(game_events, view)

    def _commit_roster_change(self) -> None:
        self.roster_revision += 1
        self._game.seats.set_remote_players(phone.person_id for phone in self.phones if phone.person_id)
        registry_json = self._registry.to_json(self._current_time) if self._server else ""
        if registry_json != self._preferences.current.invitation:
            self._preferences.update_settings(invitation=registry_json)

    def _stop_server(self, close_code: CloseCode) -> None:
        if self._server:
            self._server.stop_serving(close_code)
        self._server = None
        self._clients = {}
        self.pending_phones = []
        for phone in self._registry.phones:
            phone.connection = None
