"""Tests of the texts and numbers on the ending page and its score sheet."""

import pytest

from maxiyatzy.game.commands import AddPlayer
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.rejections import Rejection
from maxiyatzy.pages.core.nodes import ScoreSheet
from maxiyatzy.pages.gameplay.end_early import EndEarlyRoute
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.gameplay.score_sheet import ScoreSheetRoute
from maxiyatzy.pages.sharing.share_sheet import ShareSheetRoute
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import CorrectScore, EndEarly, Leave, ManualScore, Rejoin
from maxiyatzy.text import narration
from tests.support.app_harness import build_setup, finish_game, get_person_id, list_saved_games
from tests.support.league_lines import get_league_line
from tests.support.page_driver import read_page_text


def read_sheet(page_driver, route):
    page_driver.open_route(route)
    sheet = next(node for node in page_driver.page.body if isinstance(node, ScoreSheet))
    return {line.id: [cell.value_text for cell in line.cells] for line in sheet.lines}


def enter_scores(page_driver, *scores):
    for row_id, points in scores:
        assert not isinstance(page_driver.game.dispatch_command(ManualScore(row_id, points)), Rejection)
        page_driver.game.publish_committed_transitions()


def play_three_rounds(page_driver, late_joiner=None):
    """Play three rounds: Åsa leads after the first, and Bo wins 56 to 16. `late_joiner` joins in the last turn."""
    page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo", real_dice=True))
    enter_scores(page_driver, ("sixes", 12), ("ones", 2), ("ones", 2), ("sixes", 30), ("twos", 2))
    if late_joiner:
        page_driver.game.dispatch_command(AddPlayer(late_joiner))
    enter_scores(page_driver, ("fours", 24))


@pytest.mark.parametrize("latecomer_turn_count", [0, 1, 2])
def test_early_end_leaves_late_joiner_unranked_and_ranks_others_by_complete_rounds(
    page_driver, tmp_path, latecomer_turn_count
):
    play_three_rounds(page_driver, Player("Cy"))
    enter_scores(page_driver, *[("chance", 36), ("sixes", 36)][:latecomer_turn_count])
    page_driver.open_route(EndEarlyRoute())
    assert "after round 3 decide" in read_page_text(page_driver)
    assert "Total: Bo 56, Åsa 16 Cy was still catching up" in read_page_text(page_driver)
    page_driver.press_controls("confirm")
    page_driver.open_route(EndingRoute())
    assert (page_driver.page.title, [step.value_text for step in page_driver.page.body[0].steps]) == (
        "Bo wins!",
        ["16", "56", f"({36 * latecomer_turn_count})"],
    )
    saved_players = list_saved_games(tmp_path)[0]["players"]
    assert [(len(player["card"]), player["unranked"]) for player in saved_players] == [
        (3, False),
        (3, False),
        (latecomer_turn_count, True),
    ]
    assert list(get_league_line(page_driver.session.repository.save_service, get_person_id("Bo")).head_to_head) == [
        get_person_id("Åsa")
    ]


def test_early_end_with_late_joiner_excludes_turn_of_incomplete_round(page_driver):
    play_three_rounds(page_driver)
    page_driver.game.dispatch_command(AddPlayer(Player("Cy")))
    enter_scores(page_driver, ("chance", 30), ("chance", 36))
    page_driver.game.dispatch_command(EndEarly())
    page_driver.game.publish_committed_transitions()
    cell_texts_by_line = read_sheet(page_driver, ScoreSheetRoute())
    assert (cell_texts_by_line["chance"], cell_texts_by_line["total"], page_driver.game.state.ranks) == (
        ["(30)", "", "36"],
        ["16", "56", "36"],
        (2, 1, 3),
    )


def test_rejoined_player_shows_catch_up_message_until_turn_counts_match(page_driver):
    play_three_rounds(page_driver)
    page_driver.game.dispatch_command(Leave(0), confirmed=True)
    enter_scores(page_driver, ("chance", 20), ("twos", 2))
    page_driver.game.dispatch_command(Rejoin(0))
    catch_up_messages = []
    for score in [("threes", 3), ("chance", 20), ("fours", 4), ("fives", 5)]:
        enter_scores(page_driver, score)
        catch_up_messages.append(narration.format_missed_turn_notice(page_driver.session.build_view(None)))
    assert catch_up_messages == [
        *(f"Åsa is catching up: {turns_text} to go." for turns_text in ("3 turns", "2 turns", "1 turn")),
        "",
    ]


def test_early_end_displays_incomplete_round_as_uncounted_and_finalizes_bonus(page_driver, tmp_path):
    play_three_rounds(page_driver)
    enter_scores(page_driver, ("chance", 36))
    page_driver.game.dispatch_command(EndEarly())
    page_driver.game.publish_committed_transitions()
    for route in (ScoreSheetRoute(), ShareSheetRoute(page_driver.game.saved_game)):
        cell_texts_by_line = read_sheet(page_driver, route)
        assert [cell_texts_by_line[line_id] for line_id in ("chance", "bonus", "total")] == [
            ["(36)", ""],
            ["–", "–"],
            ["16", "56"],
        ]
    assert list_saved_games(tmp_path)[0]["players"][0]["uncounted"] == {"chance": 36}
    assert page_driver.game.dispatch_command(CorrectScore(0, "ones", "chance", 20)) == Rejection(
        RuleViolation.ROW_WRITTEN
    )


def test_winner_is_named_only_after_the_totals_have_counted_up(page_driver):
    play_three_rounds(page_driver)
    page_driver.game.dispatch_command(EndEarly())
    displayed_results = []
    for count_up_progress in (0, 0.5, 1):
        page_driver.open_route(EndingRoute(count_up_progress))
        steps = page_driver.page.body[0].steps
        displayed_results.append((page_driver.page.title, [(step.value_text, step.is_highlighted) for step in steps]))
    assert displayed_results == [
        ("Final score", [("0", False), ("0", False)]),
        ("Final score", [("16", False), ("28", False)]),
        ("Bo wins!", [("16", False), ("56", True)]),
    ]


def test_new_record_with_low_score_shows_no_consolation_text(page_driver):
    for seed in (2, 1):
        page_driver.game.lifecycle.start_game(build_setup("Åsa", seed=seed))
        finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    assert (page_driver.page.title, page_driver.game.state.scorecard.total < 200) == ("A new record!", True)
    assert "Not your game" not in read_page_text(page_driver)


@pytest.mark.parametrize(("head_start", "is_invited"), [(999, False), (0, True)])
def test_next_bot_is_offered_only_after_beating_every_bot(page_driver, head_start, is_invited):
    players = (Player("Åsa", head_start=500), Player("", bot="easy"), Player("", bot="easy", head_start=head_start))
    page_driver.game.lifecycle.start_game(NewGameConfig(ruleset_text.PRESETS["short"], players).build_setup(1))
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    assert ("Try Dot next!" in read_page_text(page_driver)) == is_invited
