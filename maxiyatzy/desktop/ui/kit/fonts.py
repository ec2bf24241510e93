"""Font loading, text measurement, truncation and line wrapping."""

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

from panda3d.core import DynamicTextFont, Filename, NodePath, SamplerState, StaticTextFont, TextFont, TextNode

from maxiyatzy.common.assets import MODELS_DIRECTORY
from maxiyatzy.desktop.platform import system_fonts
from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.ui.kit import text_runs
from maxiyatzy.desktop.ui.kit.theme import Colour

CAP_HEIGHT = 0.705  # as a fraction of the font size
MIN_FONT_SIZE = 11.0
PLACEHOLDER = "◊"
# Rasterizing a glyph takes 1 ms, so `tools.art.glyphs` prebuilds these.
PREBUILT_CHARACTERS = frozenset(
    string.ascii_letters + string.digits + string.punctuation + " åäöæøüßéÅÄÖÆØÜÉ’“”„«»…×–−±·\N{NO-BREAK SPACE}"
)
_MISSING_GLYPH_CODE = 0xFFFF
_FALLBACK_NODE_NAME = "run in a system font"
_POP_DIRECTIONAL_ISOLATE = "\N{POP DIRECTIONAL ISOLATE}"  # terminates a right-to-left name


def get_font_file_stem(bold: bool) -> str:
    return f"fonts/Nunito-{'ExtraBold' if bold else 'SemiBold'}"


def load_dynamic_font(bold: bool) -> DynamicTextFont:
    return _load_font(_get_bundled_font_path(bold))


@lru_cache(256)
def build_text_node(text: str, bold: bool, colour: Colour, slant: float = 0) -> NodePath:
    """Build a node that displays `text` on one line. The result is cached, so the caller must copy it."""
    line_node = NodePath("line")
    x = 0.0
    for text_node in _iter_text_nodes(text, bold):
        text_node.set_text_color(colour)
        text_node.set_slant(slant)
        line_node.attach_new_node(text_node.generate()).set_x(x)
        x += _measure_node_width(text_node)
    return line_node


def find_font_file(grapheme: str, bold: bool = True) -> Path | None:
    """Return the bundled font if it covers `grapheme`, else a system font that does, else None."""
    if unicodedata.category(grapheme[0]) in ("Cc", "Cs"):  # Panda3D interprets some of these as markup
        return None
    if grapheme.isspace() or _has_glyphs(_get_bundled_font_path(bold), grapheme):
        return _get_bundled_font_path(bold)
    return _find_system_font(grapheme)


def _iter_text_nodes(text: str, bold: bool) -> Iterator[TextNode]:
    """Yield a `TextNode` for each run of `text`, from left to right.

    Nodes may be reused, so consume each one before advancing.
    """
    if PREBUILT_CHARACTERS.issuperset(text):
        text_node = _get_static_text_node(bold)
        # Panda3D crashes on a prebuilt glyph without geometry, except for the ASCII space.
        text_node.set_text(text.replace("\N{NO-BREAK SPACE}", " "))
        yield text_node
        return
    for text_run in text_runs.iter_text_runs(text, partial(find_font_file, bold=bold)):
        text_node = TextNode("run" if text_run.font in (None, _get_bundled_font_path(bold)) else _FALLBACK_NODE_NAME)
        text_node.set_font(_load_font(text_run.font or _get_bundled_font_path(bold)))
        text_node.set_preserve_trailing_whitespace(True)
        text_node.set_direction(TextNode.D_rtl if text_run.is_rtl else TextNode.D_ltr)
        visible_count = sum(unicodedata.category(character) not in ("Cf", "Mn") for character in text_run.text)
        text_node.set_text(text_run.text if text_run.font else PLACEHOLDER * visible_count)
        yield text_node


def _measure_node_width(text_node: TextNode) -> float:
    """Return the width of `text_node`.

    The faster `calc_width` ignores shaping, so it isn't used for fallback fonts.
    """
    return (
        text_node.get_width() if text_node.name == _FALLBACK_NODE_NAME else text_node.calc_width(text_node.get_wtext())
    )


@cache
def _get_static_text_node(bold: bool) -> TextNode:
    text_node = TextNode("typesetter")
    text_node.set_font(StaticTextFont(models.load_model(get_font_file_stem(bold)).node()))
    return text_node


