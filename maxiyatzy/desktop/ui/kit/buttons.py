"""Block builders for button groups in each layout, and for text fields."""

import math
from collections.abc import Sequence
from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import blocks, fonts, picture_tiles, theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import GAP, Block, BlockContext, split_into_rows
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.pages.core.nodes import Button, ButtonGroup, Text, TextField

_KEY_GAP = 4


def build_group_blocks(context: BlockContext, node: ButtonGroup) -> list[Block]:
    buttons = node.buttons
    match node.layout:
        case "stepper":
            return [Block(context.button_height + GAP, partial(_draw_stepper, context, node))]
        case "keyboard" | "grid":
            return _build_grid_blocks(context, buttons)
        case "chips":
            return _build_grid_blocks(context, buttons, are_chips=True)
        case "tabs":
            return [*build_row_blocks(context, buttons), Block(context.font_size * 0.7, _draw_separator)]
        case "plaques":
            return picture_tiles.build_menu_blocks(context, buttons)
    if node.label:
        return _build_labelled_blocks(context, node)
    row_blocks = build_row_blocks(context, buttons)
    if len(row_blocks) > 1 and node.spoken_label:  # add a gap that visually groups the wrapped rows
        upper_buttons, lower_buttons = (
            [button for button in buttons if button.wraps_below is wraps_below] for wraps_below in (False, True)
        )
        return [
            *build_row_blocks(context, upper_buttons),
            *build_row_blocks(context, lower_buttons),
            Block(context.font_size * 0.6),
        ]
    return row_blocks


def build_row_blocks(context: BlockContext, buttons: Sequence[Button]) -> list[Block]:
    """Lay out `buttons` horizontally, wrapping onto as many rows as needed."""
    button_rows = _wrap_buttons(context, buttons, context.width)
    return [
        Block(context.button_height + GAP, partial(_draw_button_row, context, row_buttons))
        for row_buttons in button_rows
    ]


