"""Chromium tests that simulate other platforms' behaviour, and tests of the cached state and an import's progress."""

import json
import re
import subprocess

import pytest
from PIL import Image
from playwright.sync_api import expect

from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.browser_tab import WEB_BUILD_DIRECTORY, BrowserTab
from tools.build.web_python import patch_trampoline

pytestmark = pytest.mark.slow

_IPAD_USER_AGENT = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.3 Safari/605.1.15"
)
# Pyodide instantiates only its wasm-gc trampoline with exactly these two imports.
_BREAK_TRAMPOLINE_SCRIPT = """WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(target, [module, imports]) {
    if (String(Object.keys(imports?.env ?? {})) === "__indirect_function_table,memory") throw new Error("wasm-gc");
    return new target(module, imports);
  },
});"""
_LOSE_CONNECTION_SCRIPT = """() => {
  IDBDatabase.prototype.transaction = () => { throw new DOMException("Connection lost", "UnknownError"); };
}"""
_SIMULATE_IOS_AUDIO_SCRIPT = """
navigator.audioSession = { type: "auto" };
HTMLMediaElement.prototype.play = () => { throw new Error("a media element ignores the silent switch"); };
const { decodeAudioData } = BaseAudioContext.prototype;
BaseAudioContext.prototype.decodeAudioData = function (bytes) {
  const isOgg = new TextDecoder().decode(bytes.slice(0, 4)) === "OggS";
  return isOgg ? Promise.reject(new DOMException("Ogg", "EncodingError")) : decodeAudioData.call(this, bytes);
};
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (target) {
  if (this.loop) window.music = { gain: target.gain.value, duration: this.buffer.duration };
  return connect.call(this, target);
};"""
_REPLACE_IN_CACHED_STATE_SCRIPT = """([oldText, newText]) => new Promise((resolve) => {
  indexedDB.open("maxiyatzy").onsuccess = ({ target }) => {
    const store = target.result.transaction("files", "readwrite").objectStore("files");
    const key = ["records/", "state"];
    store.get(key).onsuccess = ({ target: { result } }) => {
      store.put(result.replaceAll(oldText, newText), key);
      store.transaction.oncomplete = () => resolve(result.includes(oldText));
    };
  };
})"""


def prepend_to_script(web_server, file_name, source):
    (path,) = web_server.directory.glob(f"*/v*/{file_name}")
    path.write_text(source + path.read_text(encoding="utf-8"), encoding="utf-8")


def open_with_python_suspended(tab):
    """Open the app while Pyodide's download is suspended, and return a function that resumes it."""
    routes = []

    def suspend_route(route):
        routes.append(route)

    tab.context.route("**/pyodide.asm.wasm", suspend_route)
    tab.page.goto(tab.web_server.app_url)
    tab.wait_until(lambda: routes)
    return routes[0].continue_


@pytest.fixture
def rolled_tab(open_tab):
    tab = open_tab().open_app()
    tab.roll_dice()
    return tab


def test_tap_on_cached_state_applies_when_python_starts(rolled_tab):
    expected_display = rolled_tab.read_display()
    resume_python = open_with_python_suspended(rolled_tab)
    assert rolled_tab.read_display() == expected_display
    rolled_tab.click_element("#tray button")
    resume_python()
    expect(rolled_tab.page.locator("#tray button[aria-pressed=true]")).to_have_count(1)


def test_tap_on_cached_state_of_another_position_is_discarded(rolled_tab):
    expected_display = rolled_tab.read_display()
    assert rolled_tab.open_blank_page().page.evaluate(_REPLACE_IN_CACHED_STATE_SCRIPT, ["Round 1", "Round 7"])
    resume_python = open_with_python_suspended(rolled_tab)
    rolled_tab.expect_text("Round 7")
    rolled_tab.click_element("#roll")
    resume_python()
    rolled_tab.expect_text("Round 1")
    rolled_tab.click_element("#tray button")  # its answer follows that of any released input
    expect(rolled_tab.page.locator("#tray button[aria-pressed=true]")).to_have_count(1)
    assert rolled_tab.read_display()["status"] == expected_display["status"]


def test_cached_state_of_another_build_is_not_drawn(rolled_tab):
    assert rolled_tab.open_blank_page().page.evaluate(_REPLACE_IN_CACHED_STATE_SCRIPT, ["game_worker", "other"])
    resume_python = open_with_python_suspended(rolled_tab)
    assert not rolled_tab.read_display()["dice"]
    resume_python()
    rolled_tab.wait_until(lambda: rolled_tab.read_display()["dice"])


