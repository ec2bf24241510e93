"""End-to-end tests of the phone page in Chromium, driven by ARIA roles and accessible names."""

import re
import time

import pytest

from maxiyatzy.common import i18n
from maxiyatzy.game.events import DiceThrown
from maxiyatzy.pages.components.text_input import TextInputRoute
from maxiyatzy.pages.core.controls import iter_controls
from maxiyatzy.pages.core.nodes import ControlRole
from maxiyatzy.rules.moves import ManualScore
from maxiyatzy.text.player_text import format_row_name
from maxiyatzy.webapp.phone.addresses import Endpoint
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.app_harness import build_setup, finish_game
from tests.support.chromium_phone import DOUBLE_TAP_S, ChromiumPhone, needs_chromium, start_hosting
from tests.support.page_driver import open_page_driver
from tests.support.page_tour import visit_all_pages

pytestmark = needs_chromium


def play_turn(phone):
    game = phone.harness.game
    initial_turn_and_seat = game.state.turn, game.state.current_seat
    phone.wait_until(
        lambda: phone.page.get_by_role("alert").is_hidden() and phone.page.get_by_text("Your turn!").is_visible()
    )
    if not game.state.dice:
        phone.click_button("Roll")
    phone.wait_for_dice()
    row_id, points = max(game.state.get_legal_moves().row_scores.items(), key=lambda row_score: row_score[1])
    label_pattern = f"^{format_row_name(row_id, game.state.rules)}: {points}, open"

    def try_score_row():
        phone.page.get_by_role("button", name=re.compile(label_pattern)).evaluate_all(
            "all => all.forEach(x => x.click())"
        )
        return game.state.is_finished or (game.state.turn, game.state.current_seat) != initial_turn_and_seat

    phone.wait_until(try_score_row)


@pytest.mark.parametrize("rules", ["short", pytest.param("maxi", marks=pytest.mark.slow)])
def test_two_phone_game_survives_reload_disconnect_and_restart(start_app, browser, rules):
    harness = start_app(fps=10, speed="reduced")
    harness.start_game(build_setup("Åsa", "easy", rules=rules))
    host = start_hosting(harness)
    first_phone, second_phone = (
        ChromiumPhone(browser, harness).open_page(),
        ChromiumPhone(browser, harness, size=(740, 360)).open_page(),
    )
    first_phone.tap_button("Åsa")
    second_phone.wait_for_text("Åsa is on another phone.")
    second_phone.page.get_by_role("textbox", name="Name").fill("<i>Bo</i>")
    second_phone.tap_button("Join")
    second_phone.wait_for_text("Åsa to play")

    first_phone.tap_button("Roll")
    first_phone.wait_for_dice()
    first_phone.page.get_by_role("group", name="Dice").get_by_role("button").last.tap()
    first_phone.wait_until(lambda: any(harness.game.current_snapshot.kept))
    first_phone.wait_for_dice()
    dice_before_reload = first_phone.read_dice()
    first_phone.page.reload()
    first_phone.wait_for_text("2 rolls left")
    assert first_phone.read_dice() == dice_before_reload
    play_turn(first_phone)

    second_phone.wait_for_text("Your turn!")
    second_phone.click_button("Roll")
    second_phone.wait_for_dice()
    connection = host.phones[1].connection._connection
    connection.loop.call_soon_threadsafe(connection.transport.abort)
    second_phone.wait_for_text("The computer isn’t answering")
    second_phone.wait_until(second_phone.page.get_by_role("alert").is_hidden)
    play_turn(second_phone)

    endpoint = Endpoint(host.endpoint.address)
    harness.headless_app.close_app()
    first_phone.wait_for_text("The computer isn’t answering")
    harness.save_service.close()
    first_phone.harness = second_phone.harness = harness = start_app(fps=10, speed="reduced")
    harness.phone_host.start_hosting(endpoint)
    while not harness.game.state.is_finished:
        first_phone.wait_until(lambda: not harness.game.current_snapshot.is_bot_turn)
        if not harness.game.state.is_finished:
            play_turn(second_phone if harness.game.state.current_seat else first_phone)

    expected_total_texts = [str(scorecard.total) for scorecard in harness.game.state.scorecards]
    for phone in (first_phone, second_phone):
        phone.wait_until(phone.find_button("Rematch").is_visible)
        phone.tap_button("Close")
        phone.tap_button("Score sheet")
        sheet_locator = phone.page.get_by_role("table")
        phone.wait_until(sheet_locator.is_visible)
        assert sheet_locator.get_by_role("columnheader").all_inner_texts() == ["Åsa", "easy", "<i>Bo</i>"]
        assert (
            sheet_locator.get_by_role("row", name="Total").get_by_role("cell").all_inner_texts() == expected_total_texts
        )
        assert phone.errors == []
        assert {url.split("/")[2] for url in phone.requests} == {str(harness.phone_host.endpoint)}


