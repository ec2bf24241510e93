"""Screen-reader order of a page: its texts and controls as a sequence of lines, independent of the layout."""

from collections.abc import Iterator
from typing import NamedTuple

from maxiyatzy.pages.core import nodes
from maxiyatzy.pages.core.nodes import Action, Control, Node, Page

_KEYS_PER_LINE = 10


class ReadingItem(NamedTuple):
    """A text or control on which the screen-reader cursor can rest."""

    text: str
    control_id: str = ""
    action: Action | None = None


class ReadingLine(NamedTuple):
    """A line in reading order. Only table and keyboard lines have more than one item."""

    items: tuple[ReadingItem, ...]
    node_index: int  # index into `Page.nodes`
    node_fraction: float  # fraction of that node's lines that precede this one


class ReadingCursor(NamedTuple):
    """The screen-reader cursor's line and column."""

    line: int
    column: int = 0


class ReadingOrder:
    """The lines of one page in reading order, with cursor navigation."""

    def __init__(self, page: Page) -> None:
        # Read aloud automatically.
        self.auto_read_texts = [text for node in page.nodes for text in _get_static_texts(node)]
        self.lines: list[ReadingLine] = []
        for node_index, node in enumerate(page.nodes):
            node_lines = [*((ReadingItem(text),) for text in _get_static_texts(node)), *_iter_control_lines(node)]
            self.lines += (
                ReadingLine(line_items, node_index, line_index / len(node_lines))
                for line_index, line_items in enumerate(node_lines)
            )

    def get_item(self, cursor: ReadingCursor) -> ReadingItem | None:
        """Return the item at `cursor`, or None if the page has changed and that line no longer exists."""
        line_items = self.lines[cursor.line].items if cursor.line < len(self.lines) else ()
        return line_items[min(cursor.column, len(line_items) - 1)] if line_items else None

    def find_control_cursor(self, control_id: str) -> ReadingCursor | None:
        for line_index, line in enumerate(self.lines):
            for column_index, item in enumerate(line.items):
                if control_id and item.control_id == control_id:
                    return ReadingCursor(line_index, column_index)
        return None

    def move_cursor(
        self, start_cursor: ReadingCursor | None, column_delta: int, line_delta: int
    ) -> ReadingCursor | None:
        """Return `start_cursor` moved by `column_delta` or `line_delta`, or None if there are no lines.

        Vertical moves keep the column and wrap around. On a single-item line, a horizontal move acts as a vertical one.
        """
        direction = column_delta or line_delta
        if not self.lines:
            return None
        if start_cursor is None or start_cursor.line >= len(self.lines):
            return ReadingCursor(0 if direction > 0 else len(self.lines) - 1)
        last_column_index = len(self.lines[start_cursor.line].items) - 1
        if column_delta and last_column_index:
            return ReadingCursor(
                start_cursor.line,
                min(max(min(start_cursor.column, last_column_index) + column_delta, 0), last_column_index),
            )
        line_index = (start_cursor.line + direction) % len(self.lines)
        return ReadingCursor(line_index, start_cursor.column if len(self.lines[line_index].items) > 1 else 0)


def _get_static_texts(node: Node) -> list[str]:
    match node:
        case nodes.Text(text, visibility="shown" | "speech_only") | nodes.LargeNumber(text) if text:
            return [text]
        case nodes.ButtonGroup(label=text, layout="stepper") | nodes.ListItem(label=text, action=None):
            return [text]
        case nodes.LineChart(spoken_text=text) | nodes.BarChart(spoken_text=text) | nodes.Gauge(spoken_text=text):
            return [text]
        case nodes.Podium(spoken_text=text):
            return [text]
        case nodes.Gallery(gallery_tiles):
            return [tile.spoken_text for tile in gallery_tiles]
        case nodes.StatTiles(tiles):
            return [". ".join(f"{caption}: {value_text}" for value_text, caption in tiles)]
        case nodes.InputBinding(name, description):
            return [f"{name}: {description}"]
        case nodes.RerollDiagram(faces_after=dice, caption=caption):
            return [f"{', '.join(map(str, dice))}: {caption}"]
        case nodes.DiceExampleTable(examples):
            return [example.spoken_text for example in examples]
        case nodes.PositionView(commentary, caption, score_summary, dice):
            faces_text = ", ".join(str(die.face) for die in dice)
            return [
                *(text for paragraph in commentary for text in _get_static_texts(paragraph)),
                f"{caption}. {faces_text}",
                score_summary,
            ]
    return []


def _iter_control_lines(node: Node) -> Iterator[tuple[ReadingItem, ...]]:
    match node:
        case nodes.ButtonGroup(key_buttons, layout="keyboard"):
            key_items = tuple(map(_build_reading_item, key_buttons))
            yield from (
                key_items[start_index : start_index + _KEYS_PER_LINE]
                for start_index in range(0, len(key_items), _KEYS_PER_LINE)
            )
        case nodes.ButtonGroup(buttons, label, spoken_label, layout):
            yield from (
                (_build_reading_item(control, spoken_label if layout == "stepper" else label or spoken_label),)
                for control in buttons
            )
        case nodes.TextField(_, submit_button):
            yield (_build_reading_item(submit_button),)
        case nodes.ListItem(trailing_button=trailing_button):
            yield from (
                (_build_reading_item(control),) for control in (node, trailing_button) if control and control.action
            )
        case nodes.LineChart(points):
            yield from ((_build_reading_item(point),) for point in points if point.is_marked and point.action)
        case nodes.Calendar(_, weeks):
            yield from ((_build_reading_item(day),) for week in weeks for day in week if day and day.action)
        case nodes.PositionView(dice=dice, rows=rows):
            yield from ((_build_reading_item(control),) for control in (*(die for die in dice if die.action), *rows))
        case nodes.ScoreSheet(columns, lines):
            yield (
                ReadingItem(", ".join(column.name for column in columns)),
                *(ReadingItem(column.spoken_text) for column in columns),
            )
            for line in lines:
                yield (
                    ReadingItem(line.spoken_text),
                    *(ReadingItem(cell.label, cell.id, cell.action) for cell in line.cells),
                )


def _build_reading_item(control: Control, group_label: str = "") -> ReadingItem:
    spoken_label = control.role.format_spoken_label(control.label, control.is_on)
    return ReadingItem(
        spoken_label if group_label in ("", control.label) else f"{group_label}: {spoken_label}",
        control.id,
        control.action,
    )
