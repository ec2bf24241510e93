"""Abbreviations of player names for narrow columns. They stay distinct from each other at every length."""

from collections.abc import Sequence
from functools import lru_cache

from maxiyatzy.repository.player_names import parse_default_name_number
from maxiyatzy.text.player_text import format_player_name

_LENGTHS = (12, 10, 9, 8, 7, 6, 5, 4, 3, 2)  # in characters
_MIN_MISREAD_LENGTH = 5


def format_column_headings(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the headings of each of the stored `names`, longest first. A renderer shows the first that fits."""
    # Only the isolate characters of a right-to-left name must not be abbreviated.
    display_names = tuple(name if _is_typed_name(name) else format_player_name(name) for name in names)
    return [tuple(map(format_player_name, headings)) for headings in _list_abbreviations(display_names)]


def _is_typed_name(name: str) -> bool:
    return bool(name) and name in format_player_name(name) and not parse_default_name_number(name)


@lru_cache(16)
def _list_abbreviations(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    abbreviations_by_length = [names, *(_abbreviate_names(names, length) for length in _LENGTHS)]
    initials = [name[:1] for name in names]
    abbreviations_by_length.append(
        [
            initial if initials.count(initial) == 1 else shortest_text
            for initial, shortest_text in zip(initials, abbreviations_by_length[-1], strict=True)
        ]
    )
    # An abbreviation that two names have at different lengths belongs to the one that needs it at the shorter length.
    owner_indices = {text: index for texts in abbreviations_by_length for index, text in enumerate(texts)}
    return [
        tuple(text for text in dict.fromkeys(texts) if owner_indices[text] == index and not _is_misread(text, texts[0]))
        for index, texts in enumerate(zip(*abbreviations_by_length, strict=True))
    ]


def _is_misread(abbreviation: str, name: str) -> bool:
    """Return whether `abbreviation` lacks only the last letter of a long `name`, and so reads as a misspelling."""
    return abbreviation == name[:-1] and len(abbreviation) >= _MIN_MISREAD_LENGTH


def _abbreviate_names(names: tuple[str, ...], length: int) -> list[str]:
    """Abbreviate each of `names` to `length` characters, in the first style that no other name shares."""
    candidates_by_name = [_list_candidates(name, length) for name in names]
    abbreviations = [name if len(name) <= length else "" for name in names]
    for index, candidates in enumerate(candidates_by_name):
        distinct_candidates = (
            candidate
            for candidate, same_style_candidates in zip(candidates, zip(*candidates_by_name, strict=True), strict=True)
            if same_style_candidates.count(candidate) == 1 and candidate not in abbreviations
        )
        numbered_name = f"{names[index][: length - 1]}{index + 1}"
        abbreviations[index] = abbreviations[index] or next(distinct_candidates, numbered_name)
    return abbreviations


def _list_candidates(name: str, length: int) -> tuple[str, ...]:
    """Return abbreviations of `name` in order of preference, such as "Anna", "AnnB" and "A’rg" for "Anna Berg"."""
    first_word, *other_words = name.split() or [name]
    initial = other_words[-1][0] if other_words else ""
    with_initial = first_word[: length - 1] + " " * (len(first_word) + 1 < length) + initial
    elided_name = f"{name[0]}’{name[2 - length :]}" if length > 3 else name[: length - 1] + name[-1]
    return (
        with_initial if initial.isdecimal() else first_word[:length],
        with_initial if initial else first_word[:length],
        elided_name,
    )
