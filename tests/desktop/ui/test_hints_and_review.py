import re
from datetime import date

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.coaching.review import review_game
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.phase import Phase
from maxiyatzy.storage.queries import ResultHistoryQuery
from tests.support.app_harness import build_setup, get_person_id, list_saved_games, run_query
from tests.support.input_drivers import PointerDriver
from tests.support.solvers import load_solver

FIVE_SIXES_SEED = find_seed_for_first_roll((6, 6, 1, 6, 6, 6))
SIX_SIXES_SEED = find_seed_for_first_roll((6,) * 6)


def read_hint_text(harness):
    return " ".join(harness.get_texts(harness.screen.hud.hint_panel))


def test_hint_applies_to_one_roll_and_marks_game_assisted(start_app, tmp_path):
    harness = start_app(seed=FIVE_SIXES_SEED, hints="off", knows_guide=True)
    harness.press_keys("h")
    harness.roll_dice()
    assert (read_hint_text(harness), list_saved_games(tmp_path)[0]["assisted"]) == ("", False)
    PointerDriver(harness, None).press_targets("hint")
    assert "Player 1’s card will be marked Assisted" in " ".join(harness.get_texts())
    PointerDriver(harness, None).press_targets("cancel")
    assert (read_hint_text(harness), list_saved_games(tmp_path)[0]["assisted"]) == ("", False)
    PointerDriver(harness, None).press_targets("hint", "confirm")
    assert re.fullmatch(r"(Keep|Write) [^.]+\. [^.]+\.( [^.]+\.)?", read_hint_text(harness))
    assert list_saved_games(tmp_path)[0]["assisted"]
    harness.roll_dice()
    assert read_hint_text(harness) == ""


def test_hint_appears_after_landing_and_enter_scores_its_row(start_app):
    harness = start_app(seed=SIX_SIXES_SEED, hints="coach")
    harness.press_keys("space")
    while harness.game.current_snapshot.phase is Phase.ROLLING:
        assert (read_hint_text(harness), harness.screen.view.markers.advised_row) == ("", None)
        harness.run_frame(())
    harness.wait_until_settled()
    assert read_hint_text(harness).startswith("Write 100 in Maxi Yatzy. That row is hard to get")
    harness.press_keys("enter")
    assert harness.game.state.scorecard.points_by_row == {"maxi_yatzy": 100}


def test_hint_moves_focus_to_recommended_row(start_app):
    harness = start_app(seed=SIX_SIXES_SEED)
    harness.roll_dice()
    harness.press_keys("arrow_up", "arrow_up", "h", "arrow_right", "enter")
    harness.wait_until_settled()
    harness.press_keys("enter")
    assert harness.game.state.scorecard.points_by_row == {"maxi_yatzy": 100}


def test_star_and_temporary_hint_setting_do_not_mark_game_assisted(start_app):
    harness = start_app(seed=SIX_SIXES_SEED)
    harness.roll_dice()
    PointerDriver(harness, None).press_targets("menu", "settings", "warning", "person", "hints coach")
    assert read_hint_text(harness) == ""
    PointerDriver(harness, None).press_targets("hints star", "close", "warning", "close", "close")
    assert (harness.screen.view.markers.starred_row, bool(harness.game.saved_game.assisted_seats)) == (
        "maxi_yatzy",
        False,
    )


def test_costly_move_requires_confirmation_and_good_move_does_not(start_app):
    harness = start_app(seed=SIX_SIXES_SEED, warning=True)
    harness.roll_dice()
    for attempt_move in (
        lambda: harness.press_keys("space"),
        lambda: harness.tap_target("ones"),
        lambda: harness.tap_target("chance"),
    ):
        attempt_move()
        assert (len(harness.game.log.moves), harness.game.current_snapshot.phase) == (1, Phase.CHOOSING)
        assert "that costs about" in " ".join(harness.get_texts())
    harness.click_immediately(harness.locate_target("chance"))
    assert harness.game.state.scorecard.points_by_row == {}, "a double press must not confirm"
    harness.wait_seconds(0.6)
    harness.tap_target("chance")
    assert (harness.game.state.scorecard.points_by_row, "Assisted" in harness.get_texts()) == ({"chance": 36}, True)
    harness.tap_target("undo")
    harness.tap_target("maxi_yatzy")
    assert harness.game.state.scorecard.points_by_row == {"maxi_yatzy": 100}


