"""Drawing functions for the parts of a score sheet, shared by pages and the scorecard panel."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.row_icon import draw_row_icon
from maxiyatzy.pages.core.nodes import SheetCell, SheetColumn, SheetLine

MIN_CELL_EMS = 2.35  # fits three digits
PREFERRED_CELL_EMS = 3.9  # fits a short name
HEADER_HEIGHT_EMS = 2.2
ICON_LINE_HEIGHT_EMS = 2.3  # minimum for a line with an icon, whose label may wrap onto two lines
_ICON_WIDTH_EMS = 2.85
_SMALL_NAME_FONT_SIZE = 14.0
_LATEST_ENTRY_COLOUR = theme.multiply_alpha(theme.TEAL, 0.2)
_SCALES_AND_COLOURS = {"sum": (1, theme.TEXT), "total": (1.2, theme.CREAM), "leader": (1.2, theme.GOLD)}


class LabelStyle(Enum):
    """How the name of a sheet line is drawn. All but `ONE_LINE` may wrap, and need `ICON_LINE_HEIGHT_EMS`."""

    WITH_ICON = auto()
    WRAPPED = auto()
    ONE_LINE = auto()


def measure_label_ems(lines: Iterable[SheetLine], label_style: LabelStyle) -> float:
    def measure_line_ems(line: SheetLine) -> float:
        label_lines = [line.name] if label_style is LabelStyle.ONE_LINE else _split_label(line.name)
        text_ems = max(fonts.measure_width(label_line, 1) for label_line in label_lines)
        return text_ems + _ICON_WIDTH_EMS * (label_style is LabelStyle.WITH_ICON and bool(line.dice_icons))

    return max(map(measure_line_ems, lines)) + 0.6


def get_icon_rect(line_rect: Rect, font_size: float) -> Rect:
    """Return the icon's rectangle within the sheet line `line_rect`."""
    return line_rect.split_left_right(font_size * _ICON_WIDTH_EMS)[0]


def draw_line(
    canvas: Canvas, line: SheetLine, rect: Rect, label_width: float, font_size: float, label_style: LabelStyle
) -> None:
    if line.section == "total":
        canvas.draw_rect(rect.with_inset(0, 1), theme.TEXT_ACCENT, 8)
    elif line.section == "sum":
        canvas.draw_rect(rect, theme.multiply_alpha(theme.SAND, 0.62))
    else:
        canvas.draw_rect(Rect(rect.x, rect.bottom - 0.5, rect.width, 1), theme.SEPARATOR)
    label_rect = rect.split_left_right(label_width)[0]
    if label_style is LabelStyle.WITH_ICON and line.dice_icons:
        draw_row_icon(canvas, line.dice_icons, get_icon_rect(rect, font_size).with_inset(1, rect.height * 0.12))
        label_rect = label_rect.split_left_right(font_size * _ICON_WIDTH_EMS)[1]
    label_rect = label_rect.split_left_right(font_size * 0.3)[1]
    should_wrap = (
        label_style is not LabelStyle.ONE_LINE and fonts.measure_width(line.name, font_size) > label_rect.width
    )
    label_lines = _split_label(line.name) if should_wrap else [line.name]
    text_rect = Rect.from_centre(label_rect.centre, label_rect.width, font_size * 1.08 * len(label_lines))
    for label_line, line_rect in zip(label_lines, text_rect.split_rows(len(label_lines)), strict=True):
        canvas.draw_text(label_line, line_rect, font_size, theme.CREAM if line.section == "total" else theme.TEXT)


def draw_column_background(canvas: Canvas, rect: Rect, column: SheetColumn) -> None:
    """Fill `rect` with a tint of `column.colour`, emphasized if `column.is_on_turn` is true."""
    body_colour, _pip_colour = theme.DIE_COLOURS[column.colour]
    if column.is_on_turn:
        canvas.draw_rect(rect, theme.multiply_alpha(theme.CREAM, 0.6))
    canvas.draw_rect(rect.with_inset(1, 0), theme.multiply_alpha(body_colour, 0.16 if column.is_on_turn else 0.055))
    border_colour, border_width = (
        (theme.BROWN if column.colour == "ivory" else body_colour, 2.5) if column.is_on_turn else (theme.SEPARATOR, 1)
    )
    for x in (rect.x, rect.right - border_width) if column.is_on_turn else (rect.x,):
        canvas.draw_rect(Rect(x, rect.y, border_width, rect.height), border_colour)


