"""Chromium tests of starting Python from a cached memory snapshot. Run by `.ci/run`."""

import pytest

from tests.support.browser_tab import DISABLE_WEBGL_SCRIPT

pytestmark = pytest.mark.slow
_LIST_SNAPSHOTS_SCRIPT = "caches.open('maxiyatzy runtime').then((cache) => cache.keys()).then((keys) => keys.length)"
_DELETE_SAVE_SCRIPT = "new Promise((resolve) => (indexedDB.deleteDatabase('maxiyatzy').onsuccess = resolve))"
_CORRUPT_SNAPSHOT_SCRIPT = """caches.open("maxiyatzy runtime").then(
  async (cache) => cache.put((await cache.keys())[0], new Response(new Uint8Array(100))))"""


def test_starts_from_one_snapshot_share_no_dice_and_corrupt_snapshot_is_discarded(open_tab):
    tab = open_tab()
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
    tab.open_app().wait_until(lambda: tab.page.evaluate(_LIST_SNAPSHOTS_SCRIPT))
    rolls_by_start = []
    for _ in range(2):
        tab.open_blank_page().page.evaluate(_DELETE_SAVE_SCRIPT)
        tab.open_app()
        rolls_by_start.append([tab.roll_dice() for _ in range(3)])
    assert rolls_by_start[0] != rolls_by_start[1]
    tab.press_controls("hint", "confirm")
    tab.page.wait_for_selector("#note.hint")

    tab.open_blank_page().page.evaluate(_CORRUPT_SNAPSHOT_SCRIPT)
    tab.page.goto(tab.web_server.app_url)
    tab.expect_text("Something went wrong")
    tab.errors.clear()
    with tab.page.expect_event("load"):
        tab.click_element("#retry")
    assert tab.wait_for_startup().read_display()["dice"] == rolls_by_start[1][-1]