def test_daily_game_disables_all_hints(start_app):
    for hint_mode in ("coach", "star"):
        harness = start_app(hints=hint_mode, warning=True)
        harness.start_game(build_setup("Åsa", seed=SIX_SIXES_SEED, day=date(2026, 12, 25)))
        harness.roll_dice()
        harness.press_keys("h")
        harness.wait_until_settled()
        assert (
            read_hint_text(harness),
            harness.screen.view.markers.starred_row,
            harness.is_button_enabled("hint"),
        ) == ("", None, False)
        harness.tap_target("chance")
        assert (harness.game.state.scorecard.points_by_row, bool(harness.game.saved_game.assisted_seats)) == (
            {"chance": 36},
            False,
        )


def test_review_displays_computed_metrics_and_saves_accuracy(start_app):
    harness = start_app(fps=10, speed="fast")
    driver = PointerDriver(harness, None)
    driver.play_to_end()
    driver.press_targets("review")
    review_texts = harness.get_texts(harness.screen.menu_panel)
    (expected_review,) = review_game(load_solver("maxi"), harness.game.log)
    review_text = " ".join(review_texts)
    assert f"You got {harness.game.state.scorecard.total}. " in review_text
    assert f"were worth {round(expected_review.loss)} more points" in review_text
    assert re.search(rf"luck (added|took) {round(abs(expected_review.luck))}\.", review_text)
    assert f"gets about {round(expected_review.optimal_mean)}." in review_text
    (stored_result,) = run_query(
        harness.save_service, ResultHistoryQuery(ScoreCategory("maxi"), get_person_id("Player 1"))
    )
    assert stored_result.accuracy == pytest.approx(expected_review.accuracy)
    assert f"−{max(decision.loss for decision in expected_review.decisions):.0f}" in review_texts


def test_slow_coach_blocks_costly_move_but_not_frames(start_app):
    harness = start_app(seed=SIX_SIXES_SEED, warning=True, hints="coach")
    with harness.limit_worker_rate("coach", interval_frames=10_000):
        harness.press_keys("space")
        harness.wait_for_landing()
        harness.tap_target("chance")
        assert "The coach is still thinking." in " ".join(harness.get_texts())
        assert (read_hint_text(harness), harness.game.state.scorecard.points_by_row) == ("", {})
    harness.tap_target("chance")
    assert "that costs about" in " ".join(harness.get_texts())
    assert read_hint_text(harness).startswith("Write 100")


def test_stale_advice_is_not_displayed_for_new_dice(start_app):
    harness = start_app(seed=SIX_SIXES_SEED, hints="coach")
    with harness.limit_worker_rate("coach", interval_frames=10_000):
        harness.press_keys("space")
        harness.wait_for_landing()
        harness.tap_target("maxi_yatzy")
        harness.press_keys("space")
        harness.wait_for_landing()
    harness.wait_until_settled()
    assert read_hint_text(harness)
    assert "Maxi Yatzy" not in read_hint_text(harness)


def test_rules_without_model_keep_bots_and_records_but_no_hints_or_review(start_app, tmp_path, monkeypatch):
    monkeypatch.setattr("maxiyatzy.session.SOLVER_MODELS_DIRECTORY", tmp_path)
    harness = start_app(fps=10, speed="fast", hints="coach", warning=True)
    driver = PointerDriver(harness, None)
    harness.start_game(build_setup("Åsa", "perfect", rules="yatzy"))
    harness.roll_dice()
    harness.press_keys("h")
    assert "There is no coach for these rules." in " ".join(harness.get_texts())
    assert not harness.is_button_enabled("hint")
    while not harness.screen.view.is_over:
        harness.score_row(harness.choose_best_row())
        harness.wait_until(
            lambda: (
                harness.screen.session.bot_driver.enable_fast_forward() or not harness.game.current_snapshot.is_bot_turn
            )
        )
        if not harness.screen.view.is_over:
            harness.roll_dice()
    harness.wait_until_settled()
    assert harness.game.state.scorecards[1].total > 130, "the bot must maximize each turn's score"
    assert (harness.screen.ending_panel.find_target("review"), bool(harness.game.saved_game.assisted_seats)) == (
        None,
        False,
    )
    driver.press_targets("help", "previous")
    assert "A perfect card adds up to 374." in harness.get_texts()
    driver.press_targets("close", "menu", "players", "name 0", "tab statistics")
    assert "Your scores, game by game" in harness.get_texts()
    driver.press_targets("close", "close", "records", "tab past", "past 0", "review")
    assert "There is no coach for these rules." in harness.get_texts(harness.screen.menu_panel)
