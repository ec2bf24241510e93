"""Slow tests of abrupt tab termination, and of Firefox and WebKit. `.ci/run` excludes them."""

import json
import os
import random
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.support.browser_tab import DISABLE_WEBGL_SCRIPT, BrowserTab
from tests.support.play_screen import FIND_HIDDEN_PARTS_SCRIPT, PHONE_SIZES
from tests.support.polling import LONG_TIMEOUT_S, wait_until
from tools.web_driver import CHROMIUM_FLAGS, CHROMIUM_PATH

pytestmark = pytest.mark.slow
AUTOPLAY_SCRIPT = Path(__file__).with_name("autoplay.js").read_text(encoding="utf-8")
KILL_COUNT = 100
WEBKIT_PATH = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)


def run_autoplay(tab, duration_s):
    """Run the autoplay script in `tab` and return the list of display states after `duration_s`.

    Further states are appended to the list until the page is closed.
    """
    display_states = []
    tab.page.on("console", lambda message: message.type == "info" and display_states.append(json.loads(message.text)))
    tab.page.evaluate(
        f"() => {{ {AUTOPLAY_SCRIPT}; startAutoplay(document, (view) => console.info(JSON.stringify(view))) }}"
    )
    tab.page.wait_for_timeout(duration_s * 1000)
    return display_states


def iter_browser_processes(profile_directory):
    """Yield the pid and command line of each process that uses `profile_directory`: this test's browser only."""
    for cmdline_path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):  # the process has exited
            if f"--user-data-dir={profile_directory}".encode() in (command_line := cmdline_path.read_bytes()):
                yield int(cmdline_path.parent.name), command_line


def terminate_tab(tab, termination_method, profile_directory):
    """Close, freeze or kill `tab` according to `termination_method`.

    Return whether the browser that uses `profile_directory` is still running.
    """
    if termination_method == "closed":
        tab.page.close()
        return True
    if termination_method == "frozen":  # it stays frozen while the next tab continues the game
        tab.context.new_cdp_session(tab.page).send("Page.setWebLifecycleState", {"state": "frozen"})
        return True
    target_pids = [
        pid
        for pid, command_line in iter_browser_processes(profile_directory)
        if termination_method != "tab killed" or b"--type=renderer" in command_line
    ]
    assert target_pids
    for pid in target_pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    # Wait for the crash event: a tab opened before it would be assigned one of the killed processes.
    with suppress(Error):
        tab.page.wait_for_event("crash")
    return termination_method == "tab killed"


def test_closed_frozen_or_killed_tab_keeps_all_displayed_moves(web_server, tmp_path):
    rng = random.Random(1)
    profile_directory = tmp_path / "profile"
    context, display_states, scored_row_count = None, [], 0
    with sync_playwright() as playwright:
        for kill_index in range(KILL_COUNT + 1):
            launch_options = {
                "executable_path": CHROMIUM_PATH,
                "args": CHROMIUM_FLAGS,
                "locale": "en-GB",
                "service_workers": "block",
            }
            context = context or playwright.chromium.launch_persistent_context(profile_directory, **launch_options)
            previous_pages = list(context.pages)
            tab = BrowserTab(context, web_server)
            tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
            restored_display = tab.open_app().read_display()
            if display_states:
                last_display = display_states[-1]
                assert last_display["card"].items() <= restored_display["card"].items(), kill_index
                if last_display["card"] == restored_display["card"]:
                    additional_roll_count = last_display["rollsLeft"] - int(restored_display["status"][1].split()[0])
                    assert additional_roll_count > 0 or (
                        not additional_roll_count and last_display["dice"] in ("", restored_display["dice"])
                    ), kill_index
                scored_row_count += len(restored_display["card"]) - len(display_states[0]["card"])
            for page in previous_pages:
                with suppress(Error):
                    page.close()
            if len(restored_display["card"]) > 12:  # restart early, so that no game finishes between two checks
                tab.press_controls("menu", "new game", "start")
                tab.expect_text("Round 1 of 20")
            display_states = run_autoplay(tab, rng.uniform(0.1, 1.5))
            assert not any(display["errorText"] for display in display_states)
            if not terminate_tab(
                tab, ("closed", "frozen", "tab killed", "browser killed")[kill_index % 4], profile_directory
            ):
                with suppress(Error):
                    context.close()
                context = None
    assert scored_row_count > KILL_COUNT / 2


