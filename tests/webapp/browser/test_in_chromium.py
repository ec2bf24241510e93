"""End-to-end tests of the web build in Chromium. Run by `.ci/run`."""

import math
import re
import shutil
import statistics
import subprocess
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.game.commands import ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.pages.core.nodes import ListItem, Text
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Player
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.text import advice_text
from tests.support.app_harness import build_setup, finish_game, list_saved_games
from tests.support.browser_tab import DISABLE_WEBGL_SCRIPT, BrowserTab
from tests.support.desktop_session import create_challenge_token, create_desktop_session
from tests.support.page_driver import PageDriver
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY
from tools.web_driver import CHROMIUM_FLAGS, CHROMIUM_PATH

pytestmark = pytest.mark.slow


def get_settled_view(session):
    for _ in range(4):
        session.update_frame(0, dice_at_rest=True)
    return session.build_view(0)


def play_best_move(tab, session):
    """Play the best move in both `tab` and `session`, asserting that their dice and hint texts match."""
    view = get_settled_view(session)
    best_move = view.advice.best_choice if view.dice else KeepFaces(())
    if view.dice:
        headline, detail_lines = advice_text.format_hint_variants(view.advice)[0]
        expect(tab.page.locator("#note.hint")).to_have_text("\n".join([headline, *detail_lines]))
    if not isinstance(best_move, KeepFaces):
        session.dispatch_command(ScoreRow(best_move.row))
        if best_move.row not in session.game.state.scorecards[0].points_by_row:
            session.dispatch_command(ScoreRow(best_move.row))
        tab.score_row(best_move.row)
        return
    keep_mask = best_move.to_keep_mask(view.dice, view.kept) if view.dice else view.kept
    for socket_index, die_index in enumerate(sort_die_indices(view.dice)):
        if keep_mask[die_index] != view.kept[die_index]:
            session.dispatch_command(ToggleKeep(die_index))
            tab.page.keyboard.press(str(socket_index + 1))
    session.dispatch_command(ThrowDice())
    assert tab.roll_dice() == ", ".join(map(str, sorted(get_settled_view(session).dice)))


def test_full_game_with_offline_reload_matches_desktop(open_tab, web_server, tmp_path):
    session = create_desktop_session(tmp_path, hints="coach")
    tab = open_tab(service_workers="allow").install_save(tmp_path / "maxiyatzy.db").open_app()
    expect(tab.page.get_by_role("status").first).to_contain_text("Round 1 of 20")
    has_reloaded = False
    while not get_settled_view(session).is_over:
        play_best_move(tab, session)
        if session.game.state.turn == 3 and session.game.state.dice and not has_reloaded:
            expected_display = tab.read_display()
            tab.wait_for_service_worker()
            web_server.blocked_path_parts = ("/",)
            tab.context.set_offline(True)
            has_reloaded = tab.reload_app().read_display() == expected_display
            assert has_reloaded
    assert tab.read_display()["card"] == dict(session.game.state.scorecards[0].points_by_row)
    page_driver = PageDriver(session)
    page_driver.open_route(EndingRoute())
    page_driver.press_controls("review")
    tab.press_controls("review")
    expected_texts = [node.text for node in page_driver.page.nodes if isinstance(node, Text)]
    expected_texts += [node.label for node in page_driver.page.nodes if isinstance(node, ListItem)]
    assert len(expected_texts) >= 2
    for expected_text in expected_texts:
        expect(tab.page.locator("#dialog")).to_contain_text(expected_text)
    assert web_server.blocked_path_parts


def test_throw_during_startup_is_applied_once(open_tab, web_server):
    tab = open_tab()
    tab.page.add_init_script("""const timer = setInterval(() => {
        if (document.querySelector(".starting")) clearInterval(timer), document.querySelector("#roll").click(); })""")
    tab.open_app()
    first_display = tab.wait_until(lambda: tab.read_display()["dice"] and tab.read_display())
    assert first_display["status"] == ["Round 1 of 20", "2 rolls left"]
    tab.reload_app().page.wait_for_timeout(1500)
    assert tab.read_display() == first_display, "a reload must not repeat the throw"


_SAMPLE_THROWS_SCRIPT = """async () => {
  const { Flight, loadThrowBank, FACE_NORMALS } = await import("./throws_alone.js");
  const bank = await loadThrowBank();
  const throws = [];
  for (const { dice, velocity } of bank.throws) for (let first = 0; first < 6; first++) {
    const faces = Array.from({ length: dice }, (_, die) => 1 + ((first + die) % 6));
    const flight = new Flight(bank, faces, velocity);
    const moments = Array.from({ length: 21 }, (_, step) => (flight.duration * step) / 20);
    const tracks = faces.map((_, die) => moments.map((time) => flight.samplePose(die, time)));
    throws.push({
      velocity,
      ups: tracks.map((track, die) => FACE_NORMALS[faces[die] - 1].clone().applyQuaternion(track[20].quaternion).z),
      tracks: first ? [] : tracks.map((track) => track.map(({ position }) => [position.x, position.y])),
    });
  }
  return throws;
}"""


