"""Block builders for list items: a ranked score, a task with a result mark, or a move with its dice."""

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import GAP, Block, BlockContext
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT, Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.pages.core.nodes import ListItem, ResultMark


def build_item_blocks(context: BlockContext, node: ListItem) -> list[Block]:
    build_block = _build_dice_block if node.dice else _build_marked_block if node.result_mark else _build_ranked_block
    return [build_block(context, node)]


def _build_ranked_block(context: BlockContext, node: ListItem) -> Block:
    font_size = context.font_size

    def draw_item(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        rect = rect.with_inset(0, GAP / 3)
        trailing_targets = []
        if node.trailing_button:
            button_rect = rect.split_left_right(-MIN_TOUCH_SIZE)[1]
            on_press = context.make_press_handler(node.trailing_button)
            trailing_targets = [widgets.draw_button(canvas, button_rect, node.trailing_button, on_press)]
            rect = rect.split_left_right(-MIN_TOUCH_SIZE - GAP)[0]
        content_rect = widgets.draw_button_background(canvas, rect, widgets.DEFAULT_STYLE).with_inset(8, 1)
        if node.is_on:
            canvas.draw_rect(rect, theme.TEAL, 12, stroke_width=3)
        remaining_rect, value_rect = content_rect.split_left_right(-font_size * 2.5)
        canvas.draw_text(node.value_text, value_rect, font_size * 1.25, theme.TEXT_ACCENT, "right")
        if node.dots:
            remaining_rect, dots_rect = remaining_rect.split_left_right(-len(node.dots) * font_size * 0.95 - 4)
            for mark, dot_rect in zip(node.dots, dots_rect.with_inset(2, 0).split_columns(len(node.dots)), strict=True):
                _draw_result_mark(canvas, mark, dot_rect.centre, font_size * 0.38)
        if node.rank:
            rank_rect, remaining_rect = remaining_rect.split_left_right(font_size * 1.7)
            if node.rank == 1:
                canvas.draw_star((rank_rect.centre[0] - 3, rank_rect.centre[1]), font_size * 0.74)
            else:
                digits_rect = rank_rect.split_left_right(-6)[0]
                canvas.draw_text(str(node.rank), digits_rect, font_size, theme.TEXT_MUTED, "centre")
        if (node.avatar or node.colour) and remaining_rect.width > font_size * 7:
            icon_rect, remaining_rect = remaining_rect.split_left_right(font_size * 1.9)
            icon_centre = (icon_rect.x + font_size * 0.7, icon_rect.centre[1])
            if node.avatar:
                avatars.draw_avatar(canvas, node.avatar, icon_centre, font_size * 1.7)
            else:
                canvas.draw_swatch(icon_centre, font_size * 1.2, node.colour)
        if node.detail:
            remaining_rect, detail_rect = remaining_rect.split_top_bottom(remaining_rect.height * 0.54)
            detail_text = fonts.truncate_text(node.detail, detail_rect.width, context.small_font_size, bold=False)
            canvas.draw_text(detail_text, detail_rect, context.small_font_size, theme.TEXT_MUTED, bold=False)
        name_text = fonts.truncate_text(node.name, remaining_rect.width, font_size)
        canvas.draw_text(name_text, remaining_rect, font_size, theme.TEXT)
        return context.build_targets(node, rect) + trailing_targets

    return Block(max(context.button_height, (font_size + context.small_font_size) * 1.25 + 6) + GAP / 1.5, draw_item)


def _build_marked_block(context: BlockContext, node: ListItem) -> Block:
    mark_width = context.font_size * 2
    text_width = context.width - mark_width - 20
    name_lines = fonts.wrap_text(node.name, text_width, context.font_size, bold=True)
    detail_lines = fonts.wrap_text(node.detail, text_width, context.small_font_size) if node.detail else []
    name_height = len(name_lines) * context.font_size * LINE_HEIGHT
    text_height = name_height + len(detail_lines) * context.small_font_size * LINE_HEIGHT

    def draw_item(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        rect = rect.with_inset(0, GAP / 3)
        if node.action:
            widgets.draw_button_background(canvas, rect, widgets.DEFAULT_STYLE)
        else:
            canvas.draw_rect(rect, theme.multiply_alpha(theme.SAND, 0.62 if node.result_mark == "right" else 0.25), 10)
        mark_rect, text_rect = rect.with_inset(8, 0).with_offset(0, -1).split_left_right(mark_width)
        mark_centre, mark_radius = mark_rect.split_left_right(-6)[0].centre, context.font_size * 0.6
        _draw_result_mark(canvas, node.result_mark or "untried", mark_centre, mark_radius)
        text_rect = Rect.from_centre(text_rect.centre, text_rect.width, text_height)
        name_rect, detail_rect = text_rect.split_top_bottom(name_height)
        canvas.draw_text_lines(name_lines, name_rect, context.font_size, theme.TEXT, bold=True)
        if detail_lines:
            canvas.draw_text_lines(detail_lines, detail_rect, context.small_font_size, theme.TEXT_MUTED)
        return context.build_targets(node, rect)

    return Block(max(context.button_height, text_height + 8) + GAP / 1.5, draw_item)


def _draw_result_mark(canvas: Canvas, mark: ResultMark, centre: Point, radius: float) -> None:
    if mark == "right":
        widgets.draw_check_badge(canvas, centre, radius)
    elif mark == "wrong":
        widgets.draw_icon(canvas, "close", centre, radius * 0.8, theme.RED)
    else:
        canvas.draw_circle(centre, radius, theme.BUTTON_BORDER, stroke_width=2)


def _build_dice_block(context: BlockContext, node: ListItem) -> Block:
    """Build the block for `node`, with `node.dice` beside the text, or below it on a narrow page."""
    is_side_by_side = context.width >= context.font_size * 34
    die_size = min(context.font_size * 1.8, (context.width - 30) / len(node.dice) - 3)
    text_height = context.font_size * 1.4 + context.small_font_size * 1.4

    def draw_item(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        rect = rect.with_inset(0, GAP / 2)
        content_rect = widgets.draw_button_background(canvas, rect, widgets.DEFAULT_STYLE).with_inset(10, 3)
        dice_rect, text_rect = (
            content_rect.split_left_right((die_size + 3) * len(node.dice) + 12)
            if is_side_by_side
            else content_rect.split_top_bottom(text_height)[::-1]
        )
        text_rect, value_rect = text_rect.split_left_right(-context.font_size * 3)
        canvas.draw_text(node.value_text, value_rect, context.font_size * 1.1, theme.RED, "right")
        name_rect, detail_rect = text_rect.split_top_bottom(context.font_size * 1.4)
        name_text = fonts.truncate_text(node.name, name_rect.width, fonts.MIN_FONT_SIZE)
        canvas.draw_text(name_text, name_rect, context.font_size, theme.TEXT)
        detail_text = fonts.truncate_text(node.detail, detail_rect.width, fonts.MIN_FONT_SIZE)
        canvas.draw_text(detail_text, detail_rect, context.small_font_size, theme.TEXT, bold=False)
        for die_index, die_face in enumerate(node.dice):
            die_centre = (dice_rect.x + die_size / 2 + die_index * (die_size + 3), dice_rect.centre[1])
            canvas.draw_die(die_centre, die_size, die_face, theme.DIE_GROUP_COLOURS[0])
        return context.build_targets(node, rect)

    return Block(text_height + (0 if is_side_by_side else die_size + 6) + 11 + GAP, draw_item)
