"""The key map, and its effect on the desktop and in the browser."""

from collections import Counter

import pytest

from maxiyatzy.game.commands import ScoreRow
from maxiyatzy.presentation.key_map import DeviceAction, KeyMap
from tests.support.browser_app_driver import BrowserAppDriver


def test_no_input_has_two_bindings_in_one_mode():
    binding_counts = Counter(
        (name, binding.needs_speech) for binding in KeyMap().bindings for name in binding.input_names
    )
    assert max(binding_counts.values()) == 1


@pytest.mark.parametrize(("speech", "expected_move_count"), [("off", 1), ("on", 0)])
def test_r_throws_on_the_desktop_unless_speech_is_on(start_app, speech, expected_move_count):
    harness = start_app(fps=10, speech=speech)
    harness.press_keys("r")
    harness.wait_until_settled()
    assert len(harness.game.log.moves) == expected_move_count


def test_browser_gets_only_the_bindings_that_it_supports(tmp_path):
    key_map = BrowserAppDriver(tmp_path).key_map
    assert key_map["r"]["device_action"] == key_map["space"]["device_action"] == DeviceAction.THROW.name
    assert not key_map.keys() & {"f2", "f11", "tab", "command-v", "d"}


def test_shortcuts_keep_undo_and_open_pages_in_the_browser(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.roll_dice()
    driver.press_key("3")
    assert [socket["is_kept"] for socket in driver.state["shared"]["dice"]] == [index == 2 for index in range(6)]
    driver.send_command(ScoreRow("chance"))
    driver.press_key("f1")
    driver.press_key("u")
    assert (driver.page["content"]["title"], driver.state["shared"]["headline"]) == ("How to play", "Round 2 of 20")
    for input_name in ("face_b", "face_b"):
        driver.press_key(input_name)
    assert (driver.page, driver.state["shared"]["headline"]) == (None, "Round 1 of 20")
