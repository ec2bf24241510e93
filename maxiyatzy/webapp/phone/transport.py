"""The interface of a phone's connection. It is separate from the server, which is slow to import."""

from enum import IntEnum
from typing import Protocol

from maxiyatzy.webapp.protocol.messages import ClientMessage
from maxiyatzy.webapp.protocol.states import ServerMessage


class CloseCode(IntEnum):
    """WebSocket close codes that the host sends. The web page's WebSocket transport has the same values."""

    QUIT = 1001
    MALFORMED = 1008
    SUPERSEDED = 4001
    STOPPED = 4002
    REMOVED = 4003
    FULL = 4004


class PhoneConnection(Protocol):
    """A connection to one phone. Both methods are non-blocking."""

    address: str

    def send_message(self, message: ServerMessage) -> None: ...

    def close_connection(self, close_code: CloseCode) -> None: ...


InboxEntry = tuple[PhoneConnection, ClientMessage | None]  # a None message means that the connection has closed