def test_swipe_throws_once_in_swipe_direction(harness, browser):
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.wait_for_text("Swipe or tap")
    throw_velocities = []
    harness.game.listeners.append(
        lambda events: throw_velocities.extend(x.velocity for x in events if isinstance(x, DiceThrown))
    )
    bubble_box = phone.page.locator("#bubble").bounding_box()
    x, y = bubble_box["x"] + bubble_box["width"] / 2, bubble_box["y"] + bubble_box["height"] / 2
    devtools_session = phone.context.new_cdp_session(phone.page)
    for event_type, distance_px in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchEnd", None)):
        touch_points = [] if distance_px is None else [{"x": x + distance_px, "y": y - distance_px / 2}]
        devtools_session.send(
            "Input.dispatchTouchEvent",
            {"type": event_type, "touchPoints": touch_points, "timestamp": 1e9 + (distance_px or 81) / 2000},
        )
    phone.wait_for_dice()
    ((velocity_x, velocity_y),) = throw_velocities
    assert velocity_x > 0 > velocity_y


def test_approved_phone_enters_real_dice(harness, browser):
    harness.start_game(build_setup("Åsa", real_dice=True))
    host = harness.phone_host
    phone = ChromiumPhone(browser, harness).open_page(f"http://{host.endpoint}")
    phone.wait_for_text("Waiting for a yes")
    host.approve_phone(host.pending_phones[0])
    phone.tap_button("Åsa")
    for key_label in ("Give the faces of the dice", "6", "6", "1", "Rub out", "6", "5", "5", "2"):
        phone.tap_button(key_label)
    phone.wait_for_dice()
    phone.tap_button("Åsa, Full House: open, 28, Gold star: ready to write")
    phone.wait_for_text("How many rolls did it take?")
    phone.tap_button("1")
    phone.wait_for_text("You wrote 28 in Full House.")
    phone.tap_button("Åsa, Fours: open")
    phone.tap_button("2")
    phone.tap_button("12")
    phone.wait_for_text("You wrote 12 in Fours.")
    assert (harness.game.state.scorecard.points_by_row, harness.game.state.rolls_left) == (
        {"full_house": 28, "fours": 12},
        6,
    )
    host.stop_hosting()
    phone.wait_for_text("Phones are no longer invited.")
    assert phone.errors == []


_FIND_LAYOUT_ERRORS_SCRIPT = """() => [...document.querySelectorAll("button, h1, .name, #note")].filter((each) => {
    const box = each.getBoundingClientRect();
    const isSmall = each.tagName === "BUTTON" && Math.min(box.width, box.height) < 39.5;
    const isNameless = each.tagName === "BUTTON" && !(each.ariaLabel || each.textContent);
    const spills = each.scrollWidth > each.clientWidth + 1 || box.left < 0 || box.right > innerWidth;
    const isOutOfReach = each.closest("#play") && box.bottom > innerHeight + 1;
    return box.width && (isSmall || isNameless || spills || isOutOfReach);
}).map((each) => each.outerHTML)"""


def test_layout_fits_in_every_language_in_portrait_and_landscape(harness, browser):
    harness.start_game(build_setup("WWWWWWWWWWWWWWWWWWWW", *"ABCDEFG"))
    harness.roll_dice()
    harness.preferences.update_settings(hints="coach")
    for language in ("ja", *(code.replace("nb", "nn-NO") for code in i18n.LANGUAGES if code != "en")):
        phone = ChromiumPhone(browser, harness, language, size=(320, 568)).open_page()
        phone.wait_until(phone.find_button("WWWWWWWWWWWWWWWWWWWW").is_visible)
        assert phone.page.evaluate(_FIND_LAYOUT_ERRORS_SCRIPT) == []
        phone.tap_button("WWWWWWWWWWWWWWWWWWWW")
        phone.wait_until(phone.page.locator(".hint").is_visible)
        assert phone.page.get_attribute("html", "lang") == {"nn-NO": "nb", "ja": "en"}.get(language, language)
        for width, height in ((320, 568), (568, 320), (844, 390)):
            phone.page.set_viewport_size({"width": width, "height": height})
            assert phone.page.evaluate(_FIND_LAYOUT_ERRORS_SCRIPT) == [], (language, width)
        harness.game.seats.reclaim_seat(harness.game.current_snapshot.current_player.person)
        phone.context.close()


