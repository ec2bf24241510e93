"""Chromium emulating a phone that connects to a headless app. The test's thread drives both."""

import time

import pytest

from maxiyatzy.webapp.phone.addresses import Endpoint
from tests.support.polling import LONG_TIMEOUT_S, wait_until
from tools.web_driver import CHROMIUM_PATH

needs_chromium = pytest.mark.skipif(
    not CHROMIUM_PATH, reason="the phones' page is tested in Chromium, which isn't installed"
)
DOUBLE_TAP_S = 0.45
# Loopback is a secure context, so remove the APIs that a phone lacks over plain HTTP.
_REMOVE_SECURE_APIS_SCRIPT = """
for (const name of ["clipboard", "wakeLock", "serviceWorker", "storage", "locks"]) delete Navigator.prototype[name];
for (const name of ["DeviceMotionEvent", "DeviceOrientationEvent", "Accelerometer"]) delete window[name];
for (const name of ["subtle", "randomUUID"]) delete Crypto.prototype[name];
"""


def start_hosting(harness):
    harness.phone_host.start_hosting(Endpoint("127.0.0.1", 0))
    return harness.phone_host


def run_frames_until(harness, condition, frames_per_poll=1):
    """Step `harness` until `condition` returns a truthy value, and return it.

    The timeout is in wall-clock time, because the peer is another thread or process.
    """

    def run_frames():
        for _ in range(frames_per_poll):
            harness.run_frame(())
        time.sleep(0.001)

    return wait_until(condition, LONG_TIMEOUT_S, poll=run_frames)


class ChromiumPhone:
    """Phone page driver that locates elements by ARIA role and accessible name."""

    def __init__(self, browser, harness, language="en-GB", size=(360, 740)):
        self.harness = harness
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(locale=language, viewport=viewport, has_touch=True, is_mobile=True)
        self.context.add_init_script(_REMOVE_SECURE_APIS_SCRIPT)
        self.context.set_default_timeout(LONG_TIMEOUT_S * 1000)
        self._last_tap_time = 0
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda message: "Content Security" in message.text and self.errors.append(message.text))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open_page(self, url=None):
        self.page.goto(url or self.harness.phone_host.invitation_url)
        return self

    def wait_until(self, condition):
        return run_frames_until(self.harness, condition, frames_per_poll=12)

    def find_button(self, accessible_name, **role_options):
        dialog = self.page.get_by_role("dialog")
        return (
            (dialog if dialog.is_visible() else self.page)
            .get_by_role("button", name=accessible_name, exact=isinstance(accessible_name, str), **role_options)
            .first
        )

    def wait_for_text(self, expected_text):
        self.wait_until(self.page.get_by_text(expected_text).first.is_visible)

    def click_button(self, accessible_name):
        button = self.find_button(accessible_name, disabled=False)
        self.wait_until(button.is_visible)
        button.dispatch_event("click")

    def tap_button(self, accessible_name):
        """Tap the button `accessible_name` at least `DOUBLE_TAP_S` after the previous tap.

        The button must be unobscured.
        """
        self.wait_until(lambda: time.monotonic() > self._last_tap_time + DOUBLE_TAP_S)
        self.wait_until(lambda: self.find_button(accessible_name, disabled=False).is_visible())
        self.find_button(accessible_name, disabled=False).tap()
        self._last_tap_time = time.monotonic()

    def read_dice(self):
        return self.page.eval_on_selector_all(
            "#tray button", "all => all.map(die => [Number(die.dataset.face), die.ariaPressed === 'true'])"
        )

    def wait_for_dice(self):
        """Wait until the page displays the game's current faces and keep mask."""
        game = self.harness.game
        self.wait_until(
            lambda: (
                game.current_snapshot.visible_dice
                and sorted(self.read_dice())
                == sorted(map(list, zip(game.state.dice, game.current_snapshot.kept, strict=True)))
            )
        )
