"""Blocks, the vertically stacked units of a rendered page. They adapt to any width and font size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT, Align, Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, PressHandler, TargetStatus
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE, DisplayMetrics
from maxiyatzy.pages.core.nodes import Action, Control, LargeNumber, StatTiles, Text

T = TypeVar("T")

GAP = 7.0
_COLOUR_BY_TONE = {
    "plain": theme.TEXT,
    "faint": theme.TEXT_MUTED,
    "ink": theme.TEXT_ACCENT,
    "good": theme.TEAL,
    "bad": theme.RED,
}


@dataclass(frozen=True)
class Block:
    """A horizontal strip of a page: its height, and a callback that draws it into a rectangle."""

    height: float
    draw: Callable[[Canvas, Rect], list[HitTarget] | None] = lambda canvas, rect: None
    node_index: int = -1  # index of its source node in `Page.nodes`


class BlockContext:
    """The available size, the font sizes and the action handler used to build a page's blocks."""

    def __init__(
        self, metrics: DisplayMetrics, width: float, row_height: float, perform_action: Callable[[Action], object]
    ) -> None:
        self.width, self.height = width, row_height  # maximum visible size
        self.font_size = metrics.scale_font_size(14, 18)
        self.small_font_size = metrics.scale_font_size(11.5, 14.5)
        self.button_height = max(metrics.scale_length(MIN_TOUCH_SIZE, 48), self.font_size * 2.1)
        self._perform_action = perform_action

    def make_press_handler(self, control: Control) -> PressHandler:
        return partial(self._perform_action, control.action or ())

    def build_targets(self, control: Control, rect: Rect, radius: float = 12) -> list[HitTarget]:
        """Return a list with the hit target for `control`, or an empty list if it has no action."""
        if control.action is None:
            return []
        status = TargetStatus.from_selected(control.is_on)
        return [
            HitTarget(control.id, rect, self.make_press_handler(control), control.label, control.role, status, radius)
        ]


def split_into_rows(items: Sequence[T], column_count: int) -> list[Sequence[T]]:
    return [items[start_index : start_index + column_count] for start_index in range(0, len(items), column_count)]


def sum_block_heights(blocks: Sequence[Block]) -> float:
    return sum(block.height for block in blocks)


def build_text_blocks(context: BlockContext, node: Text) -> list[Block]:
    font_size = (context.small_font_size if node.is_small else context.font_size) * node.scale

    def draw_line(line: str, canvas: Canvas, rect: Rect) -> None:
        if node.visibility == "shown":
            align: Align = "centre" if node.is_centred else "left"
            canvas.draw_text(line, rect, font_size, _COLOUR_BY_TONE[node.tone], align, node.is_bold)

    wrapped_lines = (
        [] if node.visibility == "speech_only" else fonts.wrap_text(node.text, context.width, font_size, node.is_bold)
    )
    blocks = [Block(font_size * LINE_HEIGHT, partial(draw_line, line)) for line in wrapped_lines]
    return [Block(context.font_size * 0.5), *blocks, Block(context.font_size * 0.1)] if node.is_heading else blocks


def build_tile_blocks(context: BlockContext, node: StatTiles) -> list[Block]:
    value_font_size = context.font_size * 1.5
    max_text_width = max(
        max(fonts.measure_width(value_text, value_font_size), fonts.measure_width(caption, context.small_font_size))
        for value_text, caption in node.tiles
    )
    row_count = math.ceil(len(node.tiles) / max(context.width // (max_text_width + 2 * GAP + 4), 1))
    column_count = math.ceil(len(node.tiles) / row_count)

    def draw_row(row_tiles: Sequence[tuple[str, str]], canvas: Canvas, rect: Rect) -> None:
        tile_rects = rect.with_inset(0, GAP / 2).split_columns(len(row_tiles), GAP)
        for (value_text, caption), tile_rect in zip(row_tiles, tile_rects, strict=True):
            canvas.draw_rect(tile_rect, theme.multiply_alpha(theme.SAND, 0.62), 10)
            value_rect, caption_rect = tile_rect.with_inset(2, 4).split_top_bottom(value_font_size * 1.2)
            canvas.draw_text(value_text, value_rect, value_font_size, theme.TEXT_ACCENT, "centre")
            canvas.draw_text(caption, caption_rect, context.small_font_size, theme.TEXT, "centre", bold=False)

    row_height = value_font_size * 1.2 + context.small_font_size * 1.3 + 8 + GAP
    return [Block(row_height, partial(draw_row, row_tiles)) for row_tiles in split_into_rows(node.tiles, column_count)]


def build_large_number_blocks(context: BlockContext, node: LargeNumber) -> list[Block]:
    """Build the block for `node`, limiting its height to leave space in `context.height`.

    The reserved space fits one button and a few text lines.
    """

    def draw_number(canvas: Canvas, rect: Rect) -> None:
        digits_rect = canvas.draw_text(node.text, rect, rect.height * 0.96, theme.TEXT_ACCENT, "centre")
        radius = min(rect.height * 0.24, (digits_rect.x - rect.x) / 2.6)
        for x in (digits_rect.x - radius * 1.5, digits_rect.right + radius * 1.5) if node.has_stars else ():
            canvas.draw_star((x, rect.centre[1]), radius)

    available_height = context.height - context.button_height - context.font_size * 6.8
    return [Block(min(max(available_height, context.font_size * 2), context.font_size * 4.6), draw_number)]
