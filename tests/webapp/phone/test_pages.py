"""Tests that a phone's pages expose only the active game and the changes its seat may make."""

import json
import re

import pytest

from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice, Undo
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.moves import ManualScore
from maxiyatzy.storage.puzzle_answers import PuzzleAnswersQuery
from maxiyatzy.webapp.protocol.messages import GoBackMessage, PressControlMessage
from tests.support.app_harness import (
    build_daily_setup_for,
    build_setup,
    finish_game,
    get_person_id,
    play_turns,
    run_query,
)
from tests.support.websocket_phone import iter_json_objects

STALE_INPUT_MESSAGE = "The game had just moved on, so that press did nothing."


def connect_seated_phone(connect_phone, player_name="Åsa"):
    phone = connect_phone()
    phone.take_seat(player_name)
    return phone


def wait_for_control(phone, control_id):
    phone.wait_until(lambda: phone.page and control_id in phone.controls)


def test_ending_opens_automatically_links_own_review_and_closes_on_undo(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    phone, spectator = connect_seated_phone(connect_phone, "Bo"), connect_phone()
    finish_game(harness.game)
    wait_for_control(phone, "review")
    spectator.wait_for_snapshot()
    phone.wait_until(lambda: phone.page["title"].endswith("wins!"))
    assert spectator.page is None
    phone.press_controls("review")
    wait_for_control(phone, "steps")
    assert (phone.page["header"][0]["label"], "progress" in phone.controls) == ("Bo", False)
    harness.game.seats.set_remote_players(())
    harness.game.dispatch_command(Undo(), confirmed=True)
    phone.wait_until(lambda: not phone.page)
    assert harness.game.saved_game.assisted_seats == {1}, "undo after a review on a phone must mark the seat assisted"


def test_seated_phone_can_correct_scores_but_a_spectator_cannot(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    for points in (1, 2):
        harness.game.dispatch_command(ManualScore("ones", points))
    phone, spectator = connect_seated_phone(connect_phone), connect_phone()
    phone.press_controls("sheet"), spectator.press_controls("sheet")
    assert (list(phone.controls), spectator.controls) == (["cell 0 ones", "cell 1 ones"], {})
    assert spectator.press_controls("cell 0 ones") == STALE_INPUT_MESSAGE
    phone.press_controls("cell 0 ones")
    phone.press_controls("done", text="7")
    assert "You can’t get 7 in Ones." in phone.page_text
    phone.press_controls("done", text=" 4 ")
    assert (
        [scorecard.points_by_row for scorecard in harness.game.state.scorecards],
        phone.page["title"],
    ) == (
        [{"ones": 4}, {"ones": 2}],
        "Score sheet",
    )


def test_correction_is_rejected_after_seat_is_reclaimed(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    harness.game.dispatch_command(ManualScore("ones", 1))
    phone = connect_seated_phone(connect_phone)
    phone.press_controls("sheet", "cell 0 ones")
    harness.game.seats.reclaim_seat(get_person_id("Åsa"))
    phone.press_controls("number 4")
    assert ("That is someone else’s seat." in phone.page_text, harness.game.state.scorecards[0].points_by_row) == (
        True,
        {"ones": 1},
    )


def test_press_on_closed_page_is_rejected_as_stale(harness, connect_phone):
    harness.start_game(build_setup("Åsa", real_dice=True))
    phone = connect_seated_phone(connect_phone)
    phone.send_command(ScoreRow("fours"))
    points_page_id = phone.client_state["page"]["page_id"]
    assert [phone.send_message(PressControlMessage(points_page_id, "number 4")) for _ in range(2)] == [
        "",
        STALE_INPUT_MESSAGE,
    ]
    phone.send_command(ScoreRow("fives"))
    phone.send_message(GoBackMessage(points_page_id))
    assert (phone.page["title"], harness.game.log.moves) == ("Fives", (ManualScore("fours", 4, 3),))


def test_quiz_on_phone_saves_answers_only_for_its_player(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    phone = connect_seated_phone(connect_phone)
    finish_game(harness.game)
    wait_for_control(phone, "review")
    phone.press_controls("review")
    wait_for_control(phone, "decision 0")
    phone.press_controls("decision 0", "answer")
    phone.go_back()
    phone.press_controls("next", "decision 0", "answer")
    harness.wait_until_settled()
    assert [
        len(run_query(harness.save_service, PuzzleAnswersQuery(get_person_id(name)))) for name in ("Åsa", "Bo")
    ] == [1, 0]


@pytest.mark.parametrize(
    "setup", [build_setup("Åsa", rules="yatzy", seed=987654321012), build_daily_setup_for("Åsa")], ids=["solo", "daily"]
)
def test_pages_leak_no_seed_token_or_data_of_other_games(harness, connect_phone, setup):
    for earlier_setup in (build_setup("Åsa", "Zed", seed=5), build_setup("Åsa", rules=setup.rules.id, seed=6)):
        harness.start_game(earlier_setup)
        finish_game(harness.game)
    harness.start_game(build_setup("Zed", seed=7))
    play_turns(harness.game, 1)
    harness.start_game(setup)
    phone = connect_seated_phone(connect_phone)
    finish_game(harness.game)
    wait_for_control(phone, "review")
    assert set(phone.controls) == {"review", "again"}
    phone.press_controls("review")
    wait_for_control(phone, "steps")
    phone.press_controls("steps")
    for _ in range(3):
        phone.go_back()
    assert [phone.press_controls(control_id) for control_id in ("records", "settings", "waiting", "players")] == [
        STALE_INPUT_MESSAGE
    ] * 4
    phone.press_controls("help", *["next"] * 7)
    assert phone.page["title"] == "How to play", "the chapters must wrap around"
    received_text = json.dumps(
        [json.loads(message_text) for message_text in phone.received_messages], ensure_ascii=False
    )
    token = challenge_token.encode_challenge(harness.game.saved_game.shareable_challenge)
    private_texts = (
        str(setup.seed),
        token[:12],
        setup.code,
        "Zed",
        "Best so far",
        'in a row"',
        "record!",
        "New on the island",
    )
    assert [
        private_text
        for private_text in (*private_texts, str(harness.save_service.directory))
        if private_text and private_text in received_text
    ] == []
    assert re.search(r"Final score.*Every move", received_text)


def test_two_die_presses_with_same_page_id_are_both_applied(harness, connect_phone):
    harness.start_game(build_setup("Åsa", rules="yatzy"))
    phone = connect_seated_phone(connect_phone)
    finish_game(harness.game)
    for control_id in ("review", "decision 0"):
        wait_for_control(phone, control_id)
        phone.press_controls(control_id)
    page_id = phone.client_state["page"]["page_id"]
    assert [phone.send_message(PressControlMessage(page_id, f"die {die_index}")) for die_index in (0, 1)] == [
        "",
        "",
    ]
    assert [node["id"] for node in iter_json_objects(phone.page) if node.get("role") == "die" and node["is_on"]] == [
        "die 0",
        "die 1",
    ]


def test_spectator_cannot_mark_game_as_reviewed(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    spectator = connect_phone()
    finish_game(harness.game)
    harness.wait_until_settled()
    spectator.press_controls("ending")
    assert (spectator.press_controls("review"), harness.game.current_snapshot.was_reviewed) == (
        STALE_INPUT_MESSAGE,
        False,
    )


def test_rejection_message_clears_on_next_move(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    phone = connect_seated_phone(connect_phone)
    phone.send_command(ThrowDice())
    harness.wait_until_settled()
    phone.send_command(RequestHint())
    harness.game.dispatch_command(ThrowDice(), RemoteSender(get_person_id("Åsa")))
    harness.wait_until_settled()
    phone.press_controls("confirm")
    assert phone.client_state["rejection_text"] == STALE_INPUT_MESSAGE
    harness.game.dispatch_command(ThrowDice(), RemoteSender(get_person_id("Åsa")))
    harness.wait_until_settled()
    phone.wait_until(lambda: not phone.client_state["rejection_text"])
