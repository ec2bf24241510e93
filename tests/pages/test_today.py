"""Tests of the Today page: daily and weekly standings, missed days, puzzle scores and the shared text."""

from datetime import date, timedelta

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.coaching.daily_scores import DailyScore
from maxiyatzy.game import daily
from maxiyatzy.game.commands import ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.pages.core.controls import find_control, iter_controls
from maxiyatzy.pages.daily.today import TodayRoute, format_shared_result
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.rules.dice_rng import derive_daily_seed
from maxiyatzy.rules.moves import Score
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    build_setup,
    commit_and_finish_throw,
    finish_game,
    play_turns,
)
from tests.support.page_driver import read_page_text
from tests.support.solvers import load_solver


def play_as_bot(game, bot_level):
    bot = Bot(bot_level, load_solver("maxi"))
    while not game.state.is_finished:
        move = bot.choose_move(game.state) if game.state.dice else None
        if isinstance(move, Score):
            game.dispatch_command(ScoreRow(move.row))
            if game.current_snapshot.pending_confirmation:
                game.dispatch_command(ScoreRow(move.row))
            continue
        keep_mask = move.to_keep_mask(game.state.dice) if move else game.current_snapshot.kept
        for die_index in [
            die_index for die_index, is_kept in enumerate(game.current_snapshot.kept) if is_kept != keep_mask[die_index]
        ]:
            game.dispatch_command(ToggleKeep(die_index))
        game.dispatch_command(ThrowDice())
        commit_and_finish_throw(game)


def test_standings_show_score_and_skill_and_list_missing_players(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo"))
    play_turns(page_driver.game, 1)
    page_driver.game.lifecycle.start_game(build_daily_setup_for("Bo"))
    play_as_bot(page_driver.game, "perfect")
    total = page_driver.game.state.scorecard.total
    page_driver.open_route(TodayRoute())
    assert read_page_text(page_driver).startswith(f"Score to beat: {total}")
    assert f"1, Bo, {total}, Skill 497" in read_page_text(page_driver)
    assert ("Åsa, Not played yet" in read_page_text(page_driver), "Max" in read_page_text(page_driver)) == (True, False)


def test_solo_player_sees_bots_after_playing_and_tie_is_marked(page_driver):
    page_driver.open_route(TodayRoute())
    assert "Pip" not in read_page_text(page_driver)
    page_driver.press_controls("play")
    play_as_bot(page_driver.game, "perfect")
    page_driver.open_route(TodayRoute())
    assert ("1, Max," in read_page_text(page_driver), "1, Player 1," in read_page_text(page_driver)) == (True, True)
    page_driver.press_controls("copy")
    assert "🟨 · 🟨 a tie" in page_driver.clipboard


def test_shared_text_has_scores_and_no_dice():
    bot_scores = {level: DailyScore(total, 0) for level, total in enumerate((300, 500, 431, 431))}
    assert format_shared_result(TODAY, DailyScore(431, 470, 3), bot_scores, 2).splitlines()[1:] == [
        "Score 431 · Skill 470 · Puzzles 3",
        "Bots beaten: 🟩⬜🟨🟨 · 🟨 a tie",
        "2 days in a row",
    ]


def test_missed_day_is_playable_marked_late_and_excluded_from_streak(page_driver):
    tuesday = date(2026, 12, 22)
    page_driver.open_route(TodayRoute())
    page_driver.press_controls("calendar", "day 22")
    assert "play a day that you missed" in read_page_text(page_driver)
    page_driver.press_controls("play")
    assert (page_driver.game.setup.seed, page_driver.game.saved_game.is_replay) == (derive_daily_seed(tuesday), False)
    finish_game(page_driver.game)
    page_driver.open_route(TodayRoute(day=tuesday))
    assert "The week" not in read_page_text(page_driver)
    page_driver.press_controls("calendar")
    assert f"Dec 22, 2026, {page_driver.game.state.scorecard.total}, Played late" in read_page_text(page_driver)
    assert "Longest streak: 0" in read_page_text(page_driver)
    assert not any(control.action for control in iter_controls(page_driver.page) if control.id == "day 26")


def test_runs_of_5_and_2_days_give_streak_2_and_longest_5():
    totals_by_day = {TODAY - timedelta(days_ago): 400 for days_ago in (0, 1, 4, 5, 6, 7, 8)} | {
        TODAY - timedelta(2): None
    }
    assert (daily.count_streak_days(TODAY, totals_by_day), daily.compute_longest_streak(totals_by_day)) == (2, 5)


def test_puzzle_score_ignores_retries_and_counts_toward_week(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", "Bo"))
    play_turns(page_driver.game, 1)
    page_driver.session.repository.save_puzzle_answer(
        page_driver.game.setup.players[1].person, "day/2026-12-21/0", is_correct=True
    )
    for correct_flags in ([True, True, False, True, False], [True] * 5):
        page_driver.open_route(TodayRoute())
        page_driver.press_controls("puzzles")
        for puzzle_index, is_correct in enumerate(correct_flags):
            ranked_moves = page_driver.session.coach.request_advice(page_driver.route.state).result().ranked_moves
            page_driver.navigator.perform_action(
                page_driver.route.build_select_action(ranked_moves[0 if is_correct else -1].move)
            )
            page_driver.press_controls("answer") if puzzle_index < 4 else None
        assert "You got 3 of today’s 5 puzzles right." in read_page_text(page_driver)
    page_driver.open_route(TodayRoute())
    assert find_control(page_driver.page, "day of Åsa").dots == ("right", "right", "wrong", "right", "wrong")
    assert "The week 1, Åsa, 60 2, Bo, 20" in read_page_text(page_driver)


def test_menu_entries_are_stable_and_today_is_highlighted_until_opened(page_driver):
    def get_menu_entries():
        page_driver.open_route(MainMenuRoute())
        return [(control.id, control.variant) for control in iter_controls(page_driver.page) if control.picture]

    initial_entries = get_menu_entries()
    for player_names in (["Åsa"], ["Åsa", "Bo"]):
        page_driver.game.lifecycle.start_game(build_setup(*player_names))
        play_turns(page_driver.game, 2)
    page_driver.session.preferences.update_settings(knows_write=True)
    assert get_menu_entries() == [("today", "main"), *initial_entries[1:]]
    page_driver.press_controls("today")
    assert (get_menu_entries(), len(initial_entries)) == (initial_entries, 7), (
        "the desktop app adds an eighth entry, Invite phones"
    )


def test_daily_puzzle_scores_nothing_after_answer_is_revealed(page_driver):
    page_driver.open_route(TodayRoute())
    page_driver.press_controls("puzzles")
    first_puzzle_route = page_driver.route
    page_driver.press_controls("give up")
    page_driver.open_route(TodayRoute())
    page_driver.press_controls("puzzles")
    assert page_driver.page.title == "Puzzle 2"
    page_driver.open_route(first_puzzle_route)
    best_move = page_driver.session.coach.request_advice(first_puzzle_route.state).result().best_choice
    page_driver.navigator.perform_action(page_driver.route.build_select_action(best_move))
    page_driver.open_route(TodayRoute())
    assert "Player 1, Not played yet, Puzzles 0" in read_page_text(page_driver)
    assert [person.name for person in page_driver.game.people.active_people] == ["Player 1"]
