"""Tests of person identity, per-person records, and the effects of rename, merge and deletion on games."""

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game import daily
from maxiyatzy.game.commands import AddPlayer, ScoreRow, ThrowDice, Undo
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameSetup, Player
from maxiyatzy.rules.moves import Leave, SetSubstitute
from maxiyatzy.storage.multiplayer_queries import PersonUsageQuery, SeriesTallyQuery
from maxiyatzy.storage.queries import (
    BestScoresQuery,
    CategoryPlayersQuery,
    DailyTotalsQuery,
    PastGamesQuery,
    PreviousBestQuery,
    ResultHistoryQuery,
    UngradedGamesQuery,
)
from tests.support.app_harness import (
    TODAY,
    build_setup,
    commit_and_finish_throw,
    create_clock,
    finish_game,
    flush_storage,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
    type_faces,
)
from tests.support.league_lines import get_league_line

YATZY_CATEGORY = ScoreCategory("yatzy")


@pytest.fixture
def save_service(open_save_service):
    return open_save_service()


@pytest.fixture
def game(save_service):
    return open_game(save_service)


def play_yatzy_game(game, *player_names, seed=1):
    game.lifecycle.start_game(build_setup(*player_names, rules="yatzy", seed=seed))
    finish_game(game)
    return [scorecard.total for scorecard in game.state.scorecards]


def list_player_names(directory):
    return [[player["name"] for player in saved_game["players"]] for saved_game in list_saved_games(directory)]


def test_person_is_created_on_first_move_ignoring_case_and_spacing(game):
    assert game.people.active_people == []
    for name in ("Anna Lena", "annalena", "ANNA  LENA"):
        game.lifecycle.start_game(GameSetup(DEFAULT_RULES, (Player(name),), 1))
        play_turns(game, 1)
    assert (
        [person.name for person in game.people.active_people]
        == [game.current_snapshot.current_player.name]
        == ["Anna Lena"]
    )


def test_rename_applies_to_all_games_and_survives_restart(game, save_service, open_save_service, tmp_path):
    (game_total,) = play_yatzy_game(game, "Bo")
    for _ in range(2):
        game.lifecycle.start_game(build_setup("Bo", "Cy"))
        play_turns(game, 1)
    game.people.update_person(game.people.find_person_by_name("bo"), name="Bosse")
    assert [
        saved_game.log.setup.players[0].name for saved_game in (game.saved_game, *game.repository.suspended_games)
    ] == ["Bosse"] * 2
    finish_game(game)
    save_service.close()
    save_service = open_save_service()
    assert list_player_names(tmp_path) == [["Bosse", "Cy"], ["Bosse", "Cy"], ["Bosse"]]
    assert [
        (best_score.name, best_score.total)
        for best_score in run_query(save_service, BestScoresQuery(YATZY_CATEGORY, 9))
    ] == [("Bosse", game_total)]
    assert open_game(save_service).people.identify_player(Player("Bo")).person != get_person_id("Bo"), (
        "the old name must no longer identify the renamed person"
    )
    assert not list(tmp_path.glob("*backup-*")), "a rename must not be treated as corruption"


def test_merge_combines_histories_and_rejects_former_opponents(game, save_service):
    game_totals = [
        play_yatzy_game(game, name, seed=seed)[0] for seed, name in enumerate(["Bo", "Bo", "Bosse", "Bo", "Bosse"])
    ]
    game.people.merge_person(game.people.find_person_by_name("Bosse"), game.people.find_person_by_name("Bo"))
    flush_storage(game)
    assert [
        game_result.total
        for game_result in run_query(save_service, ResultHistoryQuery(YATZY_CATEGORY, get_person_id("Bo")))
    ] == game_totals
    assert (
        [player.name for player in run_query(save_service, CategoryPlayersQuery(YATZY_CATEGORY))],
        game.current_snapshot.current_player.name,
    ) == (["Bo"], "Bo")
    play_yatzy_game(game, "Bo", "Cy", seed=9)
    assert run_query(save_service, PersonUsageQuery(get_person_id("Bo"))) == (5, 1, {get_person_id("Cy")})
    game.people.merge_person(game.people.find_person_by_name("Cy"), game.people.find_person_by_name("Bo"))
    assert (len(run_query(save_service, CategoryPlayersQuery(YATZY_CATEGORY))), get_notice_codes(save_service)) == (
        2,
        [NoticeCode.MERGE_FAILED],
    )


