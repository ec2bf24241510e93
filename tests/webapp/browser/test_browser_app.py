"""Tests of `BrowserApp` in CPython, with `BrowserAppDriver` replacing the web page and its workers."""

import json
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from maxiyatzy.common import assets
from maxiyatzy.game import tutorial
from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.pages.core.controls import iter_controls
from maxiyatzy.pages.sharing.challenge import ShareChallengeRoute
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Player
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.webapp.protocol.messages import CommandMessage, GoBackMessage, PressControlMessage
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.app_harness import build_setup, finish_game, list_saved_games
from tests.support.browser_app_driver import BASE_URL, BrowserAppDriver, start_short_game


def create_challenge_message(driver):
    driver.finish_game()
    driver.press_controls("challenge")
    return driver.press_copy_button()


def test_faces_are_sent_only_in_flight_data_until_landing(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.send_command(ThrowDice((3, -20)))
    flight = driver.scene["flight"]
    assert (driver.faces, flight["velocity"]) == ([None] * 6, [3, -20])
    assert list_saved_games(tmp_path)[0]["dice"] == flight["faces"], "the faces must be saved before they are sent"
    driver.app.finish_flight(flight["flight_id"] - 1)
    driver.process_updates()
    assert driver.faces == [None] * 6
    driver.finish_flight()
    assert (driver.faces, driver.scene["flight"]) == (sorted(flight["faces"]), None)


def test_hot_seat_game_with_bot_displays_active_seat_and_all_totals(tmp_path):
    driver = start_short_game(tmp_path, Player("Åsa"), Player("Bo"), Player("", bot="easy"))
    driver.roll_dice()
    driver.send_command(ScoreRow("chance"))
    assert (driver.state["client"]["seat"], bool(driver.state["client"]["turn"])) == (1, True)
    driver.finish_game()
    saved_totals = [player["total"] for player in list_saved_games(tmp_path)[0]["players"]]
    assert [seat_state["total"] for seat_state in driver.state["shared"]["seats"]] == saved_totals
    assert [seat_state["avatar"] for seat_state in driver.state["shared"]["seats"]] == [None, None, "duckling"]
    assert driver.is_text_on_page('"review"')
    assert not driver.app.needs_tick


def test_stale_command_after_last_row_keeps_ending_page_open(tmp_path):
    driver = start_short_game(tmp_path)
    driver.finish_game()
    driver.send_message(CommandMessage(driver.state["snapshot_id"] - 1, ToggleKeep(0)))
    assert (driver.is_text_on_page('"again"'), driver.state["client"]["rejection_text"]) == (True, "")


def test_bot_pauses_while_page_is_open(tmp_path):
    driver = start_short_game(tmp_path, Player("", bot="easy"), Player("Åsa"))
    assert driver.app.needs_tick
    driver.press_controls("menu")
    driver.process_updates(60)
    assert (driver.app.needs_tick, driver.scene["flight"]) == (False, None)


def test_challenge_link_starts_game_and_reply_link_opens_comparison(tmp_path):
    sender_driver = start_short_game(tmp_path / "sender")
    challenge_link = create_challenge_message(sender_driver).splitlines()[1]
    assert challenge_link.startswith(f"{BASE_URL}#MXYZ1")
    recipient_driver = BrowserAppDriver(tmp_path / "friend")
    recipient_driver.open_link(challenge_link.removeprefix(BASE_URL))
    assert (
        recipient_driver.page,
        [seat_state["name"] for seat_state in recipient_driver.state["shared"]["seats"]][1],
    ) == (
        None,
        "Åsa",
    )
    recipient_driver.finish_game()
    recipient_driver.press_controls("challenge")
    recipient_driver.press_controls("done", text="Bo")
    sender_driver.open_link("#" + recipient_driver.press_copy_button().partition("#")[2])
    assert sender_driver.is_text_on_page("The same dice")
    assert [reply["name"] for reply in list_saved_games(sender_driver.directory)[0]["replies"]] == ["Bo"]


@pytest.mark.parametrize("is_suspended", [False, True])
def test_reopened_challenge_link_resumes_its_game(tmp_path, is_suspended):
    link_fragment = "#" + create_challenge_message(start_short_game(tmp_path / "sender")).partition("#")[2]
    recipient_driver = BrowserAppDriver(tmp_path / "friend")
    recipient_driver.open_link(link_fragment)
    recipient_driver.roll_dice()
    recipient_driver.send_command(ScoreRow("chance"))
    expected_lines = recipient_driver.state["shared"]["lines"]
    if is_suspended:
        recipient_driver.press_controls("menu", "new game", "start")
    recipient_driver = BrowserAppDriver(recipient_driver.directory)
    recipient_driver.open_link(link_fragment)
    assert (recipient_driver.state["shared"]["lines"], len(list_saved_games(recipient_driver.directory))) == (
        expected_lines,
        1,
    )


def test_own_challenge_link_opens_its_message_and_preserves_active_game(tmp_path):
    driver = start_short_game(tmp_path)
    link_fragment = "#" + create_challenge_message(driver).partition("#")[2]
    driver.app.receive_message(encode_json(PressControlMessage(0, "menu")))
    driver.process_updates()
    driver.press_controls("new game", "start")
    driver.roll_dice()
    games_before_link = list_saved_games(driver.directory)
    driver.open_link(link_fragment)
    assert (
        driver.is_text_on_page("Send result"),
        driver.is_text_on_page("Copy message"),
        list_saved_games(driver.directory),
    ) == (
        True,
        True,
        games_before_link,
    )


def test_result_link_opens_sheet_where_dice_were_played_and_starts_game_on_other_devices(tmp_path):
    recipient_driver = BrowserAppDriver(tmp_path / "friend")
    recipient_driver.roll_dice()
    recipient_driver.open_link("#" + create_challenge_message(start_short_game(tmp_path / "sender")).partition("#")[2])
    assert "Your own game waits" in recipient_driver.state["device"]["notice"]
    recipient_driver.finish_game()
    recipient_driver.press_controls("challenge")
    recipient_driver.press_controls("done", text="Bo")
    reply_link = "#" + recipient_driver.press_copy_button().partition("#")[2]
    recipient_driver.open_link(reply_link)
    assert recipient_driver.is_text_on_page("The same dice")
    unrelated_driver = BrowserAppDriver(tmp_path / "stranger")
    unrelated_driver.open_link(reply_link)
    assert len(unrelated_driver.state["shared"]["seats"]) == 2


def test_daily_game_view_has_day_label(tmp_path):
    assert BrowserAppDriver(tmp_path / "ordinary").state["shared"]["day_label"] == ""
    driver = BrowserAppDriver(tmp_path / "daily", LaunchOptions(daily=date(2026, 12, 24)))
    assert driver.state["shared"]["day_label"] == "Daily game · Dec 24, 2026"


def test_desktop_challenge_has_link_only_if_web_address_is_configured(start_app, tmp_path, monkeypatch):
    assert start_app(tmp_path / "without").screen.public_url == ""
    (tmp_path / "address.txt").write_text(BASE_URL)
    monkeypatch.setattr(assets, "WEB_ADDRESS_FILE", tmp_path / "address.txt")
    harness = start_app(tmp_path / "with")
    harness.start_game(build_setup("Åsa", rules="short"))
    finish_game(harness.game)
    harness.screen.menu_panel.open_route(ShareChallengeRoute(harness.game.saved_game.shareable_challenge))
    (challenge_message,) = (
        control.clipboard_text for control in iter_controls(harness.screen.menu_panel.page) if control.id == "copy"
    )
    assert challenge_message.splitlines()[1].startswith(f"{BASE_URL}#MXYZ1")
    assert (
        challenge_token.decode_all_challenges(challenge_message)[0].log.state.scorecard == harness.game.state.scorecard
    )


def test_truncated_link_shows_error_and_unrelated_fragment_is_ignored(tmp_path):
    token = create_challenge_message(start_short_game(tmp_path / "sender")).partition("#")[2]
    driver = BrowserAppDriver(tmp_path / "friend")
    driver.open_link("#top")
    assert driver.page is None
    driver.open_link(f"#{token[:-9]}")
    assert driver.is_text_on_page('"tone": "bad"')


def test_code_field_accepts_full_challenge_message(tmp_path):
    challenge_message = create_challenge_message(start_short_game(tmp_path / "sender"))
    driver = BrowserAppDriver(tmp_path / "friend")
    driver.press_controls("menu", "new game", "code")
    driver.press_controls("done", text=challenge_message.replace("\n", " "))
    assert driver.is_text_on_page("You get the same dice.")


def test_export_requests_download_and_imports_on_second_device(tmp_path):
    driver = start_short_game(tmp_path / "one")
    driver.finish_game()
    driver.send_message(GoBackMessage(driver.page["page_id"]))
    driver.press_controls("export", "export")
    export_path = Path(driver.platform_requests[-1]["path"])
    assert driver.is_text_on_page("The file has 1 game.")
    importing_driver = BrowserAppDriver(tmp_path / "other")
    importing_driver.press_controls("export")
    assert importing_driver.is_text_on_page('"gesture_request": "pick_file"')
    importing_driver.app.import_save_file(str(export_path))
    importing_driver.process_updates()
    assert importing_driver.is_text_on_page("Games added: 1")
    assert list_saved_games(driver.directory)[0] in list_saved_games(importing_driver.directory)


def test_desktop_only_menu_entries_and_settings_are_hidden(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("menu")
    assert not driver.is_text_on_page("Quit")
    driver.press_controls("settings", "tab device")
    assert [driver.is_text_on_page(label) for label in ("Music", "Quality", "Full screen", "Speech")] == [
        True,
        False,
        False,
        False,
    ]


def test_tutorial_can_be_started_and_skipped(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("tutorial")
    driver.roll_dice()
    assert (driver.faces, driver.state["device"]["tutorial_button_label"]) == ([1, 2, 3, 4, 5, 6], "Skip")
    driver.press_controls("tutorial")
    assert (driver.faces, driver.state["device"]["tutorial_texts"]["POINTER"]) == ([None] * 6, "")


def test_keepsake_is_revealed_after_ending_page_closes(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.finish_game()
    assert driver.scene["keepsakes"] == []
    driver.press_controls("again")
    assert "birdhouse" in driver.scene["keepsakes"]
    assert "Birdhouse" in driver.effects[-1]["text"]


@pytest.mark.parametrize(("storage_status", "is_unsaved"), [("full", True), ("refused", True), ("temporary", False)])
def test_storage_error_is_reported_and_defers_version_update(tmp_path, storage_status, is_unsaved):
    driver = BrowserAppDriver(tmp_path)
    driver.app.set_storage_status(storage_status)
    driver.process_updates()
    device_state = driver.state["device"]
    assert (
        bool(device_state["is_unsaved"]),
        bool(device_state["storage_warning"]),
        device_state["is_between_games"],
    ) == (
        *[is_unsaved] * 2,
        not is_unsaved,
    )
    driver.roll_dice()
    driver.send_command(ScoreRow("chance"))
    assert "export" in driver.state["device"]["storage_warning"]


def test_collecting_updates_does_not_write_to_database(tmp_path):
    """Check that `collect_updates` leaves the database's `data_version` unchanged.

    The worker persists the save before it collects updates, so a write at that point would not be persisted.
    """
    driver = start_short_game(tmp_path)
    original_collect_updates = driver.app.collect_updates
    with closing(sqlite3.connect(tmp_path / "maxiyatzy.db")) as connection:

        def collect_updates_and_assert_no_write():
            data_version = connection.execute("PRAGMA data_version").fetchall()
            updates = original_collect_updates()
            assert connection.execute("PRAGMA data_version").fetchall() == data_version
            return updates

        driver.app.collect_updates = collect_updates_and_assert_no_write
        driver.finish_game()
        driver.press_controls("review")


def test_language_setting_changes_ui_strings(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("menu", "settings", "language fi")
    assert (driver.strings["language"], driver.strings["roll"]) == ("fi", "Heitä")


def test_help_describes_only_the_features_that_the_browser_has(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("help")
    help_text = ""
    while "About the game" not in help_text:
        driver.press_controls("next")
        help_text += json.dumps(driver.page)
    assert [phrase for phrase in ("Invite phones", "invite phones", "Speech", "F11") if phrase in help_text] == []
    assert all(phrase in help_text for phrase in ("Friends far away", "home screen", "Keep or release a die"))


def test_hint_that_was_never_shown_leaves_scorecard_unassisted(tmp_path):
    driver = start_short_game(tmp_path)
    driver.roll_dice()
    driver.is_coach_paused = True
    driver.send_command(RequestHint())
    driver.press_controls("confirm")
    assert driver.state["client"]["turn"]["is_hint_pending"]
    driver.send_command(ScoreRow("chance"))
    driver.is_coach_paused = False
    driver.roll_dice()
    assert not list_saved_games(tmp_path)[0]["players"][0]["assisted"]
    driver.send_command(RequestHint())
    driver.press_controls("confirm")
    assert driver.state["client"]["turn"]["hint_lines"]
    assert list_saved_games(tmp_path)[0]["players"][0]["assisted"]


def test_roll_at_end_of_tutorial_throws_dice_of_new_game(tmp_path):
    driver = BrowserAppDriver(tmp_path)
    driver.press_controls("tutorial")
    game = driver.app._session.game
    while not tutorial.is_tutorial_complete(game.state):
        driver.roll_dice()
        choice = tutorial.get_expected_choice(game.state)
        if not isinstance(choice, KeepFaces):
            driver.send_command(ScoreRow(choice.row))
            continue
        for die_index, is_kept in enumerate(choice.to_keep_mask(game.state.dice, game.current_snapshot.kept)):
            if is_kept != game.current_snapshot.kept[die_index]:
                driver.send_command(ToggleKeep(die_index))
    driver.roll_dice()
    assert driver.faces == sorted(list_saved_games(tmp_path)[0]["dice"])
