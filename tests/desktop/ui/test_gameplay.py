"""Gameplay with pointer and keyboard, verified against the panels' texts."""

import json
import re

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.coaching.bots import Bot
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.desktop.ui.kit.hit_target import ControlRole, TargetStatus
from maxiyatzy.desktop.ui.kit.input_events import GamepadButton, PointerDown
from maxiyatzy.game.commands import ToggleKeep
from maxiyatzy.game.phase import Phase
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Score
from tests.support.app_harness import build_setup, open_game, play_turns
from tests.support.input_drivers import PointerDriver
from tests.support.solvers import load_solver

STRAIGHT_SEED = find_seed_for_first_roll((1, 2, 3, 4, 5, 6))
SIX_SIXES_SEED = find_seed_for_first_roll((6,) * 6)


@pytest.fixture
def harness(start_app):
    """Return a headless app after a first roll of 1, 2, 3, 4, 5, 6."""
    harness = start_app(seed=STRAIGHT_SEED)
    harness.roll_dice()
    return harness


def test_score_previews_appear_only_after_landing(start_app):
    harness = start_app(seed=STRAIGHT_SEED)
    initial_texts = harness.get_texts(harness.screen.hud.scorecard)
    harness.press_keys("space")
    while harness.game.current_snapshot.phase is Phase.ROLLING:
        assert harness.get_texts(harness.screen.hud.scorecard) == initial_texts
        harness.run_frame(())
    assert harness.get_top_faces() == (1, 2, 3, 4, 5, 6)
    assert {"15", "20", "21"} <= set(harness.get_texts(harness.screen.hud.scorecard))


def test_score_previews_clear_when_bubble_is_grabbed(harness):
    harness.run_frame([PointerDown(harness.dice_controller.bubble.screen_circle[0])])
    assert "21" not in harness.get_texts(harness.screen.hud.scorecard)


def test_die_lock_and_number_key_each_toggle_keep(harness):
    unkept_position = harness.locate_socket(2)
    lock_position = (
        unkept_position[0],
        harness.screen.layout.tray_centre[1] + harness.screen.layout.tray_die_size * 1.4,
    )
    for send_press in (
        lambda: harness.click_point(unkept_position),
        lambda: harness.click_point(lock_position),
        lambda: harness.press_keys("3"),
    ):
        send_press()
        harness.wait_until_settled()
        assert harness.game.current_snapshot.kept == (False, False, True, False, False, False)
        assert harness.locate_socket(2)[1] > unkept_position[1] + 12, "a kept die must be offset"
        send_press()
        harness.wait_until_settled()
        assert not any(harness.game.current_snapshot.kept)


def test_die_can_be_kept_at_landing_position(start_app):
    harness = start_app()
    harness.press_keys("space")
    harness.wait_for_landing()
    harness.click_point(harness.world.view.project_point(harness.dice_controller.dice[4].pose.position))
    assert harness.game.current_snapshot.kept == (False, False, False, False, True, False)


def test_only_unkept_dice_return_to_bubble(harness):
    harness.press_keys("1", "6")
    harness.run_frame([PointerDown(harness.dice_controller.bubble.screen_circle[0])])
    harness.wait_seconds(0.4)
    in_bubble_flags = [
        (die.pose.position - harness.dice_controller.bubble.position).length() < 2.4
        for die in harness.dice_controller.dice
    ]
    assert in_bubble_flags == [False, True, True, True, True, False]


def test_roll_counter_includes_saved_rolls(harness):
    assert harness.get_texts(harness.screen.hud.roll_counter) == ["2", "rolls left", "Round", "1 of 20"]
    harness.tap_target("chance")
    harness.wait_until_settled()
    assert harness.get_texts(harness.screen.hud.roll_counter) == ["5", "rolls left", "3 + 2 saved", "Round", "2 of 20"]
    for _ in range(3):
        harness.roll_dice()
    assert harness.get_texts(harness.screen.hud.roll_counter)[:3] == ["2", "rolls left", "all saved earlier"]


def test_roll_counter_is_correct_when_throw_interrupts_its_animation(harness):
    harness.tap_target("chance")
    harness.roll_dice()
    assert harness.get_texts(harness.screen.hud.roll_counter)[0] == "4"