def send_double_tap(phone, button_name):
    """Click twice at one position, with event timestamps 150 ms apart regardless of machine speed."""
    button = phone.find_button(button_name, disabled=False)
    phone.wait_until(button.is_visible)
    button.scroll_into_view_if_needed()
    time.sleep(DOUBLE_TAP_S)
    button_box = button.bounding_box()
    mouse_parameters = {
        "x": button_box["x"] + button_box["width"] / 2,
        "y": button_box["y"] + button_box["height"] / 2,
        "button": "left",
        "clickCount": 1,
    }
    devtools_session, start_time_s = phone.context.new_cdp_session(phone.page), time.time()
    for delay_s in (0, 0.15):
        for event_type in ("mousePressed", "mouseReleased"):
            devtools_session.send(
                "Input.dispatchMouseEvent",
                {"type": event_type, "timestamp": start_time_s + delay_s, **mouse_parameters},
            )
        phone.harness.wait_seconds(0.5)
    time.sleep(DOUBLE_TAP_S)


def test_double_tap_acts_once_and_buttons_do_not_move(harness, browser):
    harness.start_game(build_setup("Åsa", real_dice=True))
    harness.game.dispatch_command(ManualScore("ones", 3))
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    dialog = phone.page.get_by_role("dialog")
    send_double_tap(phone, "Åsa, Chance: open")
    assert "How many points?" in dialog.inner_text()
    send_double_tap(phone, "20")
    phone.wait_for_text("You wrote 20 in Chance.")
    button_boxes = [phone.find_button(name).bounding_box() for name in ("Undo", "Menu")]
    send_double_tap(phone, "Undo")
    phone.wait_for_text("You wrote 3 in Ones.")
    assert harness.game.state.scorecard.points_by_row == {"ones": 3}
    assert [phone.find_button(name).bounding_box() for name in ("Undo", "Menu")] == button_boxes


def test_removed_phone_hides_game(harness, browser):
    harness.phone_host.start_hosting(Endpoint("127.0.0.2", 0))  # by the CSP standard, only 'self' allows this address
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.wait_for_text("Your turn!")
    harness.phone_host.remove_phone(harness.phone_host.phones[0])
    phone.wait_for_text("has sent this phone away")
    assert (phone.page.get_by_text("Your turn!").is_visible(), phone.errors) == (False, [])


def test_connection_failure_is_reported_and_retried_only_while_visible(harness, browser):
    phone = ChromiumPhone(browser, harness, "sv-FI")
    phone.context.add_init_script("""
        window.tries = 0;
        window.WebSocket = class { constructor() { tries += 1; queueMicrotask(() => this.onclose({})); } close() {} };
        Object.defineProperty(document, "hidden", { get: () => !window.isInSight });""")
    phone.page.clock.install()
    phone.open_page().wait_for_text("Sidan når inte spelet")
    phone.page.clock.run_for(5000)
    assert phone.page.evaluate("tries") == 1
    phone.page.evaluate("window.isInSight = true")
    phone.page.clock.run_for(1000)
    assert phone.page.evaluate("tries") > 1


def test_two_stationary_touches_do_not_throw(harness, browser):
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.wait_for_text("Swipe or tap")
    lawn_box = phone.page.locator("#lawn").bounding_box()
    touch_points = [{"x": lawn_box["x"] + x, "y": lawn_box["y"] + lawn_box["height"] / 2, "id": x} for x in (20, 70)]
    devtools_session = phone.context.new_cdp_session(phone.page)
    for event_type, event_touch_points in (
        ("touchStart", touch_points[:1]),
        ("touchStart", touch_points),
        ("touchEnd", touch_points[:1]),
        ("touchEnd", []),
    ):
        devtools_session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": event_touch_points})
    phone.find_button("Undo").dispatch_event("click")  # its response is ordered after that of any throw
    phone.wait_for_text("A row can be undone only")
    assert harness.game.log.moves == ()


