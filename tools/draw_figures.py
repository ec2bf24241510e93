"""Write the animal avatars as an SVG sprite sheet for the web page: `python -m tools.draw_figures`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import get_args

from maxiyatzy.common.assets import WEB_DIRECTORY
from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.ui.kit import avatars
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.theme import Colour
from maxiyatzy.pages.core.nodes import BotAvatar

OUTPUT_PATH = WEB_DIRECTORY / "figures.svg"
_SYMBOL_SIZE = 100
_SYMBOL_ATTRIBUTES = 'viewBox="-55 -55 110 110" fill="none" stroke-linecap="round" stroke-linejoin="round"'


class _SvgCanvas(Canvas):
    """A canvas that records the shapes used by avatars as SVG elements."""

    def __init__(self) -> None:
        super().__init__(Appearance())
        self.shapes: list[str] = []

    def draw_rect(
        self, rect: Rect, colour: Colour, radius: float = 0, stroke_width: float = 0, blur: float = 0
    ) -> None:
        if abs(rect.width - rect.height) < 1e-6 and radius > rect.width / 2 - 1e-6:  # <circle> is shorter than <rect>
            x, y = rect.centre
            fill_colour = _to_hex_colour(colour)
            self.shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{rect.width / 2:.1f}" fill="{fill_colour}"/>')
        else:
            self._append_rect(rect, colour, radius)

    def draw_polyline(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        points_attribute = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.shapes.append(
            f'<polyline points="{points_attribute}" stroke="{_to_hex_colour(colour)}" stroke-width="{width:.1f}"/>'
        )

    def draw_diamond(self, centre: Point, side_length: float, colour: Colour) -> None:
        transform = f' transform="rotate(45 {centre[0]:.1f} {centre[1]:.1f})"'
        self._append_rect(Rect.from_centre(centre, side_length, side_length), colour, side_length * 0.15, transform)

    def _append_rect(self, rect: Rect, colour: Colour, radius: float, extra_attributes: str = "") -> None:
        bounds_attributes = f'x="{rect.x:.1f}" y="{rect.y:.1f}" width="{rect.width:.1f}" height="{rect.height:.1f}"'
        radius = min(radius, rect.width / 2, rect.height / 2)
        self.shapes.append(
            f'<rect {bounds_attributes} rx="{radius:.1f}" fill="{_to_hex_colour(colour)}"{extra_attributes}/>'
        )


def _to_hex_colour(colour: Colour) -> str:
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in colour[:3])


def _iter_drawings() -> Iterator[tuple[str, Callable[[avatars.IconPainter], None]]]:
    def draw_avatar(avatar: BotAvatar, mood: avatars.Mood, painter: avatars.IconPainter) -> None:
        avatars.draw_avatar(painter.canvas, avatar, painter.centre, painter.size, mood)

    for avatar in get_args(BotAvatar):
        for mood in get_args(avatars.Mood):
            yield f"{avatar}-{mood}", partial(draw_avatar, avatar, mood)


def build_sprite_sheet() -> str:
    symbols = []
    for symbol_id, draw_symbol in _iter_drawings():
        canvas = _SvgCanvas()
        draw_symbol(avatars.IconPainter(canvas, (0, 0), _SYMBOL_SIZE))
        symbols.append(f'<symbol id="{symbol_id}" {_SYMBOL_ATTRIBUTES}>{"".join(canvas.shapes)}</symbol>')
    svg_text = "\n".join(['<svg xmlns="http://www.w3.org/2000/svg">', *symbols, "</svg>", ""])
    return re.sub(r"\.0\b", "", svg_text)


if __name__ == "__main__":
    OUTPUT_PATH.write_text(build_sprite_sheet(), encoding="utf-8")
