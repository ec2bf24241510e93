"""Capture the screenshots for the README and the manual from the game: `python -m tools.take_pictures`."""

import io
import random
import tempfile
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from PIL import Image

from maxiyatzy import cli
from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.desktop.ui.kit.input_events import PointerMove
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameSetup, Player
from maxiyatzy.webapp.phone.addresses import Endpoint
from maxiyatzy.webapp.phone.invitation import InvitationRoute
from tools.capture_harness import FRAME_S, CaptureHarness
from tools.web_driver import launch_chromium, serve_directory

OUTPUT_DIRECTORY = ROOT_DIRECTORY / "docs" / "pictures"
_SEED = 1568
_SOLO_TURN_COUNT = 9
_LEAGUE_GAME_COUNT = 23
_MULTIPLAYER_ROUND_COUNT = 5
_DEMO_PLAYERS = (
    Player("Aino", "coral"),
    Player("Björn", "ocean"),
    Player("Lumi", "plum"),
    Player("Ace", "honey", "hard"),
)
_COVER_FRAME = 6
_GIF_CHANGE_THRESHOLD = 9  # out of 255
_PHONE_WIDTH = 360
_GIF_CROP = (0, 0, 670, 720)


def _save_image(image: Image.Image, file_stem: str) -> None:
    image.save(OUTPUT_DIRECTORY / f"{file_stem}.jpg", quality=84, subsampling=0)


def _save_screenshot_after_taps(harness: CaptureHarness, file_stem: str, *target_ids: str) -> None:
    for target_id in target_ids:
        harness.player.tap_target(target_id)
        harness.advance_time(0.1)
    harness.player.run_frame([PointerMove((0, 0))])
    harness.advance_time(0.1)
    _save_image(harness.wait_until_drawn(), file_stem)


def _save_gif(frames: list[Image.Image]) -> None:
    """Save `frames` as a GIF. To keep it small, all frames share a palette and nearly unchanged pixels are reused."""
    frames = [frame.crop(_GIF_CROP) for frame in frames]
    palette = Image.fromarray(np.concatenate([np.asarray(frame) for frame in frames[::12]])).quantize(255)
    palette_index_arrays = [np.asarray(frames[0].quantize(palette=palette))]
    displayed_pixels = np.asarray(frames[0], int)
    for frame in frames[1:]:
        changed_pixels = np.abs(np.asarray(frame) - displayed_pixels).max(axis=2) > _GIF_CHANGE_THRESHOLD
        displayed_pixels[changed_pixels] = np.asarray(frame)[changed_pixels]
        palette_index_arrays.append(
            np.where(changed_pixels, np.asarray(frame.quantize(palette=palette)), palette_index_arrays[-1])
        )
    indexed_frames = [Image.fromarray(frame) for frame in palette_index_arrays]
    for frame in indexed_frames:
        frame.putpalette(palette.getpalette() or [])
    indexed_frames[0].save(
        OUTPUT_DIRECTORY / "throw.gif", save_all=True, append_images=indexed_frames[1:], duration=FRAME_S * 1000, loop=0
    )


def _keep_most_common_face(harness: CaptureHarness) -> None:
    game = harness.player.game
    dice = game.state.dice
    most_common_face = max(dice, key=lambda face: (dice.count(face), face))
    for socket_index, die_index in enumerate(sort_die_indices(dice)):
        if (dice[die_index] == most_common_face) != game.current_snapshot.kept[die_index]:
            harness.player.click_point(harness.player.locate_socket(socket_index))
    harness.advance_time()


def _play_turns(harness: CaptureHarness, turn_count: int) -> None:
    player = harness.player
    for _ in range(turn_count):
        player.press_keys("space")
        harness.advance_time()
        row = player.game.state.rules.get_row(player.choose_best_row())
        if row.score_dice(player.game.state.dice) < 18:
            _keep_most_common_face(harness)
            player.press_keys("space")
            harness.advance_time()
        player.score_row(player.choose_best_row())
        harness.advance_time()


def _capture_desktop_images(harness: CaptureHarness) -> None:
    player = harness.player
    harness.app.preferences.update_settings(
        knows_grab=True,
        knows_keep=True,
        knows_write=True,
        knows_gold_star=True,
        knows_hollow_star=True,
        season="summer",
    )
    player.game.lifecycle.start_game(GameSetup(DEFAULT_RULES, player.game.setup.players, _SEED))
    _play_turns(harness, _SOLO_TURN_COUNT)

    harness.wait_until_drawn()
    frames: list[Image.Image] = []
    harness.recorded_frames = frames
    player.wait_seconds(0.5)
    player.throw_dice((-16, 4), shake_s=1.1)
    player.wait_until_settled()
    player.wait_seconds(0.8)
    harness.recorded_frames = None
    _save_gif(frames)

    _keep_most_common_face(harness)
    harness.recorded_frames = frames = []
    player.throw_dice((0, 0), shake_s=0.9)
    harness.recorded_frames = None
    _save_image(frames[_COVER_FRAME], "game")
    harness.advance_time()

    _save_screenshot_after_taps(harness, "coach", "hint", "confirm")
    _save_screenshot_after_taps(harness, "settings", "menu", "settings")
    player.press_keys("escape", "escape", "f1")
    _save_screenshot_after_taps(harness, "how-to-play", "next", "next")
    player.tap_target("close")

    harness.app.preferences.update_settings(language="fi")
    harness.resize_window((720, 1280))
    harness.advance_time()
    _save_image(harness.capture_screenshot(), "upright")
    harness.app.preferences.update_settings(language="en")
    harness.resize_window((1280, 720))

    player.score_row(player.choose_best_row())
    _play_turns(harness, len(player.game.state.scorecard.open_rows) - 1)
    player.press_keys("space")
    harness.advance_time()
    player.score_row(player.choose_best_row())
    player.wait_seconds(2.1)
    _save_image(harness.capture_screenshot(), "end")
    _save_screenshot_after_taps(harness, "review", "review")
    _save_screenshot_after_taps(harness, "progress", "progress")
    player.screen.menu_panel.close_all()
    _save_screenshot_after_taps(harness, "league", "menu", "records", "tab league", "period all")
    player.screen.menu_panel.close_all()

    player.game.lifecycle.start_game(GameSetup(DEFAULT_RULES, _DEMO_PLAYERS, _SEED))
    for _ in range(3 * _MULTIPLAYER_ROUND_COUNT):
        _play_turns(harness, 1)
        while player.game.current_snapshot.is_bot_turn:
            harness.advance_time(1)
    harness.advance_time(2)
    player.press_keys("space")
    harness.advance_time()
    _save_screenshot_after_taps(harness, "together")

    player.game.lifecycle.start_game(GameSetup(DEFAULT_RULES, _DEMO_PLAYERS[:3], _SEED + 1, real_dice=True))
    for faces in ("664661", "123455", "553352", "444426", "225566", "333315", "661122", "555541", "234566", "111136"):
        player.press_keys(*faces)
        player.score_row(player.choose_best_row())
        harness.advance_time()
    player.screen.play_input.press_cell(1, "fours", player.game.current_snapshot)
    _save_screenshot_after_taps(harness, "real-dice")
    _capture_phone_images(harness)


