from itertools import pairwise

import pytest

from maxiyatzy.desktop.ui.kit.input_events import TextInput
from maxiyatzy.game.phase import Phase
from maxiyatzy.rules import game_code
from maxiyatzy.rules.moves import Roll
from tests.support.app_harness import build_setup, list_saved_games, play_turns
from tests.support.input_drivers import PointerDriver


@pytest.fixture
def harness(start_app):
    """Return a headless app in which a person has just scored a row and a bot is next."""
    harness = start_app(fps=30, size=(640, 360))
    harness.start_game(build_setup("Åsa", "perfect", "Bo", seed=3))
    harness.roll_dice()
    harness.tap_target("chance")
    return harness


@pytest.mark.parametrize("phase", [Phase.SHAKING, Phase.ROLLING, None], ids=str)
def test_undo_is_allowed_until_next_person_throws_and_bot_dice_repeat(harness, phase):
    harness.wait_until(lambda: harness.game.current_snapshot.phase is phase or harness.game.state.current_seat == 2)
    original_bot_moves = harness.game.log.moves[2:]
    first_roll_faces = harness.game.log.moves[0].faces
    harness.tap_target("undo")
    harness.wait_seconds(4)
    assert (harness.game.state.current_seat, len(harness.game.log.moves)) == (0, 1)
    assert harness.get_top_faces(harness.dice_controller.tray.node) == first_roll_faces
    harness.score_row("one_pair")
    harness.wait_until(lambda: harness.game.state.current_seat == 2)
    assert harness.game.log.moves[2:][: len(original_bot_moves)] == original_bot_moves
    harness.roll_dice()
    harness.press_keys("command-z")
    assert (harness.is_button_enabled("undo"), harness.game.state.current_seat) == (False, 2)


def test_person_cannot_act_during_bot_turn(harness):
    harness.wait_until(lambda: harness.game.current_snapshot.visible_dice)
    expected_log = harness.game.log
    harness.press_keys("1", "h")
    harness.click_point(harness.locate_socket(2))
    assert (harness.game.log, any(harness.game.current_snapshot.kept), harness.screen.hud.scorecard.targets) == (
        expected_log,
        False,
        [],
    )
    assert not harness.game.saved_game.assisted_seats


def record_bot_transitions(harness):
    """Run the bot's turn. Return (phase, time) for each change of phase or moves, then (None, end time)."""
    transitions, previous_state = [], None
    while harness.game.state.current_seat == 1:
        if previous_state != (current_state := (harness.game.current_snapshot.phase, harness.game.log.moves)):
            previous_state = current_state
            transitions.append((harness.game.current_snapshot.phase, harness.time))
        harness.run_frame(())
    return [*transitions, (None, harness.time)]


def test_bot_dice_and_score_are_displayed_long_enough_to_read(harness):
    transitions = record_bot_transitions(harness)
    assert {Phase.SHAKING, Phase.ROLLING} <= {phase for phase, _ in transitions}
    assert (
        min(
            end_time - start_time
            for (phase, start_time), (_, end_time) in pairwise(transitions)
            if phase is Phase.CHOOSING
        )
        > 1.1
    )
    harness.wait_seconds(1)
    assert "perfect" in harness.get_texts(harness.screen.hud.scorecard)
    harness.wait_seconds(0.4)
    assert ("Bo" in harness.get_texts(harness.screen.hud.scorecard), "Bo to play" in harness.get_texts()) == (
        True,
        True,
    )


def test_click_speeds_up_bot_and_menu_pauses_it(harness):
    harness.wait_until(lambda: harness.game.current_snapshot.phase is Phase.SHAKING)
    harness.press_keys("escape")
    harness.wait_seconds(5)
    assert (harness.game.current_snapshot.phase, len(harness.game.log.moves), harness.headless_app.is_busy) == (
        Phase.CHOOSING,
        2,
        False,
    )
    harness.press_keys("escape")
    harness.click_point((5, 200))
    transitions = record_bot_transitions(harness)
    throw_count = sum(phase is Phase.ROLLING for phase, _ in transitions)
    assert transitions[-1][1] - transitions[0][1] < 1.6 * throw_count


def test_speeding_up_last_bot_does_not_skip_ending(start_app):
    harness = start_app(fps=10, speed="fast")
    harness.start_game(build_setup("easy", "hard", rules="yatzy"))
    while not harness.screen.ending_panel.page:
        harness.press_keys("space")
        harness.wait_seconds(0.3)
    for _ in range(5):
        harness.press_keys("space")
        harness.wait_seconds(0.3)
    assert harness.game.current_snapshot.phase is Phase.OVER
    harness.wait_seconds(1)
    harness.press_keys("space")
    assert harness.game.current_snapshot.phase is Phase.CHOOSING


