"""Tests that an open page keeps its selected person or rule set when the active game changes."""

from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.learning.learn import LearnRoute
from maxiyatzy.pages.records.records_page import RecordsRoute
from tests.support.app_harness import build_setup, play_turns
from tests.support.page_driver import open_page_driver


def test_learn_page_keeps_initial_person_after_turn_change(tmp_path):
    with open_page_driver(tmp_path) as page_driver:
        page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
        play_turns(page_driver.game, 3)
        page_driver.navigator.perform_action(OpenRoute(LearnRoute()))
        play_turns(page_driver.game, 1)
        page_driver.press_controls("progress")
        assert page_driver.page.title == "Bo"


def test_records_page_keeps_initial_ruleset_after_new_game(tmp_path):
    with open_page_driver(tmp_path) as page_driver:
        page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy"))
        page_driver.navigator.perform_action(OpenRoute(RecordsRoute()))
        page_before_new_game = page_driver.page
        page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="short"))
        assert page_driver.page == page_before_new_game
