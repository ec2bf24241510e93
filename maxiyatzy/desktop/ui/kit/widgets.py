"""Drawing functions for buttons and their icons."""

import math
from typing import NamedTuple

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, PressHandler, TargetStatus
from maxiyatzy.desktop.ui.kit.theme import Colour
from maxiyatzy.pages.core.nodes import Button, ControlRole, Icon

Polylines = list[list[Point]]  # coordinates in [-1, 1], with Y down


def _sample_arc(centre: Point, radius: float, start_degrees: float, end_degrees: float) -> list[Point]:
    angles = (
        math.radians(start_degrees + (end_degrees - start_degrees) * point_index / 10) for point_index in range(11)
    )
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]


_SQUARE = [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85), (-0.85, -0.85)]
_ICON_POLYLINES: dict[Icon, Polylines] = {
    "menu": [[(-0.85, y), (0.85, y)] for y in (-0.65, 0, 0.65)],
    "help": [[*_sample_arc((0, -0.42), 0.5, 195, 410), (0, 0.2), (0, 0.35)], [(0, 0.92), (0, 0.93)]],
    "undo": [
        [(-0.85, -0.35), *_sample_arc((0.28, 0.22), 0.57, -90, 90), (-0.25, 0.79)],
        [(-0.4, -0.82), (-0.88, -0.35), (-0.4, 0.12)],
    ],
    "close": [[(-0.65, -0.65), (0.65, 0.65)], [(-0.65, 0.65), (0.65, -0.65)]],
    "back": [[(0.3, -0.75), (-0.45, 0), (0.3, 0.75)]],
    "forward": [[(-0.3, -0.75), (0.45, 0), (-0.3, 0.75)]],
    "up": [[(-0.75, 0.35), (0, -0.4), (0.75, 0.35)]],
    "check": [[(-0.7, 0.05), (-0.2, 0.55), (0.72, -0.5)]],
    "unticked": [_SQUARE],
    "bulb": [[(-0.32, 0.5), *_sample_arc((0, -0.3), 0.68, 130, 410), (0.32, 0.5), (-0.32, 0.5)], [(-0.2, 1), (0.2, 1)]],
    "rub out": [[(0.9, 0), (-0.85, 0)], [(-0.3, -0.6), (-0.9, 0), (-0.3, 0.6)]],
    "space": [[(-0.85, 0.1), (-0.85, 0.6), (0.85, 0.6), (0.85, 0.1)]],
    "accent": [[(-1, 0.3), (-0.55, -0.4)], [(-0.1, 0.3), (0.45, -0.4), (1, 0.3)]],
    "shift": [[(0, 0.85), (0, -0.8)], [(-0.62, -0.2), (0, -0.85), (0.62, -0.2)]],
    "paste": [
        [(-0.4, -0.7), (-0.75, -0.7), (-0.75, 0.95), (0.75, 0.95), (0.75, -0.7), (0.4, -0.7)],
        [(-0.4, -0.95), (0.4, -0.95), (0.4, -0.45), (-0.4, -0.45), (-0.4, -0.95)],
    ],
}


class ButtonStyle(NamedTuple):
    """A button's fill, border and label colours."""

    fill: Colour
    border: Colour
    label: Colour


DEFAULT_STYLE = ButtonStyle(theme.CREAM, theme.BUTTON_BORDER, theme.TEXT)
SELECTED_STYLE = ButtonStyle(theme.TEAL, (0.09, 0.3, 0.29, 1), theme.CREAM)
DANGER_STYLE = ButtonStyle(theme.RED, (0.48, 0.14, 0.11, 1), theme.CREAM)
_ACTIVE_TAB_STYLE = ButtonStyle(theme.TEXT_ACCENT, theme.NAVY, theme.CREAM)
_INACTIVE_TAB_STYLE = ButtonStyle(theme.SAND, theme.BUTTON_BORDER, theme.TEXT)


def draw_icon(canvas: Canvas, icon: Icon, centre: Point, radius: float, colour: Colour) -> None:
    for polyline in _ICON_POLYLINES[icon]:
        points = [(centre[0] + x * radius, centre[1] + y * radius) for x, y in polyline]
        canvas.draw_polyline(points, radius * 0.32, colour)


