"""Splits a line of text into runs of one font and one direction, in visual order.

All of the game's own texts are left-to-right, so this implements only the part of the Unicode bidirectional algorithm
that an embedded name needs.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

# Matches a string of one code per grapheme: R is right-to-left, N is neutral, D is a digit, and < > isolate a name.
_RTL_SPAN_PATTERN = re.compile(r"<N*R[^>]*>?|R(?:[RND]*[RD])?")
_CODE_BY_BIDI_CLASS = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "FSI": "<", "PDI": ">"}


class TextRun(NamedTuple):
    """A span of text with one font and one direction. `text` is in logical order."""

    text: str
    font: Path | None
    is_rtl: bool


def iter_text_runs(text: str, find_font: Callable[[str], Path | None]) -> Iterator[TextRun]:
    """Yield the runs of `text` from left to right. `find_font` receives a grapheme, which must use a single font."""
    graphemes = _split_graphemes(text)
    bidi_codes = "".join(_CODE_BY_BIDI_CLASS.get(unicodedata.bidirectional(grapheme[0]), "N") for grapheme in graphemes)

    def split_span(start_index: int, end_index: int, is_rtl: bool) -> list[TextRun]:
        visible_indices = (index for index in range(start_index, end_index) if bidi_codes[index] not in "<>")
        grapheme_groups = groupby(
            visible_indices, lambda index: (find_font(graphemes[index]), is_rtl and bidi_codes[index] in "RN")
        )
        span_runs = [TextRun("".join(graphemes[index] for index in indices), *key) for key, indices in grapheme_groups]
        return span_runs[::-1] if is_rtl else span_runs

    grapheme_index = 0
    for rtl_match in _RTL_SPAN_PATTERN.finditer(bidi_codes):
        yield from split_span(grapheme_index, rtl_match.start(), is_rtl=False)
        yield from split_span(*rtl_match.span(), is_rtl=True)
        grapheme_index = rtl_match.end()
    yield from split_span(grapheme_index, len(graphemes), is_rtl=False)


def _split_graphemes(text: str) -> list[str]:
    graphemes: list[str] = []
    for character in text:
        is_joiner = character in "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
        if graphemes and (is_joiner or unicodedata.category(character).startswith("M")):
            graphemes[-1] += character
        else:
            graphemes.append(character)
    return graphemes
