"""Tests of head starts, the roll-off, ending early, roll count corrections and game highlights."""

from collections import Counter
from dataclasses import replace

import pytest

from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game import highlights, roll_off
from maxiyatzy.game.commands import AddPlayer
from maxiyatzy.game.rejections import Rejection
from maxiyatzy.pages.gameplay.ending import EndingRoute, ResultTier
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.setup.new_game import NewGameRoute
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import EndEarly, Leave, ManualScore
from maxiyatzy.storage.queries import BestScoresQuery, GameByIdQuery
from tests.support.app_harness import build_setup, finish_game, flush_storage, list_saved_games, play_turns, run_query
from tests.support.page_driver import read_page_text


def apply_head_starts(setup, *head_starts):
    players = (
        replace(player, head_start=head_start) for player, head_start in zip(setup.players, head_starts, strict=True)
    )
    return replace(setup, players=tuple(players))


def enter_manual_scores(game, *points_by_seat):
    """Fill all scorecards in row order from `points_by_seat`. Omitted rows score 0, and Chance scores 5."""
    for row in game.setup.rules.rows:
        for points_by_row in points_by_seat:
            assert not isinstance(
                game.dispatch_command(ManualScore(row.id, points_by_row.get(row.id, 5 * (row.id == "chance")))),
                Rejection,
            )
    flush_storage(game)


def test_head_start_counts_for_win_and_series_but_not_best_score(page_driver, tmp_path):
    game = page_driver.game
    for seed in range(2):
        game.lifecycle.start_game(
            apply_head_starts(build_setup("Mum", "Ida", rules="yatzy", seed=seed, real_dice=True), 0, 40)
        )
        enter_manual_scores(game, {"sixes": 30}, {"ones": 1})
    assert (game.state.totals, game.state.ranks) == ((35, 46), (2, 1))
    page_driver.open_route(EndingRoute())
    assert (page_driver.page.title, "Wins tonight: Mum 0, Ida 2" in read_page_text(page_driver)) == ("Ida wins!", True)
    best_scores = run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("yatzy", real_dice=True), 10))
    assert [best_score.total for best_score in best_scores] == [35, 35, 6, 6]
    assert [(player["total"], player["head_start"]) for player in list_saved_games(tmp_path)[0]["players"]] == [
        (35, 0),
        (6, 40),
    ]


def test_saved_head_start_applies_on_join_but_not_in_solo_game(page_driver):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("Mum", "Ida"))
    play_turns(game, 1)
    page_driver.open_route(NewGameRoute())
    page_driver.press_controls("person Ida", "head start 1")
    page_driver.submit_text(" 35 ")
    page_driver.press_controls("remove 0", "start")
    assert [(player.name, player.head_start) for player in game.setup.players] == [("Ida", 0)]
    game.lifecycle.start_game(build_setup("Mum", "Bo"))
    game.dispatch_command(AddPlayer(Player("ida")))
    assert game.state.totals == (0, 0, 35)


def test_early_end_ranks_by_last_completed_round_and_sets_no_record(page_driver, tmp_path):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("Åsa", "Bo", "Cy", seed=4))
    play_turns(game, 3 * 12)
    totals_and_ranks = game.state.totals, game.state.ranks
    play_turns(game, 2)
    page_driver.open_route(MainMenuRoute())
    page_driver.press_controls("end")
    assert "after round 12 decide" in read_page_text(page_driver)
    page_driver.press_controls("confirm")
    assert (game.state.is_finished, (game.state.totals, game.state.ranks)) == (True, totals_and_ranks)
    page_driver.open_route(EndingRoute())
    assert page_driver.page.title == f"{game.setup.players[totals_and_ranks[1].index(1)].name} wins!"
    assert "ended after round 12 of 20" in read_page_text(page_driver)
    assert run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("maxi"), 10)) == []
    assert run_query(game.repository.save_service, GameByIdQuery(game.saved_game.id)).log.state == game.state
    assert (list_saved_games(tmp_path)[0]["ended_early"], game.repository.suspended_games) == (True, [])


@pytest.mark.parametrize(("names", "turn_count"), [("AB", 1), ("A", 5)], ids=["in the first round", "alone"])
def test_early_end_requires_completed_multiplayer_round(page_driver, names, turn_count):
    page_driver.game.lifecycle.start_game(build_setup(*names))
    play_turns(page_driver.game, turn_count)
    assert page_driver.game.dispatch_command(EndEarly()) == Rejection(RuleViolation.NO_COMPLETED_ROUND)


