"""Filtering of double, held, repeated and dragged presses."""

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.desktop.ui.kit.input_events import KeyPress, PointerDown, PointerUp
from maxiyatzy.game.phase import Phase
from tests.support.input_drivers import PointerDriver

STRAIGHT_SEED = find_seed_for_first_roll((1, 2, 3, 4, 5, 6))


@pytest.fixture
def harness(start_app):
    """Return a headless app after a first roll of 1, 2, 3, 4, 5, 6."""
    harness = start_app(seed=STRAIGHT_SEED)
    harness.roll_dice()
    return harness


@pytest.mark.parametrize("gap_s", [0, 0.1, 0.4])
def test_double_click_or_key_press_throws_once(start_app, gap_s):
    harness = start_app()
    bubble_position = harness.dice_controller.bubble.screen_circle[0]
    for send_press, expected_rolls_left in (
        (lambda: harness.click_immediately(bubble_position), 2),
        (lambda: harness.press_keys("space"), 1),
    ):
        send_press()
        harness.wait_seconds(gap_s)
        send_press()
        harness.wait_until_settled()
        assert harness.game.state.rolls_left == expected_rolls_left


@pytest.mark.parametrize("target", ["bubble", "space", "chance"])
def test_repeated_presses_during_throw_do_not_act_on_result(start_app, target):
    harness = start_app()
    press_point = (
        harness.locate_target(target) if target == "chance" else harness.dice_controller.bubble.screen_circle[0]
    )

    def press_target():
        harness.press_keys("space") if target == "space" else harness.click_immediately(press_point)
        harness.wait_seconds(0.2)

    harness.press_keys("space")
    while harness.game.current_snapshot.phase is Phase.ROLLING:
        press_target()
    for _ in range(2):
        press_target()
    assert len(harness.game.log.moves) == 1
    harness.wait_seconds(0.3)
    press_target()
    assert len(harness.game.log.moves) == 2


def test_opening_page_cancels_pending_zero_confirmation(harness):
    harness.tap_target("maxi_yatzy")
    harness.press_keys("f1", "escape")
    harness.wait_until_settled()
    assert "Press again to write 0" not in harness.get_texts()
    harness.tap_target("maxi_yatzy")
    assert harness.game.state.scorecard.points_by_row == {}


def test_held_key_uses_one_roll(start_app):
    harness = start_app()
    harness.press_keys("space")
    for _ in range(300):
        harness.run_frame([KeyPress("space", is_repeat=True)])
    assert harness.game.state.rolls_left == 2


def test_press_released_outside_row_scores_nothing(harness):
    harness.run_frame([PointerDown(harness.locate_target("chance")), PointerUp(harness.locate_target("ones"))])
    assert harness.game.state.scorecard.points_by_row == {}


def test_row_pressed_during_roll_is_not_scored(start_app):
    harness = start_app()
    harness.press_keys("space")
    harness.run_frame([PointerDown(harness.locate_target("chance"))])
    harness.wait_for_landing()
    harness.run_frame([PointerUp(harness.locate_target("chance"))])
    assert harness.game.state.scorecard.points_by_row == {}


def send_double_click(harness, point):
    harness.click_point(point)
    harness.wait_seconds(0.15)
    harness.click_immediately(point)
    harness.wait_until_settled()


def test_double_click_on_zero_does_not_confirm(harness):
    send_double_click(harness, harness.locate_target("maxi_yatzy"))
    assert (harness.game.state.scorecard.points_by_row, "Press again to write 0" in harness.get_texts()) == ({}, True)


def test_double_enter_on_zero_does_not_confirm(harness):
    harness.press_keys("arrow_down", "enter", "enter")
    assert (harness.game.state.scorecard.points_by_row, harness.screen.view.markers.unconfirmed_row) == (
        {},
        "full_house",
    )


def test_double_click_on_undo_does_not_request_hint(harness):
    harness.tap_target("chance")
    send_double_click(harness, harness.locate_target("undo"))
    assert (harness.game.state.scorecard.points_by_row, bool(harness.game.saved_game.assisted_seats)) == ({}, False)


def test_double_click_on_die_keeps_it(harness):
    send_double_click(harness, harness.locate_socket(0))
    assert harness.game.current_snapshot.kept[0]


def test_double_click_in_menu_does_not_activate_next_page(harness):
    harness.tap_target("menu")
    harness.wait_until_settled()
    initial_settings = harness.preferences.current
    send_double_click(harness, harness.locate_target("settings"))
    assert (harness.screen.menu_panel.page.title, harness.preferences.current) == ("Settings", initial_settings)


def test_rapid_presses_on_character_key_or_page_arrow_all_apply(harness):
    PointerDriver(harness, None).press_targets("menu", "new game", "name 0")
    send_double_click(harness, harness.locate_target("key a"))
    assert harness.screen.menu_panel.route.text == "Aa"
    harness.press_keys("f1")
    harness.wait_until_settled()
    send_double_click(harness, harness.locate_target("next"))
    assert "3 / 9" in harness.get_texts()