def test_restart_during_bot_turn_resumes_bot(harness, start_app):
    harness.wait_until(lambda: harness.game.current_snapshot.visible_dice)
    harness.save_service.close()
    restarted_harness = start_app(fps=10)
    restarted_harness.wait_until(lambda: restarted_harness.game.state.current_seat == 2)
    assert restarted_harness.game.setup == harness.game.setup


def test_smallest_window_shows_all_columns_and_scores_active_player(harness):
    harness.wait_until(lambda: harness.game.state.current_seat == 2)
    harness.roll_dice()
    assert {"Åsa", "Bo", str(harness.game.state.scorecards[0].total)} <= set(
        harness.get_texts(harness.screen.hud.scorecard)
    )
    harness.tap_target("chance")
    assert (harness.game.state.current_seat, harness.game.state.rolls_by_seat) == (
        0,
        (5, harness.game.state.rolls_by_seat[1], 2),
    )


def test_three_way_tie_shares_first_rank_and_rematch_rotates_order(start_app):
    class FixedDice:
        def generate_roll(self, log, kept):
            return Roll(kept, (1, 1, 1, 2, 2) if log.state.current_seat == 1 else (6, 6, 6, 5, 5))

    harness = start_app(fps=10)
    setup = build_setup("A", "B", "C", "D", rules="yatzy")
    harness.game.commands._dice_source = FixedDice()
    harness.start_game(setup)
    play_turns(harness.game, 15 * 4 - 1)
    harness.roll_dice()
    harness.score_row("yatzy")
    harness.wait_until_settled()
    assert harness.game.state.ranks == (1, 4, 1, 1)
    ending_page = harness.screen.ending_panel.page
    assert (ending_page.title, [step.is_highlighted for step in ending_page.body[0].steps]) == (
        "A tie!",
        [True, False, True, True],
    )
    harness.tap_target("again")
    assert (harness.game.setup.players, harness.game.setup.rules, harness.game.log.moves) == (
        (*setup.players[1:], setup.players[0]),
        setup.rules,
        (),
    )


def test_new_game_config_persists_but_launch_defaults_to_solo(start_app):
    harness = start_app(fps=10)
    PointerDriver(harness, None).press_targets("menu", "new game", "rules maxi-classic", "add bot", "kind 1", "kind 1")
    harness.save_service.close()
    restarted_harness = start_app(fps=10)
    assert (restarted_harness.game.setup.rules.id, len(restarted_harness.game.setup.players)) == ("maxi", 1)
    PointerDriver(restarted_harness, None).press_targets("menu", "new game", "start")
    assert (restarted_harness.game.setup.rules.id, [player.bot for player in restarted_harness.game.setup.players]) == (
        "maxi-classic",
        ["", "hard"],
    )


def test_game_code_reproduces_dice_on_another_device(start_app, tmp_path):
    harness = start_app(fps=10, speed="fast")
    harness.start_game(build_setup("Åsa", rules="yatzy", seed=2**39 + 17))
    PointerDriver(harness, None).play_to_end()
    listed_code = list_saved_games(tmp_path)[0]["code"]
    recipient_harness = start_app(tmp_path / "friend", fps=10)
    PointerDriver(recipient_harness, None).press_targets("menu", "new game", "code")
    wrong_character = game_code.ALPHABET[game_code.ALPHABET.index(listed_code[-1]) - 1]
    recipient_harness.run_frame(
        [TextInput(character) for character in listed_code[:-1].lower().replace("0", "o") + wrong_character]
    )
    recipient_harness.press_keys("enter")
    assert "That code has a typing error." in recipient_harness.get_texts()
    recipient_harness.press_keys("backspace")
    recipient_harness.run_frame([TextInput(listed_code[-1])])
    recipient_harness.press_keys("enter")
    recipient_harness.roll_dice()
    assert (recipient_harness.game.log.moves, recipient_harness.game.setup.is_replay) == (
        harness.game.log.moves[:1],
        True,
    )
    assert (
        recipient_harness.get_top_faces(recipient_harness.dice_controller.tray.node) == harness.game.log.moves[0].faces
    )


def test_deleting_past_game_requires_confirmation(start_app):
    harness = start_app(fps=10, speed="fast")
    driver = PointerDriver(harness, None)
    driver.play_to_end()
    driver.press_targets("menu", "records", "tab past", "past 0", "delete", "cancel", "delete", "confirm")
    assert "No finished games here yet." in harness.get_texts()
    assert not harness.screen.view.can_undo
