from datetime import timedelta

import pytest

from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game import daily
from maxiyatzy.game.commands import ScoreRow, Undo
from maxiyatzy.game.rejections import EligibilityWarning, IneligibilityCause, Rejection
from maxiyatzy.repository.statistics import FaceDistribution, PlayerStatistics
from maxiyatzy.rules.dice_rng import derive_daily_seed
from maxiyatzy.rules.moves import Roll
from maxiyatzy.storage.queries import (
    BestScoresQuery,
    DailyTotalsQuery,
    FaceCountsQuery,
    PastGamesQuery,
    ResultHistoryQuery,
    SeedPlayedQuery,
)
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    build_setup,
    create_clock,
    flush_storage,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
)


@pytest.fixture
def save_service(open_save_service):
    return open_save_service()


@pytest.fixture
def game(save_service):
    return open_game(save_service)


def play_to_end(game, save_service, setup=None, is_assisted=False):
    if setup:
        game.lifecycle.start_game(setup)
    if is_assisted:
        game.commands.mark_assisted()
    while not game.state.is_finished:
        play_turns(game, 1)
    return game.state.scorecards[0].total


def get_best_scores(save_service, rules_text="maxi", is_assisted=False):
    return [
        (best_score.name, best_score.total)
        for best_score in run_query(
            save_service, BestScoresQuery(ScoreCategory(rules_text, is_assisted=is_assisted), 10)
        )
    ]


def test_best_scores_split_by_ruleset_and_assistance_and_omit_bots_and_replays(game, save_service):
    unassisted_total = play_to_end(game, save_service, build_setup("Åsa'); DROP--", "easy"))
    assisted_total = play_to_end(game, save_service, build_setup("Bo", seed=2), is_assisted=True)
    yatzy_total = play_to_end(game, save_service, build_setup("Cy", rules="yatzy"))
    play_to_end(game, save_service, build_setup("Di", is_replay=True))
    assert (get_best_scores(save_service), get_best_scores(save_service, is_assisted=True)) == (
        [("Åsa'); DROP--", unassisted_total)],
        [("Bo", assisted_total)],
    )
    assert (get_best_scores(save_service, "yatzy"), len(run_query(save_service, PastGamesQuery()))) == (
        [("Cy", yatzy_total)],
        4,
    )


def test_rescored_last_row_yields_single_best_score(game, save_service):
    final_total = play_to_end(game, save_service, build_setup("Åsa"))
    for _ in range(3):
        game.dispatch_command(Undo())
        assert get_best_scores(save_service) == []
        for _ in range(2):
            game.dispatch_command(ScoreRow("maxi_yatzy"))
    assert get_best_scores(save_service) == [("Åsa", final_total)]


def test_statistics_and_face_counts_match_game_logs(game, save_service):
    scorecards, faces_by_is_bot = [], {False: [], True: []}
    for seed in range(3):
        play_to_end(game, save_service, build_setup("Åsa", "easy", seed=seed))
        scorecards.append(game.state.scorecards[0])
        for state, move in game.log.iter_moves_with_states():
            faces_by_is_bot[state.current_seat == 1] += move.faces if isinstance(move, Roll) else ()
    player_statistics = PlayerStatistics.from_history(
        run_query(save_service, ResultHistoryQuery(ScoreCategory("maxi"), get_person_id("Åsa")))
    )
    assert (player_statistics.totals, sum(player_statistics.histogram.values())) == (
        [scorecard.total for scorecard in scorecards],
        3,
    )
    assert player_statistics.row_means[-2] == pytest.approx(
        sum(scorecard.points_by_row["chance"] for scorecard in scorecards) / 3
    )
    for is_bot, rolled_faces in faces_by_is_bot.items():
        distribution = FaceDistribution.from_counts(run_query(save_service, FaceCountsQuery(is_bot)))
        assert distribution.counts == [rolled_faces.count(face) for face in range(1, 7)]


def test_face_count_bounds_for_6000_dice_are_908_and_1092():
    distribution = FaceDistribution.from_counts([1000] * 6)
    assert (distribution.lower_bound, distribution.upper_bound) == pytest.approx((908, 1092), abs=1)


def test_daily_and_regular_games_suspend_each_other(game, save_service, open_save_service):
    play_turns(game, 3)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(game, 2)
    save_service.close()
    save_service = open_save_service()
    game = open_game(save_service, seed=4)
    assert (game.setup.day, game.state.turn) == (TODAY, 2)
    game.lifecycle.resume_game(*game.repository.suspended_games)
    flush_storage(game)
    assert (game.setup.day, game.state.turn) == (None, 3)
    game.lifecycle.start_rematch()
    save_service.close()
    game = open_game(open_save_service())
    assert (
        game.setup.day,
        [saved_game.load_game().log.state.turn for saved_game in game.repository.suspended_games],
    ) == (
        None,
        [3, 2],
    )