def test_zero_requires_confirmation_and_undo_is_enabled_only_when_legal(harness):
    assert not harness.is_button_enabled("undo")
    harness.tap_target("maxi_yatzy")
    assert (harness.game.state.scorecard.points_by_row, "Press again to write 0" in harness.get_texts()) == ({}, True)
    harness.tap_target("maxi_yatzy")
    assert harness.game.state.scorecard.points_by_row == {"maxi_yatzy": 0}
    harness.tap_target("undo")
    harness.wait_until_settled()
    assert (harness.game.state.scorecard.points_by_row, harness.get_top_faces(harness.dice_controller.tray.node)) == (
        {},
        (1, 2, 3, 4, 5, 6),
    )
    assert not harness.is_button_enabled("undo")


def test_enter_scores_focused_row_and_never_throws(harness):
    harness.press_keys("enter", "enter", "enter")
    harness.wait_until_settled()
    assert (harness.game.state.scorecard.points_by_row, harness.game.state.rolls_left) == ({"full_straight": 21}, 5)
    harness.press_keys("command-z", "arrow_down", "enter")
    assert harness.game.state.scorecard.points_by_row == {}
    harness.wait_seconds(0.5)
    harness.press_keys("enter")
    assert harness.game.state.scorecard.points_by_row == {"full_house": 0}


def test_arrow_keys_skip_scored_rows_and_cross_columns(harness):
    harness.press_keys("arrow_left", "enter", "space")
    assert list(harness.game.state.scorecard.points_by_row) == ["sixes"]
    harness.wait_until_settled()
    visited_row_ids = set()
    for _ in range(19):
        harness.press_keys("arrow_down", "enter")
        if harness.screen.view.markers.unconfirmed_row:
            harness.wait_seconds(0.5)
            harness.press_keys("enter")
        visited_row_ids.add(harness.game.state.scorecard.entries[-1][0])
        harness.press_keys("command-z")
    assert len(visited_row_ids) == 19


def test_first_enter_after_mouse_input_does_not_score(harness):
    harness.click_point(harness.locate_socket(0))
    harness.press_keys("enter")
    assert harness.game.state.scorecard.points_by_row == {}


def test_rejected_throw_shows_reason(harness):
    harness.press_keys(*"123456", "space")
    assert "Every die is kept." in " ".join(harness.get_texts())
    harness.press_keys("1")
    harness.roll_dice()
    harness.roll_dice()
    assert "Choose a row" in harness.get_texts()
    harness.press_keys("space")
    assert "No rolls left." in " ".join(harness.get_texts())


def test_first_game_prompts_are_shown_once(start_app):
    harness = start_app(seed=STRAIGHT_SEED)

    def read_prompt_text(harness):
        return " ".join(text for text in harness.get_texts(harness.screen.hud.captions) if text != "Choose a row")

    assert read_prompt_text(harness).startswith("Grab")
    harness.roll_dice()
    assert read_prompt_text(harness).startswith("The number keys")
    harness.run_frame([GamepadButton("dpad_left"), GamepadButton("dpad_left", is_down=False)])
    assert read_prompt_text(harness).startswith("Choose dice to keep with the D-pad")
    harness.click_point((3, 300))
    assert read_prompt_text(harness).startswith("Tap the dice")
    harness.click_point(harness.locate_socket(0))
    assert read_prompt_text(harness).startswith("Tap a row")
    harness.tap_target("chance")
    assert read_prompt_text(harness) == ""
    harness.save_service.close()
    restarted_harness = start_app()
    assert read_prompt_text(restarted_harness) == ""
    restarted_harness.roll_dice()
    assert read_prompt_text(restarted_harness).startswith("Two Pairs has a gold star")


def test_maxi_yatzy_shows_celebration_text(start_app):
    harness = start_app(seed=SIX_SIXES_SEED)
    harness.press_keys("space")
    harness.wait_for_landing()
    assert "Maxi Yatzy!" in harness.get_texts()


def test_ending_shows_scorecard_best_score_and_play_again(start_app, open_save_service):
    save_service = open_save_service()
    game = open_game(save_service, 5)
    play_turns(game, 20)
    previous_total = game.state.scorecard.total
    game.lifecycle.start_rematch()
    play_turns(game, 19)
    save_service.close()
    harness = start_app()
    harness.roll_dice()
    harness.press_keys("enter")
    harness.wait_seconds(0.5)
    harness.press_keys("enter", "enter")
    assert harness.game.current_snapshot.phase is Phase.OVER, "a double press must not skip the ending"
    harness.wait_until_settled()
    final_total = harness.game.state.scorecard.total
    assert {str(final_total), f"Best so far: {max(previous_total, final_total)}", "Play again"} <= set(
        harness.get_texts(harness.screen.ending_panel)
    )
    assert str(final_total) in harness.get_texts(harness.screen.hud.scorecard)
    harness.tap_target("again")
    harness.wait_until_settled()
    assert (harness.game.state.scorecard.points_by_row, harness.get_texts(harness.screen.hud.roll_counter)[0]) == (
        {},
        "3",
    )
    assert "Play again" not in harness.get_texts()


