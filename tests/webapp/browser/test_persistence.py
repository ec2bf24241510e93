"""Chromium tests of save persistence with concurrent tabs, storage failures and version updates.

`.ci/run` runs them.
"""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.app_harness import list_saved_games
from tests.support.browser_tab import BrowserTab
from tools.build import web

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("receives_broadcast", [True, False], ids=["awake", "frozen"])
def test_second_tab_acquires_storage_and_first_tab_cannot_write(open_tab, web_server, receives_broadcast):
    first_tab = open_tab()
    if not receives_broadcast:
        first_tab.page.add_init_script("Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} })")
    first_tab.open_app().roll_dice()
    second_tab = BrowserTab(first_tab.context, web_server).open_app()
    assert second_tab.read_display() == first_tab.read_display()
    second_tab.score_row("chance")
    first_tab.page.locator("#roll").dispatch_event("click")
    first_tab.expect_text("The game is open in another tab.")
    assert first_tab.read_display()["status"] == ["Round 1 of 20", "2 rolls left"]
    expected_display = second_tab.read_display()
    first_tab.click_element("#retry") if receives_broadcast else first_tab.page.evaluate("location.hash = 'a link'")
    second_tab.expect_text("The game is open in another tab.")
    first_tab.expect_text("Round 2 of 20")
    assert first_tab.read_display() == expected_display


def test_full_storage_shows_warning_allows_export_and_recovers(open_tab, tmp_path):
    tab = open_tab()
    tab.open_blank_page().set_storage_quota(20_000)
    tab.open_app().roll_dice()
    tab.score_row("chance")
    tab.expect_text("Not saving")
    tab.expect_text("storage is full")
    tab.click_element("#export")
    with tab.page.expect_download() as download:
        tab.press_controls("export")
    download.value.save_as(tmp_path / "exported" / "maxiyatzy.db")
    assert list_saved_games(tmp_path / "exported")[0]["players"][0]["card"] == tab.read_display()["card"]
    tab.set_storage_quota(None)
    expect(tab.page.locator("#not-saving")).to_be_empty()
    tab.press_controls("close", "menu")
    tab.expect_text("may clear your games")
    assert list(tab.reload_app().read_display()["card"]) == ["chance"]


def test_tab_with_unsaved_games_keeps_them_when_second_tab_opens(open_tab, web_server):
    first_tab = open_tab()
    first_tab.open_blank_page().set_storage_quota(20_000)
    first_tab.open_app().roll_dice()
    first_tab.score_row("chance")
    second_tab = BrowserTab(first_tab.context, web_server).open_app()
    second_tab.roll_dice()
    second_tab.score_row("twos")
    first_tab.set_storage_quota(None)
    # The tab that retries first acquires the storage; the other can still export.
    first_tab.wait_until(
        lambda: sum(tab.page.get_by_text("doesn’t let the game save").count() for tab in (first_tab, second_tab)) == 1
    )
    for tab in (first_tab, second_tab):
        tab.roll_dice()
    assert [list(tab.read_display()["card"]) for tab in (first_tab, second_tab)] == [["chance"], ["twos"]]


def test_save_loads_with_full_storage_and_is_rewritten_after_clearing(open_tab, web_server):
    tab = open_tab().open_app()
    tab.roll_dice()
    tab.score_row("chance")
    tab.set_storage_quota(1)
    assert list(tab.reload_app().read_display()["card"]) == ["chance"]
    tab.set_storage_quota(None)
    tab.devtools.send("Storage.clearDataForOrigin", {"origin": web_server.origin, "storageTypes": "indexeddb"})
    tab.roll_dice()
    expect(tab.page.locator("#not-saving")).to_be_empty()
    expected_display = tab.read_display()
    assert tab.reload_app().read_display() == expected_display


def test_unopenable_database_shows_warning_and_game_continues(open_tab):
    tab = open_tab()
    tab.open_blank_page()
    tab.page.evaluate("new Promise((done) => (indexedDB.open('maxiyatzy', 99).onsuccess = done))")
    tab.open_app().roll_dice()
    tab.expect_text("Not saving")
    tab.expect_text("doesn’t let the game save")


def publish_new_version(tab, tmp_path):
    """Publish a second version and wait until `tab` has fetched it. Return the old and new version names."""
    site_directory = tab.web_server.directory / "pelit ä"
    (old_version,) = (path.name for path in site_directory.glob("v*"))
    shutil.copytree(site_directory / old_version, tmp_path / "next")
    shutil.copytree(site_directory / "licences", tmp_path / "next" / "licences")
    (tmp_path / "next" / "news.txt").write_text("")
    web.publish_version(tmp_path / "next", site_directory)
    (new_version,) = (path.name for path in site_directory.glob("v*"))
    tab.page.evaluate("navigator.serviceWorker.ready.then((registration) => void registration.update())")
    tab.wait_until(lambda: tab.page.evaluate("navigator.serviceWorker.ready.then(({ waiting }) => Boolean(waiting))"))
    return old_version, new_version


@pytest.mark.parametrize("visit", ["first", "later"])
def test_new_version_activates_between_games_and_loads_save(open_tab, web_server, tmp_path, visit):
    web_server.redirects_directories = True
    tab = open_tab(service_workers="allow").open_app()
    tab.wait_for_service_worker()
    if visit == "later":  # the first tab stays open on a game with no moves
        tab = BrowserTab(tab.context, web_server).open_app()
    tab.roll_dice()
    tab.score_row("chance")
    old_version, new_version = publish_new_version(tab, tmp_path)
    (tab.reload_app() if visit == "later" else tab).roll_dice()
    assert old_version in tab.page.content()
    with tab.page.expect_event("load"):
        tab.press_controls("menu", "new game", "start")
    tab.requests.clear()
    tab.wait_for_startup().press_controls("menu", "new game", "waiting")
    tab.expect_text("Turn 2 · Maxi Yatzy")
    assert new_version in tab.page.content()
    assert not [url for url in tab.requests if old_version in url]
    cache_names = tab.page.evaluate("caches.keys()")
    assert [name.split()[-1] for name in cache_names if name.startswith(web_server.origin)] == [new_version]
