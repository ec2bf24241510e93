"""Input edge cases on the desktop: a press applies to the displayed state, and a repeated press is harmless."""

import pytest

from maxiyatzy.desktop.ui.kit.input_events import GamepadButton, KeyPress
from maxiyatzy.game.commands import Undo
from maxiyatzy.rules import dice_rng, game_code
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.moves import ManualScore
from tests.support.app_harness import TODAY, build_setup, finish_game, flush_storage, play_turns
from tests.support.input_drivers import PointerDriver


@pytest.fixture
def real_dice_harness(start_app):
    """Return a headless app with a real-dice game in which Aino has scored Castle and Bo is next."""
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Bo", real_dice=True))
    harness.game.dispatch_command(ManualScore("castle", 27))
    harness.wait_until_settled()
    return harness


def press_cell(harness, panel, cell_id):
    cell_target = next(candidate for candidate in panel.list_pointer_targets() if candidate.id == cell_id)
    panel.scroll_to_target(cell_target)
    harness.wait_until_settled()
    cell_target = next(candidate for candidate in panel.list_pointer_targets() if candidate.id == cell_id)
    harness.click_point(panel.project_point(panel.get_visible_rect(cell_target).centre))
    harness.wait_seconds(0.5)


def test_other_players_scored_cell_can_be_corrected_from_sheet(real_dice_harness):
    harness = real_dice_harness
    press_cell(harness, harness.screen.hud.scorecard, "cell 0 castle")
    assert {"Castle · Aino", "Castle has 27 now. What should it be?"} <= set(harness.get_texts())
    PointerDriver(harness, None).press_targets("number 33")
    assert (
        [scorecard.points_by_row for scorecard in harness.game.state.scorecards],
        harness.game.state.current_seat,
    ) == (
        [{"castle": 33}, {}],
        1,
    )


def test_narrow_cell_selects_correct_player(start_app):
    harness = start_app(size=(360, 640), fps=10)
    harness.start_game(build_setup(*"ABCDEFGH", real_dice=True))
    for points in (1, 2, 3):
        harness.game.dispatch_command(ManualScore("ones", points))
    harness.wait_until_settled()
    press_cell(harness, harness.screen.hud.scorecard, "cell 2 ones")
    assert "Ones · C" in harness.get_texts()


def test_second_click_on_undo_does_not_request_hint(start_app):
    harness = start_app(fps=10)
    harness.roll_dice()
    harness.score_row("chance")
    undo_position = harness.locate_target("undo")
    for _ in range(2):
        harness.click_point(undo_position)
        harness.wait_until_settled()
    assert (harness.locate_target("undo"), harness.screen.menu_panel.page, harness.game.saved_game.assisted_seats) == (
        undo_position,
        None,
        set(),
    )
    assert harness.game.state.scorecard.points_by_row == {}


def test_score_is_not_displayed_until_write_completes(real_dice_harness):
    harness = real_dice_harness
    with harness.limit_worker_rate("disk", interval_frames=30):
        harness.screen.dispatch_command(ManualScore("chance", 29))
        harness.wait_seconds(1)
        assert "29" not in harness.get_texts(harness.screen.hud.scorecard)
    harness.wait_until_settled()
    assert "29" in harness.get_texts(harness.screen.hud.scorecard)


def test_mistyped_seat_can_be_replaced_or_removed_on_players_page(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Bp", "Cu"))
    play_turns(harness.game, 1)
    driver = PointerDriver(harness, None)
    driver.press_targets("menu", "players", "take away 2", "confirm", "reseat 1")
    driver.type_text("Bo")
    driver.press_targets("done")
    assert [player.name for player in harness.game.setup.players] == ["Aino", "Bo"]
    assert harness.screen.menu_panel.find_target("take away 0") is None


def test_code_with_daily_seed_warns_before_first_throw(start_app):
    harness = start_app(fps=10)
    harness.paste_text(game_code.encode_game_code(DEFAULT_RULES, dice_rng.derive_daily_seed(TODAY)))
    harness.wait_until_settled()
    PointerDriver(harness, None).press_targets("done")
    assert "that day’s daily game" in " ".join(harness.get_texts())
    PointerDriver(harness, None).press_targets("start")
    assert (harness.game.setup.day, harness.game.saved_game.is_replay) == (TODAY, False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"rules": "yatzy", "is_replay": True}, "These moves lost you"),
        ({"rules": "yatzy,bonus=50@42"}, "Finish a game to see"),
    ],
)
def test_progress_covers_replays_but_not_unsupported_rules(start_app, options, expected):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", **options))
    finish_game(harness.game)
    harness.wait_until_settled()
    PointerDriver(harness, None).press_targets("menu", "learn", "progress")
    assert expected in " ".join(harness.screen.menu_panel.reading_order.auto_read_texts)


@pytest.mark.parametrize("row", ["ones", "chance"], ids=["written", "open"])
def test_press_in_other_players_column_scores_nothing(start_app, row):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Bo"))
    play_turns(harness.game, 1)
    harness.roll_dice()
    press_cell(harness, harness.screen.hud.scorecard, f"cell 0 {row}")
    assert (harness.game.state.current_seat, "That is Aino’s column." in " ".join(harness.get_texts())) == (1, True)


@pytest.mark.parametrize(
    "events",
    [[KeyPress("command-z")], [GamepadButton("face_b"), GamepadButton("face_b", is_down=False)]],
    ids=["key", "pad"],
)
def test_double_undo_press_reverts_one_row(real_dice_harness, events):
    real_dice_harness.game.dispatch_command(ManualScore("ones", 3))
    real_dice_harness.wait_until_settled()
    for _ in range(2):
        real_dice_harness.run_frame(events)
    assert [scorecard.points_by_row for scorecard in real_dice_harness.game.state.scorecards] == [{"castle": 27}, {}]


def test_throw_is_accepted_while_previous_score_is_being_written(start_app):
    harness = start_app(fps=10)
    harness.roll_dice()
    with harness.limit_worker_rate("disk", interval_frames=8):
        harness.tap_target("chance")
        harness.throw_dice((0, -20), shake_s=1.5)
    harness.wait_until_settled()
    assert (harness.game.state.turn, harness.game.state.rolls_made) == (1, 1)


def test_press_on_concurrently_undone_cell_asks_for_new_points(real_dice_harness):
    harness = real_dice_harness
    cell_target = next(
        candidate
        for candidate in harness.screen.hud.scorecard.list_pointer_targets()
        if candidate.id == "cell 0 castle"
    )
    harness.game.dispatch_command(Undo())
    flush_storage(harness.game)
    cell_target.on_press()
    harness.run_frame(())
    assert ("How many points?" in harness.get_texts(), harness.game.log.moves) == (True, ())
