"""Chromium tests of the phone page's score sheet, large text, dark mode and shared-phone play."""

import pytest

from maxiyatzy.rules.moves import ManualScore
from tests.support.app_harness import build_setup, play_turns
from tests.support.chromium_phone import ChromiumPhone, needs_chromium
from tests.support.play_screen import set_default_font_size

pytestmark = needs_chromium

LONG_NAMES = [
    f"{first_name}-Maria Lindqvist" for first_name in ("Anna", "Bea", "Cia", "Dea", "Eva", "Fia", "Gun", "Ida")
]
_IS_UNOBSCURED_SCRIPT = """(each) => {
    const box = each.getBoundingClientRect();
    const middle = box.y + box.height / 2;
    return [box.left + 6, box.right - 6].every((x) => each.contains(document.elementFromPoint(x, middle)));
}"""
_FIND_CLIPPED_SCRIPT = """() => [...document.querySelectorAll("button, th > *, .name, #note")]
    .filter((each) => each.offsetWidth && each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML)"""
_MIN_CONTRAST_SCRIPT = """(scope) => {
    const parts = (colour) => colour.match(/[0-9.]+/g).map(Number);
    const light = (colour) => parts(colour).slice(0, 3).map((x) => ((x / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, x, at) => sum + x * [0.2126, 0.7152, 0.0722][at], 0.05);
    const ground = (each) => {
        const colour = getComputedStyle(each).backgroundColor;
        return (parts(colour)[3] ?? 1) === 1 ? colour : ground(each.parentElement);
    };
    const ratios = [...document.querySelectorAll(`${scope} *`)]
        .filter((each) => each.offsetWidth && each.textContent && !each.children.length)
        .map((each) => light(getComputedStyle(each).color) / light(ground(each)));
    return [Math.min(...ratios.map((x) => Math.max(x, 1 / x))), light(ground(document.querySelector(scope)))];
}"""


def join_eight_player_game(harness, browser):
    harness.start_game(build_setup(*LONG_NAMES))
    play_turns(harness.game, 6)
    phone = ChromiumPhone(browser, harness, size=(320, 568)).open_page()
    phone.tap_button(LONG_NAMES[0])
    phone.wait_until(phone.page.locator("#card-owner").is_visible)
    return phone


@pytest.mark.parametrize("text_percent", [100, 200])
def test_eight_long_names_are_not_clipped_and_active_column_is_visible(harness, browser, text_percent):
    phone = join_eight_player_game(harness, browser)
    page = phone.page
    set_default_font_size(page, text_percent)
    assert (page.evaluate(_FIND_CLIPPED_SCRIPT), page.evaluate("document.documentElement.scrollWidth")) == ([], 320)
    phone.tap_button("Score sheet")
    phone.wait_until(page.get_by_role("table").is_visible)
    assert (page.evaluate(_FIND_CLIPPED_SCRIPT), page.evaluate("document.documentElement.scrollWidth")) == ([], 320)
    page.locator(".sheet").scroll_into_view_if_needed()
    page.locator(".sheet").evaluate("(sheet) => { sheet.scrollTop = 300 }")
    assert page.get_by_role("columnheader", name=LONG_NAMES[6]).evaluate(_IS_UNOBSCURED_SCRIPT)
    play_turns(harness.game, 2)
    phone.wait_for_text("Your turn!")
    phone.tap_button("Score sheet")
    phone.wait_until(page.get_by_role("table").is_visible)
    page.locator(".sheet").scroll_into_view_if_needed()
    assert page.get_by_role("columnheader", name=LONG_NAMES[0]).evaluate(_IS_UNOBSCURED_SCRIPT)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_scorecard_follows_colour_scheme_with_sufficient_contrast(harness, browser, scheme):
    phone = join_eight_player_game(harness, browser)
    phone.page.emulate_media(color_scheme=scheme)
    phone.tap_button("Score sheet")
    phone.wait_until(phone.page.get_by_role("table").is_visible)
    for selector in ("#card", "table"):
        min_contrast_ratio, background_luminance = phone.page.evaluate(_MIN_CONTRAST_SCRIPT, selector)
        assert (min_contrast_ratio >= 4.5, background_luminance < 0.2) == (True, scheme == "dark")


def test_shared_phone_cycles_through_seats_including_late_joiner(harness, browser):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy", real_dice=True))
    phone = ChromiumPhone(browser, harness).open_page()
    phone.wait_for_text("Who is playing?")
    phone.page.get_by_role("textbox", name="Name").fill("Cy")
    phone.tap_button("Join")
    phone.tap_button("Give the faces of the dice")
    for name in ("Åsa", "Bo", "Cy"):
        phone.tap_button(f"Pass the phone to {name}")
        phone.wait_until(phone.page.locator("#pass").is_hidden)
        phone.tap_button(f"{name}, Chance: open")
        phone.tap_button("20")
    phone.wait_for_text("Cy wrote 20 in Chance.")
    assert (harness.game.state.totals, phone.errors) == ((20, 20, 20), [])


def test_row_description_opens_from_scorecard_and_sheet(harness, browser):
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.wait_for_text("Swipe or tap")
    phone.find_button("Castle, open").dispatch_event("click")
    phone.wait_for_text("Needs groups of dice alike: 3 + 3.")
    phone.tap_button("Score sheet")
    phone.tap_button("What does Full Straight need?")
    phone.wait_for_text("Needs one of each from 1 to 6.")
    assert phone.page.get_by_role("img", name="1, 2, 3, 4, 5, 6").is_visible()


def test_bonus_is_announced_and_undo_keeps_focus(harness, browser):
    harness.start_game(build_setup("Åsa", real_dice=True))
    for row_id, points in (("sixes", 36), ("fives", 30), ("fours", 20)):
        harness.game.dispatch_command(ManualScore(row_id, points))
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.wait_for_text("You wrote 20 in Fours. Bonus +100!")
    phone.find_button("Undo").press("Enter")
    phone.wait_for_text("You wrote 30 in Fives.")
    assert phone.page.evaluate("document.activeElement.id") == "sheet-undo"