def test_deletion_removes_solo_games_and_anonymizes_shared_games(game, save_service, tmp_path):
    play_yatzy_game(game, "Zack", "easy")
    _, opponent_total = play_yatzy_game(game, "Zack", "Bo", seed=2)
    for seed, player_names in enumerate((["Zack"], ["Bo", "Zack"], ["Zack"]), 3):
        game.lifecycle.start_game(build_setup(*player_names, seed=seed))
        play_turns(game, 1)
    game.people.delete_person(game.people.find_person_by_name("Zack"))
    assert (game.current_snapshot.current_player.name, game.log.moves) == ("Bo", ())
    game.lifecycle.resume_game(*game.repository.suspended_games)
    flush_storage(game)
    finish_game(game)
    assert list_player_names(tmp_path) == [["Bo", "Guest"], ["Guest", "Bo"]]
    assert [
        (best_score.name, best_score.total)
        for best_score in run_query(save_service, BestScoresQuery(YATZY_CATEGORY, 9))
    ] == [("Bo", opponent_total)]
    assert (
        len(run_query(save_service, BestScoresQuery(ScoreCategory("maxi"), 9))),
        len(run_query(save_service, PastGamesQuery())),
        get_notice_codes(save_service),
    ) == (1, 2, [])
    game.lifecycle.start_rematch()
    assert [player.name for player in game.setup.players] == ["Bo"]


def test_rename_by_other_instance_is_preserved_and_loaded(game, open_save_service, tmp_path):
    game.lifecycle.start_game(build_setup("Bo", rules="yatzy"))
    play_turns(game, 1)
    other_game = open_game(open_save_service())
    other_game.people.update_person(other_game.people.find_person_by_name("Bo"), name="Bosse")
    flush_storage(other_game)
    finish_game(game)
    game.repository.refresh_suspended_games()
    flush_storage(game)
    assert (game.current_snapshot.current_player.name, list_player_names(tmp_path)) == ("Bosse", [["Bosse"]])


def test_best_score_and_daily_attempt_are_per_person(game, save_service):
    high_total, low_total = sorted(play_yatzy_game(game, "Bo", "Cy"), reverse=True)
    play_yatzy_game(game, "Bo", "Cy", seed=2)
    assert {run_query(save_service, PreviousBestQuery(game.saved_game, seat)) for seat in (0, 1)} == {
        high_total,
        low_total,
    }
    for name, is_replay in (("Bo", False), ("Cy", False), ("Bo", True)):
        assert bool(run_query(save_service, DailyTotalsQuery(get_person_id(name)))) is is_replay
        game.lifecycle.start_game(daily.build_daily_setup(TODAY, Player(name)))
        finish_game(game)
        assert game.saved_game.is_replay is is_replay
    assert [past_game.is_daily for past_game in run_query(save_service, PastGamesQuery())] == [
        True,
        True,
        True,
        False,
        False,
    ]
    game.lifecycle.start_game(daily.build_daily_setup(TODAY, Player("Di")))
    assert (
        game.dispatch_command(AddPlayer(Player("Bo")))
        == game.dispatch_command(SetSubstitute(0, "easy"))
        == Rejection(RejectionCode.SOLO_ONLY)
    )


def test_personal_hint_setting_marks_only_own_seat_assisted(session):
    game = session.game
    game.lifecycle.start_game(build_setup("Bo", "Cy", rules="yatzy"))
    game.people.update_person(game.people.get_or_create_person(Player("Cy")), hints="coach")
    has_advice_by_seat = []
    for _ in range(2):
        game.dispatch_command(ThrowDice())
        commit_and_finish_throw(session.game)
        session.update_frame(0, dice_at_rest=True)
        session.coach.wait_until_idle()
        session.update_frame(0, dice_at_rest=True)
        flush_storage(game)
        has_advice_by_seat.append(session.build_view(game.state.current_seat).advice is not None)
        game.dispatch_command(ScoreRow("chance"))
    finish_game(game)
    assert (has_advice_by_seat, game.saved_game.assisted_seats) == ([False, True], {1})
    score_lists = [
        run_query(game.repository.save_service, BestScoresQuery(ScoreCategory("yatzy", is_assisted=is_assisted), 9))
        for is_assisted in (False, True)
    ]
    assert [[best_score.name for best_score in best_scores] for best_scores in score_lists] == [["Bo"], ["Cy"]]


