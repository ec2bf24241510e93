"""Abbreviated names in narrow columns."""

import random

import pytest

from maxiyatzy.common import i18n
from maxiyatzy.text.column_headings import format_column_headings


def select_headings(names, max_length):
    return [
        next(heading for heading in headings if len(heading) <= max_length)
        for headings in format_column_headings(names)
    ]


@pytest.mark.parametrize(
    ("names", "max_length", "expected_headings"),
    [
        (["Christopher", "Christina", "Åsa"], 7, ["Christo", "Christi", "Åsa"]),
        (["Christopher", "Christina", "Åsa"], 5, ["C’her", "C’ina", "Åsa"]),
        (["Chris", "Christina"], 5, ["Chris", "C’ina"]),
        (["Anna Berg", "Anna Lind", "Bo Ek"], 6, ["Anna B", "Anna L", "Bo Ek"]),
        (["Wille", "Åsa"], 1, ["W", "Å"]),
        (["Player 1", "Player 2"], 2, ["P1", "P2"]),
    ],
)
def test_heading_uses_the_first_style_that_tells_names_apart(names, max_length, expected_headings):
    assert select_headings(names, max_length) == expected_headings


def test_default_names_are_translated_before_they_are_abbreviated():
    with i18n.set_language_temporarily("sv"):
        assert select_headings(["Player 1", "Player 2"], 4) == ["Spe1", "Spe2"]


def test_similar_names_never_share_a_heading():
    rng = random.Random(1)
    for _ in range(300):
        names = list(dict.fromkeys("A" + "".join(rng.choices("an a", k=rng.randint(1, 9))).rstrip() for _ in range(8)))
        for max_length in range(2, 10):
            assert len(set(select_headings(names, max_length))) == len(names), (names, max_length)
