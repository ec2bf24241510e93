"""Tests of stale phone commands, hint privacy, token revocation and released seats."""

import pytest

from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice, Undo
from maxiyatzy.game.phase import Phase
from maxiyatzy.rules.moves import Leave
from maxiyatzy.webapp.phone.transport import CloseCode
from maxiyatzy.webapp.protocol.messages import (
    CommandMessage,
    JoinGameMessage,
    TakeSeatMessage,
)
from tests.support.app_harness import build_setup, create_clock, finish_game, list_saved_games, play_turns
from tests.support.chromium_phone import run_frames_until, start_hosting
from tests.support.websocket_phone import WebSocketPhone


def get_player_names(harness):
    return [player.name for player in harness.game.setup.players]


def disconnect_phones(harness, *phones):
    for phone in phones:
        phone.close_connection()
    run_frames_until(harness, lambda: sum(not client.connection for client in harness.phone_host.phones) >= len(phones))


@pytest.mark.parametrize("phase", [Phase.SHAKING, Phase.ROLLING])
def test_undo_is_accepted_after_intervening_bot_move(harness, connect_phone, phase):
    harness.start_game(build_setup("Åsa", "easy"))
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.send_command(ScoreRow("chance"))
    snapshot_id = phone.state["snapshot_id"]
    harness.wait_until(lambda: harness.game.current_snapshot.phase is phase)
    assert (phone.send_message(CommandMessage(snapshot_id, Undo())), len(harness.game.log.moves)) == ("", 1)
    assert phone.send_message(CommandMessage(5, Undo())) == "The game had just moved on, so that press did nothing."