def _capture_phone_images(harness: CaptureHarness) -> None:
    """Capture the invitation page beside the phone page in Chromium, at seat selection and during a turn."""
    game = harness.player.game
    host = harness.player.phone_host
    game.lifecycle.start_game(GameSetup(DEFAULT_RULES, _DEMO_PLAYERS, _SEED + 2))
    host.start_hosting(Endpoint("127.0.0.1"))
    with launch_chromium() as browser:
        page = browser.new_page(viewport={"width": _PHONE_WIDTH, "height": 720}, locale="en")
        page.goto(host.invitation_url)

        def capture_when_visible(expected_text: str) -> Image.Image:
            harness.player.wait_until(page.get_by_text(expected_text).first.is_visible)
            harness.advance_time(1)
            page.wait_for_timeout(400)
            return Image.open(io.BytesIO(page.screenshot()))

        images = [capture_when_visible("Aino")]
        page.get_by_role("button", name="Aino").click()
        capture_when_visible("Swipe")
        page.get_by_role("button", name="Roll").click()
        capture_when_visible("2 rolls left")
        page.get_by_role("group", name="Dice").get_by_role("button").last.click()
        harness.player.wait_until(lambda: any(game.current_snapshot.kept))
        images.append(capture_when_visible("2 rolls left"))
        # Replacing the opened route with one that has no adapters hides the adapter list.
        harness.player.screen.menu_panel.perform_action(
            (OpenRoute(InvitationRoute(host)), ReplaceRoute(InvitationRoute(host)))
        )
        harness.advance_time(0.5)
        images.insert(0, harness.wait_until_drawn().crop((330, 0, 950, 720)))
    _save_image(Image.fromarray(np.hstack([np.asarray(image.convert("RGB")) for image in images])), "phones")


def _capture_browser_images() -> None:
    """Capture the browser edition at phone size: the bubble, a throw and a hint."""
    with serve_directory(ROOT_DIRECTORY / "dist" / "web") as server, launch_chromium() as browser:
        page = browser.new_page(
            viewport={"width": 390, "height": 664}, device_scale_factor=1.25, locale="en", has_touch=True
        )
        page.goto(server.origin)

        def capture_after_clicks(*selectors: str, final_wait_ms: int = 1500) -> Image.Image:
            for selector in selectors:
                page.wait_for_timeout(500)
                page.click(selector)
            page.wait_for_timeout(final_wait_ms)
            return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

        season_selectors = ("#menu", "[data-id=settings]", '[data-id="season summer"]', "#close", "#close")
        images = [capture_after_clicks(*season_selectors), capture_after_clicks("#roll", final_wait_ms=750)]
        images.append(capture_after_clicks("#hint:not([aria-disabled=true])", "[data-id=confirm]", "#note.hint"))
    gap_pixels = np.full((images[0].height, 16, 3), 255, np.uint8)
    _save_image(
        Image.fromarray(
            np.hstack([pixel_block for image in images for pixel_block in (gap_pixels, np.asarray(image))][1:])
        ),
        "browser",
    )


def _import_league_games(data_directory: Path) -> None:
    """Import a game with random totals for each of the last `_LEAGUE_GAME_COUNT` weeks."""
    rng = random.Random(_SEED)
    csv_lines = (
        f"{date.today() - timedelta(weeks=week_count)},{player.name},{rng.randint(300, 520)}"
        for week_count in range(_LEAGUE_GAME_COUNT)
        for player in _DEMO_PLAYERS[:3]
    )
    csv_path = data_directory / "league.csv"
    csv_path.write_text("\n".join(["date,name,total", *csv_lines]), "utf-8")
    cli.main(["import", str(csv_path), "--data-dir", str(data_directory)])


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as directory:
        write_history(Path(directory), 40)
        _import_league_games(Path(directory))
        options = AppOptions(Path(directory), "en", None, (1280, 720), "low")
        with closing(CaptureHarness(options)) as harness:
            _capture_desktop_images(harness)
    _capture_browser_images()
    print(f"{sum(path.stat().st_size for path in OUTPUT_DIRECTORY.iterdir()) / 1e6:.1f} MB in {OUTPUT_DIRECTORY}")


if __name__ == "__main__":
    main()