def test_safe_area_inset_causes_no_scrolling(harness, browser):
    phone = ChromiumPhone(browser, harness).open_page()
    phone.context.new_cdp_session(phone.page).send("Emulation.setSafeAreaInsetsOverride", {"insets": {"bottom": 34}})
    phone.tap_button("Åsa")
    phone.wait_for_text("Your turn!")
    assert phone.page.evaluate("getComputedStyle(document.body).paddingBottom") == "34px"
    assert phone.page.evaluate("document.documentElement.scrollHeight - innerHeight") <= 0


def test_ending_review_help_and_correction_are_accessible_by_role(harness, browser):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy", real_dice=True))
    phone = ChromiumPhone(browser, harness).open_page()
    phone.tap_button("Åsa")
    phone.tap_button("Menu")
    phone.tap_button("How to play")
    phone.tap_button("Next")
    phone.wait_for_text("The bonus")
    assert phone.page.evaluate("document.activeElement.ariaLabel") == "Next"
    phone.page.keyboard.press("Escape")
    phone.wait_until(phone.page.get_by_role("dialog").is_hidden)
    finish_game(harness.game)
    phone.tap_button("Close")
    phone.tap_button(re.compile("^Åsa, Chance"))
    phone.tap_button("29")
    phone.wait_until(phone.page.locator("td.corrected").is_visible)
    phone.tap_button("Final score")
    phone.tap_button("Review")
    phone.tap_button(re.compile("^Turn .* Played"))
    phone.tap_button("Show me")
    phone.wait_until(lambda: "Best: " in phone.page.get_by_role("dialog").get_by_role("status").inner_text())
    assert (harness.game.state.scorecards[0].points_by_row["chance"], phone.errors) == (29, [])


def test_dialog_fully_occludes_score_sheet(harness, browser):
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    harness.game.dispatch_command(ManualScore("fives", 10))
    phone = ChromiumPhone(browser, harness, size=(360, 720)).open_page()
    phone.tap_button("Åsa")
    phone.tap_button(re.compile("^Åsa, Fives"))
    phone.wait_for_text("What should it be?")
    dialog_box = phone.page.locator("#dialog .board").bounding_box()
    clip_rect = {
        "x": dialog_box["x"] + 3,
        "y": dialog_box["y"] + 20,
        "width": dialog_box["width"] - 6,
        "height": dialog_box["height"] - 40,
    }
    expected_screenshot = phone.page.screenshot(clip=clip_rect)
    phone.page.locator("#game").evaluate("(table) => (table.style.opacity = 0)")
    assert phone.page.screenshot(clip=clip_rect) == expected_screenshot


_RENDER_PAGE_SCRIPT = """async (json) => {
    const { showPage } = await import("/pages.js");
    showPage(null, () => {});
    showPage({ page_id: 1, depth: 1, scroll_request: [0, ""], content: JSON.parse(json) }, () => {});
    const dialog = document.getElementById("dialog");
    const spilling = [...dialog.querySelectorAll("button, p, h2, h3, svg")].filter((each) => {
        const box = each.getBoundingClientRect();
        const isSmall = each.tagName === "BUTTON" && Math.min(box.width, box.height) < 34;
        const isExempt = each.closest(".sheet, .speech_only, .visually-hidden");
        return !isExempt && (isSmall || box.left < 0 || box.right > innerWidth);
    });
    return [[...dialog.querySelectorAll("[data-id]")].map((each) => each.dataset.id), spilling.map((x) => x.outerHTML)];
}"""


@pytest.mark.parametrize("language", ["en", "de", "fi"])
def test_every_page_renders_within_narrow_viewport(harness, browser, tmp_path, language):
    phone = ChromiumPhone(browser, harness, size=(320, 568)).open_page()
    phone.wait_for_text("Who is playing?")
    i18n.set_language(language)
    with open_page_driver(tmp_path / "pages") as page_driver:
        for page_name in visit_all_pages(page_driver):
            page = page_driver.page
            rendered_ids, layout_errors = phone.page.evaluate(_RENDER_PAGE_SCRIPT, encode_json(page))
            expected_controls = [
                control for control in iter_controls(page) if control.action and control.role is not ControlRole.KEY
            ]
            is_text_input = isinstance(page_driver.route, TextInputRoute)
            expected_ids = [
                control.id
                for control in expected_controls
                if not (control.id.startswith("point ") or (is_text_input and control.id == "done"))
            ]
            assert (sorted(rendered_ids), layout_errors) == (sorted(expected_ids), []), page_name
    assert phone.errors == []
