"""UI tests of storage notices, the Records page and the daily game."""

import itertools

from maxiyatzy.desktop.ui.hud.note import estimate_reading_seconds
from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.game.commands import Undo
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.pages.core.controls import iter_controls
from maxiyatzy.rules import game_code
from maxiyatzy.text.player_text import format_notice
from tests.support.app_harness import TODAY, build_setup, create_clock, open_game, play_turns
from tests.support.input_drivers import PointerDriver
from tests.support.storage_faults import simulate_full_disk, simulate_locked_database


def play_to_end_and_get_texts(harness, turn_count=20):
    play_turns(harness.game, turn_count - 1)
    harness.roll_dice()
    harness.score_row(harness.choose_best_row())
    harness.wait_until_settled()
    return harness.get_texts(harness.screen.ending_panel)


def read_notice_text(harness):
    return " ".join(text for text in harness.get_texts(harness.screen.hud.notices) if text != "Not saving")


def test_each_notice_is_displayed_for_its_reading_time_across_throw(start_app):
    harness, notice_text_per_frame = start_app(fps=10), []
    notices = [
        Notice(NoticeCode.GAME_FORKED),
        Notice(NoticeCode.BACKUP_FAILED, "why"),
        Notice(NoticeCode.SAVING_RESUMED),
    ]
    harness.save_service.notices.extend(notices)
    harness.after_frame_callback = lambda: notice_text_per_frame.append(read_notice_text(harness))
    harness.roll_dice()
    harness.wait_until(lambda: not harness.headless_app.is_busy)
    display_durations_s = {
        text: len(list(frame_texts)) / harness.fps
        for text, frame_texts in itertools.groupby(filter(None, notice_text_per_frame))
    }
    assert list(display_durations_s) == [format_notice(notice, harness.save_service.directory) for notice in notices]
    assert all(duration_s > estimate_reading_seconds(text) - 0.2 for text, duration_s in display_durations_s.items())


def test_failed_erase_is_reported_and_games_stay_listed_until_retry(start_app, tmp_path):
    harness = start_app(fps=10)
    play_to_end_and_get_texts(harness)
    driver = PointerDriver(harness, None)
    with simulate_full_disk(tmp_path):
        driver.press_targets("menu", "settings", "tab device", "erase", "confirm", "menu", "records", "tab past")
        harness.wait_until(lambda: read_notice_text(harness).startswith("Nothing is deleted yet"))
        assert harness.screen.menu_panel.find_target("past 0")
    harness.preferences.update_settings(volume=3)
    harness.wait_until(lambda: read_notice_text(harness) == "Saving works again.")
    assert "No finished games here yet." in harness.get_texts()


def test_records_page_reports_locked_database(start_app, tmp_path, monkeypatch):
    monkeypatch.setattr("maxiyatzy.storage.database.LOCK_TIMEOUT_S", 0.01)
    harness = start_app(fps=10)
    with simulate_locked_database(tmp_path):
        PointerDriver(harness, None).press_targets("menu", "records")
    assert "can’t be read just now (database is locked)" in " ".join(harness.get_texts(harness.screen.menu_panel))


def test_only_first_window_to_play_seed_announces_record(start_app, open_save_service):
    earlier_game = open_game(open_save_service(), seed=2)  # scores 57; the next seed scores 96
    play_turns(earlier_game, 20)
    earlier_game.lifecycle.start_game(build_setup("Player 1", seed=1))
    play_turns(earlier_game, 19)
    first_harness, second_harness = start_app(fps=10), start_app(fps=10)
    for harness in (first_harness, second_harness):
        play_to_end_and_get_texts(harness, turn_count=1)
    assert [harness.screen.ending_panel.page.title for harness in (first_harness, second_harness)] == [
        "A new record!",
        "Final score",
    ]
    assert "A replay sets no record." in second_harness.get_texts()


def test_resuming_game_finished_in_other_window_shows_notice(start_app, open_save_service):
    harness = start_app(fps=10)
    play_turns(harness.game, 1)
    other_window_game = open_game(open_save_service())
    harness.start_game(build_setup("Åsa", day=TODAY))
    assert "Back to your game" in play_to_end_and_get_texts(harness)
    play_turns(other_window_game, 19)
    PointerDriver(harness, None).press_targets("again")
    assert read_notice_text(harness) == "That game has been finished or deleted in another window."
    assert "New game" in harness.get_texts(harness.screen.ending_panel)


def test_daily_game_hides_code_and_cannot_be_undone_when_finished(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", day=TODAY))
    daily_code = game_code.encode_game_code(harness.game.setup.rules, harness.game.setup.seed)
    driver = PointerDriver(harness, None)
    displayed_texts = play_to_end_and_get_texts(harness)
    assert "1 day in a row" in displayed_texts
    driver.press_targets("challenge")
    displayed_texts += harness.get_texts()
    driver.press_targets("close", "review")
    harness.screen.menu_panel.scroll.scroll_by(9999)
    assert daily_code not in " ".join(displayed_texts + harness.get_texts())
    driver.press_targets("close")
    assert not harness.is_button_enabled("undo")
    assert harness.game.dispatch_command(Undo(), confirmed=True) == Rejection(RejectionCode.DAILY_RESULT_IS_FINAL)
    assert (harness.game.state.is_finished, bool(harness.game.saved_game.assisted_seats)) == (True, False)


def test_undo_after_review_from_ending_is_assisted(start_app):
    harness = start_app(fps=10)
    play_to_end_and_get_texts(harness)
    PointerDriver(harness, None).press_targets("review", "close", "undo", "confirm")
    assert harness.game.saved_game.assisted_seats


def test_undo_after_review_from_records_is_assisted(start_app):
    harness = start_app(fps=10)
    play_to_end_and_get_texts(harness)
    PointerDriver(harness, None).press_targets(
        "menu", "records", "best 0", "review", "close", "close", "close", "close", "undo", "confirm"
    )
    assert harness.game.saved_game.assisted_seats


def test_today_page_switches_to_new_day_at_midnight(start_app):
    harness = start_app(fps=10)
    PointerDriver(harness, None).press_targets("menu", "today", "calendar")
    assert not harness.headless_app.is_busy
    harness.repository.clock = create_clock(2026, 12, 26, 0, 0)
    assert harness.headless_app.is_busy, "an idle app would not redraw the page"
    harness.wait_until(lambda: not harness.headless_app.is_busy)
    assert [
        day.day_number for day in iter_controls(harness.screen.menu_panel.page) if getattr(day, "is_today", False)
    ] == [26]
    harness.tap_target("play")
    assert harness.game.setup.day == TODAY.replace(day=26)
