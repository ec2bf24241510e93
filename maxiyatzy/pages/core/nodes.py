"""Immutable nodes that make up a page. Every text in a node is already translated."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Literal

from maxiyatzy.common.i18n import _


class ActionStep:
    """Base class of the steps of an `Action`. The subclasses are in `actions.py`."""


Action = ActionStep | tuple["Action", ...]
Tone = Literal["plain", "faint", "ink", "good", "bad"]
ButtonVariant = Literal["plain", "main", "destructive"]
Icon = Literal[
    "accent", "back", "bulb", "check", "close", "forward", "help", "menu", "paste", "rub out", "shift", "space",
    "undo", "unticked", "up",
]  # fmt: skip
PictureName = str  # the stem of a file in `models/pictures`
ResultMark = Literal["untried", "right", "wrong"]
BotAvatar = Literal["fox", "duckling", "frog", "hare", "owl"]


class ControlRole(Enum):
    """Semantic type of a control, which determines how it is announced and how repeated presses are handled."""

    BUTTON = "button"
    TAB = "tab"
    CHOICE = "choice"  # radio button: one of a group is selected
    SWITCH = "switch"  # independent on/off toggle
    LINE = "line"  # item of a list or table
    STEP = "step"  # advances to the next value
    DIE = "die"  # selected while the die is kept
    ROW = "row"  # scorecard row; its label says whether it is open
    KEY = "key"  # key of the on-screen keyboard

    @property
    def is_repeatable(self) -> bool:
        """Whether rapid presses count individually instead of being filtered out as a double click."""
        return self in (ControlRole.STEP, ControlRole.KEY)

    def format_spoken_label(self, label: str, is_on: bool) -> str:
        state_text = {
            ControlRole.TAB: _("tab, chosen") if is_on else _("tab"),
            ControlRole.CHOICE: _("chosen") if is_on else _("not chosen"),
            ControlRole.SWITCH: _("ticked") if is_on else _("not ticked"),
            ControlRole.DIE: _("kept") if is_on else _("not kept"),
            ControlRole.ROW: _("chosen") if is_on else "",
            ControlRole.KEY: _("ticked") if is_on else "",
        }.get(self, _("chosen") if is_on else _("button"))
        return f"{label}, {state_text}" if state_text else label


@dataclass(frozen=True)
class Control:
    """Base class of interactive nodes. A control is disabled if `action` is None.

    `id` identifies it in code, and `label` describes all of its visible content.
    """

    id: str
    action: Action | None
    label: str
    _: KW_ONLY
    role: ControlRole = ControlRole.BUTTON
    is_on: bool = False


@dataclass(frozen=True, kw_only=True)
class Button(Control):
    """A button with a label, an icon or both."""

    variant: ButtonVariant = "plain"
    icon: Icon | None = None
    colour: str = ""  # if set, a die of this colour is drawn
    picture: PictureName = ""  # drawn in the "plaques" layout
    avatar: BotAvatar | None = None  # if set, this animal's face is drawn
    level_bar_count: int = 0  # number of ascending bars drawn
    is_icon_only: bool = False
    # A browser allows these only during the click, so the web page performs them itself.
    gesture_request: Literal["copy", "pick_file", "paste_link", "allow_motion"] | None = None
    clipboard_text: str = ""
    # Layout hints, which a renderer may ignore.
    flex_grow: float = 1  # relative share of the line's spare width
    label_width_ems: float = 0  # fixed label width; a longer label is truncated
    sizing_labels: tuple[str, ...] = ()  # reserves the width of the widest, capped by any `label_width_ems`
    wraps_below: bool = False  # moves to a second line if the group doesn't fit on one


@dataclass(frozen=True)
class ButtonGroup:
    """A group of buttons.

    `label` is displayed with the group (between the two buttons of a stepper); `spoken_label` is only read aloud.
    A "grid" has keys of equal size, and "chips" are a grid of options that are drawn less prominently.
    """

    buttons: tuple[Button, ...]
    label: str = ""
    spoken_label: str = ""
    layout: Literal["row", "plaques", "tabs", "stepper", "keyboard", "grid", "chips"] = "row"


@dataclass(frozen=True)
class Text:
    """A paragraph. With a `visibility` of "invisible" it keeps its space; with "speech_only" it is only read aloud."""

    text: str
    tone: Tone = "plain"
    is_bold: bool = False
    is_small: bool = False
    scale: float = 1
    is_centred: bool = False
    is_heading: bool = False
    visibility: Literal["shown", "invisible", "speech_only"] = "shown"


@dataclass(frozen=True)
class Spacer:
    """Vertical space between two nodes."""

    height_ems: float = 0.6


@dataclass(frozen=True)
class TextField:
    """A text input's current value and its submit button."""

    text: str
    submit_button: Button


