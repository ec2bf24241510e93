"""Tests of the league table and of entering an old game."""

from maxiyatzy.pages.core.controls import find_control
from maxiyatzy.pages.core.nodes import ListItem
from maxiyatzy.pages.records.records_page import RecordsRoute
from tests.support.app_harness import build_setup, finish_game
from tests.support.page_driver import read_page_text


def enter_game(page_driver, date_text, **totals_by_name):
    page_driver.press_controls("old game", "date")
    page_driver.submit_text(date_text)
    for name, total in totals_by_name.items():
        page_driver.press_controls("add person")
        page_driver.submit_text(name)
        page_driver.submit_text(str(total))
    page_driver.press_controls("save")
    assert ("Saved: " in read_page_text(page_driver), read_list_items(page_driver)) == (True, [])
    page_driver.navigator.open_pages.pop()


def read_list_items(page_driver):
    return [(node.name, node.detail, node.value_text) for node in page_driver.page.body if isinstance(node, ListItem)]


def test_solo_player_gets_best_scores_first_and_no_filter(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", "easy", rules="short"))
    finish_game(page_driver.game)
    page_driver.open_route(RecordsRoute())
    assert find_control(page_driver.page, "tab best").is_on
    assert (len(read_list_items(page_driver)), find_control(page_driver.page, "next rules")) == (1, None)


def test_league_counts_entered_games_by_period(page_driver):
    page_driver.open_route(RecordsRoute("league"))
    enter_game(page_driver, "2026-12-01", Åsa=300, Bo=401)
    enter_game(page_driver, "3.2.2026", åsa=350, Bo=200, Cy=350)
    enter_game(page_driver, "1969-07-20", Åsa=500, Cy=100)
    page_driver.open_route(RecordsRoute())
    assert "Bo is the champion" in read_page_text(page_driver)
    assert read_list_items(page_driver) == [
        ("Cy", "1 game · average 350 · best 350", "1"),
        ("Åsa", "2 games · average 325 · best 350", "1"),
        ("Bo", "2 games · average 301 · best 401", "1"),
    ]
    page_driver.press_controls("period month")
    assert [(name, wins) for name, _, wins in read_list_items(page_driver)] == [("Bo", "1"), ("Åsa", "0")]
    page_driver.press_controls("period all", "league 0")
    assert "Against Bo: 1 won, 1 lost Against Cy: 1 won, 0 lost, 1 tied" in read_page_text(page_driver)


def test_entered_game_is_marked_and_can_be_deleted(page_driver):
    page_driver.open_route(RecordsRoute("league"))
    enter_game(page_driver, "2019-12-24", Åsa=300, Bo=401, Cy=1200)
    page_driver.press_controls("tab past")
    assert read_list_items(page_driver) == [("Cy beat Bo and Åsa", "Dec 24, 2019 · Maxi Yatzy · Entered", "1200")]
    page_driver.press_controls("past 0", "delete", "confirm")
    assert read_list_items(page_driver) == []


def test_future_or_ambiguous_date_is_refused(page_driver):
    page_driver.open_route(RecordsRoute("league"))
    page_driver.press_controls("old game", "date")
    for date_text in ("2030-01-01", "01/02/2019", "2019-02-30", ""):
        page_driver.submit_text(date_text)
        assert "Write a day that has been" in read_page_text(page_driver)
