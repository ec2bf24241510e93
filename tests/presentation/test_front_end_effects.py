"""One scripted game must cause the same effects on the desktop, in the browser and on a phone.

After an intended change, `MAXIYATZY_UPDATE_GOLDEN=1` rewrites the golden file.
"""

import json
import os
from pathlib import Path

import pytest

from maxiyatzy.desktop.ui.screen import effect_player
from maxiyatzy.game.commands import DeleteLastFace, ScoreRow, ToggleKeep, TypeFace, Undo
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.pages.core.controls import find_control_action
from maxiyatzy.rules import RULESETS
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.app_harness import build_setup
from tests.support.browser_app_driver import BrowserAppDriver
from tests.support.chromium_phone import start_hosting
from tests.support.websocket_phone import WebSocketPhone

GOLDEN_PATH = Path(__file__).with_name("golden_effects.txt")
_OMITTED_ROW_IDS = [row.id for row in RULESETS["maxi"].rows[6:] if row.id not in ("full_straight", "maxi_yatzy")]
SETUP = build_setup(
    "Åsa", "easy", rules=f"maxi,bonus=50@30,saving=off,without={'+'.join(_OMITTED_ROW_IDS)}", seed=3, real_dice=True
)
# Each of Åsa's steps is a command, or the id of a control on the open page. The bot plays after each row.
SCRIPT = (
    *(TypeFace(6), DeleteLastFace(), *map(TypeFace, range(1, 7)), ToggleKeep(0), ScoreRow("full_straight")),
    *(ScoreRow("full_straight"), ScoreRow("maxi_yatzy"), "number 100"),
    *(ScoreRow("sixes"), "number 24", Undo(), ScoreRow("sixes"), "number 30"),
    *(ScoreRow("ones"), "number 0", ScoreRow("twos"), "number 8", ScoreRow("threes"), "number 12"),
    *(ScoreRow("fours"), "number 16", ScoreRow("fives"), "number 20"),
)


def play_on_desktop(get_fixture):
    played_effects = []
    play_effect = effect_player.play_effect

    def record_and_play_effect(world, hud, effect):
        played_effects.append(effect)
        play_effect(world, hud, effect)

    get_fixture("monkeypatch").setattr(effect_player, "play_effect", record_and_play_effect)
    harness = get_fixture("start_app")(fps=5)
    harness.start_game(SETUP)
    menu_panel = harness.screen.menu_panel
    for step in SCRIPT:
        if isinstance(step, str):
            menu_panel.perform_action(find_control_action(menu_panel.page, step))
        else:
            harness.screen.dispatch_command(step)
        harness.wait_until(lambda: harness.game.is_display_current and not harness.screen.view.is_bot_turn)
    harness.wait_until(lambda: not harness.screen.is_busy)
    return json.loads(encode_json(played_effects))


def play_in_browser(get_fixture):
    driver = BrowserAppDriver(
        get_fixture("tmp_path"), LaunchOptions(SETUP.seed, SETUP.rules, SETUP.players, real_dice=True)
    )
    for step in SCRIPT:
        driver.press_controls(step) if isinstance(step, str) else driver.send_command(step)
        while driver.scene["flight"] or driver.app.needs_tick:
            driver.finish_flight() if driver.scene["flight"] else driver.process_updates(0.2)
    return driver.effects


def play_on_phone(get_fixture):
    harness = get_fixture("start_app")(fps=5)
    harness.start_game(SETUP)
    host = start_hosting(harness)
    phone = WebSocketPhone(harness)
    phone.take_seat("Åsa")
    for step in SCRIPT:
        phone.press_controls(step) if isinstance(step, str) else phone.send_command(step)
        phone.wait_until(lambda: not (harness.screen.view.is_bot_turn or host.is_busy))
    phone.go_back()  # its acknowledgement follows the last effect
    host.close_server()
    phone.close_connection()
    return [effect for message in map(json.loads, phone.received_messages) for effect in message.get("effects", ())]


@pytest.mark.parametrize("play_script", [play_on_desktop, play_in_browser, play_on_phone])
def test_scripted_game_has_the_golden_effects(play_script, request):
    effects = play_script(request.getfixturevalue)
    # The number of the count-up's ticks depends on the frame rate, so only the last one is compared.
    lines = [
        " ".join(map(str, effect.values()))
        for effect in effects
        if effect.get("name") != "tick" or effect["pitch"] == pytest.approx(1.6)
    ]
    if os.environ.get("MAXIYATZY_UPDATE_GOLDEN") and play_script is play_on_desktop:
        GOLDEN_PATH.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert lines == GOLDEN_PATH.read_text(encoding="utf-8").splitlines()
