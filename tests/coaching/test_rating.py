"""Tests of the rating, rating-based head starts, and which moves the Progress page analyses."""

from dataclasses import replace

import pytest

from maxiyatzy.coaching import rating
from maxiyatzy.coaching.bots import Bot
from maxiyatzy.coaching.review import review_game
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.pages.setup.new_game import NewGameRoute
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.storage.queries import GameByIdQuery
from tests.support.app_harness import build_setup, commit_and_finish_throw, finish_game, run_query
from tests.support.page_driver import read_page_text
from tests.support.solvers import load_solver


def save_bot_played_game(page_driver, player_name, bot_level, seed, **setup_fields):
    """Save and review a game of `player_name`, played by a `bot_level` bot. Return its skill score."""
    repository = page_driver.session.repository
    log = Bot(bot_level, load_solver("yatzy")).play_remaining_moves(
        GameLog.from_moves(build_setup(player_name, rules="yatzy", seed=seed, **setup_fields))
    )
    saved_game = SavedGame(log, (False,) * 5, repository.get_timestamp(), repository.get_timestamp())
    repository.save_game(saved_game)
    page_driver.session.coach.request_review(saved_game)
    page_driver.session.coach.wait_until_idle()
    (game_review,) = review_game(load_solver("yatzy"), log)
    return game_review.optimal_mean - game_review.loss


def test_rating_weights_recent_games_and_drops_old_ones():
    rating_history = rating.compute_rating_history([0.5] * 20 + [0.9] * 10, 500)
    assert (rating_history[19], rating_history[-1]) == pytest.approx((250, 450))
    assert rating_history[20] - rating_history[19] > 200 / 10


def test_rating_equals_skill_score_and_excludes_replays(page_driver):
    skill_score = save_bot_played_game(page_driver, "Åsa", "medium", 1)
    save_bot_played_game(page_driver, "Åsa", "easy", 2, is_replay=True)
    page_driver.open_route(PersonRoute())
    assert f"Your rating is {round(skill_score)}" in read_page_text(page_driver)


def test_new_game_offers_head_start_from_rating_difference(page_driver):
    rating_difference = save_bot_played_game(page_driver, "Mum", "perfect", 1) - save_bot_played_game(
        page_driver, "Ida", "easy", 2
    )
    expected_head_start = round(rating_difference / 5) * 5
    page_driver.open_route(NewGameRoute())
    page_driver.press_controls("rules yatzy", "person Ida")
    assert f"By the ratings: Ida +{expected_head_start}" in read_page_text(page_driver)
    page_driver.press_controls("even out")
    assert "By the ratings" not in read_page_text(page_driver)
    page_driver.press_controls("start")
    assert [player.head_start for player in page_driver.game.setup.players] == [0, expected_head_start] != [0, 0]


def test_assisted_game_contributes_only_unhinted_moves_and_no_rating(page_driver):
    game = page_driver.game
    game.lifecycle.start_game(build_setup("Åsa", rules="yatzy"))
    while not game.state.is_finished:
        game.dispatch_command(ThrowDice())
        commit_and_finish_throw(game)
        if game.state.turn != 3:
            game.dispatch_command(RequestHint(), confirmed=True)
            page_driver.session.update_frame(0, dice_at_rest=True)
        score_command = ScoreRow(next(iter(game.state.get_legal_moves().row_scores)))
        game.dispatch_command(score_command)
        if game.current_snapshot.pending_confirmation:
            game.dispatch_command(score_command)
    finish_game(game)
    assert (
        run_query(game.repository.save_service, GameByIdQuery(game.saved_game.id)).hinted_rolls
        == game.saved_game.hinted_rolls
    )
    page_driver.open_route(PersonRoute())
    assert (read_page_text(page_driver).count("Played:"), "Turn 4" in read_page_text(page_driver)) == (1, True)
    assert "Play a game without hints" in read_page_text(page_driver)


def test_legacy_assisted_game_without_hint_data_is_not_analysed(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy"))
    finish_game(page_driver.game)
    page_driver.session.repository.save_game(replace(page_driver.game.saved_game, assisted_seats=frozenset({0})))
    page_driver.open_route(PersonRoute())
    assert "Mistakes" not in read_page_text(page_driver)


def test_ending_page_shows_one_mistake_tip(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy"))
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    assert read_page_text(page_driver).count("Next time: ") == 1