def test_hint_is_delivered_when_frames_run_only_while_host_is_busy(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    phone.send_command(RequestHint())
    harness.wait_until_settled()
    with harness.limit_worker_rate("coach", interval_frames=20):
        phone.press_control_by_label("Show the hint")
        while harness.phone_host.is_busy:
            harness.run_frame(())
    harness.run_frame = lambda _events: None
    phone.wait_until(lambda: phone.client_state["turn"]["hint_lines"])


@pytest.mark.parametrize("hints", ["star", "coach"])
def test_private_hint_stays_off_desktop_after_phone_releases_seat(harness, connect_phone, hints):
    harness.preferences.update_settings(hints=hints)
    phone = connect_phone()
    phone.take_seat("Åsa")
    phone.send_command(ThrowDice())
    if hints == "star":
        phone.send_command(RequestHint())
        phone.press_control_by_label("Show the hint")
    phone.wait_until(lambda: phone.client_state["turn"]["hint_lines"])
    phone.send_message(TakeSeatMessage(""))
    harness.wait_until_settled()
    assert harness.screen.view.advice is None


def test_rematch_starts_only_after_every_phone_requests_it(harness, connect_phone):
    harness.start_game(build_setup("Åsa", "Bo", rules="short"))
    finish_game(harness.game)
    first_phone, second_phone = connect_phone(), connect_phone()
    first_phone.take_seat("Åsa"), second_phone.take_seat("Bo")
    first_phone.press_controls("ending", "again", "again")
    assert (harness.game.state.is_finished, first_phone.page_text.endswith("Waiting for Bo.")) == (True, True)
    second_phone.press_controls("ending", "again")
    assert harness.game.log.moves == ()


def test_phone_receives_dice_colour_of_solo_player(harness, connect_phone):
    harness.preferences.update_settings(dice_colour="coral")
    harness.game.save_data.erase_all_data()
    start_hosting(harness)
    shared_state = connect_phone().state["shared"]
    assert (shared_state["dice_colour"], shared_state["seats"][0]["colour"]) == ("coral", "coral")


def test_empty_bot_or_similar_name_adds_no_seat(harness, connect_phone):
    harness.start_game(build_setup("Anna", "easy"))
    phone = connect_phone()
    assert phone.send_message(JoinGameMessage(" ")) == "Type your name first."
    assert phone.send_message(JoinGameMessage("Easy")).startswith("A bot in this game has that name")
    phone.send_message(JoinGameMessage("Ana"))
    phone.press_control_by_label("I am Anna")
    assert (get_player_names(harness), phone.client_state["seat"]) == (["Anna", "easy"], 0)


def test_joining_as_unnamed_player_renames_existing_seat(harness, connect_phone):
    harness.start_game(build_setup("Player 1"))
    play_turns(harness.game, 2)
    phone = connect_phone()
    phone.send_message(JoinGameMessage("Aino"))
    assert "all their games get the name Aino" in phone.page_text
    phone.press_control_by_label("I am Player 1")
    phone.wait_for_snapshot()
    assert (get_player_names(harness), bool(phone.client_state["turn"]), harness.game.state.turn) == (["Aino"], True, 2)


def test_seat_added_by_phone_is_removed_on_release_unless_it_has_moves(harness, connect_phone):
    phone = connect_phone()
    phone.send_message(JoinGameMessage("Xy"))
    phone.send_message(TakeSeatMessage(""))
    phone.send_message(JoinGameMessage("Cy"))
    assert get_player_names(harness) == ["Åsa", "Bo", "Cy"]
    play_turns(harness.game, 2)
    phone.send_command(ThrowDice())
    harness.phone_host.remove_phone(harness.phone_host.phones[0])
    assert get_player_names(harness) == ["Åsa", "Bo", "Cy"]


def test_departed_player_is_notified_and_can_rejoin(harness, connect_phone):
    phone = connect_phone()
    phone.take_seat("Bo")
    harness.game.dispatch_command(Leave(1), confirmed=True)
    phone.wait_until(lambda: phone.client_state["seating"]["absence_text"] == "Bo has left.")
    phone.send_message(TakeSeatMessage(phone.client_state["seating"]["person_id"]))
    assert (phone.client_state["seating"]["absence_text"], harness.game.state.seating.departed_seats) == ("", set())


def test_second_browser_takes_over_seat_after_confirmation(harness, connect_phone):
    first_browser = connect_phone()
    first_browser.take_seat("Åsa")
    disconnect_phones(harness, first_browser)
    second_browser = connect_phone()
    second_browser.take_seat("Åsa")
    assert (second_browser.client_state["seat"], second_browser.page["title"]) == (None, "Take over the seat?")
    second_browser.press_control_by_label("Play here")
    assert (second_browser.client_state["seat"], len(harness.phone_host.phones)) == (0, 1)


def test_removing_phone_revokes_tokens_of_disconnected_browsers(harness, connect_phone):
    disconnected_phone, seated_phone = connect_phone(), connect_phone()
    seated_phone.take_seat("Åsa")
    disconnect_phones(harness, disconnected_phone)
    host = harness.phone_host
    assert len(host.phones) == 2
    host.remove_phone(host.phones[1])
    assert connect_phone(key="", token=disconnected_phone.latest_updates["token"]).close_code == CloseCode.REMOVED


@pytest.mark.parametrize("is_already_hosting", [False, True])
def test_second_window_does_not_restore_revoked_tokens(harness, connect_phone, start_app, is_already_hosting):
    token = connect_phone().latest_updates["token"]
    harness.wait_until_settled()
    second_harness = start_app(fps=10)
    if is_already_hosting:
        start_hosting(second_harness)
    harness.phone_host.stop_hosting()
    harness.wait_until_settled()
    if is_already_hosting:
        second_harness.game.repository.clock = create_clock(2026, 12, 25, 13)
        second_harness.headless_app.close_app()
        second_harness.save_service.close()
        second_harness = start_app(fps=10)
    start_hosting(second_harness)
    returning_phone = WebSocketPhone(second_harness, key="", token=token)
    assert "state" not in returning_phone.latest_updates
    returning_phone.close_connection()


def test_seat_added_in_previous_game_is_kept_on_release(harness, connect_phone):
    harness.start_game(build_setup("Åsa", rules="short"))
    phone = connect_phone()
    phone.send_message(JoinGameMessage("Cy"))
    harness.game.lifecycle.start_rematch()
    phone.send_message(TakeSeatMessage(""))
    assert get_player_names(harness) == ["Cy", "Åsa"]


def test_taking_unnamed_seat_without_moves_inherits_no_history(harness, connect_phone, tmp_path):
    harness.start_game(build_setup("Åsa", "Player 2", rules="short"))
    finish_game(harness.game)
    harness.game.lifecycle.start_rematch()
    phone = connect_phone()
    phone.send_message(JoinGameMessage("Visitor"))
    phone.press_control_by_label("I am Player 2")
    assert [[player["name"] for player in saved_game["players"]] for saved_game in list_saved_games(tmp_path)] == [
        ["Visitor", "Åsa"],
        ["Åsa", "Player 2"],
    ]
