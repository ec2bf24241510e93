"""The double-press rule, applied to the web page's messages."""

import pytest

from maxiyatzy.game.commands import ScoreRow, TypeFace
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.presentation.double_press import Press
from maxiyatzy.webapp.protocol.messages import CommandMessage
from tests.support.browser_app_driver import BrowserAppDriver


def send_press(driver, command, press):
    driver.send_message(CommandMessage(driver.state["snapshot_id"], command, press=press))


@pytest.mark.parametrize(
    ("first_press", "second_press", "is_scored"),
    [
        (Press(1, (50, 50)), Press(1.39, (55, 55)), False),
        (Press(1, (50, 50)), Press(1.41, (50, 50)), True),
        (Press(1, (50, 50)), Press(1.1, (70, 50)), True),
        (Press(1, (50, 50), is_touch=True), Press(1.1, (70, 50), is_touch=True), False),
        (Press(1), Press(1.1), False),
    ],
)
def test_double_press_does_not_confirm_a_zero(tmp_path, first_press, second_press, is_scored):
    driver = BrowserAppDriver(tmp_path, LaunchOptions(seed=7))
    driver.roll_dice()
    for press in (first_press, second_press):
        send_press(driver, ScoreRow("maxi_yatzy"), press)
    assert driver.state["client"]["rejection_text"] == ("" if is_scored else "Press again to write 0")
    assert driver.state["client"]["received_count"] == 3


def test_one_face_can_be_tapped_rapidly(tmp_path):
    driver = BrowserAppDriver(tmp_path, LaunchOptions(real_dice=True))
    for tap_index in range(6):
        send_press(driver, TypeFace(4), Press(tap_index / 10, (50, 50), is_touch=True))
    assert driver.faces == [4] * 6
