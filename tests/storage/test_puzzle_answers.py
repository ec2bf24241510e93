"""Tests of stored puzzle answers."""

import shutil

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.puzzle_answers import PuzzleAnswersQuery
from tests.support.app_harness import (
    build_setup,
    finish_game,
    flush_storage,
    get_notice_codes,
    get_person_id,
    list_saved_games,
    open_game,
    run_query,
    run_sql,
)
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY


def create_game_with_answers(save_service):
    """Store puzzle answers through `save_service` and return the `GameController`.

    Two games are then finished, so that a backup contains the answers.
    """
    game = open_game(save_service)
    for name, puzzle_key, is_correct in [
        ("Åsa", "a", False),
        ("Åsa", "b", True),
        ("Åsa", "b", False),
        ("Bo", "a", True),
    ]:
        game.repository.save_puzzle_answer(get_person_id(name), puzzle_key, is_correct)
    for name in ("Åsa", "Bo"):
        game.lifecycle.start_game(build_setup(name, rules="yatzy"))
        finish_game(game)
    return game


def test_correct_answer_persists_and_follows_merge_and_deletion(open_save_service, tmp_path):
    save_service = open_save_service()
    people = create_game_with_answers(save_service).people
    assert run_query(save_service, PuzzleAnswersQuery(get_person_id("Åsa"))) == {"a": False, "b": True}
    people.merge_person(people.find_person_by_name("Bo"), people.find_person_by_name("Åsa"))
    assert run_query(save_service, PuzzleAnswersQuery(get_person_id("Åsa"))) == {"a": True, "b": True}
    people.delete_person(people.find_person_by_name("Åsa"))
    assert (get_notice_codes(save_service), run_sql(tmp_path, "SELECT * FROM answers")) == ([], [])


def test_erase_all_deletes_answers(open_save_service):
    save_service = open_save_service()
    create_game_with_answers(save_service).save_data.erase_all_data()
    assert run_query(save_service, PuzzleAnswersQuery(get_person_id("Åsa"))) == {}


def test_backup_restores_answers(open_save_service, tmp_path):
    save_service = open_save_service()
    game = create_game_with_answers(save_service)
    (tmp_path / FILE_NAME).write_bytes(b"junk" * 999)
    game.repository.save_puzzle_answer(get_person_id("Åsa"), "b", False)
    game.save_data.restore_backup()
    flush_storage(game)
    assert run_query(save_service, PuzzleAnswersQuery(get_person_id("Åsa"))) == {"a": False, "b": True}


def test_backup_with_answer_missing_from_save_is_archived(open_save_service, tmp_path):
    save_service = open_save_service()
    game = create_game_with_answers(save_service)
    game.repository.save_puzzle_answer(get_person_id("Åsa"), "a", True)
    game.lifecycle.start_rematch()
    finish_game(game)
    assert get_notice_codes(save_service) == []
    run_sql(tmp_path, "UPDATE answers SET is_right = 0")
    game.lifecycle.start_rematch()
    finish_game(game)
    assert get_notice_codes(save_service) == [NoticeCode.BACKUP_ARCHIVED]


def test_format_4_save_loads_without_data_loss(open_save_service, tmp_path):
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-4.db", tmp_path / FILE_NAME)
    save_service = open_save_service()
    assert run_query(save_service, PuzzleAnswersQuery(get_person_id("Åsa"))) == {
        "day/2026-12-25/0": False,
        "lesson/bonus": True,
    }
    assert ([saved_game["finished"] for saved_game in list_saved_games(tmp_path)], get_notice_codes(save_service)) == (
        [False, True],
        [],
    )
