"""Batched drawing of shapes and text in layout pixels, using a small fixed number of draw calls."""

import itertools
import math
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from panda3d.core import CardMaker, GeomNode, NodePath, SamplerState, TransparencyAttrib

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.theme import Colour

Align = Literal["left", "centre", "right"]
LINE_HEIGHT = 1.36
_MIN_NUMERAL_DIE_SIZE = 22  # in pixels; smaller dice use pips, since a numeral would be illegible
_ALIGN_FRACTION = {"left": 0.0, "centre": 0.5, "right": 1.0}


class DrawnText(NamedTuple):
    """A record of one drawn line of text."""

    text: str
    size: float
    colour: Colour
    extent: Rect  # the area that the text covers
    box: Rect  # the area that it was allotted


class _TextKey(NamedTuple):
    """The cache key that determines a text line's glyphs and position."""

    text: str
    bold: bool
    colour: Colour
    slant: float
    baseline_origin: Point
    size: float


class Canvas:
    """Collects shapes and text into batches. From back to front it draws pictures, shapes, stars and text."""

    def __init__(self, appearance: Appearance) -> None:
        self._appearance = appearance
        self.texts: list[DrawnText] = []
        self._vertices_by_program = {"shape": array("f"), "star": array("f")}
        self._text_keys: list[_TextKey] = []
        self._pictures: list[tuple[str, Rect]] = []

    def draw_picture(self, picture_name: str, rect: Rect) -> None:
        """Fill `rect` with the square picture `picture_name`, cropped equally on opposite sides."""
        self._pictures.append((picture_name, rect))

    def draw_rect(
        self, rect: Rect, colour: Colour, radius: float = 0, stroke_width: float = 0, blur: float = 0
    ) -> None:
        radius = min(radius, rect.width / 2, rect.height / 2)
        self._add_quad("shape", rect, colour, (radius, stroke_width, blur, 0))

    def draw_contrast_background(self, rect: Rect, radius: float = 0) -> None:
        """Fill `rect` with white in high contrast mode, as a background for text. Otherwise do nothing."""
        if self._appearance.high_contrast:
            self.draw_rect(rect, theme.WHITE, radius)

    def draw_circle(self, centre: Point, radius: float, colour: Colour, stroke_width: float = 0) -> None:
        self.draw_rect(Rect.from_centre(centre, 2 * radius, 2 * radius), colour, radius, stroke_width)

    def draw_polyline(self, points: Sequence[Point], width: float, colour: Colour) -> None:
        for (x0, y0), (x1, y1) in itertools.pairwise(points):
            rect = Rect.from_centre(((x0 + x1) / 2, (y0 + y1) / 2), math.hypot(x1 - x0, y1 - y0) + width, width)
            self._add_quad("shape", rect, colour, (width / 2, 0, 0, 0), math.atan2(y0 - y1, x1 - x0))

    def draw_diamond(self, centre: Point, side_length: float, colour: Colour) -> None:
        rect = Rect.from_centre(centre, side_length, side_length)
        self._add_quad("shape", rect, colour, (side_length * 0.15, 0, 0, 0), math.pi / 4)

    def draw_star(self, centre: Point, radius: float, is_hollow: bool = False) -> None:
        filled_star_layers = ((radius, theme.DEEP_GOLD), (radius * 0.84, theme.GOLD))
        hollow_star_layers = ((radius, theme.BROWN), (radius * 0.7, theme.CREAM))
        for layer_radius, colour in hollow_star_layers if is_hollow else filled_star_layers:
            rect = Rect.from_centre((centre[0], centre[1] + radius * 0.06), 2 * layer_radius, 2 * layer_radius)
            self._add_quad("star", rect, colour, (layer_radius * 0.14, 0, 0, 0))

    def draw_die(
        self, centre: Point, die_size: float, face: int, colours: tuple[Colour, Colour], alpha: float = 1
    ) -> None:
        face_rect = self._draw_blank_die(centre, die_size, colours[0], alpha)
        if self._appearance.numerals and die_size >= _MIN_NUMERAL_DIE_SIZE:
            numeral_colour = theme.multiply_alpha(colours[1], max(alpha, 0.6))
            self.draw_text(str(face), face_rect, die_size * 0.8, numeral_colour, "centre")
        else:
            self._add_quad("shape", face_rect, theme.multiply_alpha(colours[1], alpha), (0, 0, 0, face))

    def draw_swatch(self, centre: Point, die_size: float, colour_name: str) -> None:
        """Draw a sample die in `colour_name`.

        It always has pips, since a numeral next to a name could be read as a score.
        """
        body_colour, pip_colour = theme.DIE_COLOURS[colour_name]
        self._add_quad("shape", self._draw_blank_die(centre, die_size, body_colour, 1), pip_colour, (0, 0, 0, 5))

    def draw_text(
        self,
        text: str,
        bounds_rect: Rect,
        font_size: float,
        colour: Colour,
        align: Align = "left",
        bold: bool = True,
        slant: float = 0,
    ) -> Rect:
        """Draw `text` on one line, vertically centred in `bounds_rect`, and return its extent.

        `font_size` is reduced if the text is too wide.
        """
        unit_width = fonts.measure_width(text, 1, bold)
        colour = self._resolve_colour(colour)
        if text and unit_width * font_size > bounds_rect.width:
            font_size = max(bounds_rect.width / unit_width, fonts.MIN_FONT_SIZE)
        left = bounds_rect.x + (bounds_rect.width - unit_width * font_size) * _ALIGN_FRACTION[align]
        text_extent = Rect(left, bounds_rect.centre[1] - font_size / 2, unit_width * font_size, font_size)
        self.texts.append(DrawnText(text, font_size, colour, text_extent, bounds_rect))
        baseline_y = round(bounds_rect.centre[1] + font_size * fonts.CAP_HEIGHT / 2)
        self._text_keys.append(_TextKey(text, bold, colour, slant, (left, baseline_y), font_size))
        return text_extent

    def draw_text_lines(
        self,
        lines: Sequence[str],
        bounds_rect: Rect,
        font_size: float,
        colour: Colour,
        align: Align = "left",
        bold: bool = False,
    ) -> None:
        """Draw already wrapped `lines`, vertically centred in `bounds_rect`."""
        height = min(len(lines) * font_size * LINE_HEIGHT, bounds_rect.height)
        block_rect = Rect.from_centre(bounds_rect.centre, bounds_rect.width, height)
        for line, rect in zip(lines, block_rect.split_rows(len(lines)), strict=True):
            self.draw_text(line, rect, font_size, colour, align, bold)

    def attach_geometry(self, parent: NodePath) -> NodePath:
        root = parent.attach_new_node("drawing")
        for picture_name, rect in self._pictures:
            _attach_picture(root, picture_name, rect)
        for program_name, vertex_values in self._vertices_by_program.items():
            if vertex_values:
                geom_node = GeomNode(program_name)
                geom_node.add_geom(models.build_quad_geom(vertex_values, ("color", "place", "style")))
                root.attach_new_node(geom_node).set_shader(shaders.load_program(program_name))
        if self._text_keys:
            _build_text_mesh(tuple(self._text_keys)).copy_to(root)
        return root

    def _draw_blank_die(self, centre: Point, die_size: float, body_colour: Colour, alpha: float) -> Rect:
        rect = Rect.from_centre(centre, die_size, die_size)
        border_width = max(die_size * 0.04, 0.9)
        self.draw_rect(rect, theme.multiply_alpha(theme.BROWN, alpha), die_size * 0.24)
        face_rect = rect.with_inset(border_width)
        self.draw_rect(face_rect, body_colour if alpha == 1 else theme.PAPER, die_size * 0.24 - border_width)
        return face_rect

    def _resolve_colour(self, colour: Colour) -> Colour:
        return theme.convert_to_high_contrast(colour) if self._appearance.high_contrast else colour

    def _add_quad(
        self,
        program_name: str,
        rect: Rect,
        colour: Colour,
        style_parameters: tuple[float, float, float, float],
        angle_radians: float = 0,
    ) -> None:
        centre_x, centre_y = rect.centre
        cos = math.cos(angle_radians)
        sin = math.sin(angle_radians)
        colour = self._resolve_colour(colour)
        half_width = rect.width / 2
        half_height = rect.height / 2
        margin = style_parameters[2] + 1
        for x_sign, z_sign in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            x, z = x_sign * (half_width + margin), z_sign * (half_height + margin)
            position = centre_x + x * cos - z * sin, 0, x * sin + z * cos - centre_y
            self._vertices_by_program[program_name].extend(
                (*position, *colour, x, z, half_width, half_height, *style_parameters)
            )


