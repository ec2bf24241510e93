"""Accents on the on-screen keyboard."""

import sys

import pytest

from maxiyatzy.pages.setup.name_entry import PlayerNamesRoute
from tests.support.page_driver import read_page_text


@pytest.mark.parametrize(
    ("text", "press_count", "expected_text"),
    [
        ("Zoe", 1, "Zoé"),
        ("Zoe", 4, "Zoë"),
        ("Zoe", 7, "Zoȩ"),
        ("Zoe", 8, "Zoe"),
        ("E", 1, "É"),
        ("Mun", 3, "Muñ"),
        ("Bø", 1, "Bǿ"),
        ("R2", 1, "R2"),
        ("민", 1, "민"),
        ("", 1, ""),
    ],
)
def test_accent_key_cycles_the_last_letter(page_driver, text, press_count, expected_text):
    page_driver.open_route(PlayerNamesRoute(text=text))
    page_driver.press_controls(*["accent"] * press_count)
    assert page_driver.route.text == expected_text


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_accent_key_help_is_displayed_only_on_macos(page_driver, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    page_driver.open_route(PlayerNamesRoute())
    assert ("For an accent" in read_page_text(page_driver)) == (platform == "darwin")
