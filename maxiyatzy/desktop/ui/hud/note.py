"""Drawing functions for notes: short texts in a rounded box."""

from collections.abc import Sequence

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT, Canvas
from maxiyatzy.desktop.ui.kit.theme import Colour
from maxiyatzy.pages.core.nodes import DiceExample

_CHARACTERS_PER_SECOND = 16


def estimate_reading_seconds(text: str) -> float:
    return 1.5 + len(text) / _CHARACTERS_PER_SECOND


def draw_note(
    canvas: Canvas,
    layout: ScreenLayout,
    note_text: str,
    anchor: Point,
    direction: Point,
    max_width: float,
    background_colour: Colour,
) -> None:
    """Draw `note_text` in a box offset from `anchor` in `direction`, clamped to the window."""
    font_size = layout.scale_font_size(13, 17)
    max_text_width = min(max_width, layout.play_area.width - font_size * 3)
    wrapped_lines = fonts.wrap_text_balanced(note_text, max_text_width, font_size)
    width = max(fonts.measure_width(line, font_size) for line in wrapped_lines) + font_size * 1.8
    height = font_size * (len(wrapped_lines) * LINE_HEIGHT + 1.1)
    centre = (anchor[0] + direction[0] * (width / 2 + 8), anchor[1] + direction[1] * (height / 2 + 8))
    note_rect = Rect.from_centre(centre, width, height).clamp_position(layout.window.with_inset(4))
    canvas.draw_rect(note_rect.with_offset(0, 4), theme.SHADOW, 14, blur=7)
    canvas.draw_rect(note_rect, background_colour, 13)
    text_rect = note_rect.with_inset(font_size * 0.8, 0)
    canvas.draw_text_lines(wrapped_lines, text_rect, font_size, theme.CREAM, "centre", bold=True)


def draw_row_note(
    canvas: Canvas, layout: ScreenLayout, example: DiceExample, description_texts: Sequence[str], centre: Point
) -> None:
    """Draw a note with a row's name, the `example` dice with their score, and `description_texts`."""
    font_size = layout.scale_font_size(13, 17)
    width = min(font_size * 21, layout.play_area.width - 12)
    wrapped_lines = [
        line for text in description_texts for line in fonts.wrap_text(text, width - font_size * 1.6, font_size)
    ]
    die_spacing = min(font_size * 2.3, (width - font_size * 5) / len(example.dice))
    height = font_size * (2.8 + len(wrapped_lines) * LINE_HEIGHT) + die_spacing
    note_rect = Rect.from_centre(centre, width, height).clamp_position(layout.window.with_inset(4))
    canvas.draw_rect(note_rect.with_offset(0, 4), theme.SHADOW, 14, blur=7)
    canvas.draw_rect(note_rect, theme.BROWN, 13)
    canvas.draw_rect(note_rect.with_inset(2), theme.CREAM, 11)
    content_rect = note_rect.with_inset(font_size * 0.8, font_size * 0.5)
    title_rect, remaining_rect = content_rect.split_top_bottom(font_size * 1.7)
    example_rect, remaining_rect = remaining_rect.split_top_bottom(die_spacing)
    dice_rect, value_rect = example_rect.split_left_right(die_spacing * len(example.dice))
    canvas.draw_text(example.name, title_rect, font_size * 1.15, theme.TEXT_ACCENT)
    for die, die_rect in zip(example.dice, dice_rect.split_columns(len(example.dice)), strict=True):
        alpha = 1 if die.is_scoring else 0.3
        canvas.draw_die(die_rect.centre, die_spacing - 3, die.face, theme.DIE_GROUP_COLOURS[die.group], alpha)
    canvas.draw_text(f"= {example.value_text}", value_rect, font_size * 1.15, theme.TEXT_ACCENT, "right")
    canvas.draw_text_lines(wrapped_lines, remaining_rect, font_size, theme.TEXT)
