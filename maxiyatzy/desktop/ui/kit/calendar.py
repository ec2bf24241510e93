"""Block builder for a month calendar, with one block per week."""

from collections.abc import Sequence
from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.pages.core.nodes import Calendar, CalendarDay


def build_month_blocks(context: BlockContext, node: Calendar) -> list[Block]:
    def draw_weekday_names(canvas: Canvas, rect: Rect) -> None:
        for weekday_name, cell_rect in zip(node.weekdays, rect.split_columns(7), strict=True):
            canvas.draw_text(weekday_name, cell_rect, context.small_font_size, theme.TEXT_MUTED, "centre", bold=False)

    def draw_week(week: Sequence[CalendarDay | None], canvas: Canvas, rect: Rect) -> list[HitTarget]:
        day_cells = zip(week, rect.split_columns(7), strict=True)
        return [target for day, cell_rect in day_cells if day for target in _draw_day(context, canvas, cell_rect, day)]

    week_height = max(MIN_TOUCH_SIZE, context.small_font_size * 2.4 + 10)
    return [
        Block(context.small_font_size * 1.5, draw_weekday_names),
        *(Block(week_height, partial(draw_week, week)) for week in node.weeks),
    ]


def _draw_day(context: BlockContext, canvas: Canvas, cell_rect: Rect, day: CalendarDay) -> list[HitTarget]:
    style = widgets.get_toggle_style(day.is_on)
    if day.action:
        content_rect = widgets.draw_button_background(canvas, cell_rect.with_inset(1.5), style)
    else:
        content_rect = cell_rect.with_inset(2.5).split_top_bottom(-2.5)[0]
    number_rect, value_rect = content_rect.with_inset(1, 2).split_rows(2)
    number_colour = style.label if day.action else theme.TEXT_MUTED
    canvas.draw_text(str(day.day_number), number_rect, context.small_font_size, number_colour, "centre", day.is_today)
    if day.value_text:
        value_colour = style.label if day.is_on else theme.TEXT_ACCENT
        canvas.draw_text(day.value_text, value_rect, context.small_font_size * 1.1, value_colour, "centre")
    return context.build_targets(day, cell_rect)
