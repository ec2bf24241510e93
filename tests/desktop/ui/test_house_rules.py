import pytest

from maxiyatzy.desktop.ui.kit.hit_target import TargetStatus
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.moves import Roll
from tests.support.app_harness import build_setup, play_turns
from tests.support.input_drivers import PointerDriver
from tests.support.layout_checks import WINDOW_SIZES, check_panel_layout, check_play_screen_layout


class AllFoursDice:
    def generate_roll(self, log, kept):
        return Roll(kept, (4,) * kept.count(False))


def read_panel_text(harness, panel=None):
    return " ".join(harness.get_texts(panel))


def test_house_rules_are_summarized_applied_and_persisted(start_app):
    harness = start_app(fps=10)
    driver = PointerDriver(harness, None)
    driver.press_targets("menu", "new game", "rules yatzy", "house rules")
    driver.press_targets("tab scoring", "next order", "next order", "previous bonus_threshold")
    driver.press_targets("tab rows", "row two_pairs", "done")
    expected_summary = (
        "5 dice, 14 rows. Get 42 in Ones to Sixes for a bonus of 50. Unused rolls are lost. "
        "The rows are written in order"
    )
    assert expected_summary in read_panel_text(harness, harness.screen.menu_panel)
    assert "Left off: Two Pairs." in read_panel_text(harness, harness.screen.menu_panel)
    driver.press_targets("rules short", "start")
    assert harness.game.setup.rules == ruleset_text.SHORT_GAME
    harness.save_service.close()
    restarted_harness = start_app(fps=10)
    PointerDriver(restarted_harness, None).press_targets("menu", "new game", "rules own", "start")
    assert restarted_harness.game.setup.rules.id == "yatzy,order=forced,bonus=50@42,without=two_pairs"


def test_too_many_rule_changes_are_rejected(start_app):
    harness = start_app(fps=10)
    lower_row_control_ids = [f"row {row.id}" for row in harness.game.setup.rules.rows[6:]]
    PointerDriver(harness, None).press_targets(
        "menu",
        "new game",
        "house rules",
        "tab scoring",
        "next order",
        "previous bonus",
        "tab rows",
        *lower_row_control_ids,
    )
    assert "That is too many changes." in read_panel_text(harness)
    PointerDriver(harness, None).press_targets("done", "start")
    assert len(harness.game.setup.rules.rows) == 7


def test_forced_order_restricts_scorecard_and_focus_and_appears_in_help(start_app):
    harness = start_app(fps=10, hints="coach")
    harness.start_game(build_setup("Åsa", rules="yatzy,order=forced"))
    harness.roll_dice()
    assert [target.id for target in harness.screen.hud.scorecard.available_targets] == ["ones"]
    harness.tap_target("chance")
    assert "The rows are written in order, from the top." in read_panel_text(harness, harness.screen.hud.captions)
    assert "Go for 3 ones" in read_panel_text(harness)
    harness.press_keys("arrow_down", "arrow_right")
    assert harness.headless_app.router.focus.focused_target.id == "ones"
    harness.press_keys("f1")
    assert "The rows are written in order, from the top." in harness.get_texts()


def test_forced_zero_needs_no_confirmation(start_app):
    harness = start_app(fps=10)
    harness.game.commands._dice_source = AllFoursDice()
    harness.start_game(build_setup("Åsa", rules="yatzy,order=forced"))
    harness.roll_dice()
    harness.tap_target("ones")
    assert harness.screen.hud.scorecard.find_target("ones").status is TargetStatus.AWAITING_CONFIRMATION
    harness.roll_dice()
    harness.roll_dice()
    harness.tap_target("ones")
    assert harness.game.state.scorecard.points_by_row == {"ones": 0}


@pytest.mark.parametrize("language", ["en", "fi", "sv"])
@pytest.mark.parametrize("size", WINDOW_SIZES[:4], ids=str)
def test_scorecard_explains_each_joker_case_and_adds_joker_bonus(start_app, size, language):
    harness = start_app(size=size, language=language, fps=8, speed="fast")
    harness.game.commands._dice_source = AllFoursDice()
    harness.start_game(build_setup("Åsa", rules="american"))
    lower_row_ids = [row.id for row in harness.game.setup.rules.rows[6:] if row.id != "yatzy"]
    scorecard_texts = []
    for row_id in ("yatzy", "fours", *lower_row_ids, "ones"):
        harness.roll_dice()
        if row_id in ("fours", lower_row_ids[0], "ones"):
            check_play_screen_layout(harness, size, row_id)
            harness.screen.hud.scorecard.scroll_to_line("bonus")
            scorecard_texts.append(read_panel_text(harness, harness.screen.hud.scorecard))
        harness.score_row(row_id)
    harness.wait_until_settled()
    assert "800" in check_panel_layout(harness, size, harness.screen.hud.scorecard, "extras")
    if language == "en":
        expected_texts = [
            "It must go in Fours.",
            "Any open lower row pays in full.",
            "It must go in an upper row, for 0.",
        ]
        assert all(
            f"A joker, and 100 extra! {expected_text}" in scorecard_text
            for expected_text, scorecard_text in zip(expected_texts, scorecard_texts, strict=True)
        )


@pytest.mark.parametrize("size", WINDOW_SIZES[:4], ids=str)
@pytest.mark.parametrize(
    "omitted_rows", ["chance", "+".join(row.id for row in ruleset_text.parse_ruleset("yatzy").rows[6:])], ids=len
)
def test_scorecard_fits_with_any_row_count(start_app, size, omitted_rows):
    harness = start_app(size=size, fps=8, language="fi")
    harness.start_game(build_setup("Åsa", rules=f"yatzy,without={omitted_rows}"))
    harness.roll_dice()
    check_play_screen_layout(harness, size, omitted_rows)
    harness.press_keys("f1", "arrow_right", "arrow_right")
    assert check_panel_layout(harness, size, harness.screen.menu_panel, "help")


def test_approximate_solver_review_omits_luck_and_skill(start_app):
    harness = start_app(fps=10, hints="coach", speed="fast")
    harness.start_game(build_setup("Åsa", rules="yatzy,bonus=50@42"))
    harness.roll_dice()
    PointerDriver(harness, None).press_targets("why")
    assert "Heading for about" in read_panel_text(harness)
    PointerDriver(harness, None).press_targets("close")
    harness.score_row(harness.choose_best_row())
    play_turns(harness.game, 14)
    harness.wait_until_settled()
    assert "A friend can play the same dice:" not in harness.get_texts()
    PointerDriver(harness, None).press_targets("review")
    assert "has to guess with these rules" in read_panel_text(harness)
    assert "Better choices" not in read_panel_text(harness)


def test_records_page_cycles_through_played_rule_sets_only(start_app):
    harness = start_app(fps=10)
    for seed, rules_id in enumerate(("american", "yatzy,order=forced"), 2):
        harness.start_game(build_setup("Åsa", rules=rules_id, seed=seed))
        play_turns(harness.game, len(harness.game.setup.rules.rows))
    harness.start_game(build_setup("Åsa"))
    driver = PointerDriver(harness, None)
    driver.press_targets("menu", "records")
    displayed_rules_names = []
    for _ in range(3):
        displayed_rules_names += {"Maxi Yatzy", "American rules", "Yatzy, house rules"} & set(
            harness.get_texts(harness.screen.menu_panel)
        )
        driver.press_targets("next rules")
    assert displayed_rules_names == ["Yatzy, house rules", "American rules", "Yatzy, house rules"]