def test_head_to_head_and_series_tally_accumulate_across_rematches(game, save_service):
    game.repository.clock = create_clock(2026, 12, 24, 20)
    play_yatzy_game(game, "Bo", "Cy")
    ranks_by_game = [dict(zip(["Bo", "Cy"], game.state.ranks, strict=True))]
    game.repository.clock = create_clock(2026, 12, 25, 19)
    play_yatzy_game(game, "Di", "easy")
    game.lifecycle.start_game(build_setup("Bo", "Cy", "easy", rules="yatzy", seed=2))
    starting_player_names, total_points_by_name = [], dict.fromkeys(["Bo", "Cy", "easy"], 0)
    for game_index in range(4):
        if game_index:
            game.repository.clock = create_clock(2026, 12, 25, 19 + game_index)
            game.lifecycle.start_rematch()
        finish_game(game)
        player_names = [player.name for player in game.setup.players]
        starting_player_names.append(player_names[0])
        ranks_by_game.append(dict(zip(player_names, game.state.ranks, strict=True)))
        total_points_by_name = {
            name: total_points_by_name[name] + scorecard.total
            for name, scorecard in zip(player_names, game.state.scorecards, strict=True)
        }
    assert starting_player_names == ["Bo", "Cy", "easy", "Bo"]
    win_counts = [sum(ranks_by_name[name] == 1 for ranks_by_name in ranks_by_game[1:]) for name in player_names]
    assert run_query(save_service, SeriesTallyQuery(game.saved_game)) == (
        4,
        win_counts,
        list(total_points_by_name.values()),
    )
    league_line = get_league_line(save_service, get_person_id("Bo"))
    rank_differences = [ranks_by_name["Cy"] - ranks_by_name["Bo"] for ranks_by_name in ranks_by_game]
    assert (league_line.game_count, league_line.win_count) == (
        5,
        sum(difference >= 0 for difference in rank_differences),
    )
    assert league_line.head_to_head[get_person_id("Cy")] == (
        sum(difference > 0 for difference in rank_differences),
        rank_differences.count(0),
        sum(difference < 0 for difference in rank_differences),
    )


def test_seating_changes_persist_and_limit_record_eligibility(game, save_service, open_save_service, tmp_path):
    game.lifecycle.start_game(build_setup("Bo", "Cy", "Di", rules="yatzy"))
    play_turns(game, 9)
    assert game.dispatch_command(AddPlayer(Player("bo"))) == Rejection(RejectionCode.ALREADY_SEATED)
    for command in (AddPlayer(Player("Eve")), Leave(1), SetSubstitute(2, "medium")):
        game.dispatch_command(command, confirmed=True)
    play_turns(game, 6)
    game.dispatch_command(SetSubstitute(2))
    save_service.close()
    save_service = open_save_service()
    resumed_game = open_game(save_service)
    assert resumed_game.log == game.log
    finish_game(resumed_game)
    assert {best_score.name for best_score in run_query(save_service, BestScoresQuery(YATZY_CATEGORY, 9))} == {
        "Bo",
        "Eve",
    }
    listed_players = list_saved_games(tmp_path)[0]["players"]
    assert [(player["left"], player["helped"], len(player["card"])) for player in listed_players[1:3]] == [
        (True, False, 3),
        (False, True, 15),
    ]


def test_undo_preserves_join_and_stops_at_substitute_turn(game):
    game.lifecycle.start_game(build_setup("Bo", "easy"))
    play_turns(game, 2)
    game.dispatch_command(AddPlayer(Player("Cy")))
    game.dispatch_command(Undo())
    assert (game.state.current_seat, [len(scorecard.entries) for scorecard in game.state.scorecards]) == (0, [0, 0, 0])
    game.dispatch_command(ScoreRow("chance"))
    game.dispatch_command(SetSubstitute(2, "easy"), confirmed=True)
    play_turns(game, 2)
    game.dispatch_command(SetSubstitute(2))
    assert game.dispatch_command(Undo()) == Rejection(RejectionCode.NOTHING_TO_UNDO)


def test_solo_dice_colour_is_kept_when_player_joins(session, open_save_service):
    session.preferences.update_settings(dice_colour="plum")
    play_turns(session.game, 1)
    session.game.dispatch_command(AddPlayer(Player("Cy")))
    flush_storage(session.game)
    assert [player.colour for player in open_game(open_save_service()).setup.players] == ["plum", "ivory"]


def test_admin_move_limit_is_enforced_and_game_stays_readable(game, tmp_path):
    game.lifecycle.start_game(build_setup(*"ABCDEFGH"))
    dispatch_results = [
        game.dispatch_command(SetSubstitute(0, "perfect" * (index % 2)), confirmed=True) for index in range(202)
    ]
    assert dispatch_results[-2:] == [Rejection(RejectionCode.TOO_MANY_CHANGES)] * 2
    finish_game(game)
    assert list_saved_games(tmp_path)[0]["finished"]


def test_tie_counts_as_head_to_head_draw_and_win(game, save_service):
    game.lifecycle.start_game(build_setup("Bo", "Cy", rules="yatzy", real_dice=True))
    while not game.state.is_finished:
        type_faces(game, "66666")
        game.dispatch_command(ScoreRow(next(iter(game.state.get_legal_moves().row_scores)), rolls=1))
    league_line = get_league_line(save_service, get_person_id("Bo"))
    assert (league_line.win_count, league_line.head_to_head) == (1, {get_person_id("Cy"): (0, 1, 0)})


def test_ungraded_query_returns_only_supported_rulesets(game, save_service):
    play_yatzy_game(game, "Bo")
    assert [
        len(run_query(save_service, UngradedGamesQuery(9, lambda rules, is_supported=is_supported: is_supported)))
        for is_supported in (False, True)
    ] == [0, 1]
