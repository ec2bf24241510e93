"""Playwright driver for the browser app in one Chromium tab."""

import math
from functools import cached_property

from playwright.sync_api import expect

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import TIMEOUT_S, wait_until
from tools.web_driver import store_save_file

WEB_BUILD_DIRECTORY = ROOT_DIRECTORY / "dist" / "web"
DOUBLE_TAP_MS = 450
DISABLE_WEBGL_SCRIPT = "HTMLCanvasElement.prototype.getContext = () => null;"
_READ_DISPLAY_SCRIPT = """() => ({
  status: [...document.querySelectorAll("#headline, #rolls")].map((each) => each.textContent),
  dice: document.querySelector("#dice-read").textContent,
  card: Object.fromEntries([...document.querySelectorAll("#card button[data-state=written]")].map(
    (row) => [row.dataset.line, Number(row.lastChild.textContent)])),
})"""

expect.set_options(timeout=TIMEOUT_S * 1000)


class BrowserTab:
    """One tab of the browser app. Records page errors in `errors` and requested URLs in `requests`."""

    def __init__(self, context, web_server):
        self.context, self.web_server = context, web_server
        context.set_default_timeout(TIMEOUT_S * 1000)
        self.page = context.new_page()
        self.errors, self.requests = [], []
        self._last_tap_point = (-math.inf, 0)
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", self._handle_console_message)
        context.on("request", lambda request: self.requests.append(request.url))

    @cached_property
    def devtools(self):
        return self.context.new_cdp_session(self.page)

    def open_blank_page(self):
        """Navigate to an empty page on the app's origin."""
        self.page.goto(f"{self.web_server.origin}/blank.html")
        return self

    def set_storage_quota(self, quota_bytes):
        """Set the origin's storage quota to `quota_bytes`; None removes the override."""
        quota_options = {"quotaSize": quota_bytes} if quota_bytes else {}
        self.devtools.send("Storage.overrideQuotaForOrigin", {"origin": self.web_server.origin, **quota_options})

    def wait_for_service_worker(self):
        self.wait_until(lambda: self.page.evaluate("Boolean(navigator.serviceWorker.controller)"))

    def install_save(self, save_path):
        """Write `save_path` to IndexedDB in the released storage layout, which every later version must open."""
        self.open_blank_page()
        store_save_file(self.page, save_path)
        return self

    def open_app(self, fragment=""):
        self.page.goto(self.web_server.app_url + fragment)
        return self.wait_for_startup()

    def reload_app(self):
        self.page.reload()
        return self.wait_for_startup()

    def wait_for_startup(self):
        self.page.wait_for_selector(
            "html:not([data-cached-state]) :is(#card .line, #sheet tr):visible", state="attached"
        )
        return self

    def wait_until(self, condition):
        """Poll `condition` until it is truthy, dispatching the page's events between polls."""
        return wait_until(
            condition,
            poll=lambda: self.page.wait_for_timeout(25),
            describe=lambda: f"display={self.read_display()}, errors={self.errors}",
        )

    def read_display(self):
        return self.page.evaluate(_READ_DISPLAY_SCRIPT)

    def expect_text(self, expected_text):
        expect(self.page.get_by_text(expected_text).locator("visible=true").first).to_be_visible()

    def click_element(self, selector):
        """Wait `DOUBLE_TAP_MS`, then click the first element that matches `selector`."""
        self.page.wait_for_timeout(DOUBLE_TAP_MS)
        self.page.locator(selector).first.click()

    def tap_element(self, locator):
        """Tap `locator`, after `DOUBLE_TAP_MS` if it is so near the previous tap that the app would ignore it."""
        expect(locator).to_be_visible()
        box = locator.bounding_box()
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if math.dist(point, self._last_tap_point) < 32:
            self.page.wait_for_timeout(DOUBLE_TAP_MS)
        self._last_tap_point = point
        self.page.touchscreen.tap(*point)

    def press_controls(self, *control_ids):
        for control_id in control_ids:
            self.click_element(
                f"#{control_id}" if control_id in ("menu", "close", "hint") else f'#dialog [data-id="{control_id}"]'
            )

    def roll_dice(self):
        previous_status = self.read_display()["status"]
        self.click_element("#roll")
        return self.wait_until(
            lambda: (display := self.read_display())["status"] != previous_status and display["dice"]
        )

    def shake_device(self, peak_count):
        script = """(peakCount) => { for (let index = 0; index < peakCount; index++) dispatchEvent(
            new DeviceMotionEvent("devicemotion", { acceleration: { x: index % 2 ? 15 : -15, y: 0, z: 0 } })); }"""
        self.page.evaluate(script, peak_count)

    def score_row(self, row_id):
        """Score `row_id`, clicking again if the app requires confirmation (a zero or a likely mistake)."""
        selector = f'#card button[data-line="{row_id}"]'
        self.click_element(selector)
        self.page.wait_for_selector(f"{selector}:is([data-state=written], .unconfirmed)", state="attached")
        if row_id not in self.read_display()["card"]:
            self.click_element(selector)
        self.wait_until(lambda: row_id in self.read_display()["card"])

    def _handle_console_message(self, message):
        if ("Error" in message.text and "WebGL" not in message.text) or "Content Security" in message.text:
            self.errors.append(message.text)