def test_new_game_suspends_active_game(harness):
    suspended_moves = harness.game.log.moves
    for target_id in ("menu", "new game", "start"):
        harness.tap_target(target_id)
    assert (harness.game.log.moves, harness.screen.menu_panel.page) == ((), None)
    for target_id in ("menu", "new game", "waiting", "game 0"):
        harness.tap_target(target_id)
    harness.wait_until_settled()
    assert harness.game.log.moves == suspended_moves


def test_open_menu_blocks_input_to_play_screen(harness):
    harness.press_keys("f1", "1")
    harness.click_point(harness.locate_target("chance"))
    harness.click_point(harness.locate_socket(0))
    harness.click_point(harness.dice_controller.bubble.screen_circle[0])
    assert (len(harness.game.log.moves), any(harness.game.current_snapshot.kept)) == (1, False)


def test_settings_apply_immediately_and_persist(harness, start_app):
    assert harness.screen.view.markers.starred_row == "full_straight"
    for target_id in (
        "menu",
        "settings",
        "language fi",
        "person",
        "hints off",
        "close",
        "tab display",
        "fullscreen",
    ):
        harness.tap_target(target_id)
        harness.wait_until_settled()
    assert {"Asetukset", "Täyssuora", "heittoa jäljellä"} <= set(harness.get_texts())
    assert harness.screen.view.markers.starred_row is None
    harness.save_service.close()
    restarted_harness = start_app()
    assert ("Täyssuora" in restarted_harness.get_texts(), restarted_harness.preferences.current.fullscreen) == (
        True,
        True,
    )


def test_unusable_save_directory_shows_notice_and_game_continues(start_app, tmp_path):
    (tmp_path / "file").write_text("")
    harness = start_app(tmp_path / "file" / "\x01bold\x01{x}")
    assert "Nothing can be saved" in " ".join(harness.get_texts())
    harness.press_keys("space")
    harness.run_frame(())
    assert "Nothing can be saved" not in " ".join(harness.get_texts()), "the notice must not cover moving dice"
    harness.wait_until_settled()
    harness.score_row(harness.choose_best_row())
    assert ("Not saving" in harness.get_texts(), harness.game.state.turn) == (True, 1)


@pytest.mark.parametrize(
    ("press", "reason"),
    [
        (lambda harness: harness.press_keys("3"), "Throw the dice first."),
        (lambda harness: harness.tap_target("ones"), "Throw the dice first."),
        (lambda harness: (harness.roll_dice(), harness.tap_target("chance")), "That row is already written."),
        (
            lambda harness: (harness.roll_dice(), harness.press_keys("command-z")),
            "A row can be undone only until the dice are thrown again.",
        ),
    ],
)
def test_rejected_input_shows_reason(harness, press, reason):
    harness.tap_target("chance")
    press(harness)
    assert reason in " ".join(harness.get_texts(harness.screen.hud.captions))


def test_rows_dice_and_settings_expose_label_role_and_status(harness):
    def get_accessibility_info(panel, target_id):
        target = panel.find_target(target_id)
        return target.label, target.role, target.status

    hud = harness.screen.hud
    harness.press_keys("3")
    harness.tap_target("tower")
    assert get_accessibility_info(hud.dice_panel, "socket 2") == ("Die 3: 3", ControlRole.DIE, TargetStatus.SELECTED)
    assert get_accessibility_info(hud.scorecard, "chance") == (
        "Chance: 21, open",
        ControlRole.ROW,
        TargetStatus.ENABLED,
    )
    assert get_accessibility_info(hud.scorecard, "tower") == (
        "Tower: 0, open",
        ControlRole.ROW,
        TargetStatus.AWAITING_CONFIRMATION,
    )
    harness.tap_target("chance")
    assert get_accessibility_info(hud.scorecard, "chance") == (
        "Chance: 21, written",
        ControlRole.ROW,
        TargetStatus.UNAVAILABLE,
    )
    assert (hud.dice_panel.bubble_target.label, hud.dice_panel.bubble_target.status) == ("Roll", TargetStatus.ENABLED)
    PointerDriver(harness, None).press_targets("menu", "settings")
    assert get_accessibility_info(harness.screen.menu_panel, "season auto") == (
        "Auto",
        ControlRole.CHOICE,
        TargetStatus.SELECTED,
    )
    assert get_accessibility_info(harness.screen.menu_panel, "tab display") == (
        "Display",
        ControlRole.TAB,
        TargetStatus.ENABLED,
    )


