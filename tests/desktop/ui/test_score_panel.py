"""Keeping score for real dice on the desktop: the panel beside a cell, and typing the players' names."""

import random

import pytest

from maxiyatzy.desktop.ui.kit.input_events import TextInput
from maxiyatzy.rules.moves import ManualScore
from tests.support.app_harness import build_setup
from tests.support.input_drivers import GamepadDriver, KeyboardDriver, PointerDriver

NAMES = ("Christopher", "Christina", "Åsa", "Henrik")


@pytest.fixture
def harness(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup(*NAMES, real_dice=True))
    return harness


def create_driver(harness, driver_type=PointerDriver):
    return driver_type(harness, harness.headless_app.router.focus)


def type_text(harness, text):
    harness.run_frame([TextInput(character) for character in text])


def test_four_names_are_typed_with_enter_between_them(start_app):
    harness = start_app(fps=10)
    driver = create_driver(harness)
    driver.press_targets("menu", "new game")
    button_position = harness.locate_target("add person")
    driver.press_targets("add person")
    for name in (*NAMES, ""):
        type_text(harness, name)
        harness.press_keys("enter")
    harness.wait_until_settled()
    assert harness.locate_target("add person")[0] == pytest.approx(button_position[0])
    driver.press_targets("real dice", "start")
    assert tuple(player.name for player in harness.game.setup.players) == NAMES


def test_game_for_four_takes_two_presses_a_turn(start_app):
    harness = start_app(fps=5, speed="reduced")
    harness.start_game(build_setup(*NAMES, rules="short", real_dice=True))
    driver, rng = create_driver(harness), random.Random(1)
    expected_cards = [{} for _ in NAMES]
    for turn_index in range(40):
        seat = (turn_index + 2) % 4  # the third column starts
        row_id = rng.choice(harness.game.state.scorecards[seat].open_rows).id
        expected_cards[seat][row_id] = points = rng.choice(harness.game.state.rules.list_possible_points(row_id))
        driver.press_cell(seat, row_id)
        menu_panel = harness.screen.menu_panel
        assert not menu_panel.contains_point(menu_panel.anchor_rect.centre)
        assert not menu_panel.find_target("done")
        driver.press_targets(f"number {points}")
        assert harness.game.state.is_finished or harness.screen.view.current_seat == (seat + 1) % 4
    assert [scorecard.points_by_row for scorecard in harness.game.state.scorecards] == expected_cards
    assert harness.headless_app.router.press_count == 80


def test_press_on_another_cell_moves_the_panel_and_on_its_own_cell_closes_it(harness):
    driver = create_driver(harness)
    driver.press_cell(3, "ones")
    driver.press_cell(1, "twos")
    assert harness.screen.menu_panel.page.title == "Twos · Christina"
    driver.press_cell(1, "twos")
    assert (harness.screen.menu_panel.page, harness.game.log.moves) == (None, ())


def test_typed_points_are_written_on_enter_and_impossible_ones_are_refused(harness):
    create_driver(harness).press_cell(0, "sixes")
    type_text(harness, "25")
    harness.press_keys("enter")
    assert "You can’t get 25 in Sixes." in harness.get_texts()
    type_text(harness, "24")
    harness.press_keys("enter")
    assert harness.game.log.moves == (ManualScore("sixes", 24, 3),)


@pytest.mark.parametrize("driver_type", [PointerDriver, KeyboardDriver, GamepadDriver])
def test_rolls_are_chosen_in_the_panel_and_corrected_on_the_sheet(harness, driver_type):
    driver = create_driver(harness, driver_type)
    if driver_type is GamepadDriver:
        driver.move_focus("down")
    driver.press_cell(2, "fours")
    driver.press_targets("rolls 1", "number 16")
    assert harness.game.log.moves == (ManualScore("fours", 16, 1, seat=2),)
    driver.press_cell(2, "rolls")
    driver.press_targets("number 1")
    assert harness.screen.view.seats[2].saved_rolls == 1


def test_score_is_rubbed_out_from_its_panel_and_undo_restores_it(harness):
    driver = create_driver(harness)
    driver.press_cell(1, "twos")
    driver.press_targets("number 8")
    driver.press_cell(1, "twos")
    driver.press_targets("erase score")
    assert (harness.screen.menu_panel.page, harness.screen.view.seats[1].scorecard.entries) == (None, ())
    assert "8" not in harness.get_texts(harness.screen.hud.scorecard)
    driver.press_targets("undo")
    assert "8" in harness.get_texts(harness.screen.hud.scorecard)


def test_moving_a_seat_up_moves_its_column(harness):
    def list_headings():
        texts = (text for text in harness.screen.hud.scorecard.texts if text.text in ("Åsa", "Henrik"))
        return [text.text for text in sorted(texts, key=lambda text: text.extent.x)][:2]

    assert list_headings() == ["Åsa", "Henrik"]
    create_driver(harness).press_targets("menu", "players", "up 3", "close", "close")
    assert list_headings() == ["Henrik", "Åsa"]


def test_larger_text_enlarges_the_sheet_without_narrowing_its_cells(harness):
    scorecard = harness.screen.hud.scorecard
    font_size, cell_width = scorecard.font_size, scorecard.find_cell_rect("cell 0 ones").width
    harness.preferences.update_settings(text_size=150)
    harness.wait_until_settled()
    harness.run_frame(())
    assert scorecard.font_size > font_size * 1.15
    assert scorecard.find_cell_rect("cell 0 ones").width >= cell_width