def test_recorded_throws_land_on_requested_faces_and_distance_grows_with_speed(open_tab, web_server):
    (version_directory,) = web_server.directory.glob("*/v*")
    entry_module_source = 'export * from "./web/edition/throw_playback.js"; export * from "./web/edition/meshes.js";'
    command = ["node", "node_modules/esbuild/bin/esbuild", "--bundle", "--format=esm"]
    command += ["--loader:.vert=text", "--loader:.frag=text", f"--outfile={version_directory}/throws_alone.js"]
    subprocess.run(command, input=entry_module_source, text=True, cwd=ROOT_DIRECTORY, check=True)
    sampled_throws = (
        open_tab().open_app().page.evaluate(_SAMPLE_THROWS_SCRIPT.replace("./", f"./{version_directory.name}/"))
    )
    assert min(up_alignment for throw in sampled_throws for up_alignment in throw["ups"]) > 0.999

    def compute_track_mean(velocity, compute_metric):
        return statistics.mean(
            compute_metric(track)
            for throw in sampled_throws
            if throw["velocity"] == velocity
            for track in throw["tracks"]
        )

    drop_distance, soft_distance, medium_distance, hard_distance = (
        compute_track_mean([0, -speed], lambda track: sum(map(math.dist, track, track[1:]))) for speed in (0, 8, 16, 35)
    )
    assert drop_distance < soft_distance < medium_distance < hard_distance
    assert (
        compute_track_mean([-16, 0], lambda track: track[-1][0])
        < 0
        < compute_track_mean([16, 0], lambda track: track[-1][0])
    )


def test_dragging_bubble_plays_sound_and_idle_scene_stops_rendering(open_tab):
    tab = open_tab(reduced_motion="no-preference")
    tab.page.add_init_script("""
        window.counts = { sounds: 0, frames: 0 };
        const { start } = AudioBufferSourceNode.prototype, ask = requestAnimationFrame;
        AudioBufferSourceNode.prototype.start = function () { counts.sounds++; start.call(this); };
        window.requestAnimationFrame = (draw) => (counts.frames++, ask(draw));""")
    page = tab.open_app().page
    page.wait_for_selector(".has-renderer")
    bubble_box = page.locator("#bubble").bounding_box()
    pointer_x, pointer_y = bubble_box["x"] + 40, bubble_box["y"] + 40
    page.mouse.move(pointer_x, pointer_y)
    page.mouse.down()
    x_offsets = iter([50, -50] * 10_000)
    tab.wait_until(
        lambda: page.mouse.move(pointer_x + next(x_offsets), pointer_y) or page.evaluate("counts.sounds > 5")
    )
    page.mouse.up()
    tab.wait_until(lambda: tab.read_display()["dice"])

    def is_rendering_idle():
        frame_count = page.evaluate("counts.frames")
        page.wait_for_timeout(1000)
        return page.evaluate("counts.frames") == frame_count

    tab.wait_until(is_rendering_idle)
    assert page.locator(".in-flight").count() == 0


def test_sustained_device_shake_throws_and_brief_shake_does_not(open_tab):
    tab = open_tab().open_app()
    tab.shake_device(3)
    tab.page.wait_for_timeout(1000)
    assert tab.read_display()["status"][1] == "3 rolls left"
    tab.shake_device(8)
    tab.wait_until(lambda: tab.read_display()["dice"])


def test_keyboard_and_gamepad_work_without_webgl(open_tab):
    tab = open_tab()
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
    page = tab.open_app().page
    page.keyboard.press("Enter")
    tab.wait_until(lambda: tab.read_display()["dice"])
    chance_button = page.get_by_role("button", name=re.compile("^Chance"))
    tab.wait_until(
        lambda: page.keyboard.press("Tab") or chance_button.evaluate("(row) => row === document.activeElement")
    )
    page.keyboard.press("Enter")
    tab.expect_text("Round 2 of 20")
    page.keyboard.press("u")
    tab.expect_text("Round 1 of 20")
    page.evaluate("""() => {
        window.pad = { buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [0, 0] };
        navigator.getGamepads = () => [pad];
        dispatchEvent(new Event("gamepadconnected")); }""")
    for button_index, expected_selector in (
        (9, "#dialog-title:focus"),
        (13, "#close:focus"),
        (13, "#dialog-body :focus"),
        (14, "[data-id=today]:focus"),
        (0, "[data-id=calendar]"),
    ):
        page.evaluate("(index) => (pad.buttons[index].pressed = true)", button_index)
        page.wait_for_selector(expected_selector)
        page.evaluate("(index) => (pad.buttons[index].pressed = false)", button_index)
        page.evaluate("new Promise((done) => setTimeout(done, 100))")


