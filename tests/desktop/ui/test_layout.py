"""Layout of every screen across languages and window sizes: no overflow, overlap or undersized element."""

import itertools
from dataclasses import replace
from functools import cache

import pytest

from maxiyatzy.common import i18n
from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.ui.hud.layout import compute_layout
from maxiyatzy.desktop.ui.kit import theme, widgets
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import SETTING_SPECS
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Score
from tests.support.app_harness import build_setup, open_game
from tests.support.input_drivers import PointerDriver
from tests.support.layout_checks import WINDOW_SIZES, check_panel_layout, check_play_screen_layout, is_inside
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY
from tests.support.screen_tours import visit_all_screens

TEXT_SIZES = list(SETTING_SPECS["text_size"].choices)
PLAYER_NAMES = ["Player 1", "WWWWWWWWWWWWWWWWWWWW", "Äijä Öhman-Åkerström", "李", "perfect", "easy", "x", "Player 8"]
ALL_CASES = list(itertools.product(WINDOW_SIZES, i18n.LANGUAGES, TEXT_SIZES, (1, 4, 8)))
# Each window size twice, so that every language, text size and player count occurs several times.
QUICK_CASES = [
    (
        size,
        i18n.LANGUAGES[case_index % len(i18n.LANGUAGES)],
        TEXT_SIZES[(case_index + case_index // 6) % 3],
        (1, 4, 8)[(case_index + case_index // 3) % 3],
    )
    for case_index, size in enumerate(size for size in WINDOW_SIZES for _ in range(2))
]


@pytest.mark.parametrize(
    ("size", "language", "text_size", "player_count"),
    [pytest.param(*case, marks=() if case in QUICK_CASES else pytest.mark.slow) for case in ALL_CASES],
    ids=str,
)
def test_every_screen_fits_window(start_app, open_save_service, tmp_path, size, language, text_size, player_count):
    save_service = open_save_service()
    game = open_game(save_service)
    game.lifecycle.start_game(build_setup(*PLAYER_NAMES[:player_count]))
    Preferences(save_service).update_settings(lineup=str(NewGameConfig(seats=game.setup.players[:1])))
    game.repository.save_game(replace(game.saved_game, log=build_nearly_finished_log(game.setup)))
    save_service.close()
    harness = start_app(
        size=size, language=language, text_size=text_size, numerals=language == "sv", fps=8, speed="fast"
    )
    screen, driver = harness.screen, PointerDriver(harness, None)
    harness.wait_until_settled()
    check_play_screen_layout(harness, size, "the first prompt")
    driver.throw_dice()
    check_play_screen_layout(harness, size, "the second prompt")
    driver.toggle_keep(0)
    harness.wait_until_settled()
    check_play_screen_layout(harness, size, "the third prompt")
    driver.open_menu()
    driver.press_targets("players")
    assert check_panel_layout(harness, size, screen.menu_panel, "players")
    driver.navigate_back()
    driver.navigate_back()
    driver.describe_row()
    harness.run_frame(())
    check_play_screen_layout(harness, size, "what a row needs")
    harness.tap_target("maxi_yatzy")
    assert [
        drawn_text.text for drawn_text in screen.hud.scorecard.texts if not is_inside(drawn_text.extent, drawn_text.box)
    ] == []
    harness.tap_target("maxi_yatzy")
    harness.wait_until_settled()
    check_panel_layout(harness, size, screen.hud.scorecard, "the final card")
    for screen_name in visit_all_screens(driver):
        if page_panel := harness.headless_app.router.focus.active_page_panel:
            assert check_panel_layout(harness, size, page_panel, screen_name)
        else:
            check_play_screen_layout(harness, size, screen_name)
    screen.menu_panel.open_route(ImportRoute(SAVE_FIXTURES_DIRECTORY / "format-8.db"))
    harness.wait_until(lambda: screen.menu_panel.page.initial_focus_id == "someone else")
    harness.wait_until_settled()
    assert check_panel_layout(harness, size, screen.menu_panel, "import question")


@cache
def build_nearly_finished_log(setup):
    """Return a log for `setup` with all turns but the last.

    Each turn uses one roll, so that the roll counter has two digits.
    """
    log = GameLog.from_moves(setup)
    for _ in range(len(setup.players) * len(setup.rules.rows) - 1):
        log = log.with_move(log.generate_next_roll((False,) * setup.rules.dice_count))
        log = log.with_move(Score(log.state.scorecard.open_rows[0].id))
    return log


def test_dice_meet_minimum_size(start_app):
    layout = start_app().screen.layout
    assert layout.die_size >= 29  # edge length; a rotated die is wider
    assert layout.tray_die_size >= 48


def test_high_dpi_layout_equals_scaled_smaller_layout():
    high_dpi_layout, small_layout = compute_layout(1600, 1000, 6, dpi_scale=2), compute_layout(800, 500, 6)
    assert (high_dpi_layout.zoom, high_dpi_layout.scorecard_rect) == (2, small_layout.scorecard_rect)


@pytest.mark.parametrize("size", [*WINDOW_SIZES[:3], (1024, 768)], ids=str)
def test_largest_text_size_enlarges_scorecard_text(start_app, size):
    """A `text_size` of 150 scales row labels by at least 1.35.

    The layout may use less than 1.5 to avoid scrolling.
    """

    def get_row_font_size(text_size):
        return next(
            drawn_text.size
            for drawn_text in start_app(size=size, text_size=text_size).screen.hud.scorecard.texts
            if drawn_text.text == "Ones"
        )

    assert get_row_font_size(150) >= 1.35 * get_row_font_size(100)


def test_resize_recomputes_layout(start_app):
    harness = start_app()
    harness.roll_dice()
    assert harness.locate_target("ones")[0] > harness.locate_socket(5)[0]
    harness.screen.apply_layout((720, 1280))
    harness.run_frame(())
    assert harness.locate_target("ones")[1] > harness.locate_socket(5)[1]
    harness.tap_target("chance")
    assert "chance" in harness.game.state.scorecard.points_by_row


def test_oversized_text_is_detected_as_overflow():
    canvas = Canvas(Appearance())
    canvas.draw_text("Epäjärjestelmällisyys", Rect(0, 0, 60, 20), 14, theme.TEXT_ACCENT)
    assert not is_inside(canvas.texts[0].extent, canvas.texts[0].box)


def compute_luminance(colour):
    linear_channels = [
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4 for channel in colour[:3]
    ]
    return 0.2126 * linear_channels[0] + 0.7152 * linear_channels[1] + 0.0722 * linear_channels[2]


DARKEST_PAPER, DARKEST_SKY = (0.94, 0.87, 0.72), (0.53, 0.72, 0.91)


@pytest.mark.parametrize(
    ("foreground", "background"),
    [
        *(
            (text_colour, DARKEST_PAPER)
            for text_colour in (
                theme.TEXT,
                theme.TEXT_MUTED,
                theme.TEXT_ACCENT,
                theme.TEXT_PREVIEW,
                theme.TEAL,
                theme.RED,
            )
        ),
        *((style[2], style[0]) for style in (widgets.DEFAULT_STYLE, widgets.SELECTED_STYLE, widgets.DANGER_STYLE)),
        (theme.TEXT_ACCENT, DARKEST_SKY),
        (theme.CREAM, theme.DARK_PURPLE),
        *((pips, body) for body, pips in theme.DIE_COLOURS.values()),
    ],
)
def test_text_contrast_ratio_is_at_least_4_5(foreground, background):
    darker_luminance, lighter_luminance = sorted((compute_luminance(foreground), compute_luminance(background)))
    assert (lighter_luminance + 0.05) / (darker_luminance + 0.05) >= 4.5
