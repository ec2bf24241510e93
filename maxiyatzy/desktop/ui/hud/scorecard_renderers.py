"""The scorecard panel's renderer interface, and its single-player implementation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.ui.hud.bonus_lines import draw_bonus_lines
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, sheet_drawing, theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.row_icon import draw_row_icon
from maxiyatzy.game.view import SeatView
from maxiyatzy.pages.components.row_examples import build_row_icons
from maxiyatzy.pages.components.sheet_nodes import build_cell
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.text.player_text import format_joker_bonus_name, format_row_name
from maxiyatzy.text.scorecard_text import BONUS_LINE, JOKER_BONUS_LINE, TOTAL_LINE, UPPER_SUM_LINE

_PROGRESS_LINE_ID = "progress"
_SCORE_AREA_EMS = 4.2  # width reserved for the ★ and the points
_ICON_GAP = 11


class ScorecardRenderer(ABC):
    """Lays out a scorecard's lines and draws its rarely changing content. `seat` is the current player's seat."""

    line_rects: dict[str, Rect]
    font_size: float
    viewport: Rect  # of the scrollable region
    content_height: float  # of the scrollable region

    @abstractmethod
    def get_points_rect(self, line_id: str, seat: int) -> Rect: ...

    def get_cell_rect(self, line_id: str, seat: int) -> Rect:
        """Return the part of line `line_id` that belongs to `seat`."""
        return self.line_rects[line_id]

    @abstractmethod
    def get_icon_rect(self, row_id: str) -> Rect | None:
        """Return the rectangle of the icon of `row_id`, or None if icons don't fit."""

    @abstractmethod
    def get_mark_centre(self, line_id: str, seat: int) -> Point:
        """Return the centre of the star or hint badge on line `line_id`, in the column of `seat`."""

    @abstractmethod
    def get_bonus_rects(self) -> list[Rect]: ...

    @abstractmethod
    def draw_labels(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def draw_scores(
        self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, animated_cell: tuple[int, str] | None
    ) -> None:
        """Draw all recorded scores except `animated_cell`, which is a (seat, row id) pair."""

    @abstractmethod
    def draw_cell_score(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, row_id: str) -> None: ...

    @abstractmethod
    def draw_bonus(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, upper_sum: float) -> None:
        """Draw the bonus lines with `upper_sum`, which may be animating toward the scorecard's value."""

    @abstractmethod
    def draw_footer(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int | None) -> None:
        """Draw all non-scrolling content except the totals. `seat` is None once the game is over."""

    @abstractmethod
    def draw_total(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int) -> None: ...


class SoloScorecardRenderer(ScorecardRenderer):
    """Renders a single player's scorecard. If it doesn't fit, omits the icons first and then scrolls."""

    def __init__(self, rules: Ruleset, inner_rect: Rect, gap: float, layout: ScreenLayout) -> None:
        self._rules = rules
        upper_row_ids = [row.id for row in rules.upper_rows]
        lower_row_ids = [row.id for row in rules.rows if not row.is_upper]
        upper_line_ids = [*upper_row_ids, UPPER_SUM_LINE, BONUS_LINE, _PROGRESS_LINE_ID]
        line_ids = [*upper_line_ids, *lower_row_ids, *([JOKER_BONUS_LINE] if rules.joker_bonus else []), TOTAL_LINE]
        max_name_ems = max(fonts.measure_width(format_row_name(row.id, rules), 1) for row in rules.rows)
        row_width_ems = max_name_ems + _SCORE_AREA_EMS
        min_font_size = layout.scale_font_size(12, 15) if layout.text_scale > 1 else 12
        has_two_columns = (inner_rect.width - gap) / 2 >= row_width_ems * min_font_size
        column_rects = inner_rect.split_columns(2 if has_two_columns else 1, gap)
        # Keep the bonus lines in the same column as the upper rows.
        split_index = max(len(line_ids) // 2, len(upper_line_ids))
        line_counts = [split_index, len(line_ids) - split_index] if has_two_columns else [len(line_ids)]
        max_line_count = max(line_counts)
        line_height = inner_rect.height / max_line_count
        if line_height < min_font_size * 1.6:
            line_height = max(MIN_TOUCH_SIZE, min_font_size * 1.6)
        slot_rects = []
        for column_bounds, line_count in zip(column_rects, line_counts, strict=True):
            column_rect = column_bounds._replace(height=line_height * max_line_count)
            if line_count >= max_line_count - 1:
                slot_rects += column_rect.split_rows(line_count)
            else:
                row_rects = column_rect.split_rows(max_line_count)
                slot_rects += [*row_rects[: line_count - 1], row_rects[-1]]
        self.line_rects = dict(zip(line_ids, slot_rects, strict=True))

        max_font_size = min(line_height * 0.39, 20) * layout.text_scale
        icon_width = min(line_height * 1.12, 51)
        font_size_with_icons = (slot_rects[0].width - icon_width - _ICON_GAP) / row_width_ems
        min_icon_font_size = 14 if layout.text_scale == 1 else max_font_size
        has_icons = (
            32 <= line_height <= inner_rect.height / max_line_count and font_size_with_icons >= min_icon_font_size
        )
        fitted_font_size = font_size_with_icons if has_icons else (slot_rects[0].width - 4) / row_width_ems
        self.font_size = max(min(max_font_size, fitted_font_size), min_font_size)
        self._icon_width = icon_width if has_icons else 0

        self.viewport = inner_rect
        self.content_height = self.line_rects[TOTAL_LINE].bottom - inner_rect.y
        if self.content_height > inner_rect.height + 1:  # keep the total fixed below the scrolling rows
            content_bottom = max(rect.bottom for line_id, rect in self.line_rects.items() if line_id != TOTAL_LINE)
            self.content_height = content_bottom - inner_rect.y
            self.viewport, self.line_rects[TOTAL_LINE] = inner_rect.split_top_bottom(-self.font_size * 1.9)

    def get_points_rect(self, line_id: str, seat: int) -> Rect:
        line_rect = self.line_rects[line_id]
        return line_rect.split_left_right(-self.font_size * 2.65)[1].with_inset(2, line_rect.height * 0.12)

    def get_icon_rect(self, row_id: str) -> Rect | None:
        return self.line_rects[row_id].split_left_right(self._icon_width)[0] if self._icon_width else None

    def get_mark_centre(self, line_id: str, seat: int) -> Point:
        points_rect = self.get_points_rect(line_id, seat)
        return points_rect.x - self.font_size * 0.7, points_rect.centre[1]

    def get_bonus_rects(self) -> list[Rect]:
        return list(map(self._get_padded_rect, (UPPER_SUM_LINE, BONUS_LINE, _PROGRESS_LINE_ID)))

    def draw_labels(self, canvas: Canvas) -> None:
        font_size = self.font_size
        line_height = self.line_rects[BONUS_LINE].height
        sum_rect = self.line_rects[UPPER_SUM_LINE]
        progress_rect = self.line_rects[_PROGRESS_LINE_ID]
        bonus_section_rect = sum_rect._replace(height=progress_rect.bottom - sum_rect.y)
        canvas.draw_rect(bonus_section_rect.with_inset(0, 2), theme.multiply_alpha(theme.SAND, 0.62), 8)
        for row in self._rules.rows:
            line_rect = self.line_rects[row.id]
            point_below = (line_rect.x + 1, line_rect.bottom + 1)
            if any(self.line_rects[other_row.id].contains_point(point_below) for other_row in self._rules.rows):
                canvas.draw_rect(Rect(line_rect.x + 3, line_rect.bottom - 0.5, line_rect.width - 6, 1), theme.SEPARATOR)
            icon_rect, name_rect = line_rect.split_left_right(self._icon_width + _ICON_GAP if self._icon_width else 4)
            if self._icon_width:
                icon_rect = icon_rect.with_inset(5, line_height * 0.12).with_offset(-1, 0)
                draw_row_icon(canvas, build_row_icons(row), icon_rect)
            name_rect = name_rect.split_left_right(-font_size * _SCORE_AREA_EMS)[0]
            canvas.draw_text(format_row_name(row.id, self._rules), name_rect, font_size, theme.TEXT)
        if JOKER_BONUS_LINE in self.line_rects:
            background_rect = self.line_rects[JOKER_BONUS_LINE].with_inset(0, 2)
            canvas.draw_rect(background_rect, theme.multiply_alpha(theme.SAND, 0.62), 8)
            name_rect = self._get_padded_rect(JOKER_BONUS_LINE).split_left_right(-font_size * 2.6)[0]
            canvas.draw_text(format_joker_bonus_name(), name_rect, font_size, theme.TEXT)

    def draw_scores(
        self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, animated_cell: tuple[int, str] | None
    ) -> None:
        scorecard = seat_views[seat].scorecard
        for row_id, _points in (*scorecard.entries, *seat_views[seat].uncounted_entries):
            if (seat, row_id) != animated_cell:
                self.draw_cell_score(canvas, seat_views, seat, row_id)
        if joker_bonus := scorecard.joker_bonus_total:
            points_rect = self.get_points_rect(JOKER_BONUS_LINE, seat)
            canvas.draw_text(str(joker_bonus), points_rect, self.font_size * 1.28, theme.TEXT_ACCENT, "centre")

    def draw_cell_score(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, row_id: str) -> None:
        cell = build_cell(row_id, seat_views[seat])
        sheet_drawing.draw_recorded_score(canvas, self.get_points_rect(row_id, seat), cell, self.font_size * 1.28)

    def draw_bonus(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int, upper_sum: float) -> None:
        draw_bonus_lines(canvas, self.get_bonus_rects(), self.font_size, seat_views[seat], upper_sum)

    def draw_footer(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int | None) -> None:
        canvas.draw_rect(self.line_rects[TOTAL_LINE].with_inset(0, 1), theme.TEXT_ACCENT, 8)
        label_rect = self._get_padded_rect(TOTAL_LINE).split_left_right(-self.font_size * 3.4)[0]
        canvas.draw_text(_("Total"), label_rect, self.font_size * 1.15, theme.CREAM)

    def draw_total(self, canvas: Canvas, seat_views: Sequence[SeatView], seat: int) -> None:
        total_rect = self._get_padded_rect(TOTAL_LINE).split_left_right(-self.font_size * 4)[1]
        canvas.draw_text(str(seat_views[seat].total), total_rect, self.font_size * 1.55, theme.CREAM, "right")

    def _get_padded_rect(self, line_id: str) -> Rect:
        return self.line_rects[line_id].with_inset(self.font_size * 0.6, 0)
