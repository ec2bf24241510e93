"""UI tests of coaching: move comparison, retrying mistakes, lessons, puzzles and achievements."""

import re

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.coaching.review import review_game
from maxiyatzy.desktop.scene import keepsakes
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.storage.puzzle_answers import PuzzleAnswersQuery
from tests.support.app_harness import build_setup, finish_game, play_turns, run_query
from tests.support.input_drivers import GamepadDriver, KeyboardDriver, PointerDriver
from tests.support.solvers import load_solver


def read_page_text(harness):
    harness.wait_seconds(0.3)
    harness.wait_until_settled()
    return " ".join(harness.get_texts(harness.headless_app.router.focus.active_page_panel)).replace("\u00a0", " ")


def start_app_with_finished_game(start_app, **setup_options):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", **setup_options))
    finish_game(harness.game)
    harness.wait_until_settled()
    return harness, PointerDriver(harness, None)


def submit_answer(driver, move):
    if not isinstance(move, KeepFaces):
        driver.press_targets(f"row {move.row}")
        return
    sorted_faces = tuple(sorted(driver.player.screen.menu_panel.route.state.dice))
    driver.press_targets(
        *(f"die {die_index}" for die_index, is_kept in enumerate(move.to_keep_mask(sorted_faces)) if is_kept), "answer"
    )


@pytest.mark.parametrize("driver_class", [PointerDriver, KeyboardDriver, GamepadDriver])
def test_comparison_starts_from_kept_dice_and_does_not_change_game(start_app, driver_class):
    harness = start_app(seed=find_seed_for_first_roll((1, 6, 6, 6, 6, 6)), fps=10)
    driver = driver_class(harness, harness.headless_app.router.focus)
    driver.throw_dice()
    driver.toggle_keep(0)
    driver.request_and_wait_for_hint()
    driver.open_move_comparison()
    saved_game = harness.game.saved_game
    advice = harness.screen.view.advice
    expected_loss = advice.compare_with_best(KeepFaces((1,))).score_gap
    assert f"Keep 1: that costs about {round(expected_loss)} points. Better: " in read_page_text(harness)
    driver.press_targets("row ones")
    assert "Write 1 in Ones: that costs about" in read_page_text(harness)
    driver.navigate_back()
    assert (harness.game.saved_game, harness.screen.menu_panel.page) == (saved_game, None)


def test_comparison_starts_from_focused_or_warned_row(start_app):
    harness = start_app(seed=find_seed_for_first_roll((6,) * 6), hints="coach", warning=True, fps=10)
    harness.roll_dice()
    harness.press_keys("arrow_up", "h")
    assert "Write 36 in Chance: that costs about" in read_page_text(harness)
    harness.press_keys("6")
    assert "Keep 6: that costs about" in read_page_text(harness)
    PointerDriver(harness, None).press_targets("close", "sixes", "why")
    assert "Write 36 in Sixes: that costs about" in read_page_text(harness)


def test_final_round_hint_shows_win_probability(start_app):
    harness = start_app(hints="coach", fps=10)
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    play_turns(harness.game, 28)
    harness.wait_until_settled()
    harness.roll_dice()
    assert re.search(
        r"best chance to win the game: (about|nearly)", " ".join(harness.get_texts(harness.screen.hud.hint_panel))
    )


def test_mistake_hides_answer_until_attempted_and_repeats_until_solved(start_app):
    harness, driver = start_app_with_finished_game(start_app)
    (player_review,) = review_game(load_solver("maxi"), harness.game.log)
    worst_decision = player_review.decisions[player_review.find_largest_mistakes(1)[0]]
    turn_label = f"Turn {worst_decision.state.turn + 1} ·"
    driver.press_targets("review")
    assert (turn_label in read_page_text(harness), "Best" in read_page_text(harness)) == (True, False)
    driver.press_targets("decision 0")
    assert (
        str(worst_decision.state.scorecard.total) in harness.get_texts(harness.screen.hud.scorecard),
        "Best" in read_page_text(harness),
    ) == (True, False)
    assert sorted(harness.get_top_faces(harness.dice_controller.tray.node)) == sorted(worst_decision.state.dice)
    submit_answer(driver, worst_decision.choice)
    assert f"that costs about {round(worst_decision.loss)} points" in read_page_text(harness)
    driver.navigate_back()
    driver.press_targets("progress")
    harness.scroll_into_view("mistake 0")
    assert turn_label in read_page_text(harness)
    driver.press_targets("mistake 0")
    submit_answer(driver, worst_decision.best_choice)
    assert "that is the best move" in read_page_text(harness)
    driver.navigate_back()
    assert turn_label not in read_page_text(harness)


