"""Names in non-Latin scripts: text direction, shaping and font fallback."""

import pytest

from maxiyatzy.desktop.platform import system_fonts
from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.ui.kit import fonts, text_runs
from maxiyatzy.text.player_text import format_player_name

HEBREW_NAME = "עדי"
ARABIC_NAME = "ليلى"
JAPANESE_NAME = "美咲"


def convert_to_visual_order(text):
    return "".join(run.text[:: -1 if run.is_rtl else 1] for run in text_runs.iter_text_runs(text, lambda _: None))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{format_player_name(HEBREW_NAME)}: Sixes 24", f"{HEBREW_NAME[::-1]}: Sixes 24"),
        (
            f"{format_player_name(HEBREW_NAME)} 120, {format_player_name(ARABIC_NAME)} 98",
            f"{HEBREW_NAME[::-1]} 120, {ARABIC_NAME[::-1]} 98",
        ),
        (f"{format_player_name(HEBREW_NAME + ' 12')} wins!", f"12 {HEBREW_NAME[::-1]} wins!"),
        (format_player_name(f"Bo {HEBREW_NAME}"), f"Bo {HEBREW_NAME[::-1]}"),
        (f"{HEBREW_NAME} {ARABIC_NAME}", f"{ARABIC_NAME[::-1]} {HEBREW_NAME[::-1]}"),
    ],
)
def test_right_to_left_name_does_not_reorder_surrounding_text(text, expected):
    assert convert_to_visual_order(text) == expected


@pytest.mark.parametrize("name", [HEBREW_NAME, ARABIC_NAME, JAPANESE_NAME])
def test_missing_glyphs_fall_back_to_system_font(name):
    if not any(fonts.find_font_file(character) for character in name):
        pytest.skip("no font for this script is installed")
    assert {fonts.find_font_file(character) for character in name} <= set(system_fonts.list_font_files())
    assert fonts.find_font_file("Å").name == "Nunito-ExtraBold.ttf"


def test_arabic_letters_are_joined():
    configure_engine()
    if not fonts.find_font_file(ARABIC_NAME[0]):
        pytest.skip("no font for this script is installed")
    assert fonts.measure_width(ARABIC_NAME, 1) < 0.8 * sum(
        fonts.measure_width(character, 1) for character in ARABIC_NAME
    )


@pytest.mark.parametrize("character", ["\U0010fffd", "\x01"])
def test_unsupported_character_uses_placeholder(character):
    assert fonts.measure_width(character, 1) == fonts.measure_width(fonts.PLACEHOLDER, 1) > 0