def test_early_end_ignores_departed_player_for_round_and_rank(page_driver):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("A", "B", "C", real_dice=True))
    for move in (
        ManualScore("maxi_yatzy", 100),
        Leave(0),
        *[ManualScore("ones", 1)] * 2,
        ManualScore("twos", 2),
        ManualScore("twos", 4),
        EndEarly(),
    ):
        game.dispatch_command(move, confirmed=True)
    assert (game.state.turn, game.state.ranks) == (2, (3, 2, 1))


@pytest.mark.parametrize("player_count", [2, 5, 8])
def test_roll_off_has_unique_winner_and_is_unbiased(player_count):
    roll_offs = [roll_off.simulate_roll_off(seed, player_count) for seed in range(400 * player_count)]
    assert all(rolls.count(max(rolls)) == 1 for rolls in roll_offs)
    wins_by_seat = Counter(rolls.index(max(rolls)) for rolls in roll_offs)
    assert all(330 < wins_by_seat[seat] < 470 for seat in range(player_count))


def test_roll_off_winner_starts_and_cyclic_seat_order_is_preserved(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("A", "B", "C"))
    play_turns(page_driver.game, 1)
    page_driver.open_route(NewGameRoute())
    page_driver.press_controls("person B", "person C", "lots")
    roll_off_title = page_driver.page.title
    page_driver.press_controls("start")
    seat_order_text = "".join(player.name for player in page_driver.game.setup.players)
    assert (roll_off_title, seat_order_text in "ABCABC") == (f"{seat_order_text[0]} opens!", True)


def test_ending_highlights_match_scorecards(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="yatzy", real_dice=True))
    enter_manual_scores(page_driver.game, {"fours": 16, "fives": 20}, {"sixes": 6, "yatzy": 50})
    page_driver.open_route(EndingRoute())
    assert "Best throw: Bo, with 50 in Yatzy." in read_page_text(page_driver)
    assert "Bo was 36 behind after round 5, and came back." in read_page_text(page_driver)
    assert "luck" not in read_page_text(page_driver), "manual scores have no dice to measure luck from"


def test_overcoming_head_start_is_not_comeback(page_driver):
    page_driver.game.lifecycle.start_game(
        apply_head_starts(build_setup("Åsa", "Bo", rules="yatzy", real_dice=True), 0, 40)
    )
    enter_manual_scores(page_driver.game, {"yatzy": 50}, {})
    assert (page_driver.game.state.ranks, highlights.find_comeback(page_driver.game.state)) == ((1, 2), None)


def test_ending_page_does_not_label_assisted_seat(page_driver):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("Åsa", "Bo", rules="yatzy"))
    game.commands.mark_assisted()
    finish_game(game)
    page_driver.open_route(EndingRoute())
    assert ("had the best luck" in read_page_text(page_driver), "Assisted" in read_page_text(page_driver)) == (
        True,
        False,
    )
    assert [
        best_score.name
        for best_score in run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("yatzy"), 10))
    ] == ["Bo"]


GOOD_SCORES = {"fours": 16, "fives": 20, "sixes": 30, "yatzy": 50, "chance": 29, "full_house": 28, "four_of_a_kind": 24}
EXCELLENT_SCORES = GOOD_SCORES | {"two_pairs": 22, "three_of_a_kind": 18}


@pytest.mark.parametrize(
    ("points_by_row", "tier", "expected_text"),
    [
        ({}, ResultTier.POOR, "Not your game"),
        (GOOD_SCORES, ResultTier.GOOD, "A fine game!"),
        (EXCELLENT_SCORES, ResultTier.EXCELLENT, "splendid"),
    ],
)
def test_ending_text_matches_result_tier(page_driver, points_by_row, tier, expected_text):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy", real_dice=True))
    enter_manual_scores(page_driver.game, points_by_row)
    page_driver.open_route(EndingRoute())
    assert expected_text in f"{page_driver.page.title} {read_page_text(page_driver)}"
    assert page_driver.page.body[0].has_stars == (tier is ResultTier.EXCELLENT)


def test_ending_page_copies_score_sheet_as_text(page_driver):
    rtl_name = "עדי"
    page_driver.game.lifecycle.start_game(
        apply_head_starts(build_setup(rtl_name, "美咲", rules="yatzy", real_dice=True), 0, 10)
    )
    enter_manual_scores(page_driver.game, {"sixes": 24}, {"ones": 3})
    page_driver.open_route(EndingRoute())
    page_driver.press_controls("share", "copy")
    clipboard_lines = page_driver.clipboard.splitlines()
    assert clipboard_lines[1:3] == [f"1. \u2068{rtl_name}\u2069: 29", "2. 美咲: 18"]
    assert {"Sixes: 24 | 0", "Head start: 0 | 10", "Total: 29 | 18"} <= set(clipboard_lines)