def build_text_field_blocks(context: BlockContext, node: TextField) -> list[Block]:
    font_size = context.font_size * 1.25

    def draw_field(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        submit_width = fonts.measure_width(node.submit_button.label, font_size * 0.8) + font_size * 1.2
        field_rect, submit_rect = rect.split_top_bottom(-4)[0].split_left_right(-submit_width)
        field_rect = field_rect.split_left_right(-7)[0]
        canvas.draw_rect(field_rect, theme.WHITE, 10)
        canvas.draw_rect(field_rect, theme.TEXT_ACCENT, 10, stroke_width=2)
        text_rect = field_rect.with_inset(10, 0)
        visible_text = node.text
        while fonts.measure_width(visible_text, font_size * 0.7) > text_rect.width:
            visible_text = visible_text[1:]
        caret_x = canvas.draw_text(visible_text, text_rect, font_size, theme.TEXT_ACCENT).right
        canvas.draw_rect(Rect.from_centre((caret_x + 2, text_rect.centre[1]), 2, font_size * 1.1), theme.TEAL)
        on_press = context.make_press_handler(node.submit_button)
        return [widgets.draw_button(canvas, submit_rect, node.submit_button, on_press, font_size * 0.8)]

    return [Block(context.button_height + 4, draw_field)]


def _build_labelled_blocks(context: BlockContext, node: ButtonGroup) -> list[Block]:
    """Build the blocks for `node`, with `node.label` left of the buttons if it fits, else above them."""
    label_column_width = context.font_size * 8.4
    label_lines = fonts.wrap_text(node.label, label_column_width - GAP, context.font_size, bold=True)
    row_count = len(_wrap_buttons(context, node.buttons, context.width - label_column_width))
    if row_count > 1 or len(label_lines) > 2 or context.width < context.font_size * 28:
        label_blocks = blocks.build_text_blocks(context, Text(node.label, is_bold=True))
        return label_blocks + build_row_blocks(context, node.buttons)

    def draw_labelled_row(canvas: Canvas, rect: Rect) -> list[HitTarget]:
        label_rect, buttons_rect = rect.split_left_right(label_column_width)
        text_rect = label_rect.split_left_right(-GAP)[0]
        canvas.draw_text_lines(label_lines, text_rect, context.font_size, theme.TEXT, bold=True)
        return _draw_button_row(context, node.buttons, canvas, buttons_rect)

    return [Block(context.button_height + GAP, draw_labelled_row)]


def _build_grid_blocks(context: BlockContext, key_buttons: Sequence[Button], are_chips: bool = False) -> list[Block]:
    key_spacing = max(MIN_TOUCH_SIZE, context.font_size * 2.6) + _KEY_GAP
    row_count = math.ceil(len(key_buttons) / ((context.width + _KEY_GAP) // key_spacing))
    column_count = math.ceil(len(key_buttons) / row_count)

    def draw_key_row(row_keys: Sequence[Button], canvas: Canvas, rect: Rect) -> list[HitTarget]:
        key_rects = rect.with_inset(0, _KEY_GAP / 2).split_columns(column_count, _KEY_GAP)
        return [
            widgets.draw_button(
                canvas,
                key_rect,
                button,
                context.make_press_handler(button),
                context.font_size * (1 if are_chips else 1.2),
                widgets.get_tab_style(button.is_on) if are_chips else None,
            )
            for button, key_rect in zip(row_keys, key_rects, strict=False)
        ]

    height = context.button_height + _KEY_GAP
    return [Block(height, partial(draw_key_row, row_keys)) for row_keys in split_into_rows(key_buttons, column_count)]


def _compute_min_width(context: BlockContext, button: Button) -> float:
    if button.is_icon_only:
        return MIN_TOUCH_SIZE
    label_width_ems = button.label_width_ems
    if button.sizing_labels:
        widest_label_ems = max(fonts.measure_width(label, 1) for label in button.sizing_labels)
        label_width_ems = min(widest_label_ems, label_width_ems or math.inf)
    label_width = label_width_ems * context.font_size or fonts.measure_width(button.label, context.font_size * 0.92)
    icon_width = context.button_height * bool(button.icon or button.avatar)
    return max(label_width + context.font_size * 0.9 + icon_width if label_width else 0, MIN_TOUCH_SIZE)


def _wrap_buttons(context: BlockContext, buttons: Sequence[Button], max_width: float) -> list[Sequence[Button]]:
    """Split `buttons` into the fewest rows of roughly equal count that fit in `max_width`."""
    for row_count in range(1, len(buttons) + 1):
        button_rows = split_into_rows(buttons, math.ceil(len(buttons) / row_count))
        row_widths = (
            sum(_compute_min_width(context, button) for button in row_buttons) + GAP * (len(row_buttons) - 1)
            for row_buttons in button_rows
        )
        if max(row_widths) <= max_width:
            return button_rows
    return [[button] for button in buttons]


def _draw_button_row(context: BlockContext, buttons: Sequence[Button], canvas: Canvas, rect: Rect) -> list[HitTarget]:
    button_widths = [_compute_min_width(context, button) for button in buttons]
    available_width = rect.width - GAP * (len(buttons) - 1)
    if all(button.flex_grow == 1 for button in buttons) and max(button_widths) * len(buttons) <= available_width:
        button_widths = [0] * len(buttons)  # gives all buttons an equal width
    extra_width_per_weight = (available_width - sum(button_widths)) / (sum(button.flex_grow for button in buttons) or 1)
    are_all_fixed_width = not any(button.flex_grow for button in buttons)
    # A row of fixed-width buttons is right-aligned.
    x = rect.x + extra_width_per_weight if are_all_fixed_width else rect.x
    targets = []
    for button, width in zip(buttons, button_widths, strict=True):
        extra_width = extra_width_per_weight * button.flex_grow
        button_rect = Rect(x, rect.y + GAP / 2, width + extra_width, context.button_height)
        on_press = context.make_press_handler(button)
        targets.append(widgets.draw_button(canvas, button_rect, button, on_press, context.font_size * 0.96))
        x = button_rect.right + GAP
    return targets


def _draw_stepper(context: BlockContext, node: ButtonGroup, canvas: Canvas, rect: Rect) -> list[HitTarget]:
    rect = rect.with_inset(0, GAP / 2)
    button_width = min(context.button_height * 1.6, rect.width / 4)
    label_rect = rect.with_inset(button_width + GAP, 0)
    label = fonts.truncate_text(node.label, label_rect.width, context.small_font_size)
    canvas.draw_text(label, label_rect, context.font_size, theme.TEXT, "centre")
    button_rects = (rect.split_left_right(button_width)[0], rect.split_left_right(-button_width)[1])
    return [
        widgets.draw_button(canvas, button_rect, button, context.make_press_handler(button))
        for button, button_rect in zip(node.buttons, button_rects, strict=True)
    ]


def _draw_separator(canvas: Canvas, rect: Rect) -> None:
    canvas.draw_rect(Rect.from_centre(rect.centre, rect.width, 1.5), theme.SEPARATOR)
