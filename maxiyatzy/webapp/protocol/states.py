"""The messages that the web page receives. Every state is complete, and every text in it is translated."""

from collections.abc import Sequence
from typing import TypedDict

from maxiyatzy.game.view import Markers
from maxiyatzy.pages.core.nodes import BonusProgress, BotAvatar, DiceExample, Page, ScoreSheet
from maxiyatzy.presentation.effects import Effect


class TraySocket(TypedDict):
    """One socket of the dice tray. `die_index` is None until all dice are at rest."""

    die_index: int | None
    face: int | None
    is_kept: bool


class RowHelp(TypedDict):
    """A row's requirement and an example roll, whose first `icon_count` dice form the row's icon.

    `order_number` is the round in which the row must be scored, if the rules fix that.
    """

    requirement: str
    example: DiceExample
    icon_count: int
    is_upper: bool
    order_number: int | None


class ScorecardLine(TypedDict):
    """A row, or a sum if `row` is None. `score_texts` is indexed by seat, and is None for an open row."""

    id: str
    name: str
    row: RowHelp | None
    score_texts: list[str | None]


class SeatState(TypedDict):
    """One player. `free_person_id` is None unless a phone may take the seat."""

    name: str
    headings: Sequence[str]
    column_index: int
    colour: str
    avatar: BotAvatar | None
    free_person_id: str | None
    is_taken: bool
    total: int
    bonus: BonusProgress


class SharedState(TypedDict):
    """The state that is the same for every client. `current_seat` is None when the game is over.

    `sheet` is set only in a game with real dice, where it replaces the card.
    """

    title: str
    headline: str
    day_label: str
    round_text: str
    rolls_left: int
    rolls_label: str
    last_move_text: str
    save_warning: str
    current_seat: int | None
    is_rolling: bool
    dice_colour: str
    has_free_seat: bool
    dice: list[TraySocket]
    seats: list[SeatState]
    lines: list[ScorecardLine]
    sheet: ScoreSheet | None


class TurnState(TypedDict):
    """What the current player can do. `row_scores` holds the points of each row that can be scored, by row id."""

    can_throw: bool
    can_delete_face: bool
    can_request_hint: bool
    is_hint_pending: bool
    row_scores: dict[str, int]
    markers: Markers
    hint_lines: list[str]


class OpenPageState(TypedDict):
    """The top page, at the 1-based `depth` in the stack.

    `scroll_request` is a counter that changes with each request, and the id of its target control, or "" for the top.
    """

    page_id: int
    depth: int
    scroll_request: tuple[int, str]
    content: Page


class PhoneSeating(TypedDict):
    """A phone's person, and the current player if the phone can be passed to them."""

    person_id: str
    absence_text: str
    pass_person_id: str
    pass_label: str


class ClientState(TypedDict):
    """The state of one client. `received_count` acknowledges its messages. `prompts` is keyed by input device.

    `result_text` names the winner, once the totals have counted up.
    """

    received_count: int
    seat: int | None
    seating: PhoneSeating | None
    rejection_text: str
    result_text: str
    prompts: dict[str, str]
    can_undo: bool
    turn: TurnState | None
    page: OpenPageState | None


class ViewState(TypedDict):
    """Everything that the page displays. Its commands refer to `snapshot_id`."""

    snapshot_id: int
    shared: SharedState
    client: ClientState


class KeyBinding(TypedDict):
    """The page performs `device_action`, with the pressed input's `index`. If it is None, it sends a shortcut."""

    device_action: str | None
    index: int
    works_on_pages: bool
    is_repeatable: bool


class ServerMessage(TypedDict, total=False):
    """A message to a phone. A heartbeat has no keys, and `token` identifies the phone when it reconnects."""

    strings: dict[str, str]
    key_map: dict[str, KeyBinding]
    token: str
    is_awaiting_approval: bool
    state: ViewState
    effects: list[Effect]
