"""The block builder of a `Podium`."""

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme
from maxiyatzy.desktop.ui.kit.blocks import GAP, Block, BlockContext
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.pages.core.nodes import Podium, PodiumStep

_MIN_HEIGHT_EMS, _MAX_HEIGHT_EMS = 6.6, 10
_HEIGHT_FRACTION = 0.4  # of the page height
_MAX_STEP_WIDTH_EMS = 7


def build_podium_blocks(context: BlockContext, node: Podium) -> list[Block]:
    def draw_podium(canvas: Canvas, rect: Rect) -> None:
        width = min(rect.width, len(node.steps) * _MAX_STEP_WIDTH_EMS * context.font_size)
        step_rects = Rect.from_centre(rect.centre, width, rect.height - GAP).split_columns(len(node.steps), 3)
        for step, step_rect in zip(node.steps, step_rects, strict=True):
            _draw_step(context, canvas, step, step_rect)

    height_ems = min(max(context.height * _HEIGHT_FRACTION / context.font_size, _MIN_HEIGHT_EMS), _MAX_HEIGHT_EMS)
    return [Block(height_ems * context.font_size, draw_podium)]


def _draw_step(context: BlockContext, canvas: Canvas, step: PodiumStep, rect: Rect) -> None:
    font_size = context.font_size
    column_rect, name_rect = rect.split_top_bottom(-font_size * 1.3)
    figure_size = min(column_rect.height * 0.32, rect.width * 0.8)
    min_bar_height = font_size * 1.6
    bar_height = min_bar_height + (column_rect.height - figure_size - min_bar_height) * step.height_fraction
    bar_rect = column_rect.split_top_bottom(-bar_height)[1]
    canvas.draw_rect(bar_rect, theme.DEEP_GOLD if step.is_highlighted else theme.BUTTON_BORDER, 8)
    canvas.draw_rect(bar_rect.with_inset(1.5), theme.GOLD if step.is_highlighted else theme.SAND, 7)
    value_rect = bar_rect.split_top_bottom(min_bar_height)[0].with_inset(2, 0)
    canvas.draw_text(step.value_text, value_rect, font_size * 1.25, theme.TEXT_ACCENT, "centre")
    figure_centre = (rect.centre[0], bar_rect.y - figure_size / 2)
    if step.avatar:
        mood: avatars.Mood = "glad" if step.is_highlighted else "calm"
        avatars.draw_avatar(canvas, step.avatar, figure_centre, figure_size, mood)
    else:
        canvas.draw_swatch((figure_centre[0], figure_centre[1] + figure_size * 0.08), figure_size * 0.8, step.colour)
    name = fonts.select_heading(step.headings, name_rect.width, context.small_font_size)
    canvas.draw_text(name, name_rect, context.small_font_size, theme.TEXT, "centre")
