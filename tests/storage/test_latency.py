"""Tests that a write waits only for its own commit, and that startup loads only the active game."""

import threading
from dataclasses import dataclass
from pathlib import Path

from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.entities import raw_game
from maxiyatzy.storage import backups
from maxiyatzy.storage.operations import WriteSettingsOperation
from maxiyatzy.storage.queries import Query
from tests.support.app_harness import finish_game, flush_storage, get_notice_codes, open_game
from tests.support.polling import LONG_TIMEOUT_S


@dataclass(frozen=True)
class BlockingQuery(Query):
    """Query that runs until interrupted, unless the `volume` setting is stored.

    It therefore completes only if a write preempts it and it is retried.
    """

    started_event: threading.Event

    def execute_query(self, connection):
        if connection.execute("SELECT 1 FROM settings WHERE name = 'volume'").fetchone():
            return "answered"
        self.started_event.set()
        infinite_sql = (
            "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n FROM numbers) SELECT count(*) FROM numbers"
        )
        return connection.execute(infinite_sql).fetchone()


def test_query_is_preempted_by_write_and_retried(open_save_service):
    save_service = open_save_service()
    query = BlockingQuery(threading.Event())
    query_future = save_service.submit_query(query)
    assert query.started_event.wait(LONG_TIMEOUT_S)
    save_service.submit_operation(WriteSettingsOperation({"volume": 1})).result(LONG_TIMEOUT_S)
    assert (query_future.result(LONG_TIMEOUT_S), get_notice_codes(save_service)) == ("answered", [])


def test_write_commits_during_backup(open_save_service, tmp_path, monkeypatch):
    save_service = open_save_service()
    game = open_game(save_service)
    finish_game(game)
    started_event, release_event = threading.Event(), threading.Event()
    original_compare = backups._has_data_loss

    def compare_after_release(*database_paths):
        started_event.set()
        release_event.wait(LONG_TIMEOUT_S)
        return original_compare(*database_paths)

    monkeypatch.setattr(backups, "_has_data_loss", compare_after_release)
    game.repository.save_game(game.saved_game)
    assert started_event.wait(LONG_TIMEOUT_S)
    save_service.submit_operation(WriteSettingsOperation({"volume": 1})).result(LONG_TIMEOUT_S / 2)
    release_event.set()
    assert (get_notice_codes(save_service), len(backups.list_backups(tmp_path))) == ([], 2)


def test_suspended_games_are_parsed_lazily(open_save_service, tmp_path, monkeypatch):
    write_history(tmp_path, finished_count=0, unfinished_count=20)
    parse_calls = []
    original_parse = raw_game._parse_game
    monkeypatch.setattr(
        raw_game, "_parse_game", lambda *arguments: parse_calls.append(arguments) or original_parse(*arguments)
    )
    game = open_game(open_save_service())
    game.repository.refresh_suspended_games()
    flush_storage(game)
    assert (len(game.repository.suspended_games), len(parse_calls)) == (19, 1)


def test_rename_is_retried_after_transient_permission_error(open_save_service, monkeypatch):
    blocked_target_paths = set()
    original_replace = Path.replace

    def fail_first_replace(source_path, target_path):
        if target_path not in blocked_target_paths:
            blocked_target_paths.add(target_path)
            raise PermissionError
        return original_replace(source_path, target_path)

    monkeypatch.setattr(Path, "replace", fail_first_replace)
    save_service = open_save_service()
    finish_game(open_game(save_service))
    assert (get_notice_codes(save_service), len(blocked_target_paths)) == ([], 2)
