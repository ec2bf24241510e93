"""Animal avatars, drawn from simple shapes."""

from typing import Literal

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.ui.kit import theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.theme import Colour
from maxiyatzy.pages.core.nodes import BotAvatar

Mood = Literal["calm", "glad", "sad", "amazed"]

FOX_RED = (0.87, 0.43, 0.16, 1.0)
_YELLOW = (0.98, 0.8, 0.25, 1.0)
_GREEN = (0.42, 0.68, 0.3, 1.0)
_PALE_GREEN = (0.8, 0.9, 0.6, 1.0)
_GREY = (0.7, 0.64, 0.6, 1.0)
_PINK = (0.95, 0.66, 0.66, 1.0)
_BROWN = (0.5, 0.35, 0.26, 1.0)
_BUFF = (0.93, 0.82, 0.64, 1.0)


class IconPainter:
    """Draws on a canvas in coordinates relative to `centre`, as fractions of the icon's `size`."""

    def __init__(self, canvas: Canvas, centre: Point, icon_size: float) -> None:
        self.canvas = canvas
        self.centre = centre
        self.size = icon_size

    def convert_to_canvas_point(self, x: float, y: float) -> Point:
        return self.centre[0] + x * self.size, self.centre[1] + y * self.size

    def draw_rounded_rect(
        self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 1
    ) -> None:
        rect = Rect.from_centre(self.convert_to_canvas_point(x, y), width * self.size, height * self.size)
        self.canvas.draw_rect(rect, colour, radius * self.size)

    def draw_circle(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.canvas.draw_circle(self.convert_to_canvas_point(x, y), radius * self.size, colour)

    def draw_diamond(self, x: float, y: float, side_length: float, colour: Colour) -> None:
        self.canvas.draw_diamond(self.convert_to_canvas_point(x, y), side_length * self.size, colour)

    def draw_polyline(self, points: list[Point], width: float, colour: Colour) -> None:
        self.canvas.draw_polyline([self.convert_to_canvas_point(*point) for point in points], width * self.size, colour)


def draw_avatar(canvas: Canvas, avatar: BotAvatar, centre: Point, icon_size: float, mood: Mood = "calm") -> None:
    painter = IconPainter(canvas, centre, icon_size)
    head_painters = {
        "fox": _draw_fox_head,
        "duckling": _draw_duckling_head,
        "frog": _draw_frog_head,
        "hare": _draw_hare_head,
        "owl": _draw_owl_head,
    }
    eye_x, eye_y = head_painters[avatar](painter, mood)
    for side_sign in (-1, 1):
        _draw_eye(painter, side_sign * eye_x, eye_y, side_sign, mood)


def _draw_eye(painter: IconPainter, x: float, y: float, side_sign: int, mood: Mood) -> None:
    if mood == "glad":
        painter.draw_polyline([(x - 0.06, y + 0.03), (x, y - 0.03), (x + 0.06, y + 0.03)], 0.045, theme.DARK_PURPLE)
        return
    painter.draw_circle(x, y, 0.075 if mood == "amazed" else 0.055, theme.DARK_PURPLE)
    painter.draw_circle(x + 0.018, y - 0.02, 0.018, theme.WHITE)
    if mood == "sad":
        brow_points = [(x - side_sign * 0.06, y - 0.13), (x + side_sign * 0.07, y - 0.07)]
        painter.draw_polyline(brow_points, 0.035, theme.DARK_PURPLE)


def _draw_mouth(painter: IconPainter, y: float, half_width: float, mood: Mood) -> None:
    if mood == "amazed":
        painter.draw_circle(0, y + 0.03, 0.055, theme.DARK_PURPLE)
        return
    curvature = {"calm": 0.04, "glad": 0.09, "sad": -0.05}[mood]
    width_fractions = (-1, -0.5, 0, 0.5, 1)
    mouth_points = [(fraction * half_width, y + curvature * (1 - fraction**2)) for fraction in width_fractions]
    painter.draw_polyline(mouth_points, 0.035, theme.DARK_PURPLE)


# Each function below draws a head, and returns the (x, y) offset of the right eye from the centre.


def _draw_fox_head(painter: IconPainter, _mood: Mood) -> Point:
    for side_sign in (-1, 1):
        painter.draw_diamond(side_sign * 0.25, -0.25, 0.33, FOX_RED)
        painter.draw_diamond(side_sign * 0.25, -0.27, 0.16, theme.DARK_PURPLE)
    painter.draw_rounded_rect(0, 0.06, 0.92, 0.66, FOX_RED)
    painter.draw_rounded_rect(0, 0.25, 0.66, 0.3, theme.WHITE)
    painter.draw_diamond(0, 0.07, 0.22, FOX_RED)
    painter.draw_circle(0, 0.21, 0.06, theme.DARK_PURPLE)
    return 0.2, 0


def _draw_duckling_head(painter: IconPainter, mood: Mood) -> Point:
    for tip_x in (-0.1, 0, 0.1):
        painter.draw_polyline([(0, -0.3), (tip_x, -0.46)], 0.06, _YELLOW)
    painter.draw_circle(0, 0.05, 0.41, _YELLOW)
    if mood in ("glad", "amazed"):
        painter.draw_rounded_rect(0, 0.25, 0.24, 0.2, theme.RED)
    painter.draw_rounded_rect(0, 0.17, 0.38, 0.16, FOX_RED)
    return 0.19, -0.04


def _draw_frog_head(painter: IconPainter, mood: Mood) -> Point:
    for side_sign in (-1, 1):
        painter.draw_circle(side_sign * 0.23, -0.2, 0.19, _GREEN)
    painter.draw_rounded_rect(0, 0.12, 0.94, 0.58, _GREEN)
    painter.draw_rounded_rect(0, 0.27, 0.64, 0.26, _PALE_GREEN)
    for side_sign in (-1, 1):
        painter.draw_circle(side_sign * 0.23, -0.2, 0.125, theme.WHITE)
    _draw_mouth(painter, 0.12, 0.25, mood)
    return 0.23, -0.2


def _draw_hare_head(painter: IconPainter, mood: Mood) -> Point:
    for side_sign in (-1, 1):
        ear_tip = (side_sign * 0.42, -0.2) if mood == "sad" else (side_sign * 0.2, -0.42)
        painter.draw_polyline([(side_sign * 0.12, -0.08), ear_tip], 0.19, _GREY)
        painter.draw_polyline([(side_sign * 0.12, -0.08), ear_tip], 0.08, _PINK)
    painter.draw_rounded_rect(0, 0.17, 0.72, 0.62, _GREY)
    painter.draw_rounded_rect(0, 0.32, 0.38, 0.28, theme.WHITE)
    painter.draw_circle(0, 0.23, 0.05, _PINK)
    _draw_mouth(painter, 0.33, 0.09, mood)
    return 0.17, 0.1


def _draw_owl_head(painter: IconPainter, _mood: Mood) -> Point:
    for side_sign in (-1, 1):
        painter.draw_diamond(side_sign * 0.29, -0.29, 0.25, _BROWN)
    painter.draw_rounded_rect(0, 0.06, 0.9, 0.78, _BROWN, radius=0.34)
    for side_sign in (-1, 1):
        painter.draw_circle(side_sign * 0.19, 0, 0.21, _BUFF)
        painter.draw_circle(side_sign * 0.19, 0, 0.12, theme.GOLD)
    painter.draw_diamond(0, 0.19, 0.13, FOX_RED)
    return 0.19, 0