def test_app_is_installable_as_pwa(web_server, tmp_path):
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", executable_path=CHROMIUM_PATH, args=CHROMIUM_FLAGS
        )
        tab = BrowserTab(context, web_server).open_app()
        send_devtools_command = context.new_cdp_session(tab.page).send
        assert send_devtools_command("Page.getAppManifest")["errors"] == []
        assert send_devtools_command("Page.getInstallabilityErrors")["installabilityErrors"] == []
        context.close()


def test_desktop_challenge_link_opens_and_reply_is_copied_as_link(open_tab, web_server, tmp_path):
    token = create_challenge_token(tmp_path)
    tab = open_tab(permissions=["clipboard-read", "clipboard-write"])
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
    tab.open_app(f"#{token}").expect_text("Åsa")
    assert (tab.page.url, any(token in path for path in web_server.requested_paths)) == (web_server.app_url, False)
    for row in build_setup("Åsa", rules="short").rules.rows:
        tab.roll_dice()
        tab.score_row(row.id)
    tab.press_controls("challenge")
    tab.page.get_by_role("textbox").fill("Bo")
    tab.page.keyboard.press("Enter")
    tab.press_controls("copy")
    link = tab.wait_until(lambda: tab.page.evaluate("navigator.clipboard.readText()")).splitlines()[1]
    assert link.startswith(f"{web_server.app_url}#")
    (reply,) = challenge_token.decode_all_challenges(link)
    assert dict(reply.log.state.scorecard.points_by_row) == tab.read_display()["card"]


@pytest.mark.parametrize("file_name", ["format-1.db", "format-5.db"])
def test_desktop_save_survives_import_and_export(open_tab, tmp_path, file_name):
    for directory_name in ("desktop", "back"):
        (tmp_path / directory_name).mkdir()
    shutil.copy(SAVE_FIXTURES_DIRECTORY / file_name, tmp_path / "desktop" / "maxiyatzy.db")
    (tmp_path / "notes.txt").write_text("no game")
    tab = open_tab().open_app()
    tab.press_controls("menu", "settings", "tab device", "transfer")
    for import_path, expected_text in (
        (tmp_path / "notes.txt", "not from Maxi Yatzy"),
        (SAVE_FIXTURES_DIRECTORY / file_name, re.compile("Games added|Pelejä lisätty")),
    ):
        with tab.page.expect_file_chooser() as file_chooser_info:
            tab.press_controls("choose")
        file_chooser_info.value.set_files(import_path)
        tab.expect_text(expected_text)
        tab.press_controls("done", "transfer")
    with tab.page.expect_download() as download:
        tab.press_controls("export")
    download.value.save_as(tmp_path / "back" / "maxiyatzy.db")
    scorecards_by_directory = [
        sorted(
            str([player["card"] for player in saved_game["players"]])
            for saved_game in list_saved_games(tmp_path / directory_name)
        )
        for directory_name in ("desktop", "back")
    ]
    assert scorecards_by_directory[0] == scorecards_by_directory[1] != []


def test_score_sheet_downloads_as_image(open_tab, tmp_path):
    session = create_desktop_session(tmp_path, "short", (Player("Åsa"), Player("<b>Bo</b>")))
    finish_game(session.game)
    tab = open_tab().install_save(tmp_path / "maxiyatzy.db").open_app()
    tab.press_controls("menu", "records", "tab past", "past 0", "share")
    tab.expect_text("<b>Bo</b>")
    with tab.page.expect_download() as download:
        tab.press_controls("picture")
    image = Image.open(BytesIO(download.value.path().read_bytes())).convert("RGB")
    assert (image.height > image.width > 800, len(image.getcolors(10**6)) > 100) == (True, True)


@pytest.mark.parametrize("blocked_file", ["pyodide.asm.wasm", "game.zip"])
def test_failed_app_download_shows_error_and_retry_succeeds(open_tab, web_server, blocked_file):
    web_server.blocked_path_parts = (blocked_file,)
    tab = open_tab()
    tab.page.goto(web_server.app_url)
    tab.expect_text("couldn’t be fetched")
    web_server.blocked_path_parts = ()
    tab.errors.clear()
    tab.click_element("#retry")
    tab.expect_text("Round 1 of 20")


