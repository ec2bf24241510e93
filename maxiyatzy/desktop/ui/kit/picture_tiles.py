"""Block builders for grids of pictures: the main menu's buttons, and a `Gallery`."""

import math
from collections.abc import Sequence
from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import GAP, Block, BlockContext, split_into_rows
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT, Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.pages.core.nodes import Button, Gallery, GalleryTile

_MENU_COLUMN_COUNT = 4
_MIN_MENU_TILE_WIDTH_EMS = 6.5
_MIN_GALLERY_TILE_WIDTH_EMS = 7.5
_GALLERY_PICTURE_HEIGHT_EMS = 5
_FRAME_COLOUR = (0.76, 0.56, 0.36, 1.0)
_FRAME_WIDTH = 5


def build_menu_blocks(context: BlockContext, buttons: Sequence[Button]) -> list[Block]:
    is_wide = context.width >= _MENU_COLUMN_COUNT * _MIN_MENU_TILE_WIDTH_EMS * context.font_size
    column_count = _MENU_COLUMN_COUNT if is_wide else _MENU_COLUMN_COUNT // 2
    button_rows = split_into_rows(buttons, column_count)
    available_height = context.height - context.button_height - GAP  # a footer may need one row of buttons
    preferred_height = min(available_height / len(button_rows), context.width / column_count * 1.1)
    row_height = max(preferred_height, context.font_size * 2.4 + 44)

    def draw_row(row_buttons: Sequence[Button], canvas: Canvas, rect: Rect) -> list[HitTarget]:
        tile_rects = rect.with_inset(0, GAP / 2).split_columns(column_count, GAP)
        return [
            _draw_menu_tile(context, canvas, tile_rect, button)
            for button, tile_rect in zip(row_buttons, tile_rects, strict=False)
        ]

    return [Block(row_height, partial(draw_row, row_buttons)) for row_buttons in button_rows]


def build_gallery_blocks(context: BlockContext, node: Gallery) -> list[Block]:
    column_count = max(math.floor(context.width / (_MIN_GALLERY_TILE_WIDTH_EMS * context.font_size)), 1)
    font_size = context.small_font_size
    text_width = context.width / column_count - GAP - 2 * _FRAME_WIDTH - 2

    def wrap_texts(tile: GalleryTile) -> list[tuple[str, bool]]:
        """Return each text line of `tile`, and whether it is bold."""
        texts = ((tile.title, True), (tile.caption, False))
        return [
            (line, bold) for text, bold in texts if text for line in fonts.wrap_text(text, text_width, font_size, bold)
        ]

    def draw_row(tiles: Sequence[GalleryTile], text_height: float, canvas: Canvas, rect: Rect) -> None:
        for tile, tile_rect in zip(tiles, rect.with_inset(0, GAP / 2).split_columns(column_count, GAP), strict=False):
            line_rect = _draw_framed_picture(canvas, tile_rect, tile.picture, text_height, tile.is_earned)
            line_rect = line_rect._replace(y=line_rect.y + 3, height=font_size * LINE_HEIGHT)
            for line, bold in wrap_texts(tile):
                canvas.draw_text(line, line_rect, font_size, theme.TEXT if bold else theme.TEAL, "centre", bold)
                line_rect = line_rect.with_offset(0, line_rect.height)

    blocks = []
    for tiles in split_into_rows(node.tiles, column_count):
        text_height = max(len(wrap_texts(tile)) for tile in tiles) * font_size * LINE_HEIGHT + 6
        row_height = _GALLERY_PICTURE_HEIGHT_EMS * context.font_size + text_height + 2 * _FRAME_WIDTH + GAP
        blocks.append(Block(row_height, partial(draw_row, tiles, text_height)))
    return blocks


def _draw_menu_tile(context: BlockContext, canvas: Canvas, rect: Rect, button: Button) -> HitTarget:
    label_rect = _draw_framed_picture(canvas, rect, button.picture, context.font_size * 1.7)
    label_text = fonts.truncate_text(button.label, label_rect.width - 4, context.small_font_size)
    canvas.draw_text(label_text, label_rect.with_inset(2, 0), context.font_size, theme.TEXT, "centre")
    badge_centre = (rect.right - context.font_size * 1.2, rect.y + context.font_size * 1.2)
    if button.icon:
        widgets.draw_check_badge(canvas, badge_centre, context.font_size * 0.5)
    elif button.variant == "main":
        canvas.draw_star(badge_centre, context.font_size * 0.7)
    return HitTarget(button.id, rect, context.make_press_handler(button), button.label)


def _draw_framed_picture(
    canvas: Canvas, rect: Rect, picture_name: str, label_height: float, is_vivid: bool = True
) -> Rect:
    """Draw `picture_name` above an empty label, in a frame that fills `rect`, and return the label's rectangle."""
    picture_rect, label_rect = rect.with_inset(_FRAME_WIDTH - 1).split_top_bottom(-label_height)
    canvas.draw_picture(picture_name, picture_rect)
    if not is_vivid:
        canvas.draw_rect(picture_rect, theme.multiply_alpha(theme.SAND, 0.72))
    canvas.draw_rect(label_rect, theme.CREAM if is_vivid else theme.PAPER)
    canvas.draw_rect(rect, _FRAME_COLOUR if is_vivid else theme.SAND, 12, stroke_width=_FRAME_WIDTH)
    canvas.draw_rect(rect, theme.BROWN if is_vivid else theme.BUTTON_BORDER, 12, stroke_width=1.2)
    return label_rect.with_inset(1, 0)
