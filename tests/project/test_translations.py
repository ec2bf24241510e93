import ast
import re

import pytest
from babel.messages.pofile import read_po

from maxiyatzy.common import i18n
from maxiyatzy.common.assets import LOCALES_DIRECTORY, ROOT_DIRECTORY
from maxiyatzy.desktop.ui.kit import fonts
from maxiyatzy.rules import RULESETS
from maxiyatzy.text.player_text import format_row_name
from tools.update_catalogs import extract_template

TRANSLATED_LANGUAGES = [language for language in i18n.LANGUAGES if language != i18n.SOURCE_LANGUAGE]


def read_catalog_messages(language):
    with (LOCALES_DIRECTORY / f"{language}.po").open("rb") as catalog_file:
        return [message for message in read_po(catalog_file) if message.id]


def list_plural_forms(text_or_forms):
    return [text_or_forms] if isinstance(text_or_forms, str) else list(text_or_forms)


@pytest.fixture(scope="module")
def source_texts():
    return {(message.context, *list_plural_forms(message.id)) for message in extract_template() if message.id}


def test_every_gettext_call_is_extracted_to_template(source_texts):
    """Check that gettext arguments are literals: Babel cannot extract f-strings or variables."""
    for source_path in (ROOT_DIRECTORY / "maxiyatzy").rglob("*.py"):
        for node in ast.walk(ast.parse(source_path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "N_", "ngettext", "pgettext"):
                argument_texts = tuple(argument.value for argument in node.args[:2])
                assert (argument_texts if node.func.id == "pgettext" else (None, *argument_texts)) in source_texts


def test_six_languages_are_available():
    assert {"English", "Suomi", "Svenska", "Norsk", "Dansk", "Deutsch"} <= set(
        map(i18n.get_native_language_name, i18n.LANGUAGES)
    )


@pytest.mark.parametrize(
    ("language", "rules", "expected_names"),
    [
        ("nb", "maxi", {"full_house": "Hytte", "castle": "Hus", "tower": "Tårn", "one_pair": "Et par"}),
        ("nb", "yatzy", {"full_house": "Hus", "chance": "Sjanse"}),
        ("da", "maxi", {"full_house": "Hus", "castle": "2 × 3 ens", "full_straight": "Royal straight"}),
        (
            "de",
            "yatzy",
            {"full_house": "Full House", "three_of_a_kind": "Dreierpasch", "large_straight": "Große Straße"},
        ),
    ],
)
def test_row_names_match_regional_scorecards(language, rules, expected_names):
    i18n.set_language(language)
    assert {row_id: format_row_name(row_id, RULESETS[rules]) for row_id in expected_names} == expected_names


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
def test_catalog_has_no_missing_or_stale_translation(language, source_texts):
    assert {
        (message.context, *list_plural_forms(message.id)) for message in read_catalog_messages(language)
    } == source_texts
    assert [
        message.id
        for message in read_catalog_messages(language)
        if message.fuzzy or not all(list_plural_forms(message.string))
    ] == []


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
def test_translations_preserve_placeholders_and_have_glyphs(language):
    font = fonts.load_dynamic_font(bold=True)
    used_characters = set()
    for message in read_catalog_messages(language):
        for translated_text, source_text in zip(
            list_plural_forms(message.string), list_plural_forms(message.id), strict=True
        ):
            translated_placeholders, source_placeholders = (
                set(re.findall(r"{\w*}", form)) for form in (translated_text, source_text)
            )
            # Optional: see the catalogs' comments.
            assert source_placeholders - {"{own}"} <= translated_placeholders <= source_placeholders, translated_text
            used_characters |= set(translated_text + list_plural_forms(message.id)[0])
    fallback_glyph = font.get_glyph(0x4E00)
    assert [character for character in used_characters if font.get_glyph(ord(character)) == fallback_glyph] == []


@pytest.mark.parametrize(
    ("language", "singular", "plural"),
    [
        ("en", "1 saved", "2 saved"),
        ("fi", "1 säästetty", "2 säästettyä"),
        ("sv", "1 sparat", "2 sparade"),
    ],
)
def test_plural_form_matches_count(language, singular, plural):
    i18n.set_language(language)
    assert [i18n.ngettext("{count} saved", "{count} saved", count) for count in (1, 2)] == [
        singular,
        plural,
    ]


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_row_names_are_unique_within_ruleset(language):
    i18n.set_language(language)
    for rules in RULESETS.values():
        assert len({format_row_name(row.id, rules) for row in rules.rows}) == len(rules.rows)


@pytest.mark.parametrize(
    ("environment", "expected_language"),
    [
        ({"LANG": "fi_FI.UTF-8"}, "fi"),
        ({"LANG": "sv_FI"}, "sv"),
        ({"LANG": "fi_FI", "LC_ALL": "sv_SE"}, "sv"),
        ({"LANGUAGE": "fr:sv:en", "LANG": "fr_FR"}, "sv"),
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "da_DK"}, "da"),
        *(({"LANG": f"{code}_NO"}, "nb") for code in ("nb", "nn", "no")),
        ({"LANG": "fil_PH"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_system_language_is_detected_from_environment(monkeypatch, environment, expected_language):
    monkeypatch.setattr("sys.platform", "linux")
    for variable_name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(variable_name, environment.get(variable_name, ""))
    assert i18n.detect_system_language() == expected_language


def test_prebuilt_glyph_width_matches_font():
    """Check that prebuilt glyphs have the same widths as the full font's glyphs.

    Otherwise, one character outside `PREBUILT_CHARACTERS` would change the spacing of a whole name.
    """
    for is_bold in (True, False):
        for character in fonts.PREBUILT_CHARACTERS:
            full_font_width = fonts.measure_width(f"{character}ł", 1, is_bold) - fonts.measure_width("ł", 1, is_bold)
            assert fonts.measure_width(character, 1, is_bold) == pytest.approx(full_font_width, abs=1e-5), character


def test_prebuilt_characters_produce_non_empty_text_node():
    prebuilt_text = "".join(fonts.PREBUILT_CHARACTERS)
    for is_bold in (True, False):
        assert fonts.build_text_node(prebuilt_text, is_bold, (0, 0, 0, 1)).get_num_children()
