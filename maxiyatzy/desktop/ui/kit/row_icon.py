"""The icon that shows a row's dice pattern."""

import math
from collections.abc import Sequence

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.pages.core.nodes import DieIcon


def draw_row_icon(canvas: Canvas, die_icons: Sequence[DieIcon], icon_rect: Rect) -> None:
    if len(die_icons) <= 3:
        dice_rows = [die_icons]
    elif die_icons[::2] == die_icons[1::2]:
        dice_rows = [die_icons[::2], die_icons[1::2]]  # one pair per column
    else:
        split_index = math.ceil(len(die_icons) / 2)
        dice_rows = [die_icons[:split_index], die_icons[split_index:]]
    if len(die_icons) == 1:
        die_spacing = min(icon_rect.width, icon_rect.height) * 0.76 + 0.8
    else:
        die_spacing = min(icon_rect.width / 3, icon_rect.height / 2)
    for row_index, dice_row in enumerate(dice_rows):
        for column_index, die_icon in enumerate(dice_row):
            x = icon_rect.centre[0] + (column_index - (len(dice_row) - 1) / 2) * die_spacing
            y = icon_rect.centre[1] + (row_index - (len(dice_rows) - 1) / 2) * die_spacing
            canvas.draw_die((x, y), die_spacing - 0.8, die_icon.face, theme.DIE_GROUP_COLOURS[die_icon.group])
