"""Tests of two application instances that share one save file."""

import shutil

import pytest

from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.commands import ThrowDice, ToggleKeep
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.queries import BestScoresQuery
from tests.support.app_harness import (
    TODAY,
    build_daily_setup_for,
    build_setup,
    flush_storage,
    get_notice_codes,
    list_saved_games,
    open_game,
    play_turns,
    run_query,
)


@pytest.fixture
def first_game(open_save_service):
    game = open_game(open_save_service())
    play_turns(game, 1)
    return game


@pytest.fixture
def second_game(first_game, open_save_service):
    """Return a second instance that has resumed `first_game`."""
    return open_game(open_save_service())


def get_saved_turn_counts(directory):
    return sorted(len(saved_game["players"][0]["card"]) for saved_game in list_saved_games(directory))


def test_concurrent_moves_fork_game_without_overwriting(first_game, second_game, tmp_path):
    play_turns(first_game, 3)
    play_turns(second_game, 3)
    play_turns(first_game, 1)
    assert (
        get_notice_codes(first_game.repository.save_service),
        get_notice_codes(second_game.repository.save_service),
    ) == (
        [],
        [NoticeCode.GAME_FORKED],
    )
    assert get_saved_turn_counts(tmp_path) == [4, 5]
    second_game.repository.refresh_suspended_games()
    flush_storage(second_game)
    second_game.lifecycle.resume_game(*second_game.repository.suspended_games)
    flush_storage(second_game)
    play_turns(second_game, 2)
    assert (
        second_game.state.turn,
        [suspended_game.load_game().log.state.turn for suspended_game in second_game.repository.suspended_games],
    ) == (
        7,
        [4],
    )
    assert get_saved_turn_counts(tmp_path) == [4, 7]


def test_forked_game_sets_only_one_record(first_game, second_game):
    play_turns(first_game, 19)
    play_turns(second_game, 19)
    assert (first_game.saved_game.is_replay, second_game.saved_game.is_replay) == (False, True)
    assert [
        best_score.game_id
        for best_score in run_query(first_game.repository.save_service, BestScoresQuery(ScoreCategory("maxi"), 10))
    ] == [first_game.saved_game.id]


def test_keep_in_other_instance_does_not_fork_game_but_hint_does(first_game, open_save_service, tmp_path):
    first_game.dispatch_command(ThrowDice())
    flush_storage(first_game)
    first_game.commands.finish_throw()
    second_game = open_game(open_save_service())
    second_game.dispatch_command(ToggleKeep(0))
    flush_storage(second_game)
    first_game.dispatch_command(ToggleKeep(1))
    assert (get_notice_codes(first_game.repository.save_service), len(list_saved_games(tmp_path))) == ([], 1)
    second_game.commands.mark_assisted()
    flush_storage(second_game)
    first_game.dispatch_command(ToggleKeep(2))
    flush_storage(first_game)
    assert (get_notice_codes(first_game.repository.save_service), first_game.saved_game.is_replay) == (
        [NoticeCode.GAME_FORKED],
        True,
    )


def test_deleting_game_preserves_progress_from_other_instance(first_game, second_game, tmp_path):
    play_turns(first_game, 1)
    second_game.lifecycle.start_rematch()
    second_game.repository.delete_unfinished_game(*second_game.repository.suspended_games)
    flush_storage(second_game)
    assert get_saved_turn_counts(tmp_path) == [0, 2]


def test_resuming_suspended_game_loads_other_instance_progress(first_game, second_game, tmp_path):
    second_game.lifecycle.start_game(build_setup("Åsa", day=TODAY))
    play_turns(first_game, 4)
    second_game.lifecycle.resume_game(*second_game.repository.suspended_games)
    flush_storage(second_game)
    assert (
        second_game.log,
        get_notice_codes(second_game.repository.save_service),
        get_saved_turn_counts(tmp_path),
    ) == (first_game.log, [], [5])


@pytest.mark.parametrize("fault", ["damaged", "removed"])
def test_both_instances_save_all_games_after_file_loss(first_game, second_game, tmp_path, fault):
    for day in (TODAY, TODAY.replace(day=26)):
        second_game.lifecycle.start_game(build_daily_setup_for("Åsa", day))
        play_turns(second_game, 7)
    if fault == "damaged":
        (tmp_path / FILE_NAME).write_bytes(b"junk" * 4000)
    else:
        shutil.rmtree(tmp_path)
    for game in (first_game, second_game, first_game, second_game):
        play_turns(game, 1)
    assert get_saved_turn_counts(tmp_path) == [3, 7, 9]
    assert (len(list(tmp_path.glob("*damaged*"))), get_notice_codes(second_game.repository.save_service)) == (
        fault == "damaged",
        [],
    )


def test_colour_change_preserves_rename_by_other_instance(first_game, second_game):
    first_game.people.update_person(first_game.people.active_people[0], name="Åsa")
    flush_storage(first_game)
    second_game.people.update_person(second_game.people.active_people[0], colour="plum")
    flush_storage(second_game)
    assert [(person.name, person.colour) for person in second_game.people.active_people] == [("Åsa", "plum")]


def test_people_merged_by_other_instance_cannot_share_game(first_game, open_save_service, tmp_path):
    merge_target, merge_source = (first_game.people.get_or_create_person(Player(name)) for name in ("Bo", "Bosse"))
    flush_storage(first_game)
    second_game = open_game(open_save_service())
    first_game.people.merge_person(merge_source, merge_target)
    flush_storage(first_game)
    second_game.lifecycle.start_game(build_setup("Bo", "Bosse"))
    play_turns(second_game, 2)
    assert [player["name"] for player in list_saved_games(tmp_path)[0]["players"]] == ["Bo", "Guest"]
    assert [player.name for player in second_game.setup.players] == ["Bo", "Guest"]


def test_move_does_not_recreate_erased_game(first_game, second_game, tmp_path):
    first_game.save_data.erase_all_data()
    flush_storage(first_game)
    second_game.dispatch_command(ThrowDice())
    flush_storage(second_game)
    assert (get_notice_codes(second_game.repository.save_service), second_game.log.moves) == (
        [NoticeCode.ENDED_IN_OTHER_WINDOW],
        (),
    )
    assert (set(get_saved_turn_counts(tmp_path)), second_game.people.active_people) == ({0}, [])


def test_game_forked_after_suspension_can_be_resumed(first_game, second_game):
    play_turns(second_game, 2)
    first_game.dispatch_command(ThrowDice())
    first_game.lifecycle.start_game(build_setup("Åsa", seed=5))
    flush_storage(first_game)
    save_service = first_game.repository.save_service
    save_service.notices.clear()
    # A save failure prevents `suspended_games` from being reloaded from the file.
    save_service.failure = Notice(NoticeCode.CANNOT_SAVE, "the disk is full")
    first_game.lifecycle.resume_game(first_game.repository.suspended_games[0])
    flush_storage(first_game)
    assert (first_game.setup.seed, NoticeCode.ENDED_IN_OTHER_WINDOW in get_notice_codes(save_service)) == (
        second_game.setup.seed,
        False,
    )
