"""Chromium tests of the web build on simulated phones."""

import re

import pytest
from playwright.sync_api import expect

from maxiyatzy.rules.game_log import Player
from tests.support.app_harness import finish_game
from tests.support.browser_tab import DISABLE_WEBGL_SCRIPT
from tests.support.desktop_session import create_challenge_token, create_desktop_session
from tests.support.play_screen import PHONE_SIZES, find_hidden_parts, read_control_positions

pytestmark = pytest.mark.slow
PHONE_OPTIONS = {"has_touch": True, "is_mobile": True}
# WebKit allows these calls only during a click. `calls` records whether each one was made during one.
_RECORD_GESTURE_CALLS_SCRIPT = """
window.calls = [];
const record = (name, result) => async () => (calls.push([name, window.event?.type === "click"]), result?.());
navigator.clipboard.writeText = record("copy");
navigator.clipboard.readText = record("paste", () => window.clipboardText);
navigator.share = record("share");
navigator.canShare = () => true;
HTMLInputElement.prototype.click = record("pick file");
DeviceMotionEvent.requestPermission = record("motion");
"""


def open_phone(open_tab, save_directory=None, init_script="", fragment="", **context_options):
    tab = open_tab(PHONE_SIZES[0], **PHONE_OPTIONS, **context_options)
    if save_directory:
        tab.install_save(save_directory / "maxiyatzy.db")
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT + init_script)
    return tab.open_app(fragment)


def test_restricted_apis_are_called_during_click_and_export_is_shared(open_tab, tmp_path):
    finish_game(create_desktop_session(tmp_path, "short").game)
    tab = open_phone(open_tab, tmp_path, _RECORD_GESTURE_CALLS_SCRIPT)
    tab.press_controls("menu", "records", "tab past", "past 0", "challenge", "copy", "close", "close", "close")
    tab.press_controls("settings", "tab device", "shake True", "transfer", "choose", "export")
    tab.click_element("#share-file")
    expect(tab.page.locator("#error-banner")).to_be_hidden()
    assert tab.page.evaluate("calls") == [[name, True] for name in ("copy", "motion", "pick file", "share")]


def test_copy_button_reports_success_only_if_the_browser_allows_the_copy(open_tab):
    tab = open_phone(open_tab, None, "navigator.clipboard.writeText = async () => window.allowCopy();")
    tab.press_controls("menu", "new game", "code", "send dice")
    copy_button = tab.page.locator('[data-id="copy"]')
    tab.tap_element(copy_button)
    expect(tab.page.locator("#manual-copy")).to_have_value(re.compile("MXYZ3"))
    tab.click_element("#retry")
    expect(copy_button).to_have_text("Copy message")
    tab.page.evaluate("window.allowCopy = () => {}")
    tab.tap_element(copy_button)
    expect(copy_button).to_have_text("Copied")


def test_link_is_copied_in_safari_and_pasted_in_installed_app(open_tab, web_server, tmp_path):
    fragment = f"#{create_challenge_token(tmp_path)}"
    safari_tab = open_phone(
        open_tab, None, "navigator.standalone = false;", fragment, permissions=["clipboard-read", "clipboard-write"]
    )
    safari_tab.click_element("#copy-link")
    link = safari_tab.wait_until(lambda: safari_tab.page.evaluate("navigator.clipboard.readText()"))
    assert link == web_server.app_url + fragment
    installed_script = """const matchQuery = matchMedia;
        window.matchMedia = (query) => matchQuery(query.includes("standalone") ? "all" : query);"""
    installed_tab = open_phone(open_tab, None, _RECORD_GESTURE_CALLS_SCRIPT + installed_script)
    installed_tab.press_controls("menu", "paste link")
    expect(installed_tab.page.locator("#error-banner")).to_contain_text("link")
    installed_tab.click_element("#retry")
    installed_tab.page.evaluate("(link) => (window.clipboardText = link)", link)
    installed_tab.press_controls("paste link")
    installed_tab.expect_text("Åsa")
    assert installed_tab.page.evaluate("calls") == [["paste", True]] * 2


def test_offline_copy_is_fetched_when_network_returns(open_tab, web_server):
    web_server.blocked_path_parts = ("yatzy.npz",)
    tab = open_phone(open_tab, service_workers="allow")
    tab.press_controls("menu", "settings", "tab device")
    tab.wait_until(lambda: any("yatzy.npz" in path for path in web_server.requested_paths))
    tab.expect_text("still needs the internet")
    web_server.blocked_path_parts = ()
    ready_text = tab.page.locator("#dialog-body").get_by_text("ready to play without the internet")
    tab.wait_until(lambda: tab.page.evaluate("dispatchEvent(new Event('online'))") and ready_text.is_visible())
    web_server.blocked_path_parts = ("/",)
    tab.context.set_offline(True)
    assert tab.reload_app().roll_dice()


def test_screen_stays_awake_during_game_and_disabled_shake_does_not_throw(open_tab, tmp_path):
    create_desktop_session(tmp_path, shake=False)
    wake_lock_script = """window.lockCount = 0;
        navigator.wakeLock.request = async () => (lockCount++, { release: () => lockCount-- });"""
    tab = open_phone(open_tab, tmp_path, wake_lock_script)
    assert tab.page.evaluate("lockCount") == 0
    tab.shake_device(8)
    tab.page.wait_for_timeout(1000)
    assert tab.read_display()["status"][1] == "3 rolls left"
    tab.page.clock.install()
    tab.roll_dice()
    assert tab.page.evaluate("[lockCount, document.body.matches('.animated')]") == [1, True]
    tab.page.clock.fast_forward("11:00")
    assert tab.page.evaluate("[lockCount, document.body.matches('.animated')]") == [0, False]


def test_wrong_tap_in_tutorial_moves_nothing(open_tab):
    tab = open_phone(open_tab)
    expected_positions = read_control_positions(tab.page)
    tab.click_element("#tutorial-button")
    tab.roll_dice()
    tab.page.wait_for_timeout(500)
    tab.page.tap("[data-line=chance] .name", force=True)
    tab.page.wait_for_selector("#note.error")
    assert (read_control_positions(tab.page), find_hidden_parts(tab.page)) == (expected_positions, [])


@pytest.mark.parametrize("size", PHONE_SIZES)
@pytest.mark.parametrize("players", [(Player("Åsa"),), (Player("Åsa"), Player("", bot="easy"), Player("Bo"))])
def test_whole_game_is_played_by_touch_without_scrolling(open_tab, tmp_path, size, players):
    session = create_desktop_session(tmp_path, players=players, speed="reduced")
    session.game.lifecycle.start_game(session.game.current_snapshot.setup)
    tab = open_tab(size, **PHONE_OPTIONS).install_save(tmp_path / "maxiyatzy.db").open_app()
    page = tab.page

    def tap_element(selector):
        page.wait_for_timeout(450)
        page.locator(selector).first.tap()

    for _ in range(20 * sum(not player.bot for player in players)):
        tap_element("#roll")
        tap_element("#tray button:not([aria-disabled=true])")
        page.wait_for_selector("#tray .on")
        assert find_hidden_parts(page) == []
        row_selector = "#card button:is([data-state=offer], [data-state=zero]) .name"
        tap_element(row_selector)
        page.wait_for_selector(".unconfirmed, #tray:not(:has(.on))", state="attached")
        if page.locator(".unconfirmed").count():
            tap_element(row_selector)
    page.wait_for_selector("#dialog [data-id=review]")
    assert len(tab.read_display()["card"]) == 20