def _attach_picture(parent: NodePath, picture_name: str, rect: Rect) -> None:
    half_u, half_v = (length / max(rect.width, rect.height) / 2 for length in (rect.width, rect.height))
    card_maker = CardMaker(picture_name)
    card_maker.set_frame(rect.x, rect.right, -rect.bottom, -rect.y)
    card_maker.set_uv_range((0.5 - half_u, 0.5 - half_v), (0.5 + half_u, 0.5 + half_v))
    card_maker.set_color(theme.WHITE)
    texture = models.load_texture(f"pictures/{picture_name}.jpg")
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    picture_node = parent.attach_new_node(card_maker.generate())
    picture_node.set_texture(texture)
    picture_node.set_shader(shaders.load_program("picture"))


@lru_cache(24)
def _build_text_mesh(text_keys: tuple[_TextKey, ...]) -> NodePath:
    """Flatten the text lines in `text_keys` into one mesh, which the caller must copy.

    The result is cached, since flattening is slow and text often repeats.
    """
    mesh = NodePath("text")
    for text_key in text_keys:
        line_node = fonts.build_text_node(text_key.text, text_key.bold, text_key.colour, text_key.slant).copy_to(mesh)
        line_node.set_pos(text_key.baseline_origin[0], 0, -text_key.baseline_origin[1])
        line_node.set_scale(text_key.size)
    mesh.flatten_strong()
    mesh.set_shader(shaders.load_program("text"))
    mesh.set_transparency(TransparencyAttrib.M_alpha, 1)  # overrides the font's mode, which aliases the edges
    return mesh
