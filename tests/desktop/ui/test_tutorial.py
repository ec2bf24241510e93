"""The three-turn tutorial, the two star markers and the warning before forfeiting the bonus."""

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.rules.moves import ManualScore
from tests.support.app_harness import build_setup, list_saved_games, play_turns
from tests.support.input_drivers import GamepadDriver, KeyboardDriver, PointerDriver

PROMPTS_DISMISSED = {"knows_grab": True, "knows_keep": True, "knows_write": True}
CHARACTERS_PER_SECOND = 12  # reading speed of a ten-year-old


def read_tutorial_text(harness):
    return " ".join(harness.get_texts(harness.screen.hud.tutorial_panel))


def read_caption_text(harness):
    harness.wait_seconds(0.6)
    return " ".join(harness.get_texts(harness.screen.hud.captions))


def keep_recommended_dice(driver):
    harness = driver.player
    recommendations = sorted(zip(harness.game.state.dice, harness.screen.view.markers.advised_keep_mask, strict=True))
    if isinstance(driver, GamepadDriver):
        for _face, is_recommended in recommendations[:-1]:
            driver.activate_focused_target() if is_recommended else None
            driver.move_focus("right")
        driver.activate_focused_target()
        return
    for socket_index in (
        socket_index for socket_index, (_face, is_recommended) in enumerate(recommendations) if is_recommended
    ):
        driver.toggle_keep(socket_index)


@pytest.mark.parametrize("driver_class", [PointerDriver, KeyboardDriver, GamepadDriver])
def test_tutorial_takes_under_two_minutes_and_saves_no_game(start_app, tmp_path, driver_class):
    harness = start_app(fps=20)
    driver = driver_class(harness, harness.headless_app.router.focus)
    driver.press_targets("fox") if driver_class is PointerDriver else driver.request_hint()
    start_time, scored_rolls = harness.time, []
    while harness.game.state.turn < 3:
        harness.wait_seconds(len(read_tutorial_text(harness)) / CHARACTERS_PER_SECOND)
        markers = harness.screen.view.markers
        if markers.advised_row:
            scored_rolls.append(sorted(harness.get_top_faces(harness.dice_controller.tray.node)))
            driver.score_row(markers.advised_row)
            harness.wait_until_settled()
            continue
        if markers.advised_keep_mask and markers.advised_keep_mask != harness.game.current_snapshot.kept:
            keep_recommended_dice(driver)
        driver.throw_dice()
    assert scored_rolls == [[1, 2, 3, 4, 5, 6], [3, 5, 5, 5, 5, 6], [6] * 6]
    assert (harness.time - start_time < 120, "Now you know how to play" in read_tutorial_text(harness)) == (True, True)
    driver.release_bubble()
    harness.wait_until_settled()
    assert (harness.game.setup.is_guided, read_tutorial_text(harness)) == (False, "")
    assert len(harness.game.log.moves) == (driver_class is KeyboardDriver), "a throw is the new game's first roll"
    assert [game["players"][0]["card"] for game in list_saved_games(tmp_path)] == [{}]
    assert not harness.screen.session.achievements.unlocked


def test_tutorial_offer_takes_no_focus_and_is_dismissed_by_playing(start_app):
    harness = start_app(fps=10)
    assert "New here?" in read_tutorial_text(harness)
    harness.press_keys("enter")
    assert not harness.game.setup.is_guided
    harness.roll_dice()
    harness.save_service.close()
    restarted_harness = start_app(fps=10)
    restarted_harness.start_game(build_setup("Åsa"))
    assert read_tutorial_text(restarted_harness) == ""


def test_tutorial_rejects_other_moves_and_skip_resumes_suspended_game(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", "Bo"))
    play_turns(harness.game, 3)
    expected_log = harness.game.log
    driver = PointerDriver(harness, None)
    driver.press_targets("help", "guide")
    driver.throw_dice()
    harness.tap_target("chance")
    assert ("Follow the green ticks" in read_caption_text(harness), harness.game.state.scorecard.points_by_row) == (
        True,
        {},
    )
    driver.press_targets("fox")
    assert (harness.game.log, harness.repository.suspended_games) == (expected_log, [])


def test_restart_during_tutorial_resumes_suspended_game(start_app):
    harness = start_app(fps=10)
    play_turns(harness.game, 2)
    expected_log = harness.game.log
    PointerDriver(harness, None).press_targets("help", "guide")
    harness.roll_dice()
    harness.save_service.close()
    assert start_app(fps=10).game.log == expected_log


@pytest.mark.parametrize(
    ("dice", "row", "is_gold", "tip"),
    [
        ((1, 2, 2, 3, 4, 6), "one_pair", False, "One Pair has a hollow star"),
        ((1, 2, 3, 4, 5, 6), "full_straight", True, "Full Straight has a gold"),
    ],
)
def test_each_star_variant_is_explained_once_and_is_not_assistance(start_app, dice, row, is_gold, tip):
    harness = start_app(fps=10, **PROMPTS_DISMISSED)
    for is_first_game in (True, False):
        harness.start_game(build_setup("Åsa", seed=find_seed_for_first_roll(dice)))
        harness.roll_dice()
        markers = harness.screen.view.markers
        assert (markers.starred_row, markers.is_star_gold, tip in read_caption_text(harness)) == (
            row,
            is_gold,
            is_first_game,
        )
        harness.score_row(row)
    assert not harness.game.saved_game.assisted_seats


def test_star_is_gold_when_no_rolls_remain(start_app):
    harness = start_app(fps=10, **PROMPTS_DISMISSED)
    harness.start_game(build_setup("Åsa", real_dice=True))
    harness.press_keys(*"122346" * 3)
    harness.wait_until_settled()
    assert (harness.screen.view.markers.starred_row, harness.screen.view.markers.is_star_gold) == ("one_pair", True)


def test_score_forfeiting_bonus_requires_confirmation_with_reason(start_app):
    harness = start_app(fps=10, **PROMPTS_DISMISSED)
    harness.start_game(build_setup("Åsa", real_dice=True))
    for row_id, points in (("ones", 4), ("twos", 8), ("fours", 16), ("fives", 20), ("sixes", 24)):
        harness.game.dispatch_command(ManualScore(row_id, points, 1))
    harness.wait_until_settled()
    harness.press_keys(*"331246" * 2)
    harness.wait_until_settled()
    harness.tap_target("threes")
    assert "you can’t get the bonus any more" in read_caption_text(harness)
    assert (
        "Press again to write 6" in harness.get_texts(),
        "threes" in harness.game.state.scorecard.points_by_row,
    ) == (
        True,
        False,
    )
    harness.tap_target("threes")
    assert (harness.game.state.scorecard.points_by_row["threes"], harness.game.saved_game.assisted_seats) == (6, set())