def draw_column_headers(
    canvas: Canvas, cell_rects: Sequence[Rect], columns: Sequence[SheetColumn], font_size: float
) -> None:
    """Draw the player name of each of `columns` in `cell_rects`, on that player's dice colour.

    The current player's header background extends down to the column.
    """
    if any(fonts.measure_width(column.name, font_size) + font_size * 0.6 > cell_rects[0].width for column in columns):
        font_size = min(font_size, max(font_size * 0.8, _SMALL_NAME_FONT_SIZE))
    for cell_rect, column in zip(cell_rects, columns, strict=True):
        body_colour, text_colour = (
            (theme.SAND, theme.TEXT_PREVIEW) if column.has_dropped_out else theme.DIE_COLOURS[column.colour]
        )
        name_rect = cell_rect.with_inset(1.5, cell_rect.height * 0.13)
        plate_rect = cell_rect._replace(height=cell_rect.height + 3) if column.is_on_turn else name_rect
        canvas.draw_rect(plate_rect, theme.BROWN, font_size * 0.4)
        canvas.draw_rect(plate_rect.with_inset(1), body_colour, font_size * 0.35)
        if column.avatar and name_rect.width > fonts.measure_width(column.name, font_size) + font_size * 1.5:
            avatar_rect, name_rect = name_rect.split_left_right(font_size * 1.35)
            avatar_centre = (avatar_rect.centre[0] + 1.5, avatar_rect.centre[1])
            canvas.draw_circle(avatar_centre, font_size * 0.66, theme.CREAM)
            avatars.draw_avatar(canvas, column.avatar, avatar_centre, font_size * 1.1)
        short_name = fonts.select_heading(column.headings, name_rect.width - 2, font_size)
        canvas.draw_text(short_name, name_rect, font_size, text_colour, "centre")


def _split_label(label: str) -> list[str]:
    """Split `label` at the space that minimizes its width, or return it unsplit if it has no space."""
    candidate_splits = (
        [label[:index], label[index + 1 :]] for index, character in enumerate(label) if character == " "
    )
    return min(
        candidate_splits,
        key=lambda label_lines: max(fonts.measure_width(label_line, 1) for label_line in label_lines),
        default=[label],
    )


def draw_cell(canvas: Canvas, cell_rect: Rect, cell: SheetCell, font_size: float) -> None:
    cell_rect = cell_rect.with_inset(font_size * 0.16, 0)  # makes three digits shrink before they touch adjacent cells
    if cell.is_latest:
        highlight_rect = Rect.from_centre(cell_rect.centre, min(cell_rect.width, font_size * 2.8), font_size * 1.4)
        canvas.draw_rect(highlight_rect, _LATEST_ENTRY_COLOUR, font_size * 0.7)
    if cell.style in ("points", "struck"):
        draw_recorded_score(canvas, cell_rect, cell, font_size * 1.12)
    elif cell.style in ("ahead", "behind"):
        _draw_bonus_progress(canvas, cell_rect, cell, font_size)
    elif cell.value_text:
        scale, colour = _SCALES_AND_COLOURS[cell.style]
        canvas.draw_text(cell.value_text, cell_rect, font_size * scale, colour, "centre")


def draw_recorded_score(canvas: Canvas, cell_rect: Rect, cell: SheetCell, font_size: float) -> None:
    """Draw the score of `cell` in `cell_rect`.

    A 0 is drawn as a line, to distinguish it from a previewed 0.
    """
    colour = theme.RED if cell.is_corrected else theme.TEXT_ACCENT
    x, y = cell_rect.centre
    if cell.style == "struck":
        half_length = font_size * 0.56
        line_points = [(x - half_length, y + half_length * 0.22), (x + half_length, y - half_length * 0.22)]
        canvas.draw_polyline(line_points, font_size * 0.13, colour)
    else:
        canvas.draw_text(cell.value_text, cell_rect, font_size, colour, "centre")
    if cell.is_corrected:
        canvas.draw_diamond((min(x + font_size, cell_rect.right), y - font_size * 0.45), font_size * 0.3, colour)


def _draw_bonus_progress(canvas: Canvas, cell_rect: Rect, cell: SheetCell, font_size: float) -> None:
    colour = theme.RED if cell.style == "behind" else theme.TEAL
    text_rect = cell_rect.with_offset(0, -font_size * 0.12)
    canvas.draw_text(cell.value_text, text_rect, font_size, colour, "centre", bold=False)
    bar_centre = (cell_rect.centre[0], cell_rect.centre[1] + font_size * 0.55)
    bar_rect = Rect.from_centre(bar_centre, min(cell_rect.width - 6, font_size * 2.6), font_size * 0.22)
    canvas.draw_rect(bar_rect, theme.multiply_alpha(theme.BROWN, 0.24), 2)
    canvas.draw_rect(bar_rect._replace(width=bar_rect.width * cell.bonus_progress), colour, 2)