# These engines have no driver: a same-origin page plays the game in an iframe and reports through a GET request.
_HARNESS_HTML = """<!doctype html><meta charset="utf-8"><iframe width="800" height="600"></iframe><script>
%s
const frame = document.querySelector("iframe");
const report = (result) => fetch("/result?" + encodeURIComponent(JSON.stringify(result)));
let beforeReload, afterReload, isReported;
frame.onload = () => {
  const page = frame.contentDocument;
  const timer = startAutoplay(page, (shown) => {
    if (shown.errorText && !isReported) isReported = report({ errorText: shown.errorText });
    if (beforeReload && beforeReload !== shown.card && page !== window.firstPage) afterReload ??= shown.card;
    if (!beforeReload && Object.keys(shown.card).length === 5) {
      [beforeReload, window.firstPage] = [shown.card, page];
      clearInterval(timer);
      frame.contentWindow.location.reload();
    }
    if (page.querySelector("#dialog [data-id=steps]") && !isReported) {
      const hasDice = Boolean(page.querySelector(".has-renderer"));
      isReported = report({ beforeReload, afterReload, card: shown.card, hasDice });
    }
  });
  setInterval(() => page.querySelector("#dialog [data-id=review]")?.click(), 600);
};
frame.src = "%s";
</script>"""
_LAYOUT_HARNESS_HTML = """<!doctype html><iframe src="%s"></iframe><script type="module">
const frame = document.querySelector("iframe");
const findElement = (selector) => frame.contentDocument.querySelector(selector);
const waitForFrame = () => new Promise(requestAnimationFrame);
const createFinder = (document, innerWidth, innerHeight) => %s;
while (!findElement("#card .line")) await waitForFrame();
findElement("#roll").click();
while (!findElement("#dice-read").textContent) await waitForFrame();
const hiddenPartsBySize = [];
for (const [width, height] of %s) {
  Object.assign(frame, { width, height });
  for (let count = 0; count < 5; count++) await waitForFrame();
  hiddenPartsBySize.push(createFinder(frame.contentDocument, width, height)("#game"));
}
fetch("/result?" + encodeURIComponent(JSON.stringify(hiddenPartsBySize)));
</script>"""
_FIREFOX_PROXY_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
}


def run_harness(web_server, tmp_path, engine, html):
    """Open `html` in `engine`, and return the result that it reports."""
    executable = shutil.which("firefox-esr") if engine == "firefox" else WEBKIT_PATH
    if not executable:
        pytest.skip(f"{engine} isn't installed")
    (web_server.directory / "harness.html").write_text(html, encoding="utf-8")
    # Proxy Firefox's background requests to the test server, which rejects them.
    firefox_preferences = _FIREFOX_PROXY_PREFERENCES | dict.fromkeys(
        ("network.proxy.http_port", "network.proxy.ssl_port"), web_server.server_port
    )
    (tmp_path / "user.js").write_text(
        "".join(f"user_pref({json.dumps(list(preference))[1:-1]});" for preference in firefox_preferences.items())
    )
    browser_flags = ["--no-remote", "--profile", tmp_path] if engine == "firefox" else []
    command = ["xvfb-run", "-a", executable, *browser_flags, f"{web_server.origin}/harness.html"]
    environment = os.environ | {"HOME": str(tmp_path)}

    def list_report_paths():
        return [path for path in web_server.requested_paths if path.startswith("/result?")]

    with subprocess.Popen(command, env=environment, start_new_session=True) as browser_process:
        try:
            wait_until(lambda: list_report_paths() or browser_process.poll() is not None, LONG_TIMEOUT_S)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(browser_process.pid, signal.SIGTERM)
    return json.loads(unquote(list_report_paths()[0].partition("?")[2]))


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_firefox_and_webkit_fit_play_screen_on_phones(web_server, tmp_path, engine):
    html = _LAYOUT_HARNESS_HTML % (web_server.app_url, FIND_HIDDEN_PARTS_SCRIPT, json.dumps(PHONE_SIZES))
    assert run_harness(web_server, tmp_path, engine, html) == [[]] * len(PHONE_SIZES)


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_firefox_and_webkit_play_full_game_with_reload_and_review(web_server, tmp_path, engine):
    autoplay_report = run_harness(web_server, tmp_path, engine, _HARNESS_HTML % (AUTOPLAY_SCRIPT, web_server.app_url))
    print(engine, autoplay_report)
    assert (
        autoplay_report["beforeReload"].items()
        <= autoplay_report["afterReload"].items()
        < autoplay_report["card"].items()
    )
    assert (len(autoplay_report["card"]), autoplay_report["hasDice"]) == (20, True)