def test_roll_result_is_withheld_until_slow_write_completes(start_app):
    harness = start_app(seed=STRAIGHT_SEED)
    with harness.limit_worker_rate("disk", interval_frames=10_000):
        harness.press_keys("space")
        harness.wait_seconds(5)
        assert (harness.dice_controller.is_at_rest, harness.screen.view.dice, harness.screen.view.row_scores) == (
            True,
            (),
            {},
        )
        harness.press_keys("escape")
        harness.wait_seconds(0.5)
        harness.tap_target("records")
        assert harness.screen.menu_panel.page.title == "Records", "pages must not block on storage"
    harness.wait_until_settled()
    assert "No finished games here yet." in harness.get_texts()
    assert harness.screen.view.dice == (1, 2, 3, 4, 5, 6)


def test_scored_zero_is_drawn_as_stroke_and_previewed_zero_as_digit(harness):
    def find_zero_texts(row_id):
        row_rect = harness.screen.hud.scorecard.find_target(row_id).rect
        return [
            drawn_text
            for drawn_text in harness.screen.hud.scorecard.texts
            if drawn_text.text == "0" and row_rect.contains_point(drawn_text.box.centre)
        ]

    assert find_zero_texts("tower")
    harness.score_row("tower")
    harness.roll_dice()
    assert (harness.game.state.scorecard.points_by_row, find_zero_texts("tower")) == ({"tower": 0}, [])


def test_prompt_is_hidden_while_dice_move_to_tray(start_app):
    harness = start_app()
    harness.press_keys("space")
    harness.wait_for_landing()
    while any(die.is_moving for die in harness.dice_controller.dice):
        assert harness.get_texts(harness.screen.hud.captions) == []
        harness.run_frame(())
    harness.run_frame(())
    assert "number keys" in " ".join(harness.get_texts(harness.screen.hud.captions))


def test_ending_animates_total_then_shows_percentile(start_app):
    harness = start_app(fps=30)
    setup = build_setup("Åsa", rules="yatzy", seed=3)
    harness.start_game(setup)
    for move in Bot("perfect", load_solver("yatzy")).play_remaining_moves(GameLog.from_moves(setup)).moves:
        if isinstance(move, Score):
            harness.score_row(move.row)
        else:
            for die_index in (
                die_index
                for die_index, is_kept in enumerate(move.kept)
                if is_kept != harness.game.current_snapshot.kept[die_index]
            ):
                harness.screen.dispatch_command(ToggleKeep(die_index))
            harness.roll_dice()
    harness.wait_until(lambda: harness.screen.ending_panel.page)
    final_total = harness.game.state.scorecard.total
    displayed_totals = []
    while "beats" not in (ending_text := " ".join(harness.get_texts(harness.screen.ending_panel))):
        displayed_totals += [int(text) for text in harness.get_texts(harness.screen.ending_panel) if text.isdigit()]
        harness.run_frame(())
    assert displayed_totals == sorted(displayed_totals)
    assert displayed_totals[0] == 0 < displayed_totals[len(displayed_totals) // 2] < final_total
    percentiles = json.loads((SOLVER_MODELS_DIRECTORY / "yatzy.json").read_text())["percentiles"]
    beaten_game_count = sum(threshold < final_total for threshold in percentiles)
    assert f"{final_total} beats a perfect player in {beaten_game_count} games of 100." in ending_text


def test_tray_is_sorted_and_input_maps_to_sorted_order(start_app):
    harness = start_app(seed=find_seed_for_first_roll((6, 3, 5, 2, 6, 1)))
    harness.roll_dice()

    def read_tray_faces():
        tray_node = harness.dice_controller.tray.node
        x_face_pairs = sorted(
            zip(
                (die.node.get_x(tray_node) for die in harness.dice_controller.dice),
                harness.get_top_faces(tray_node),
                strict=True,
            )
        )
        return [face for _, face in x_face_pairs]

    assert read_tray_faces() == [1, 2, 3, 5, 6, 6]
    harness.press_keys("4")
    harness.click_point(harness.locate_socket(0))
    assert harness.game.current_snapshot.kept == (False, False, True, False, False, True)
    harness.roll_dice()
    assert re.fullmatch(r"roll ..-..-", str(harness.game.log.moves[1])), "moves use die order, not socket order"
    assert read_tray_faces() == sorted(harness.game.state.dice)
    kept_die_labels = [
        target.label for target in harness.screen.hud.dice_panel.targets if target.status is TargetStatus.SELECTED
    ]
    assert kept_die_labels == ["Die 1: 1", "Die 5: 5"]
