"""Block builders for help illustrations: dice examples, reroll diagrams, input bindings and QR codes."""

import itertools
from collections.abc import Sequence
from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext, split_into_rows
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT, Canvas
from maxiyatzy.pages.core.nodes import DiceExample, DiceExampleTable, InputBinding, QrCode, RerollDiagram

_MAX_SINGLE_COLUMN_EXAMPLES = 6  # this many fill a page in one column
_QUIET_ZONE = 4  # white margin around a QR code, in modules
_MODULE_OVERLAP = 0.3  # in pixels; prevents hairline gaps between modules


def build_example_blocks(context: BlockContext, node: DiceExampleTable) -> list[Block]:
    font_size = context.font_size
    column_count = 2 if len(node.examples) > _MAX_SINGLE_COLUMN_EXAMPLES and context.width > font_size * 38 else 1
    is_stacked = context.width < font_size * 20

    def draw_row(row_examples: Sequence[DiceExample], canvas: Canvas, rect: Rect) -> None:
        for example, cell_rect in zip(row_examples, rect.split_columns(column_count, gap=font_size * 2), strict=False):
            canvas.draw_rect(Rect(cell_rect.x, cell_rect.y, cell_rect.width, 1), theme.SEPARATOR)
            remaining_rect, value_rect = cell_rect.split_left_right(-font_size * 2.5)
            dice_width = font_size * 1.9 * len(example.dice)
            if is_stacked:
                name_rect, dice_rect = remaining_rect.split_top_bottom(font_size * 1.7)
                dice_rect = dice_rect.split_left_right(min(dice_width, remaining_rect.width))[0]
            else:
                name_rect, dice_rect = remaining_rect.split_left_right(-min(remaining_rect.width * 0.56, dice_width))
            canvas.draw_text(example.name, name_rect.split_left_right(-4)[0], font_size, theme.TEXT)
            canvas.draw_text(example.value_text, value_rect, font_size * 1.15, theme.TEXT_ACCENT, "right")
            for die, die_rect in zip(example.dice, dice_rect.split_columns(len(example.dice)), strict=True):
                alpha = 1 if die.is_scoring else 0.3
                canvas.draw_die(
                    die_rect.centre, die_rect.width - 3, die.face, theme.DIE_GROUP_COLOURS[die.group], alpha
                )

    row_height = font_size * (4 if is_stacked else 2.7)
    example_rows = split_into_rows(node.examples, column_count)
    return [Block(row_height, partial(draw_row, row_examples)) for row_examples in example_rows]


def build_reroll_blocks(context: BlockContext, node: RerollDiagram) -> list[Block]:
    font_size = context.font_size
    die_spacing = context.width / (2 * len(node.faces_before) + 2.4)
    group_width = die_spacing * len(node.faces_before)

    def draw_diagram(canvas: Canvas, rect: Rect) -> None:
        dice_rect, captions_rect = rect.split_top_bottom(die_spacing * 1.15)
        widgets.draw_icon(canvas, "forward", dice_rect.centre, die_spacing * 0.3, theme.TEAL)
        for faces, group_rect in (
            (node.faces_before, dice_rect.split_left_right(group_width)[0]),
            (node.faces_after, dice_rect.split_left_right(-group_width)[1]),
        ):
            for die_index, cell_rect in enumerate(group_rect.split_columns(len(faces))):
                colours = theme.DIE_GROUP_COLOURS[die_index < node.kept_count]
                canvas.draw_die(cell_rect.centre, die_spacing * 0.88, faces[die_index], colours)
        lock_rects = captions_rect.split_left_right(group_width)[0].split_columns(len(node.faces_before))
        for lock_rect in lock_rects[: node.kept_count]:
            widgets.draw_lock_icon(canvas, lock_rect.centre, font_size * 0.55)
        caption_rect = captions_rect.split_left_right(-group_width)[1]
        canvas.draw_text(node.caption, caption_rect, font_size, theme.TEXT_ACCENT, "centre")

    return [Block(die_spacing * 1.15 + font_size * 1.6, draw_diagram)]


def build_binding_blocks(context: BlockContext, node: InputBinding) -> list[Block]:
    font_size = context.font_size
    name_width = min(context.width * 0.46, font_size * 13)
    name_lines = fonts.wrap_text(node.name, name_width - font_size * 1.4, font_size * 0.9, bold=True)
    description_lines = fonts.wrap_text(node.description, context.width - name_width - 8, font_size)

    def draw_binding(canvas: Canvas, rect: Rect) -> None:
        name_rect, description_rect = rect.split_left_right(name_width + 8)
        keycap_width = max(fonts.measure_width(line, font_size * 0.9) for line in name_lines) + font_size * 1.3
        keycap_height = font_size * (len(name_lines) * LINE_HEIGHT + 0.61)
        keycap_rect = Rect.from_centre(name_rect.centre, name_rect.width, keycap_height).split_left_right(keycap_width)[
            0
        ]
        text_rect = widgets.draw_button_background(canvas, keycap_rect, widgets.DEFAULT_STYLE)
        canvas.draw_text_lines(name_lines, text_rect, font_size * 0.9, theme.TEXT, "centre", bold=True)
        canvas.draw_text_lines(description_lines, description_rect, font_size, theme.TEXT)

    return [Block(font_size * (max(len(name_lines), len(description_lines)) * LINE_HEIGHT + 1.05), draw_binding)]


def build_qr_code_blocks(context: BlockContext, node: QrCode) -> list[Block]:
    import segno

    module_matrix = segno.make_qr(node.link, error="m").matrix
    side_length = min(context.width, context.font_size * 14, context.height * 0.62)
    module_size = side_length // (len(module_matrix) + 2 * _QUIET_ZONE) or 1

    def draw_code(canvas: Canvas, rect: Rect) -> None:
        code_rect = Rect.from_centre(rect.centre, module_size * len(module_matrix), module_size * len(module_matrix))
        code_rect = code_rect._replace(x=round(code_rect.x), y=round(code_rect.y))
        canvas.draw_rect(code_rect.with_inset(-module_size * _QUIET_ZONE), theme.WHITE, module_size * 2)
        for row_index, module_row in enumerate(module_matrix):
            column_index = 0
            for is_dark, module_run in itertools.groupby(module_row):
                run_length = len(list(module_run))
                if is_dark:
                    x, y = code_rect.x + column_index * module_size, code_rect.y + row_index * module_size
                    run_rect = Rect(x, y, run_length * module_size, module_size)
                    canvas.draw_rect(run_rect.with_inset(-_MODULE_OVERLAP), theme.NAVY)
                column_index += run_length

    return [Block(side_length + 6, draw_code)]
