"""Tests of what a reload of the browser app returns to."""

import json

import pytest

from maxiyatzy.game.commands import ScoreRow
from maxiyatzy.webapp.browser import restore_point
from maxiyatzy.webapp.protocol.messages import GoBackMessage
from tests.support.app_harness import list_saved_games
from tests.support.browser_app_driver import BrowserAppDriver, start_short_game


def test_reload_returns_to_ending_and_to_review(tmp_path):
    driver = start_short_game(tmp_path)
    driver.finish_game()
    expected_lines, ending_title = driver.state["shared"]["lines"], driver.page["content"]["title"]
    driver = BrowserAppDriver(tmp_path)
    assert (driver.state["shared"]["lines"], driver.page["content"]["title"]) == (expected_lines, ending_title)
    driver.press_controls("review")
    expected_content = driver.page["content"]
    driver = BrowserAppDriver(tmp_path)
    assert (driver.page["content"], driver.app._session.game.current_snapshot.was_reviewed) == (expected_content, True)
    driver.send_message(GoBackMessage(driver.page["page_id"]))
    assert (driver.page["content"]["title"], len(list_saved_games(tmp_path))) == (ending_title, 1)


def test_reload_after_play_again_shows_new_game(tmp_path):
    driver = start_short_game(tmp_path)
    driver.finish_game()
    driver.press_controls("again")
    driver = BrowserAppDriver(tmp_path)
    assert (driver.page, driver.state["shared"]["current_seat"]) == (None, 0)


def test_expired_restore_point_is_ignored(tmp_path, monkeypatch):
    start_short_game(tmp_path).finish_game()
    monkeypatch.setattr(restore_point, "_LIFETIME", restore_point._LIFETIME * 0)
    assert BrowserAppDriver(tmp_path).page is None


@pytest.mark.parametrize("fields", [[["no move"]], [None, "no game"], [None, "", False, "no game"], [1, 2, 3, 4, 5, 6]])
def test_unreadable_restore_point_is_ignored(tmp_path, fields):
    session = BrowserAppDriver(tmp_path).app._session
    session.preferences.update_settings(restore_point=json.dumps([session.repository.clock().timestamp(), *fields]))
    driver = BrowserAppDriver(tmp_path)
    assert (driver.page, driver.state["shared"]["headline"]) == (None, "Round 1 of 20")


def test_tutorial_survives_reload(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("tutorial")
    driver.roll_dice()
    driver.send_command(ScoreRow("full_straight"))
    driver.roll_dice()
    expected_state = driver.state
    state = BrowserAppDriver(tmp_path).state
    assert state["shared"]["lines"] == expected_state["shared"]["lines"]
    assert state["shared"]["seats"][0]["total"] == 21
    assert state["device"]["tutorial_texts"] == expected_state["device"]["tutorial_texts"]
    assert list_saved_games(tmp_path) == []