@dataclass(frozen=True)
class StatTiles:
    """A row of large numbers, given as (value text, caption) pairs."""

    tiles: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class LargeNumber:
    """A single number displayed at full page width."""

    text: str
    has_stars: bool


@dataclass(frozen=True, kw_only=True)
class ListItem(Control):
    """A list item, prefixed by a rank and colour, a result mark, or dice."""

    name: str
    detail: str = ""
    value_text: str = ""
    rank: int = 0
    colour: str = ""
    avatar: BotAvatar | None = None
    result_mark: ResultMark | None = None
    dots: tuple[ResultMark, ...] = ()  # a series of small results, drawn before `value_text`
    dice: tuple[int, ...] = ()
    trailing_button: Button | None = None


@dataclass(frozen=True)
class PodiumStep:
    """A bar with an animal's face or a die of `colour` on top. `headings` are its names, longest first."""

    headings: tuple[str, ...]
    value_text: str
    height_fraction: float
    colour: str = ""
    avatar: BotAvatar | None = None
    is_highlighted: bool = False


@dataclass(frozen=True)
class Podium:
    """Scores as steps that stand side by side."""

    steps: tuple[PodiumStep, ...]
    spoken_text: str


@dataclass(frozen=True)
class GalleryTile:
    """A picture with a title and a caption. It is faded unless `is_earned` is true."""

    picture: PictureName
    title: str
    caption: str
    is_earned: bool
    spoken_text: str


@dataclass(frozen=True)
class Gallery:
    """A grid of pictures."""

    tiles: tuple[GalleryTile, ...]


@dataclass(frozen=True)
class InputBinding:
    """The name of a key or gamepad button, and a description of its function."""

    name: str
    description: str


@dataclass(frozen=True)
class DieIcon:
    """A die in a diagram. Dice of the same `group` share a colour; non-scoring dice are drawn faded."""

    face: int
    group: int = 0
    is_scoring: bool = True


@dataclass(frozen=True)
class DiceExample:
    """A named set of dice and its score."""

    name: str
    dice: tuple[DieIcon, ...]
    value_text: str
    spoken_text: str


@dataclass(frozen=True)
class DiceExampleTable:
    """A table of dice examples."""

    examples: tuple[DiceExample, ...]


@dataclass(frozen=True)
class RerollDiagram:
    """A diagram of a reroll in which the first `kept_count` dice are kept and the rest are thrown again."""

    faces_before: tuple[int, ...]
    faces_after: tuple[int, ...]
    kept_count: int
    caption: str


@dataclass(frozen=True, kw_only=True)
class ChartPoint(Control):
    """A point of a line chart. If a tap hits several points, the one with the greatest `weight` is activated."""

    value: float
    weight: float = 0
    is_marked: bool = False


@dataclass(frozen=True)
class LineChart:
    """A line chart. `grid_lines` holds (value, label) pairs in ascending order."""

    points: tuple[ChartPoint, ...]
    grid_lines: tuple[tuple[float, str], ...]
    reference_value: float | None  # drawn as a dashed horizontal line
    spoken_text: str


@dataclass(frozen=True)
class Bar:
    """A bar of a bar chart, labelled with `name`, or with a die if `face` is set."""

    count: int
    value_text: str
    name: str
    face: int = 0


@dataclass(frozen=True)
class BarChart:
    """A bar chart. `reference_range` is the (low, high) range of counts to compare the bars with."""

    bars: tuple[Bar, ...]
    reference_range: tuple[float, float] | None
    spoken_text: str


@dataclass(frozen=True)
class Gauge:
    """A value and a reference value drawn as bars. `fill_fractions` holds their lengths, from 0 to 1."""

    name: str
    value_texts: tuple[str, str]
    fill_fractions: tuple[float, float]
    spoken_text: str


