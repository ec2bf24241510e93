"""Tests of navigation between pages, without the engine."""

import pytest

from maxiyatzy.game.commands import ThrowDice
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.core.controls import iter_controls
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.people.players import PlayersRoute
from maxiyatzy.pages.records.records_page import RecordsRoute
from maxiyatzy.pages.route_registry import ROUTES
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.pages.setup.new_game import NewGameRoute
from maxiyatzy.pages.setup.suspended_games import SuspendedGamesRoute
from tests.support.app_harness import build_setup, finish_game, get_person_id, play_turns
from tests.support.page_driver import open_page_driver


@pytest.fixture
def page_driver(tmp_path):
    with open_page_driver(tmp_path) as driver:
        driver.game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="short"))
        play_turns(driver.game, 2)
        driver.open_route(MainMenuRoute())
        yield driver


def get_control_ids(page):
    return [control.id for control in iter_controls(page)]


def test_page_object_is_reused_until_content_changes(page_driver):
    page_driver.press_controls("learn", "help")
    initial_page = page_driver.page
    page_driver.game.dispatch_command(ThrowDice())
    assert page_driver.page is initial_page
    page_driver.game.lifecycle.start_game(build_setup("Åsa"))
    assert page_driver.page != initial_page


@pytest.mark.parametrize("control_ids", [("remove", "confirm"), ("merge", "person Cy", "confirm")])
def test_deleting_or_merging_person_returns_to_players_page(page_driver, control_ids):
    page_driver.game.people.get_or_create_person(build_setup("Cy").players[0])
    page_driver.press_controls("players", "name 0", "tab edit", *control_ids)
    assert [type(open_page.route) for open_page in page_driver.navigator.open_pages] == [MainMenuRoute, PlayersRoute]


def test_deleting_past_game_returns_to_updated_records_page(page_driver):
    finish_game(page_driver.game)
    page_driver.press_controls("records", "tab past", "past 0", "delete", "confirm")
    assert (type(page_driver.route), "past 0" in get_control_ids(page_driver.page)) == (RecordsRoute, False)


def test_error_message_clears_on_next_press(page_driver):
    page_driver.press_controls("players", "add person")
    page_driver.submit_text(" bo ")
    assert page_driver.page.header[-1].text == "That player is already at the table."
    page_driver.press_controls("key a")
    assert page_driver.page.header[-1].text == ""


def test_suspended_games_are_paginated_and_last_deletion_closes_page(page_driver):
    for seed in range(2, 23):
        page_driver.game.lifecycle.start_game(build_setup("Åsa", seed=seed))
        play_turns(page_driver.game, 1)
    page_driver.press_controls("new game", "waiting", "next")
    assert get_control_ids(page_driver.page) == ["game 20", "delete 20", "previous", "next"]
    page_driver.press_controls("delete 20", "confirm")
    for _ in range(20):
        assert isinstance(page_driver.route, SuspendedGamesRoute)
        page_driver.press_controls("delete 0", "confirm")
    assert (type(page_driver.route), page_driver.session.repository.suspended_games) == (NewGameRoute, [])


def test_remote_sender_can_open_only_allowed_routes(page_driver):
    page_driver.sender = RemoteSender(get_person_id("Åsa"))
    opened_route_types = set()
    for route_type in (
        HelpRoute,
        MainMenuRoute,
        ExportImportRoute,
        *(registration.route_type for registration in ROUTES if registration.menu_entry),
    ):
        page_driver.navigator.open_pages.clear()
        page_driver.navigator.perform_action(OpenRoute(route_type()))
        opened_route_types |= {route_type} if page_driver.navigator.top_page else set()
    assert opened_route_types == {HelpRoute}
