"""Draws a complete page without scrolling, for export as an image."""

from panda3d.core import NodePath

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.ui.kit import page_layout, theme
from maxiyatzy.desktop.ui.kit.blocks import BlockContext, sum_block_heights
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.metrics import DisplayMetrics
from maxiyatzy.pages.core.nodes import Page

_FRAME_WIDTH = 12
_MARGIN = 30
_TITLE_HEIGHT = 46
_MAX_HEIGHT = 10_000


def draw_page(page: Page, parent: NodePath) -> Rect:
    """Draw `page` under `parent`, and return its bounds in layout pixels."""
    metrics = DisplayMetrics(zoom=1, window=Rect(0, 0, _MAX_HEIGHT, _MAX_HEIGHT), text_scale=1, size_factor=1)
    width = max(page_layout.get_preferred_width_ems(page) * 0.62, 24) * metrics.scale_font_size(14, 18)
    context = BlockContext(metrics, width, _MAX_HEIGHT, lambda _action: None)
    header_blocks, body_blocks, footer_blocks = page_layout.build_page_blocks(page, context)
    blocks = header_blocks + body_blocks + footer_blocks
    bounds = Rect(0, 0, width + 2 * _MARGIN, sum_block_heights(blocks) + _TITLE_HEIGHT + 2 * _MARGIN)
    canvas = Canvas(Appearance())
    canvas.draw_rect(bounds.with_inset(-2), theme.BROWN)
    canvas.draw_rect(bounds.with_inset(_FRAME_WIDTH), theme.PAPER, 8)
    title_rect, remaining_rect = bounds.with_inset(_MARGIN).split_top_bottom(_TITLE_HEIGHT)
    canvas.draw_text(page.title, title_rect, 32, theme.TEXT_ACCENT)
    for block in blocks:
        block_rect, remaining_rect = remaining_rect.split_top_bottom(block.height)
        block.draw(canvas, block_rect)
    canvas.attach_geometry(parent)
    return bounds