@pytest.mark.parametrize("blocked_file", ["yatzy.npz", "coach_worker.js"])
def test_failed_coach_download_shows_error_and_is_retried(open_tab, web_server, tmp_path, blocked_file):
    create_desktop_session(tmp_path, "yatzy", hints="coach")
    web_server.blocked_path_parts = (blocked_file,)
    tab = open_tab().install_save(tmp_path / "maxiyatzy.db").open_app()
    tab.expect_text("The coach couldn’t be fetched")
    web_server.blocked_path_parts = ()
    expect(tab.page.locator("#error-banner")).to_be_hidden()
    tab.roll_dice()
    tab.page.wait_for_selector("#note.hint")
    assert [path.rpartition("/")[2] for path in set(web_server.requested_paths) if ".npz" in path] == ["yatzy.npz"]


def test_unsupported_browser_shows_localized_error(open_tab, web_server):
    tab = open_tab(locale="sv-FI")
    tab.page.add_init_script("delete window.WebAssembly")
    tab.page.goto(web_server.app_url)
    tab.expect_text("för gammal")
    assert tab.page.locator("button").count() == 0


_FIND_VIOLATIONS_SCRIPT = """async () => {
  const { violations } = await axe.run();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  const isWide = document.documentElement.scrollWidth > innerWidth;
  const layer = document.querySelector("#dialog:not([hidden])") ?? document.querySelector("#game");
  const cut = [...layer.querySelectorAll("button")].filter((button) => {
    const box = button.getBoundingClientRect();
    return box.width && !button.closest(".sheet") && (box.left < -1 || box.right > innerWidth + 1);
  });
  return [...faults, ...(isWide ? ["too wide"] : []), ...cut.map((button) => `cut off: ${button.outerHTML}`)];
}"""
_VIEWPORT_SIZES = ((320, 568), (360, 640), (640, 360), (1280, 720), (720, 1280), (2560, 1080), (3840, 2160))
_NAVIGATION_STEPS = (
    ("close", "menu"), ("today",), ("puzzles",), ("close", "close", "new game"), ("house rules",),
    ("close", "add person"), ("close", "close", "players"), ("name 0",), ("tab statistics",), ("tab feats",),
    ("close", "close", "learn"), ("help",), ("next",),
    ("close", "close", "records"), ("tab league",), ("old game",), ("close",), ("tab past",), ("past 0",), ("review",),
    ("close", "close", "close", "settings"), ("tab display",), ("text_size 150",), ("tab device",), ("transfer",),
    ("close", "close", "close"),
)  # fmt: skip


@pytest.mark.parametrize(("language", "scheme", "real_dice"), [("fi", "light", False), ("de", "dark", True)])
def test_pages_have_no_axe_violations_or_clipped_controls(open_tab, tmp_path, language, scheme, real_dice):
    finish_game(create_desktop_session(tmp_path).game)
    create_desktop_session(tmp_path, players=(Player("Åsa"), Player("Bo"), Player("", bot="hard")), real_dice=real_dice)
    tab = open_tab(locale=language, color_scheme=scheme, bypass_csp=True).install_save(tmp_path / "maxiyatzy.db")
    tab.page.add_init_script(DISABLE_WEBGL_SCRIPT)
    page = tab.open_app().page
    page.add_script_tag(path=ROOT_DIRECTORY / "node_modules" / "axe-core" / "axe.min.js")
    locations_by_violation = {}

    def collect_violations(page_label, viewport_sizes):
        for width, height in viewport_sizes:
            page.set_viewport_size({"width": width, "height": height})
            locations_by_violation.update(dict.fromkeys(page.evaluate(_FIND_VIOLATIONS_SCRIPT), (page_label, width)))

    if not real_dice:
        tab.roll_dice()
    collect_violations("play screen", _VIEWPORT_SIZES)
    tab.click_element('[data-id="cell 1 chance"]' if real_dice else "#show-sheet")
    page.wait_for_selector("#dialog :is(table, .grid)")
    collect_violations("score sheet", _VIEWPORT_SIZES[:4])
    for step_index, control_ids in enumerate(_NAVIGATION_STEPS):
        tab.press_controls(*control_ids)
        while control_ids == ("puzzles",) and page.locator("[data-id=calendar]").count():
            # Retry until the puzzles are generated.
            page.evaluate("document.querySelector('[data-id=puzzles]')?.click()")
            page.wait_for_timeout(500)
        page.wait_for_timeout(200)
        collect_violations(control_ids, (_VIEWPORT_SIZES[step_index % len(_VIEWPORT_SIZES)], _VIEWPORT_SIZES[0]))
    assert locations_by_violation == {}
