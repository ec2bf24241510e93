"""Tests that each phone controls only one seat and that the host validates every message."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxiyatzy.game.commands import DeleteLastFace, RequestHint, ScoreRow, ThrowDice, ToggleKeep, TypeFace, Undo
from maxiyatzy.game.events import DiceThrown
from maxiyatzy.game.view import build_game_view
from maxiyatzy.presentation.double_press import Press
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.moves import Leave, SetSubstitute
from maxiyatzy.webapp.phone.joining import JoinService
from maxiyatzy.webapp.phone.phone_registry import PhoneClient
from maxiyatzy.webapp.phone.remote_client import RemoteWebClient
from maxiyatzy.webapp.protocol import messages
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    GoBackMessage,
    HelloMessage,
    JoinGameMessage,
    PressControlMessage,
    TakeSeatMessage,
)
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.app_harness import TODAY, build_setup, commit_and_finish_throw, finish_game
from tests.support.input_drivers import PointerDriver


def test_phone_can_act_only_for_its_own_seat(harness, connect_phone):
    first_phone, second_phone, spectator = connect_phone(), connect_phone(), connect_phone()
    assert (first_phone.take_seat("Åsa"), second_phone.take_seat("Bo")) == ("", "")
    assert spectator.take_seat("Åsa").startswith("That seat is taken")
    assert second_phone.send_command(ThrowDice()) == spectator.send_command(ThrowDice()) == "It isn’t your turn."
    assert first_phone.send_command(ThrowDice()) == first_phone.send_command(ScoreRow("chance")) == ""
    assert second_phone.send_command(Undo()) == spectator.send_command(Undo()) != ""
    assert first_phone.send_command(Undo()) == ""
    assert [scorecard.entries for scorecard in harness.game.state.scorecards] == [(), ()]


def test_stale_or_duplicate_command_is_ignored(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    stale_snapshot_id = phone.state["snapshot_id"]
    phone.send_command(ThrowDice())
    phone.wait_for_snapshot()
    phone.send_message(CommandMessage(stale_snapshot_id, ThrowDice()))
    snapshot_id = phone.state["snapshot_id"]
    phone.send_message(CommandMessage(snapshot_id, ToggleKeep(0)))
    phone.send_message(CommandMessage(snapshot_id, ToggleKeep(0)))
    assert (len(harness.game.log.moves), harness.game.current_snapshot.kept[0]) == (1, True)
    snapshot_id = phone.state["snapshot_id"]
    assert phone.send_message(CommandMessage(snapshot_id, ScoreRow("maxi_yatzy"))) == "Press again to write 0"
    phone.send_message(CommandMessage(snapshot_id, ScoreRow("maxi_yatzy")))
    assert harness.game.state.current_seat == 0
    phone.send_command(ScoreRow("maxi_yatzy"))
    assert harness.game.state.scorecards[0].points_by_row == {"maxi_yatzy": 0}


def test_phone_receives_no_seed_or_faces_before_landing(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.wait_for_snapshot()
    shared_states = [
        updates["state"]["shared"] for updates in map(json.loads, phone.received_messages) if "state" in updates
    ]
    assert {die["face"] for state in shared_states if state["is_rolling"] for die in state["dice"]} == {None}
    assert [die["face"] for die in shared_states[-1]["dice"]] == sorted(harness.game.state.dice)
    assert str(harness.game.setup.seed) not in "".join(phone.received_messages)


def test_swing_sets_throw_direction(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    throw_velocities, mean_x_positions = [], []
    harness.game.listeners.append(
        lambda events: throw_velocities.extend(event.velocity for event in events if isinstance(event, DiceThrown))
    )
    for velocity_x in (-30, 30):
        phone.send_command(ThrowDice((velocity_x, 0)))
        harness.wait_seconds(0.8)
        mean_x_positions.append(sum(die.pose.position.x for die in harness.dice_controller.dice) / 6)
        harness.wait_until_settled()
    assert mean_x_positions[0] < -2 < 2 < mean_x_positions[1]
    assert throw_velocities[1] == (30, 0)


def test_hint_is_sent_only_to_requesting_phone(harness, connect_phone):
    phone, spectator = connect_phone(), connect_phone(language="fi-FI")
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.send_command(RequestHint())
    assert (phone.page["title"], harness.game.saved_game.assisted_seats) == ("Take a hint?", set())
    phone.press_control_by_label("Show the hint")
    phone.wait_until(lambda: phone.client_state["turn"]["hint_lines"])
    spectator.wait_for_snapshot()
    assert (spectator.client_state["turn"], harness.screen.view.advice, harness.screen.view.markers.starred_row) == (
        None,
        None,
        None,
    )
    assert harness.game.saved_game.assisted_seats == {0}
    assert spectator.state["shared"]["lines"][0]["name"] == "Ykköset"


def test_host_can_reclaim_seat_of_disconnected_phone(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.close_connection()
    harness.wait_until_settled()
    harness.press_keys("space")
    assert harness.screen.menu_panel.page.title == "Åsa plays on a phone"
    harness.wait_until_settled()
    PointerDriver(harness, None).press_targets("confirm")
    harness.roll_dice()
    assert harness.game.state.rolls_left == 1
    assert connect_phone().take_seat("Åsa") == ""  # like a phone whose storage was cleared


def test_taking_seat_replaces_substitute_bot_and_restores_departed_player(harness, connect_phone):
    harness.game.dispatch_command(Leave(0), confirmed=True)
    harness.game.dispatch_command(SetSubstitute(1, "easy"), confirmed=True)
    assert connect_phone().take_seat("Bo") == connect_phone().send_message(JoinGameMessage("åsa")) == ""
    assert (harness.game.state.seating.departed_seats, harness.game.log.get_bot_level(1)) == (frozenset(), "")


def test_join_sanitizes_name_and_ignores_duplicate(harness, connect_phone):
    phone = connect_phone()
    for _ in range(2):
        assert phone.send_message(JoinGameMessage("  <b>'Ö';--\u202e\x00 {name} and more than fits")) == ""
    assert [player.name for player in harness.game.setup.players] == ["Åsa", "Bo", "<b>'Ö';-- {name} and"]
    assert connect_phone().send_message(JoinGameMessage(" BO ")) == ""
    assert len(harness.game.setup.players) == 3
    harness.start_game(build_setup("Åsa", day=TODAY))
    assert connect_phone().send_message(JoinGameMessage("Eve")) == "This game is played alone."


def test_bot_plays_behind_open_page_while_phone_is_waiting(harness, connect_phone):
    harness.start_game(build_setup("easy", "Åsa"))
    PointerDriver(harness, None).open_menu()
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.wait_until(lambda: phone.client_state["turn"])
    assert harness.screen.menu_panel.page


def test_phone_move_closes_invitation_page_and_phone_can_restart_game(harness, connect_phone):
    harness.start_game(build_setup("Åsa", rules="short"))
    PointerDriver(harness, None).press_targets("menu", "phones")
    phone = connect_phone()
    phone.take_seat("Åsa")
    assert phone.press_controls("ending") != ""
    phone.send_command(ThrowDice())
    assert harness.screen.menu_panel.page is None
    harness.wait_for_landing()
    harness.game.seats.reclaim_seat(harness.game.current_snapshot.current_player.person)
    harness.score_row("chance")
    finish_game(harness.game)
    phone.take_seat("Åsa")
    assert phone.press_controls("ending", "again") == ""
    assert (harness.game.log.moves, bool(phone.client_state["turn"])) == ((), True)


def test_second_hint_request_opens_the_explanation_on_the_phone(connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.send_command(RequestHint())
    phone.press_control_by_label("Show the hint")
    phone.wait_until(lambda: phone.client_state["turn"]["hint_lines"])
    assert (phone.send_command(RequestHint()), phone.page["title"]) == ("", "Why not mine?")


@pytest.mark.parametrize("die_index", [-1, 6])
def test_keep_of_a_missing_die_is_rejected(harness, connect_phone, die_index):
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    assert (bool(phone.send_command(ToggleKeep(die_index))), any(harness.game.current_snapshot.kept)) == (True, False)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 8) | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
VALID_COMMANDS = (
    ThrowDice((1.5, -2)),
    ToggleKeep(5),
    ScoreRow("chance"),
    TypeFace(6),
    DeleteLastFace(),
    Undo(),
    RequestHint(),
)
VALID_MESSAGES = [
    json.loads(encode_json(message))
    for message in (
        HelloMessage("k", "p", ("fi",)),
        TakeSeatMessage("x"),
        JoinGameMessage("Bo"),
        *(CommandMessage(1, command, press=Press(1, (2, 3))) for command in VALID_COMMANDS),
        *(PressControlMessage(0, link) for link in ("sheet", "help")),
        *(PressControlMessage(1, control_id, "20") for control_id in ("done", "confirm", "next")),
        GoBackMessage(1),
    )
]


def mutate_object(json_object):
    """Return a strategy that replaces or adds up to two fields of `json_object` or of its command."""
    changed_fields = st.dictionaries(st.sampled_from([*json_object, "more"]), ANY_JSON, max_size=2)
    if "command" in json_object:
        changed_fields |= st.fixed_dictionaries({"command": mutate_object(json_object["command"])})
    return changed_fields.map(json_object.__or__)


MESSAGE_TEXT_STRATEGIES = [
    *(mutate_object(message).map(json.dumps) for message in VALID_MESSAGES),
    ANY_JSON.map(json.dumps),
    st.text(),
    st.just("[" * 4000),
]


def test_fuzzed_message_is_rejected_or_leaves_state_valid(harness):
    game = harness.game
    game.listeners.clear()  # about 100 times faster without scene updates
    game.seats.set_remote_players(player.person for player in game.setup.players)
    client = RemoteWebClient(harness.headless_app.session, PhoneClient(1), None, "en")
    handled_type_names = set()

    def send_fuzzed_message(message_text, real_dice):
        try:
            message = messages.parse_message(message_text)
        except MalformedError:
            return
        if real_dice != game.setup.real_dice and len(game.log.moves) > 3:
            game.lifecycle.start_game(build_setup("Åsa", "Bo", real_dice=real_dice))
        client.phone.person_id = game.current_snapshot.current_player.person
        handled_type_names.add(type(getattr(message, "command", message)).__name__)
        if isinstance(message, messages.CommandMessage):
            client.play_input.dispatch_command(message.command, game.current_snapshot)
            commit_and_finish_throw(game)
        elif isinstance(message, messages.PressControlMessage):
            page = client.serialize_top_page()
            client.handle_control_press(
                replace(message, page_id=page["page_id"]) if page and message.page_id else message
            )
        elif isinstance(message, messages.JoinGameMessage):
            JoinService(game).seat_player_by_name(message.name, None, connected_ids=())
        assert build_game_view(game).seats
        encode_json(client.serialize_top_page())

    for message_texts in MESSAGE_TEXT_STRATEGIES:  # one run each, so that no type of message is left to chance
        settings(max_examples=25)(given(message_texts, st.booleans())(send_fuzzed_message))()
    assert handled_type_names >= {
        "ThrowDice",
        "ToggleKeep",
        "ScoreRow",
        "TypeFace",
        "Undo",
        "RequestHint",
        "PressControlMessage",
    }
