"""Chromium tests of the play screen's layout and navigation. The browser app has the same screen."""

import pytest

from maxiyatzy.common import i18n
from tests.support.app_harness import build_setup, finish_game, play_turns
from tests.support.chromium_phone import ChromiumPhone, needs_chromium
from tests.support.play_screen import (
    PHONE_SIZES,
    find_broken_words,
    find_hidden_parts,
    read_control_positions,
    resize_viewport,
    set_default_font_size,
)

pytestmark = needs_chromium

EIGHT_NAMES = [f"{name}-Maria Lindqvist" for name in ("Anna", "Bea", "Cia", "Dea", "Eva", "Fia", "Gun", "Ida")]


def take_seat(harness, browser, name="Åsa", language="en-GB"):
    phone = ChromiumPhone(browser, harness, language, size=PHONE_SIZES[1]).open_page()
    phone.tap_button(name)
    phone.wait_until(phone.page.locator("#game").is_visible)
    return phone


@pytest.mark.parametrize("names", [["Åsa"], EIGHT_NAMES])
def test_whole_screen_fits_phones_in_every_language(harness, browser, names):
    harness.start_game(build_setup(*names))
    play_turns(harness.game, 3 * len(names))
    harness.roll_dice()
    for language in i18n.LANGUAGES:
        phone = take_seat(harness, browser, names[0], language)
        phone.wait_for_dice()
        part_counts = [phone.page.get_by_test_id(test_id).count() for test_id in ("rolls-left", "total", "die-lock")]
        assert (part_counts, phone.page.locator("#card .line").count()) == ([1, 1, 6], 21)
        for size in PHONE_SIZES:
            resize_viewport(phone.page, size)
            assert find_hidden_parts(phone.page) + find_broken_words(phone.page) == [], (language, size)
        harness.game.seats.reclaim_seat(harness.game.current_snapshot.current_player.person)
        phone.context.close()


def test_prompt_hint_error_and_row_help_move_nothing(harness, browser):
    harness.game.commands.mark_assisted()  # so that Hint asks no question
    phone = take_seat(harness, browser)
    expected_positions = read_control_positions(phone.page)
    for button_name, expected_selector in (
        ("Castle, open", "#row-help:not(:empty)"),
        ("Undo", "#note.error"),
        ("Roll", "[data-state=offer]"),
        ("Hint", "#note.hint"),
    ):
        phone.find_button(button_name).dispatch_event("click")
        phone.wait_until(phone.page.locator(expected_selector).first.is_visible)
        assert (read_control_positions(phone.page), find_hidden_parts(phone.page)) == (expected_positions, [])


def test_tap_on_row_picture_describes_row_and_scores_nothing(harness, browser):
    harness.roll_dice()
    phone = take_seat(harness, browser)
    phone.wait_for_dice()
    phone.page.tap("[data-line=castle] .row-picture")
    phone.wait_for_text("Needs groups of dice alike: 3 + 3.")
    phone.tap_button("Score sheet")  # its response is ordered after that of any score
    phone.wait_until(phone.page.get_by_role("dialog").is_visible)
    assert (harness.game.state.turn, phone.page.locator(".unconfirmed").count()) == (0, 0)


def test_arrow_keys_visit_only_open_rows_and_prompt_names_keys(harness, browser):
    harness.start_game(build_setup("Åsa"))
    play_turns(harness.game, 3)
    phone = take_seat(harness, browser)
    phone.page.keyboard.press("ArrowDown")
    phone.wait_for_text("Space")
    focused_row_ids = set()
    for _ in range(20):
        phone.page.keyboard.press("ArrowDown")
        focused_row_ids.add(phone.page.evaluate("document.activeElement.dataset.line"))
    state = harness.game.state
    assert focused_row_ids == {row.id for row in state.rules.rows} - set(state.scorecard.points_by_row)


def test_back_closes_one_page_and_reviewed_move_shows_all_rows(harness, browser):
    phone = take_seat(harness, browser)
    page = phone.page
    finish_game(harness.game)
    phone.tap_button("Review")
    phone.tap_button("Every move")
    phone.wait_until(page.locator(".position-page").is_visible)
    for size in PHONE_SIZES:
        resize_viewport(page, size)
        assert (page.locator("#dialog .line").count(), find_hidden_parts(page, "#dialog")) == (21, []), size
    for button_name in ("Every move", "Review", "Final score"):
        page.evaluate("history.back()")
        phone.wait_until(lambda button_name=button_name: phone.find_button(button_name).is_visible())
    assert page.get_by_role("dialog").is_hidden()
    phone.tap_button("Final score")
    phone.wait_until(page.get_by_role("dialog").is_visible)
    phone.wait_until(lambda: page.touchscreen.tap(5, 5) or page.get_by_role("dialog").is_hidden())
    phone.wait_until(lambda: page.evaluate("history.state.depth") == 0)


@pytest.mark.parametrize(("size", "percent"), [((320, 568), 100), ((360, 640), 150), ((320, 568), 200)])
def test_large_text_keeps_words_whole_and_totals_on_screen(harness, browser, size, percent):
    harness.start_game(build_setup(*EIGHT_NAMES, rules="short"))
    play_turns(harness.game, 7)
    phone = take_seat(harness, browser, EIGHT_NAMES[7])
    page = phone.page
    resize_viewport(page, size)
    set_default_font_size(page, percent)
    is_in_view_script = """(elements) => elements.length > 0 && elements.every((element) => {
        const { left, right } = element.getBoundingClientRect();
        return left >= 0 && right <= innerWidth; })"""
    assert page.evaluate("getComputedStyle(document.body).fontSize") == f"{16 * percent // 100}px"
    assert (find_broken_words(page), page.locator("#players b, .points").evaluate_all(is_in_view_script)) == ([], True)
    phone.tap_button("Roll")
    phone.wait_for_dice()
    finish_game(harness.game)
    phone.wait_until(phone.find_button("Review").is_visible)
    assert (find_broken_words(page), page.locator("#dialog .podium b").evaluate_all(is_in_view_script)) == ([], True)


def test_forced_colours_keep_pips_locks_and_offers_visible(harness, browser):
    harness.roll_dice()
    phone = take_seat(harness, browser)
    phone.wait_for_dice()
    phone.page.emulate_media(forced_colors="active", contrast="more", color_scheme="dark")

    def get_style(selector, style_name, pseudo_element=None):
        return phone.page.locator(selector).first.evaluate(
            "(element, [name, pseudo]) => getComputedStyle(element, pseudo)[name]", [style_name, pseudo_element]
        )

    assert "gradient" in get_style("#tray .die", "backgroundImage")
    assert get_style("#tray .lock", "backgroundColor", "::after") != get_style("#card", "backgroundColor")
    assert get_style("[data-state=offer] .points", "outlineStyle") == "solid"
