"""The scorecard renderer for multiplayer games, with one column per player."""

from collections.abc import Sequence
from itertools import product

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout, SheetSize
from maxiyatzy.desktop.ui.hud.scorecard_renderers import ScorecardRenderer
from maxiyatzy.desktop.ui.kit import fonts, sheet_drawing
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.sheet_drawing import LabelStyle
from maxiyatzy.game.view import SeatView
from maxiyatzy.pages.components.sheet_nodes import build_blank_lines, build_cell, build_columns, compute_split_index
from maxiyatzy.pages.core.nodes import SheetLine
from maxiyatzy.text.scorecard_text import BONUS_LINE, TOTAL_LINE, UPPER_SUM_LINE

_MAX_CELL_EMS = 5.5


class MultiplayerSheetRenderer(ScorecardRenderer):
    """Renders the sheet in two side-by-side sections if they fit. Overflow scrolls between the names and the totals."""

    def __init__(self, seat_views: Sequence[SeatView], inner_rect: Rect, gap: float, layout: ScreenLayout) -> None:
        template_lines = build_blank_lines(seat_views)
        self._blank_lines_by_id = {line.id: line for line in template_lines}
        self._player_count = len(seat_views)
        min_font_size = layout.scale_font_size(12, 14)
        split_index = compute_split_index(template_lines)
        section_splits = ([template_lines[:split_index], template_lines[split_index:]], [template_lines])
        self._column_indices = [seat_view.column_index for seat_view in seat_views]
        # With enlarged text, the icons give way before the cells get narrower.
        icon_cell_ems = sheet_drawing.PREFERRED_CELL_EMS if layout.text_scale > 1 else sheet_drawing.MIN_CELL_EMS
        for sections, self._label_style in product(section_splits, LabelStyle):
            column_rects = inner_rect.split_columns(len(sections), gap)
            width = column_rects[0].width
            body_height = inner_rect.height - min_font_size * sheet_drawing.HEADER_HEIGHT_EMS * 1.3
            line_height = body_height / max(map(len, sections))
            needs_scroll = line_height < max(layout.scale_length(23, MIN_TOUCH_SIZE), min_font_size * 1.6)
            if needs_scroll:
                line_height = max(
                    layout.scale_length(33, MIN_TOUCH_SIZE), min_font_size * sheet_drawing.ICON_LINE_HEIGHT_EMS
                )
            label_ems = sheet_drawing.measure_label_ems(template_lines, self._label_style)
            line_height_ems = 1.6 if self._label_style is LabelStyle.ONE_LINE else sheet_drawing.ICON_LINE_HEIGHT_EMS
            cell_ems = icon_cell_ems if self._label_style is LabelStyle.WITH_ICON else sheet_drawing.MIN_CELL_EMS
            is_wide_enough = width >= min_font_size * (label_ems + self._player_count * cell_ems)
            if is_wide_enough and line_height >= min_font_size * line_height_ems:
                break
        else:  # nothing fits, so use the narrowest labels that the line height allows
            if line_height >= min_font_size * sheet_drawing.ICON_LINE_HEIGHT_EMS:
                self._label_style, line_height_ems = LabelStyle.WRAPPED, sheet_drawing.ICON_LINE_HEIGHT_EMS
                label_ems = sheet_drawing.measure_label_ems(template_lines, self._label_style)
        max_font_size = min(layout.scale_font_size(14, 22), line_height / line_height_ems)
        min_width_ems = label_ems + self._player_count * sheet_drawing.MIN_CELL_EMS
        preferred_width_ems = label_ems + self._player_count * sheet_drawing.PREFERRED_CELL_EMS
        preferred_font_size = max(min(width / preferred_width_ems * layout.text_scale, max_font_size), min_font_size)
        self.font_size = max(min(preferred_font_size, width / min_width_ems), fonts.MIN_FONT_SIZE)
        available_cells_width = width - label_ems * self.font_size
        self._cells_width = min(available_cells_width, self._player_count * _MAX_CELL_EMS * self.font_size)
        self._compute_line_rects(sections, column_rects, line_height if needs_scroll else None)

    @staticmethod
    def measure_sheet_size(seat_views: Sequence[SeatView]) -> SheetSize:
        label_ems = sheet_drawing.measure_label_ems(build_blank_lines(seat_views), LabelStyle.WITH_ICON)
        return SheetSize(
            label_ems + len(seat_views) * sheet_drawing.MIN_CELL_EMS,
            label_ems + len(seat_views) * sheet_drawing.PREFERRED_CELL_EMS,
        )

    def get_points_rect(self, line_id: str, seat: int) -> Rect:
        cell_rect = self.get_cell_rect(line_id, seat)
        return cell_rect.with_inset(max(cell_rect.width / 2 - self.font_size * 1.5, 0) + 1.5, cell_rect.height * 0.12)

    def get_cell_rect(self, line_id: str, seat: int) -> Rect:
        return self._split_cell_rects(self.line_rects[line_id])[seat]

    def get_icon_rect(self, row_id: str) -> Rect | None:
        has_icon = self._label_style is LabelStyle.WITH_ICON
        return sheet_drawing.get_icon_rect(self.line_rects[row_id], self.font_size) if has_icon else None

    def get_mark_centre(self, line_id: str, seat: int) -> Point:
        points_rect = self.get_points_rect(line_id, seat)
        x = max(points_rect.x, self.get_cell_rect(line_id, seat).x + self.font_size * 0.45)
        return x, points_rect.y + self.font_size * 0.1

    def get_bonus_rects(self) -> list[Rect]:
        return [
            self.line_rects[line_id].with_inset(self.font_size * 0.6, 0) for line_id in (UPPER_SUM_LINE, BONUS_LINE)
        ]

    def draw_labels(self, canvas: Canvas) -> None:
        for line_id in self.line_rects:
            if line_id not in (UPPER_SUM_LINE, BONUS_LINE, TOTAL_LINE):
                self._draw_line(canvas, line_id)

    def draw_scores(
        self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, animated_cell: tuple[int, str] | None
    ) -> None:
        for column_seat, line_id in product(range(len(seat_views)), self.line_rects):
            if line_id not in (UPPER_SUM_LINE, BONUS_LINE, TOTAL_LINE) and (column_seat, line_id) != animated_cell:
                self.draw_cell_score(canvas, seat_views, column_seat, line_id)

    def draw_cell_score(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, row_id: str) -> None:
        cell_rect = self.get_cell_rect(row_id, seat).with_inset(1.5, 0)
        sheet_drawing.draw_cell(canvas, cell_rect, build_cell(row_id, seat_views[seat]), self.font_size)

    def draw_bonus(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, upper_sum: float) -> None:
        for line_id in (UPPER_SUM_LINE, BONUS_LINE):
            self._draw_line(canvas, line_id)
            for column_seat in range(len(seat_views)):
                self.draw_cell_score(canvas, seat_views, column_seat, line_id)

    def draw_footer(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int | None) -> None:
        columns = build_columns(seat_views, seat)
        for header_rect, body_rect in self._section_rects:
            for cell_rect, column in zip(self._split_cell_rects(body_rect), columns, strict=True):
                sheet_drawing.draw_column_background(canvas, cell_rect, column)
            sheet_drawing.draw_column_headers(canvas, self._split_cell_rects(header_rect), columns, self.font_size)
        self._draw_line(canvas, TOTAL_LINE)

    def draw_total(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int) -> None:
        for column_seat in range(len(seat_views)):
            self.draw_cell_score(canvas, seat_views, column_seat, TOTAL_LINE)

    def _compute_line_rects(
        self, sections: Sequence[Sequence[SheetLine]], column_rects: Sequence[Rect], scroll_line_height: float | None
    ) -> None:
        """Compute `line_rects` and the viewport. `scroll_line_height` is None if all lines fit without scrolling."""
        header_height = self.font_size * sheet_drawing.HEADER_HEIGHT_EMS
        header_rects, body_rects = zip(*(rect.split_top_bottom(header_height) for rect in column_rects), strict=True)
        self.viewport = body_rects[0]._replace(width=body_rects[-1].right - body_rects[0].x)
        self.line_rects = {}
        max_line_count = max(map(len, sections))
        for section, body_rect in zip(sections, body_rects, strict=True):
            if scroll_line_height:
                slot_rects = body_rect._replace(height=scroll_line_height * max_line_count).split_rows(max_line_count)
            else:
                slot_rects = body_rect.split_rows(
                    len(section) if len(section) >= max_line_count - 1 else max_line_count
                )
            self.line_rects.update(zip((line.id for line in section), slot_rects, strict=False))
        if scroll_line_height:
            self.line_rects[TOTAL_LINE] = body_rects[-1].split_top_bottom(-self.font_size * 1.9)[1]
            self.viewport = self.viewport.split_top_bottom(-self.font_size * 1.9)[0]
        content_bottom = max(rect.bottom for line_id, rect in self.line_rects.items() if line_id != TOTAL_LINE)
        self.content_height = content_bottom - self.viewport.y
        section_bottoms = (
            max(self.line_rects[line.id].bottom for line in section if line.id != TOTAL_LINE or len(section) == 1)
            for section in sections
        )
        self._section_rects = [
            (header_rect, body_rect._replace(height=min(section_bottom, self.viewport.bottom) - body_rect.y))
            for header_rect, body_rect, section_bottom in zip(header_rects, body_rects, section_bottoms, strict=True)
        ]

    def _split_cell_rects(self, rect: Rect) -> list[Rect]:
        """Return the part of `rect` that belongs to each seat, indexed by seat."""
        column_rects = rect.split_left_right(-self._cells_width)[1].split_columns(self._player_count)
        return [column_rects[column_index] for column_index in self._column_indices]

    def _draw_line(self, canvas: Canvas, line_id: str) -> None:
        line, rect = self._blank_lines_by_id[line_id], self.line_rects[line_id]
        sheet_drawing.draw_line(canvas, line, rect, rect.width - self._cells_width, self.font_size, self._label_style)
