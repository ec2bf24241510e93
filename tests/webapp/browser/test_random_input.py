"""Fuzz test of `BrowserApp` with random protocol messages."""

import random

import pytest

from maxiyatzy.game.commands import DeleteLastFace, RequestHint, ScoreRow, ThrowDice, ToggleKeep, TypeFace, Undo
from maxiyatzy.webapp.protocol.messages import (
    GoBackMessage,
    PressControlMessage,
)
from tests.support.browser_app_driver import BrowserAppDriver, start_short_game
from tests.support.websocket_phone import iter_json_objects

INPUT_TEXTS = ("", "Åsa", " bo ", "12", "<b>", "MXYZ1", "x" * 300)


def send_random_input(driver, rng):
    shared_state = driver.state["shared"]
    if driver.scene["flight"] and rng.random() < 0.9:
        driver.finish_flight()
    elif driver.page:
        control_ids = [node["id"] for node in iter_json_objects(driver.page["content"]) if node.get("action")]
        if control_ids and rng.random() < 0.88:
            driver.send_message(
                PressControlMessage(driver.page["page_id"], rng.choice(control_ids), rng.choice(INPUT_TEXTS))
            )
        else:
            driver.send_message(GoBackMessage(driver.page["page_id"]))
    elif rng.random() < 0.1:
        driver.send_message(PressControlMessage(0, rng.choice(["menu", "menu", "sheet", "ending", "help", "tutorial"])))
    else:
        row_id = rng.choice([line["id"] for line in shared_state["lines"] if line["row"]])
        rare_commands = [
            TypeFace(rng.randint(1, 6)),
            ToggleKeep(rng.randrange(6)),
            Undo(),
            RequestHint(),
            DeleteLastFace(),
        ]
        driver.send_command(rng.choice([ThrowDice(), ScoreRow(row_id)] * 4 + rare_commands))
    if rng.random() < 0.1:
        driver.press_key(rng.choice(list(driver.key_map)))
    if driver.app.needs_tick:
        driver.process_updates(1)


def get_row_scores(state):
    return [line["score_texts"] for line in state["shared"]["lines"] if line["row"]]


@pytest.mark.parametrize(
    ("seed", "step_count"), [(0, 200), *(pytest.param(seed, 1500, marks=pytest.mark.slow) for seed in range(1, 9))]
)
def test_random_input_raises_no_error_and_reload_restores_scores(tmp_path, seed, step_count):
    rng = random.Random(seed)
    driver = start_short_game(tmp_path)
    for step_number in range(1, step_count + 1):
        send_random_input(driver, rng)
        if step_number % 100 == 0:
            expected_scores = get_row_scores(driver.state)
            driver = BrowserAppDriver(tmp_path)
            assert get_row_scores(driver.state) == expected_scores, step_number