def test_only_first_daily_attempt_counts_even_after_deletion(game, save_service):
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    first_total, seed = play_to_end(game, save_service), game.setup.seed
    game.repository.delete_past_game(game.saved_game.id)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    flush_storage(game)
    assert (game.setup.seed, game.saved_game.is_replay) == (seed, True)
    play_to_end(game, save_service)
    assert (run_query(save_service, DailyTotalsQuery(get_person_id("Åsa"))), get_best_scores(save_service)) == (
        {TODAY: first_total},
        [],
    )


def test_only_one_instance_gets_first_daily_attempt(game, save_service, open_save_service):
    other_save_service = open_save_service()
    other_game = open_game(other_save_service)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    other_game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    first_total = play_to_end(game, save_service)
    play_to_end(other_game, other_save_service)
    assert get_best_scores(save_service) == [("Åsa", first_total)]
    assert (game.saved_game.is_replay, other_game.saved_game.is_replay) == (False, True)


@pytest.mark.parametrize(
    ("end_time", "is_counted"),
    [((26, 0, 5), True), ((26, 5, 59), True), ((26, 6, 1), False), ((28, 1, 0), False)],
    ids=str,
)
@pytest.mark.parametrize("turns_before_midnight", [1, 19])
def test_daily_game_counts_if_finished_by_6_am(game, save_service, end_time, is_counted, turns_before_midnight):
    game.repository.clock = create_clock(2026, 12, 25, 23, 58)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_turns(game, turns_before_midnight)
    game.repository.clock = create_clock(2026, 12, *end_time)
    final_total = play_to_end(game, save_service)
    assert run_query(save_service, DailyTotalsQuery(get_person_id("Åsa"))) == {
        TODAY: final_total if is_counted else None
    }


def test_erase_does_not_grant_second_first_attempt(game, save_service):
    game.lifecycle.start_game(build_daily_setup_for("Åsa", TODAY - timedelta(5)))
    play_turns(game, 1)
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_to_end(game, save_service)
    game.save_data.erase_all_data()
    assert [
        run_query(save_service, SeedPlayedQuery("anyone", derive_daily_seed(TODAY - timedelta(days_ago))))
        for days_ago in (0, 1, 5)
    ] == [
        True,
        False,
        False,
    ]
    game.lifecycle.start_game(build_daily_setup_for("Åsa"))
    play_to_end(game, save_service)
    assert (
        game.saved_game.is_replay,
        get_best_scores(save_service),
        run_query(save_service, DailyTotalsQuery(get_person_id("Åsa"))),
    ) == (True, [], {})


def test_undo_after_review_marks_scorecard_assisted(game, save_service):
    game.lifecycle.start_game(build_setup("Åsa"))
    final_total = play_to_end(game, save_service)
    game.commands.mark_reviewed("another game")
    game.dispatch_command(Undo())
    assert not game.saved_game.assisted_seats
    finishing_commands = [ScoreRow("maxi_yatzy")] * 2
    for command in finishing_commands:
        game.dispatch_command(command)
    game.commands.mark_reviewed(game.saved_game.id)
    assert get_best_scores(save_service) == [("Åsa", final_total)]
    assert game.dispatch_command(Undo()) == Rejection(EligibilityWarning(IneligibilityCause.UNDO_AFTER_REVIEW, "Åsa"))
    for command in (Undo(), *finishing_commands):
        game.dispatch_command(command, confirmed=True)
    assert (get_best_scores(save_service), get_best_scores(save_service, is_assisted=True)) == (
        [],
        [("Åsa", final_total)],
    )


@pytest.mark.parametrize(
    ("totals", "expected_streak"),
    [([], 0), ([1], 1), ([None, 1, 1], 2), ([1, 1, None, 1], 2), ([None, None, 1], 0)],
    ids=str,
)
def test_streak_counts_consecutive_days_ending_today_or_yesterday(totals, expected_streak):
    assert (
        daily.count_streak_days(TODAY, {TODAY - timedelta(days_ago): total for days_ago, total in enumerate(totals)})
        == expected_streak
    )


def test_erase_removes_name_from_all_files(game, save_service, tmp_path):
    play_to_end(game, save_service, build_setup("Zachariah"))
    game.save_data.erase_all_data()
    save_service.close()
    assert [saved_game["players"][0]["card"] for saved_game in list_saved_games(tmp_path)] == [{}]
    assert not any(b"Zachariah" in file_path.read_bytes() for file_path in tmp_path.iterdir())
