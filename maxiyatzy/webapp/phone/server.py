"""Game-independent HTTP and WebSocket server for phones, on one port and its own thread."""

import asyncio
import json
import logging
import re
import socket
import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.typing import Origin

from maxiyatzy.common import assets, i18n
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.webapp.phone.addresses import DEFAULT_PORT, Endpoint
from maxiyatzy.webapp.phone.transport import CloseCode, InboxEntry
from maxiyatzy.webapp.protocol import messages
from maxiyatzy.webapp.protocol.serialization import encode_json
from maxiyatzy.webapp.protocol.states import ServerMessage

MAX_FRAMES_PER_SECOND = 20
MAX_CONNECTIONS = 128  # a browser opens up to six while loading the page
SOCKET_PATH = "/socket"
_ERROR_STRINGS_PATH = "/errors"
_HEARTBEAT_INTERVAL_S = 2.0  # maximum silence, so that a phone can detect a lost host
_IO_TIMEOUT_S = 10.0  # for a request, a hello message, a pong, or a send to a phone that doesn't read
_CLOSE_TIMEOUT_S = 0.5
_MAX_PENDING_EFFECTS = 64
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
}
_LOGGER = logging.Logger(__name__, logging.CRITICAL)  # untrusted clients must not be able to flood a log


def load_static_files() -> dict[str, tuple[str, bytes]]:
    """Map every served URL path to its content type and bytes. No client-supplied path ever reaches the file system."""
    icon_path = assets.MODELS_DIRECTORY / "icons" / "maxiyatzy-64.png"
    served_files = (file for file in (*assets.WEB_DIRECTORY.iterdir(), icon_path) if file.suffix in _CONTENT_TYPES)
    return {
        "/" + file.name.removesuffix("index.html"): (_CONTENT_TYPES[file.suffix], file.read_bytes())
        for file in served_files
    }