def test_only_first_attempt_at_exercise_is_recorded(start_app):
    harness = start_app(fps=10)
    driver = PointerDriver(harness, None)
    driver.press_targets("menu", "learn", "lesson 0", "give up", "row small_straight", "answer", "row fives")
    assert "that is the best move" in read_page_text(harness)
    assert run_query(harness.save_service, PuzzleAnswersQuery(harness.game.current_snapshot.current_player.person)) == {
        "lesson/bonus": True
    }, "revealing the answer must not count as a failure"
    assert not harness.game.saved_game.assisted_seats


def test_practice_pages_do_not_block_frames_on_slow_workers(start_app):
    harness, driver = start_app_with_finished_game(start_app)
    driver.press_targets("menu")
    with harness.limit_worker_rate("coach", interval_frames=30), harness.limit_worker_rate("disk", interval_frames=3):
        harness.tap_target("today")
        harness.tap_target("puzzles")
        assert "The coach is choosing" in " ".join(harness.get_texts(harness.screen.menu_panel))
        harness.tap_target("close")
        harness.tap_target("learn")
        harness.wait_seconds(0.5)  # an earlier press would count as half of a double press
        harness.tap_target("progress")
        harness.wait_until(lambda: "Stopping too soon" in str(harness.screen.menu_panel.page))


def test_undo_after_revealing_last_move_in_practice_is_assisted(start_app):
    harness, driver = start_app_with_finished_game(start_app)
    driver.press_targets("menu", "learn", "progress", "mistake 0", "give up")
    harness.screen.menu_panel.close_all()
    driver.press_targets("undo", "confirm")
    assert harness.game.saved_game.assisted_seats


def test_chart_press_opens_costliest_decision_and_arrow_keys_step(start_app):
    harness, driver = start_app_with_finished_game(start_app)
    driver.press_targets("review", "chart 0")
    assert "1 / 20" in read_page_text(harness)
    harness.press_keys("arrow_left", "arrow_left")
    assert (
        "19 / 20" in read_page_text(harness),
        "19 of 20" in " ".join(harness.get_texts(harness.screen.hud.roll_counter)),
    ) == (True, True)


def test_closing_lesson_restores_game_display(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    harness.roll_dice()
    driver = PointerDriver(harness, None)
    driver.toggle_keep(0)
    harness.wait_until_settled()
    state_before_lesson = (
        harness.game.saved_game,
        harness.get_texts(harness.screen.hud.scorecard),
        harness.get_top_faces(harness.dice_controller.tray.node),
    )
    driver.press_targets("menu", "learn", "lesson 1")
    assert harness.get_top_faces(harness.dice_controller.tray.node) == (1, 2, 5, 5, 5, 5)
    scorecard_panel = harness.screen.hud.scorecard
    harness.click_point(scorecard_panel.project_point(scorecard_panel.find_target("fives").rect.centre))
    assert "Write 20 in Fives: that is the best move!" in read_page_text(harness)
    harness.screen.menu_panel.close_all()
    harness.wait_until_settled()
    assert (
        harness.game.saved_game,
        harness.get_texts(scorecard_panel),
        harness.get_top_faces(harness.dice_controller.tray.node),
    ) == state_before_lesson


def test_achievement_is_announced_once_persists_and_is_erased_with_games(start_app):
    def get_visible_keepsakes(harness):
        harness.wait_seconds(0.3)
        return [
            node.name for node in harness.world.layers.static.find_all_matches("**") if node.name in keepsakes.NAMES
        ]

    harness, _driver = start_app_with_finished_game(start_app)
    assert ("New on the island: Birdhouse" in read_page_text(harness), get_visible_keepsakes(harness)) == (True, []), (
        "the reveal is deferred while the ending is open"
    )
    harness.tap_target("again")
    assert get_visible_keepsakes(harness) == ["birdhouse"]
    assert "Birdhouse · Finish a game" in " ".join(harness.get_texts(harness.screen.hud.captions))
    harness.start_game(build_setup("Åsa"))
    finish_game(harness.game)
    assert "New on the island" not in read_page_text(harness)
    harness.save_service.close()
    harness = start_app(fps=10)
    assert get_visible_keepsakes(harness) == ["birdhouse"]
    harness.game.save_data.erase_all_data()
    assert get_visible_keepsakes(harness) == []
