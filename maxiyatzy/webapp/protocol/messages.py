"""The messages that the web page sends, and their parser."""

import json
from dataclasses import dataclass, field

from maxiyatzy.game.commands import DeleteLastFace, RequestHint, ScoreRow, ThrowDice, ToggleKeep, TypeFace, Undo
from maxiyatzy.presentation.double_press import Press
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.webapp.protocol.serialization import decode_value

MAX_MESSAGE_BYTES = 4096  # limit for a message from a phone
_MAX_THROW_SPEED = 200.0  # die widths per second


@dataclass(frozen=True)
class HelloMessage:
    """A connection's first message. `invitation_key` is from the QR code; `token` was issued to this phone earlier."""

    invitation_key: str
    token: str
    languages: tuple[str, ...]


@dataclass(frozen=True)
class InputMessage:
    """Base class of the messages that are acknowledged. `press` is the click or key press that caused one, if any."""

    press: Press | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class TakeSeatMessage(InputMessage):
    """Requests the seat of `person_id`. An empty id makes the phone a spectator."""

    person_id: str


@dataclass(frozen=True)
class JoinGameMessage(InputMessage):
    """Requests to join the game as `name`."""

    name: str


@dataclass(frozen=True)
class CommandMessage(InputMessage):
    """A game command and the id of the snapshot that the page displayed."""

    snapshot_id: int
    command: ThrowDice | ToggleKeep | ScoreRow | TypeFace | DeleteLastFace | Undo | RequestHint


@dataclass(frozen=True)
class PressCellMessage(InputMessage):
    """A press on a cell of the play screen's sheet, and the id of the snapshot that the page displayed."""

    snapshot_id: int
    seat: int
    line_id: str


@dataclass(frozen=True)
class ShortcutMessage(InputMessage):
    """A press of the key or gamepad button `input_name`, while the row `selected_row_id` had the focus."""

    snapshot_id: int
    input_name: str
    selected_row_id: str = ""


@dataclass(frozen=True)
class PressControlMessage(InputMessage):
    """A press on a control of page `page_id`, or of the play screen if that is 0. `text` is the page's field value."""

    page_id: int
    control_id: str
    text: str = ""


@dataclass(frozen=True)
class GoBackMessage(InputMessage):
    """Requests to close the page `page_id`."""

    page_id: int


@dataclass(frozen=True)
class DeviceStatusMessage(InputMessage):
    """Reports whether the browser edition's offline copy is complete, and whether it runs from a home screen."""

    is_offline_ready: bool
    is_installed: bool


ClientMessage = (
    HelloMessage | TakeSeatMessage | JoinGameMessage | CommandMessage | ShortcutMessage | PressControlMessage
    | PressCellMessage | GoBackMessage | DeviceStatusMessage
)  # fmt: skip


def parse_message(raw_message: str | bytes, max_length: int = MAX_MESSAGE_BYTES) -> ClientMessage:
    """Parse and validate the JSON in `raw_message`.

    Raises `MalformedError` if it is invalid, binary or longer than `max_length`.
    """
    if not isinstance(raw_message, str) or len(raw_message) > max_length:
        raise MalformedError(f"message is not a text of at most {max_length} characters")
    try:
        message: ClientMessage = decode_value(json.loads(raw_message), ClientMessage)
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"message is invalid: {error}") from None
    match message:
        case CommandMessage(_, ThrowDice((speed_x, speed_y))) if max(abs(speed_x), abs(speed_y)) > _MAX_THROW_SPEED:
            raise MalformedError(f"velocity=({speed_x}, {speed_y}) exceeds {_MAX_THROW_SPEED}")
    return message