class _RateLimitedConnection(ServerConnection):
    """A connection that is aborted if it exceeds the connection or frame rate limit, which websockets lacks."""

    def __init__(self, open_connections: set["_RateLimitedConnection"], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._open_connections = open_connections
        self._frame_times: dict[bool, deque[float]] = {
            is_pong: deque(maxlen=MAX_FRAMES_PER_SECOND) for is_pong in (False, True)
        }

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._open_connections.add(self)
        if len(self._open_connections) > MAX_CONNECTIONS:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open_connections.discard(self)
        super().connection_lost(exc)

    def process_event(self, event: Any) -> None:
        """Abort the connection if `event` is a frame that exceeds `MAX_FRAMES_PER_SECOND`.

        Frames are counted, not messages, since pings and fragments also cost CPU time.
        """
        if isinstance(event, Frame):
            frame_times = self._frame_times[event.opcode is Opcode.PONG]  # pongs are limited separately
            now = self.loop.time()
            if len(frame_times) == MAX_FRAMES_PER_SECOND and now - frame_times[0] < 1:
                self.transport.abort()
                return
            frame_times.append(now)
        super().process_event(event)


class _WebSocketTransport:
    """Merges the unsent messages into one, so that a phone that stops reading uses bounded memory."""

    def __init__(self, connection: ServerConnection) -> None:
        self.address: str = connection.remote_address[0]
        self._connection = connection
        self._pending_message: ServerMessage = {}
        self._close_code: CloseCode | None = None
        self._wake_event = asyncio.Event()

    def send_message(self, message: ServerMessage) -> None:
        self._call_on_loop(self._merge_message, message)

    def close_connection(self, close_code: CloseCode) -> None:
        self._close_code = close_code
        self._call_on_loop(self._wake_event.set)

    async def run_writer(self) -> None:
        try:
            while self._close_code is None:
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._wake_event.wait(), _HEARTBEAT_INTERVAL_S)
                self._wake_event.clear()
                message, self._pending_message = self._pending_message, {}
                await asyncio.wait_for(self._connection.send(encode_json(message)), _IO_TIMEOUT_S)
            await asyncio.wait_for(self._connection.close(self._close_code), _IO_TIMEOUT_S)
        except (ConnectionClosed, asyncio.TimeoutError):
            self._connection.transport.abort()

    def _merge_message(self, message: ServerMessage) -> None:
        effects = [*self._pending_message.get("effects", ()), *message.get("effects", ())]
        self._pending_message.update(message)
        if effects:
            self._pending_message["effects"] = effects[-_MAX_PENDING_EFFECTS:]
        self._wake_event.set()

    def _call_on_loop(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the event loop has closed
            self._connection.loop.call_soon_threadsafe(function, *arguments)


class PhoneServer:
    """Listens from construction until `stop_serving`, and appends the phones' messages to `inbox`."""

    def __init__(
        self, endpoint: Endpoint, error_strings: Mapping[str, object], preferred_port: int = DEFAULT_PORT
    ) -> None:
        """Start listening on `endpoint`, or raise `OSError`.

        `error_strings` holds the page's error texts by language.
        """
        self._error_strings = error_strings
        self._static_files = load_static_files()
        listening_socket = _create_listening_socket(endpoint, preferred_port)
        self.endpoint = Endpoint(endpoint.address, listening_socket.getsockname()[1])
        self._host_header = str(self.endpoint).removesuffix(":80")  # browsers omit the default port
        self.inbox: deque[InboxEntry] = deque()
        self._stop_request: Future[CloseCode] = Future()
        self._thread = threading.Thread(
            target=self._run_event_loop, args=[listening_socket], name="phones", daemon=True
        )
        self._thread.start()

    def stop_serving(self, close_code: CloseCode) -> None:
        self._stop_request.set_result(close_code)
        self._thread.join()

    def _run_event_loop(self, listening_socket: socket.socket) -> None:
        """Serve `listening_socket` on a `SelectorEventLoop` until `stop_serving` is called.

        Windows' default loop stops listening if a connection is reset before it is accepted.
        """
        with closing(asyncio.SelectorEventLoop()) as loop:
            loop.run_until_complete(self._serve_until_stopped(listening_socket))
            for task in (pending_tasks := asyncio.all_tasks(loop)):
                task.cancel()
            if pending_tasks:
                loop.run_until_complete(asyncio.wait(pending_tasks))

    async def _serve_until_stopped(self, listening_socket: socket.socket) -> None:
        open_connections: set[_RateLimitedConnection] = set()
        async with serve(
            self._handle_websocket,
            sock=listening_socket,
            origins=[Origin(f"http://{self._host_header}")],
            process_request=self._handle_http_request,
            create_connection=cast(type[ServerConnection], partial(_RateLimitedConnection, open_connections)),
            compression=None,
            server_header=None,
            max_size=messages.MAX_MESSAGE_BYTES,
            open_timeout=_IO_TIMEOUT_S,
            ping_interval=_IO_TIMEOUT_S / 2,
            ping_timeout=_IO_TIMEOUT_S,
            close_timeout=_CLOSE_TIMEOUT_S,
            logger=_LOGGER,
        ) as server:
            close_code = await asyncio.wrap_future(self._stop_request)
            server.close(close_connections=False)
            if close_tasks := [asyncio.create_task(connection.close(close_code)) for connection in server.connections]:
                await asyncio.wait(close_tasks, timeout=_CLOSE_TIMEOUT_S)
            for connection in list(open_connections):
                connection.transport.abort()

    def _handle_http_request(self, connection: ServerConnection, request: Request) -> Response | None:
        """Return the HTTP response, or None to continue with the WebSocket handshake, which checks the origin."""
        if request.headers.get_all("Host") != [self._host_header]:  # prevents DNS rebinding
            return connection.respond(HTTPStatus.MISDIRECTED_REQUEST, "")
        path = request.path.partition("?")[0]
        if path == SOCKET_PATH:
            return None
        if path == _ERROR_STRINGS_PATH:
            language_tags = re.findall(r"[A-Za-z-]+", ",".join(request.headers.get_all("Accept-Language")))
            language = next(filter(None, map(i18n.match_language, language_tags)), i18n.SOURCE_LANGUAGE)
            content_type, body = "application/json", json.dumps(self._error_strings[language]).encode()
        elif path in self._static_files:
            content_type, body = self._static_files[path]
        else:
            return connection.respond(HTTPStatus.NOT_FOUND, "")
        # Per the CSP standard only 'self' matches an IP address, but older Safari versions don't apply it to
        # WebSockets.
        content_security_policy = (
            f"default-src 'self'; connect-src 'self' ws://{self._host_header}; frame-ancestors 'none'; "
            "form-action 'none'"
        )
        headers = {
            "Content-Type": content_type,
            "Content-Length": str(len(body)),
            "Content-Security-Policy": content_security_policy
            if "[" not in self._host_header
            else content_security_policy.replace(f"ws://{self._host_header}", "ws:"),
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
            "Connection": "close",
        }
        return Response(HTTPStatus.OK, "OK", Headers(headers), body)

    async def _handle_websocket(self, connection: ServerConnection) -> None:
        transport = _WebSocketTransport(connection)
        writer_task = asyncio.create_task(transport.run_writer())
        try:
            hello_message = messages.parse_message(await asyncio.wait_for(connection.recv(), _IO_TIMEOUT_S))
            self.inbox.append((transport, hello_message))
            async for raw_message in connection:
                self.inbox.append((transport, messages.parse_message(raw_message)))
        except (MalformedError, asyncio.TimeoutError):
            transport.close_connection(CloseCode.MALFORMED)
            await writer_task
        except ConnectionClosed:
            pass
        finally:
            writer_task.cancel()
            self.inbox.append((transport, None))


def _create_listening_socket(endpoint: Endpoint, preferred_port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in endpoint.address else socket.AF_INET
    if endpoint.port is None:
        with suppress(OSError):
            return socket.create_server((endpoint.address, preferred_port), family=family)
    return socket.create_server((endpoint.address, endpoint.port or 0), family=family)
