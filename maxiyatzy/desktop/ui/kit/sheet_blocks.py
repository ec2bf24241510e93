"""Block builder for a page's score sheet, for any player count and window size."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, sheet_drawing
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.sheet_drawing import LabelStyle
from maxiyatzy.pages.core.nodes import ScoreSheet, SheetLine

_SECTION_GAP = 18


def get_preferred_width_ems(node: ScoreSheet) -> float:
    label_ems = sheet_drawing.measure_label_ems(node.lines, LabelStyle.WITH_ICON)
    return 2 * (label_ems + len(node.columns) * sheet_drawing.PREFERRED_CELL_EMS) + 1


class SheetBlockBuilder:
    """Fits a score sheet into `height` if possible, using two side-by-side sections on a wide, short page."""

    def __init__(self, context: BlockContext, node: ScoreSheet, available_height: float) -> None:
        self._context = context
        self._columns = node.columns
        lines = node.lines
        cells_ems = len(node.columns) * sheet_drawing.MIN_CELL_EMS
        text_layout_ems, icon_layout_ems = (
            sheet_drawing.measure_label_ems(lines, label_style) + cells_ems
            for label_style in (LabelStyle.ONE_LINE, LabelStyle.WITH_ICON)
        )
        min_font_size = max(context.small_font_size * 0.98, fonts.MIN_FONT_SIZE)
        half_width = (context.width - _SECTION_GAP) / 2
        sheet_height_ems = sheet_drawing.ICON_LINE_HEIGHT_EMS * len(lines) + sheet_drawing.HEADER_HEIGHT_EMS
        is_tall_enough = available_height >= context.font_size * sheet_height_ems
        has_two_sections = half_width >= text_layout_ems * min_font_size and not is_tall_enough
        self._sections = (lines[: node.split_index], lines[node.split_index :]) if has_two_sections else (lines,)
        section_width = half_width if has_two_sections else context.width
        body_height = available_height - context.font_size * sheet_drawing.HEADER_HEIGHT_EMS
        fitted_line_height = body_height / max(map(len, self._sections))
        is_interactive = any(cell.action for line in lines for cell in line.cells)
        text_line_height = min(max(fitted_line_height, context.font_size * 1.5), context.font_size * 2.4)
        self._line_height = MIN_TOUCH_SIZE if is_interactive else text_line_height
        icon_layout_font_size = min(
            context.font_size, section_width / icon_layout_ems, self._line_height / sheet_drawing.ICON_LINE_HEIGHT_EMS
        )
        has_icons = icon_layout_font_size >= min_font_size
        self._label_style = LabelStyle.WITH_ICON if has_icons else LabelStyle.ONE_LINE
        text_layout_font_size = max(min(context.font_size, section_width / text_layout_ems), fonts.MIN_FONT_SIZE)
        self._font_size = icon_layout_font_size if has_icons else text_layout_font_size
        label_width = sheet_drawing.measure_label_ems(lines, self._label_style) * self._font_size
        self._label_width = max(label_width, section_width - len(node.columns) * self._font_size * 7)
        may_scroll = not has_two_sections or self._line_height > fitted_line_height
        self._footer_lines = [line for line in lines if may_scroll and line.section == "total"]

    def build_header(self) -> list[Block]:
        return [Block(self._font_size * sheet_drawing.HEADER_HEIGHT_EMS, self._draw_header)]

    def build_body(self) -> list[Block]:
        sections = ([line for line in section if line not in self._footer_lines] for section in self._sections)
        return [Block(self._line_height, partial(self._draw_lines, lines)) for lines in zip_longest(*sections)]

    def build_footer(self) -> list[Block]:
        """Build the fixed blocks that keep the totals visible below a body that may scroll."""
        empty_sections = [None] * (len(self._sections) - 1)
        line_height = self._font_size * 1.8
        return [Block(line_height, partial(self._draw_lines, (*empty_sections, line))) for line in self._footer_lines]

    def _split_sections(self, rect: Rect) -> list[Rect]:
        return rect.split_columns(len(self._sections), _SECTION_GAP)

    def _get_cell_rects(self, rect: Rect) -> list[Rect]:
        return rect.split_left_right(self._label_width)[1].split_columns(len(self._columns))

    def _draw_header(self, canvas: Canvas, rect: Rect) -> None:
        for section_rect in self._split_sections(rect):
            cell_rects = self._get_cell_rects(section_rect)
            sheet_drawing.draw_column_headers(canvas, cell_rects, self._columns, self._font_size)

    def _draw_lines(self, lines: Sequence[SheetLine | None], canvas: Canvas, rect: Rect) -> list[HitTarget]:
        targets = []
        for line, section_rect in zip(lines, self._split_sections(rect), strict=True):
            if line:
                targets += self._draw_line(canvas, line, section_rect)
        return targets

    def _draw_line(self, canvas: Canvas, line: SheetLine, rect: Rect) -> list[HitTarget]:
        """Draw `line` and return its targets.

        Cells narrower than `MIN_TOUCH_SIZE` become subtargets of one line target.
        """
        cell_rects = self._get_cell_rects(rect)
        for column, cell_rect in zip(self._columns, cell_rects, strict=True) if line.section != "total" else ():
            sheet_drawing.draw_column_background(canvas, cell_rect, column)
        sheet_drawing.draw_line(canvas, line, rect, self._label_width, self._font_size, self._label_style)
        targets = []
        for cell, cell_rect in zip(line.cells, cell_rects, strict=True):
            sheet_drawing.draw_cell(canvas, cell_rect, cell, self._font_size)
            targets += self._context.build_targets(cell, cell_rect, radius=6)
        if not targets or cell_rects[0].width >= MIN_TOUCH_SIZE:
            return targets
        return [replace(targets[0], id=f"line {line.id}", rect=rect, label=line.name, subtargets=tuple(targets))]