@cache
def _get_bundled_font_path(bold: bool) -> Path:
    return MODELS_DIRECTORY / f"{get_font_file_stem(bold)}.ttf"


@cache
def _load_font(font_path: Path) -> DynamicTextFont:
    """Load `font_path` as a resolution-independent distance field font, one unit per font size."""
    font = DynamicTextFont(Filename.from_os_specific(str(font_path)))
    font.set_render_mode(TextFont.RM_distance_field)
    font.set_pixels_per_unit(40)
    font.set_page_size(1024, 256)
    font.set_minfilter(SamplerState.FT_linear)
    return font


@lru_cache(4096)
def _find_system_font(grapheme: str) -> Path | None:
    return next((font_path for font_path in system_fonts.list_font_files() if _has_glyphs(font_path, grapheme)), None)


@lru_cache(4096)
def _has_glyphs(font_path: Path, grapheme: str) -> bool:
    font = _load_probe_font(font_path)
    characters = (character for character in grapheme if unicodedata.category(character) != "Cf")
    return font.is_valid() and all(
        font.get_glyph(ord(character)) != font.get_glyph(_MISSING_GLYPH_CODE) for character in characters
    )


@lru_cache(4)
def _load_probe_font(font_path: Path) -> DynamicTextFont:
    """Load `font_path` at 4 pixels, since Panda3D can test for a glyph only by rasterizing it."""
    font = DynamicTextFont(Filename.from_os_specific(str(font_path)))
    font.set_pixel_size(4)
    return font


def measure_width(text: str, font_size: float, bold: bool = True) -> float:
    return _measure_unit_width(text, bold) * font_size


@lru_cache(4096)
def _measure_unit_width(text: str, bold: bool) -> float:
    return sum(map(_measure_node_width, _iter_text_nodes(text, bold)))


def truncate_text(text: str, max_width: float, font_size: float, bold: bool = True) -> str:
    """Truncate user-entered `text` to `max_width`, ending it with an ellipsis.

    A trailing digit is kept, because it distinguishes otherwise equal names.
    """
    if measure_width(text, font_size, bold) <= max_width:
        return text
    number_suffix = text[-1] if re.search(r" [0-9]$", text) else ""
    isolate_suffix = _POP_DIRECTIONAL_ISOLATE * text.endswith(_POP_DIRECTIONAL_ISOLATE)
    for length in range(min(len(text), 60), -1, -1):
        truncated_text = f"{text[:length].rstrip()}…{number_suffix}{isolate_suffix}"
        if measure_width(truncated_text, font_size, bold) <= max_width:
            return truncated_text
    return ""


def select_heading(headings: Sequence[str], max_width: float, font_size: float) -> str:
    """Return the first of `headings` that fits `max_width` at `font_size`, or else the last."""
    return next((heading for heading in headings if measure_width(heading, font_size) <= max_width), headings[-1])


def wrap_text(text: str, max_width: float, font_size: float, bold: bool = False) -> list[str]:
    wrapped_lines = [""]
    for word in text.split(" "):
        extended_line = f"{wrapped_lines[-1]} {word}".lstrip()
        if measure_width(extended_line, font_size, bold) <= max_width:
            wrapped_lines[-1] = extended_line
            continue
        if wrapped_lines[-1]:
            wrapped_lines.append("")
        for character in word:  # a word longer than the line, such as a path, breaks at any character
            if wrapped_lines[-1] and measure_width(wrapped_lines[-1] + character, font_size, bold) > max_width:
                wrapped_lines.append("")
            wrapped_lines[-1] += character
    return wrapped_lines


def wrap_text_balanced(text: str, max_width: float, font_size: float) -> list[str]:
    """Wrap bold `text` into the same number of lines as `wrap_text`, with balanced line widths."""
    wrapped_lines = wrap_text(text, max_width, font_size, bold=True)
    balanced_width = min(max_width, 1.18 * measure_width(text, font_size) / len(wrapped_lines))
    balanced_lines = wrap_text(text, balanced_width, font_size, bold=True)
    return balanced_lines if len(balanced_lines) == len(wrapped_lines) else wrapped_lines
