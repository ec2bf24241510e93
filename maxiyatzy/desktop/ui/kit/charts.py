"""Block builders for charts. Every line and bar is identified by a label or a shape, never by colour alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from maxiyatzy.common.animation import interpolate_linear
from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.pages.core.nodes import BarChart, ChartPoint, Gauge, LineChart

_MAX_DOT_COUNT = 24


def build_line_chart_blocks(context: BlockContext, node: LineChart) -> list[Block]:
    font_size = context.small_font_size
    min_value, max_value = node.grid_lines[0][0], node.grid_lines[-1][0]
    last_index = len(node.points) - 1

    def draw_chart(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        label_width = max(fonts.measure_width(label, font_size) for _, label in node.grid_lines)
        axis_rect, plot_rect = rect.with_inset(0, font_size).split_left_right(label_width + 8)

        def map_value_to_y(value: float) -> float:
            return interpolate_linear(plot_rect.bottom, plot_rect.y, (value - min_value) / (max_value - min_value))

        label_y = -math.inf
        for grid_value, label in reversed(node.grid_lines):
            # Shift down to avoid overlapping labels.
            label_y = max(map_value_to_y(grid_value), label_y + font_size * 1.05)
            canvas.draw_rect(Rect(plot_rect.x, map_value_to_y(grid_value) - 0.5, plot_rect.width, 1), theme.SEPARATOR)
            label_rect = Rect(axis_rect.x, label_y - font_size / 2, axis_rect.width - 6, font_size)
            canvas.draw_text(label, label_rect, font_size, theme.TEXT_MUTED, "right", bold=False)
        if node.reference_value is not None:
            _draw_dashed_line(canvas, Rect(plot_rect.x, map_value_to_y(node.reference_value), plot_rect.width, 0))
        point_positions = [
            (
                interpolate_linear(plot_rect.x + 8, plot_rect.right - 8, index / last_index if last_index else 0.5),
                map_value_to_y(point.value),
            )
            for index, point in enumerate(node.points)
        ]
        canvas.draw_polyline(point_positions, 2.8, theme.TEXT_ACCENT)
        for position in point_positions if len(point_positions) <= _MAX_DOT_COUNT else ():
            canvas.draw_circle(position, 4, theme.TEXT_ACCENT)
        for position, point in zip(point_positions, node.points, strict=True):
            if point.is_marked:
                canvas.draw_diamond(position, 12, theme.CREAM)
                canvas.draw_diamond(position, 9, theme.RED)
        return _build_point_targets(context, plot_rect, node.points)

    return [Block(font_size * 10.5, draw_chart)]


def build_bar_chart_blocks(context: BlockContext, node: BarChart) -> list[Block]:
    font_size = context.small_font_size
    reference_range = node.reference_range
    label_interval = math.ceil(fonts.measure_width("000+ ", font_size) * len(node.bars) / context.width)

    def draw_chart(canvas: Canvas, rect: Rect) -> None:
        plot_rect, labels_rect = rect.split_top_bottom(-font_size * 2.4)
        values_rect, plot_rect = plot_rect.split_top_bottom(font_size * 1.7)
        max_count = max(*(bar.count for bar in node.bars), reference_range[1] if reference_range else 1)
        pixels_per_count = plot_rect.height / max_count
        if reference_range:
            top = plot_rect.bottom - reference_range[1] * pixels_per_count
            height = (reference_range[1] - reference_range[0]) * pixels_per_count
            canvas.draw_rect(Rect(plot_rect.x, top, plot_rect.width, height), theme.multiply_alpha(theme.GOLD, 0.4))
        column_rects = plot_rect.split_columns(len(node.bars))
        for bar_index, (bar, column_rect) in enumerate(zip(node.bars, column_rects, strict=True)):
            bar_rect = column_rect.with_inset(max(column_rect.width * 0.16, column_rect.width / 2 - font_size * 2), 0)
            bar_height = bar.count * pixels_per_count
            bar_rect = bar_rect._replace(y=plot_rect.bottom - bar_height, height=bar_height)
            canvas.draw_rect(bar_rect, theme.TEAL, 4)
            value_top = values_rect.y if reference_range else bar_rect.y - values_rect.height
            value_rect = column_rect._replace(y=value_top, height=values_rect.height)
            if bar.count and fonts.measure_width(bar.value_text, fonts.MIN_FONT_SIZE) <= column_rect.width - 4:
                canvas.draw_text(bar.value_text, value_rect.with_inset(2, 0), font_size, theme.TEXT_ACCENT, "centre")
            label_centre = (column_rect.centre[0], labels_rect.centre[1])
            label_rect = Rect.from_centre(label_centre, column_rect.width * label_interval, labels_rect.height)
            if bar.face:
                canvas.draw_die(label_rect.centre, font_size * 1.8, bar.face, theme.DIE_GROUP_COLOURS[0])
            elif bar_index % label_interval == label_interval // 2:
                canvas.draw_text(bar.name, label_rect, font_size, theme.TEXT_MUTED, "centre", bold=False)
        for grid_value in reference_range or ():
            line_y = plot_rect.bottom - grid_value * pixels_per_count
            _draw_dashed_line(canvas, Rect(plot_rect.x, line_y, plot_rect.width, 0))
        canvas.draw_rect(Rect(plot_rect.x, plot_rect.bottom - 0.5, plot_rect.width, 1.5), theme.BROWN)

    return [Block(font_size * 11, draw_chart)]


def build_gauge_blocks(context: BlockContext, node: Gauge) -> list[Block]:
    font_size = context.small_font_size

    def draw_gauge(canvas: Canvas, rect: Rect) -> None:
        label_rect, remaining_rect = rect.split_left_right(font_size * 8.4)
        track_rect, values_rect = remaining_rect.split_left_right(-font_size * 5.6)
        canvas.draw_text(node.name, label_rect, font_size, theme.TEXT)
        value_rect, reference_rect = values_rect.split_columns(2)
        canvas.draw_text(node.value_texts[0], value_rect, font_size, theme.TEXT_ACCENT, "right")
        canvas.draw_text(node.value_texts[1], reference_rect, font_size, theme.TEXT_MUTED, "right", bold=False)
        if track_rect.width > font_size * 3:
            bar_rect = track_rect.with_inset(4, rect.height * 0.26)
            canvas.draw_rect(bar_rect._replace(width=max(bar_rect.width * node.fill_fractions[0], 2)), theme.TEAL, 4)
            marker_centre = (bar_rect.x + bar_rect.width * node.fill_fractions[1], bar_rect.centre[1])
            canvas.draw_rect(Rect.from_centre(marker_centre, 5, rect.height * 0.8), theme.CREAM, 2)
            canvas.draw_rect(Rect.from_centre(marker_centre, 3, rect.height * 0.8), theme.DEEP_GOLD, 1)

    return [Block(font_size * 1.9, draw_gauge)]


def _draw_dashed_line(canvas: Canvas, line_rect: Rect) -> None:
    for dash_rect in line_rect.split_columns(max(int(line_rect.width / 11), 1), gap=5):
        canvas.draw_rect(dash_rect.with_inset(0, -1), theme.DEEP_GOLD, 1)


def _build_point_targets(context: BlockContext, plot_rect: Rect, points: Sequence[ChartPoint]) -> list[HitTarget]:
    """Split `plot_rect` into touch-sized vertical strips, each a hit target for its highest-weight point."""
    strip_count = max(min(int(plot_rect.width // MIN_TOUCH_SIZE), len(points)), 1)
    targets = []
    for strip_index, strip_rect in enumerate(plot_rect.split_columns(strip_count)):
        strip_points = points[strip_index * len(points) // strip_count : (strip_index + 1) * len(points) // strip_count]
        max_weight_point = max(strip_points, key=lambda point: point.weight)
        control = replace(max_weight_point, id=f"chart {strip_index}", is_on=False)
        targets += context.build_targets(control, strip_rect, radius=6)
    return targets