def test_moves_survive_a_lost_indexeddb_connection(rolled_tab):
    rolled_tab.page.workers[0].evaluate(_LOSE_CONNECTION_SCRIPT)
    with rolled_tab.page.expect_event("load"):
        rolled_tab.score_row("chance")
        rolled_tab.expect_text("Not saving")
    assert list(rolled_tab.wait_for_startup().read_display()["card"]) == ["chance"]
    assert list(BrowserTab(rolled_tab.context, rolled_tab.web_server).open_app().read_display()["card"]) == ["chance"]


def test_apple_webkit_plays_without_the_wasm_gc_trampoline(open_tab, web_server):
    prepend_to_script(web_server, "pyodide.asm.js", _BREAK_TRAMPOLINE_SCRIPT)
    tab = open_tab(user_agent=_IPAD_USER_AGENT).open_app()
    tab.roll_dice()
    tab.score_row("chance")
    chromium_tab = open_tab()
    chromium_tab.page.goto(web_server.app_url)
    chromium_tab.wait_until(lambda: any("wasm-gc" in str(error) for error in chromium_tab.errors))
    chromium_tab.page.close()
    chromium_tab.errors.clear()


def test_trampoline_patch_fails_without_its_target():
    with pytest.raises(ValueError, match="0 times"):
        patch_trampoline("function renamed(){}")


@pytest.mark.parametrize("file_name", ["main.js", "game_worker.js", "pyodide.asm.js"])
def test_syntax_error_is_reported_as_an_old_browser(open_tab, web_server, file_name):
    prepend_to_script(web_server, file_name, "class Unparsable { future {} }")
    tab = open_tab()
    tab.page.goto(web_server.app_url)
    tab.expect_text(json.loads(tab.page.locator("#config").text_content())["ui_strings"]["en"]["tooOld"])
    tab.errors.clear()


def test_music_plays_through_a_gain_node_in_an_ambient_session(open_tab):
    tab = open_tab()
    tab.page.add_init_script(_SIMULATE_IOS_AUDIO_SCRIPT)
    tab.open_app().roll_dice()
    music = tab.wait_until(lambda: tab.page.evaluate("window.music"))
    assert 0 < music["gain"] < 1
    assert music["duration"] == pytest.approx(115.2, abs=0.1)
    assert tab.page.evaluate("navigator.audioSession.type") == "ambient"


def test_home_screen_icons_are_opaque():
    manifest = json.loads((WEB_BUILD_DIRECTORY / "manifest.json").read_bytes())
    (maskable_path,) = (icon["src"] for icon in manifest["icons"] if icon.get("purpose") == "maskable")
    index_html = (WEB_BUILD_DIRECTORY / "index.html").read_text(encoding="utf-8")
    (apple_path,) = re.findall(r'"apple-touch-icon" href="(.+?)"', index_html)
    for icon_path in (maskable_path, apple_path):
        assert Image.open(WEB_BUILD_DIRECTORY / icon_path).convert("RGBA").getchannel("A").getextrema() == (255, 255)


@pytest.mark.parametrize("has_chromium", [True, False])
def test_ci_installs_chromium_only_if_none_is_on_path(tmp_path, has_chromium):
    if has_chromium:
        (tmp_path / "chromium").touch(0o755)
    script = (ROOT_DIRECTORY / ".ci" / "run").read_text(encoding="utf-8")
    package_selection = script[script.index("packages=(") : script.index("if ! dpkg")]
    command = ["/bin/bash", "-ec", package_selection + 'echo "${packages[@]}"']
    packages = subprocess.check_output(command, env={"PATH": str(tmp_path)}, text=True).split()
    assert ("chromium" in packages) != has_chromium


def test_import_shows_increasing_game_counts(open_tab, tmp_path):
    write_history(tmp_path / "history", 300)
    tab = open_tab().open_app()
    tab.press_controls("menu")
    tab.page.evaluate("""() => {
      const dialog = document.querySelector("#dialog");
      window.counts = [];
      new MutationObserver(() => counts.push(dialog.textContent.match(/Importing… (\\d+) \\/ 300/)?.[1]))
        .observe(dialog, { subtree: true, childList: true });
    }""")
    tab.page.set_input_files("#file", tmp_path / "history" / "maxiyatzy.db")
    tab.expect_text("Games added: 300")
    counts = [int(count) for count in tab.page.evaluate("counts") if count]
    assert counts == sorted(counts)
    assert counts[0] < counts[-1] == 300
