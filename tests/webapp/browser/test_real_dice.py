"""Keeping score for real dice on a phone, in the built browser edition."""

import random

import pytest
from playwright.sync_api import expect

from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.scorecard import Scorecard
from tests.support.browser_tab import DISABLE_WEBGL_SCRIPT
from tests.support.desktop_session import create_desktop_session

pytestmark = pytest.mark.slow

NAMES = ("Christopher", "Christina", "Åsa", "Henrik")
FIND_UNREACHABLE_CELLS_SCRIPT = """() => [...document.querySelectorAll("#sheet td button")].filter((cell) => {
  const { left, right, top, bottom } = cell.getBoundingClientRect();
  const isCovered = [top + 1, bottom - 2].some((y) => document.elementFromPoint((left + right) / 2, y) !== cell);
  return isCovered || Math.min(right - left, bottom - top) < 24;
}).map((cell) => cell.dataset.id)"""


def open_phone_tab(open_tab, **context_options):
    tab = open_tab((360, 640), has_touch=True, is_mobile=True, **context_options)
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
    return tab


def test_evening_for_four_takes_two_taps_a_turn_without_scrolling(open_tab):
    tab = open_phone_tab(open_tab).open_app()
    page = tab.page
    tab.press_controls("menu", "new game", "add person")
    expect(page.locator("#dialog input")).to_be_focused()
    for name in (*NAMES, ""):
        page.keyboard.type(name)
        page.keyboard.press("Enter")
    tab.press_controls("real dice", "start")
    rng = random.Random(1)
    scorecards = [Scorecard(DEFAULT_RULES)] * len(NAMES)
    for turn_index in range(80):
        seat = turn_index % len(NAMES)
        row_id = rng.choice(scorecards[seat].open_rows).id
        points = rng.choice(DEFAULT_RULES.list_possible_points(row_id))
        scorecards[seat] = scorecards[seat].with_score(row_id, points)
        cell = page.locator(f'#sheet [data-id="cell {seat} {row_id}"]')
        tab.tap_element(cell)
        tab.tap_element(page.locator(f'.anchored [data-id="number {points}"]'))
        expect(cell).to_have_text(str(points))
        assert page.locator("#sheet .sheet").evaluate("(sheet) => sheet.scrollTop") == 0
    totals = [scorecard.total for scorecard in scorecards]
    expect(page.locator("#dialog-title")).to_have_text(f"{NAMES[totals.index(max(totals))]} wins!")
    expect(page.locator(".podium b")).to_have_text(list(map(str, totals)))


def test_sheet_of_eight_fills_a_small_phone_and_tells_names_apart(open_tab, tmp_path):
    names = (*NAMES, "Anna Berg", "Anna Lind", "Bo", "Mormor")
    create_desktop_session(tmp_path, players=tuple(map(Player, names)), real_dice=True)
    tab = open_phone_tab(open_tab).install_save(tmp_path / "maxiyatzy.db").open_app()
    tab.tap_element(tab.page.locator('[data-id="cell 7 chance"]'))
    expect(tab.page.locator(".anchored")).to_be_visible()
    tab.page.keyboard.type("24")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator('[data-id="cell 7 chance"]')).to_have_text("24")
    assert tab.page.evaluate(FIND_UNREACHABLE_CELLS_SCRIPT) == []
    assert len(set(tab.page.locator("#sheet thead span").all_inner_texts())) == len(names)


def test_long_turn_headline_stays_inside_the_top_bar(open_tab, tmp_path):
    create_desktop_session(tmp_path, players=tuple(map(Player, NAMES)), real_dice=True)
    page = open_phone_tab(open_tab, locale="fi-FI").install_save(tmp_path / "maxiyatzy.db").open_app().page
    expect(page.locator("#headline")).to_have_text("Vuorossa Christopher")
    assert page.locator("#headline").evaluate("(headline) => headline.scrollHeight - headline.clientHeight") <= 2