def draw_lock_icon(canvas: Canvas, centre: Point, radius: float) -> None:
    shackle_rect = Rect.from_centre((centre[0], centre[1] - radius * 0.3), radius * 1.3, radius * 1.9)
    canvas.draw_rect(shackle_rect, theme.TEXT_PREVIEW, radius, stroke_width=radius * 0.28)
    body_centre = (centre[0], centre[1] + radius * 0.4)
    canvas.draw_rect(Rect.from_centre(body_centre, radius * 1.9, radius * 1.45), theme.GOLD, radius * 0.35)
    canvas.draw_circle(body_centre, radius * 0.22, theme.TEXT)


def draw_check_badge(canvas: Canvas, centre: Point, radius: float) -> None:
    """Draw a round check mark of `radius` at `centre`, denoting a recommended or completed item."""
    canvas.draw_circle(centre, radius + 1.5, theme.CREAM)
    canvas.draw_circle(centre, radius, theme.TEAL)
    draw_icon(canvas, "check", centre, radius * 0.68, theme.CREAM)


def draw_button_background(canvas: Canvas, rect: Rect, style: ButtonStyle) -> Rect:
    """Draw an empty button in `rect` with the colours of `style`, and return its content rectangle."""
    radius = _get_corner_radius(rect)
    canvas.draw_rect(rect, style.border, radius)
    content_rect = rect.with_inset(1).split_top_bottom(-2.5)[0]
    canvas.draw_rect(content_rect, style.fill, radius - 1)
    return content_rect


def get_toggle_style(is_on: bool) -> ButtonStyle:
    return SELECTED_STYLE if is_on else DEFAULT_STYLE


def get_tab_style(is_on: bool) -> ButtonStyle:
    return _ACTIVE_TAB_STYLE if is_on else _INACTIVE_TAB_STYLE


def draw_button(
    canvas: Canvas,
    rect: Rect,
    button: Button,
    on_press: PressHandler,
    font_size: float = 18,
    style: ButtonStyle | None = None,
) -> HitTarget:
    style = style or _get_button_style(button)
    content_rect = draw_button_background(canvas, rect, style)
    label = "" if button.is_icon_only else button.label
    if button.label_width_ems or button.sizing_labels:
        label = fonts.truncate_text(label, rect.width - 12 - content_rect.height * bool(button.avatar), font_size)
    if button.avatar:
        icon_rect, content_rect = content_rect.split_left_right(content_rect.height)
        avatars.draw_avatar(canvas, button.avatar, icon_rect.centre, icon_rect.height * 0.8)
    if button.icon:
        icon_rect, content_rect = content_rect.split_left_right(content_rect.height if label else content_rect.width)
        draw_icon(canvas, button.icon, icon_rect.centre, min(icon_rect.height, icon_rect.width) * 0.22, style.label)
    if label and (button.icon or button.avatar):
        canvas.draw_text(label, content_rect, font_size, style.label)
    elif label:
        canvas.draw_text(label, content_rect.with_inset(4, 0), font_size, style.label, "centre")
    if button.colour:
        canvas.draw_swatch(rect.with_offset(0, -1).centre, min(rect.width, rect.height) * 0.68, button.colour)
    _draw_level_bars(canvas, rect.with_offset(0, -1), button.level_bar_count, style.label)
    status = TargetStatus.from_selected(button.is_on)
    return HitTarget(button.id, rect, on_press, button.label, button.role, status, _get_corner_radius(rect))


def _get_button_style(button: Button) -> ButtonStyle:
    if button.role is ControlRole.TAB:
        return get_tab_style(button.is_on)
    return (
        DANGER_STYLE if button.variant == "destructive" else get_toggle_style(button.is_on or button.variant == "main")
    )


def _draw_level_bars(canvas: Canvas, button_rect: Rect, bar_count: int, colour: Colour) -> None:
    bar_spacing = min(button_rect.width / 7.5, 6)
    baseline_y = button_rect.centre[1] + button_rect.height * 0.22
    for bar_index in range(bar_count):
        x = button_rect.centre[0] + (bar_index - (bar_count - 1) / 2) * bar_spacing
        bar_height = button_rect.height * (0.08 + 0.085 * bar_index)
        canvas.draw_polyline([(x, baseline_y), (x, baseline_y - bar_height)], bar_spacing * 0.62, colour)


def _get_corner_radius(rect: Rect) -> float:
    return min(12, rect.height * 0.3)