@dataclass(frozen=True, kw_only=True)
class CalendarDay(Control):
    """A day's cell in a `Calendar`."""

    day_number: int
    value_text: str
    is_today: bool


@dataclass(frozen=True)
class Calendar:
    """A month's calendar. A None in `weeks` is a day outside the month."""

    weekdays: tuple[str, ...]
    weeks: tuple[tuple[CalendarDay | None, ...], ...]


@dataclass(frozen=True, kw_only=True)
class PositionDie(Control):
    """A die of a `PositionView`. `is_on` means that it is kept."""

    face: int
    is_recommended: bool


@dataclass(frozen=True, kw_only=True)
class PositionRow(Control):
    """A scorecard row of a `PositionView`. `is_on` means that it is selected."""

    name: str
    value_text: str
    state: Literal["written", "offered", "barred"]
    is_recommended: bool
    dice_icons: tuple[DieIcon, ...]


@dataclass(frozen=True)
class BonusProgress:
    """The bonus line of a scorecard: the bonus or the upper sum so far, and the pace."""

    name: str
    value_text: str
    pace_text: str
    is_settled: bool


@dataclass(frozen=True)
class PositionView:
    """The dice and scorecard of a game position, with commentary."""

    commentary: tuple[Text, ...]
    caption: str
    score_summary: str  # upper sum, bonus pace and total
    dice: tuple[PositionDie, ...]
    rows: tuple[PositionRow, ...]
    rolls_left: int
    rolls_label: str  # follows the number
    bonus: BonusProgress


@dataclass(frozen=True)
class SheetColumn:
    """The header of one player's column in a `ScoreSheet`. `headings` are the name and its abbreviations."""

    headings: tuple[str, ...]
    colour: str
    is_on_turn: bool = False
    has_dropped_out: bool = False
    avatar: BotAvatar | None = None
    spoken_text: str = ""

    @property
    def name(self) -> str:
        return self.headings[0]


@dataclass(frozen=True, kw_only=True)
class SheetCell(Control):
    """One player's value in one line of a `ScoreSheet`."""

    value_text: str = ""
    style: Literal["points", "struck", "sum", "ahead", "behind", "total", "leader"] = "sum"
    is_corrected: bool = False
    is_latest: bool = False  # highlighted as the most recent entry
    bonus_progress: float = 0  # upper sum as a fraction of the bonus threshold


@dataclass(frozen=True)
class SheetLine:
    """A line of a `ScoreSheet`: a scorecard row, a subtotal or the total."""

    id: str
    name: str
    section: Literal["row", "sum", "total"]
    dice_icons: tuple[DieIcon, ...] = ()  # set only for scorecard rows
    cells: tuple[SheetCell, ...] = ()
    spoken_text: str = ""
    help_label: str = ""  # label of the control that shows the row's requirement


@dataclass(frozen=True)
class ScoreSheet:
    """All players' scorecards as a table. A renderer may split it in two before `lines[split_index]`."""

    columns: tuple[SheetColumn, ...]
    lines: tuple[SheetLine, ...]
    split_index: int


@dataclass(frozen=True)
class QrCode:
    """A QR code that encodes `link`."""

    link: str


Node = (
    Text | Spacer | ButtonGroup | TextField | StatTiles | LargeNumber | ListItem | InputBinding
    | DiceExampleTable | RerollDiagram | LineChart | BarChart | Gauge | Calendar | PositionView | ScoreSheet
    | QrCode | Podium | Gallery
)  # fmt: skip


@dataclass(frozen=True)
class Page:
    """A page's title, nodes and layout hints. The body scrolls; the header and footer are fixed."""

    title: str
    body: tuple[Node, ...] = ()
    header: tuple[Node, ...] = ()
    footer: tuple[Node, ...] = ()
    initial_focus_id: str = ""  # id of the control that has keyboard focus initially
    paging_actions: tuple[Action, Action] | None = None  # actions of the left and right arrows on a paginated page
    is_ready: bool = True  # the page isn't read aloud while this is False
    width_ems: float = 24  # preferred width
    min_height_ems: float = 0  # keeps the page's size constant across tabs
    anchor_id: str = ""  # if the play screen has this cell, the page is a small panel beside it, and dims nothing
    leaves_island_visible: bool = False  # it is placed below or beside the island, and dims nothing

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.header + self.body + self.footer
