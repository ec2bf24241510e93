"""A device with its own save directory and a running game, driven with no window and no thread."""

import itertools
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

from maxiyatzy.entities.import_summary import ImportReport
from maxiyatzy.game import daily
from maxiyatzy.game.commands import ScoreRow, ThrowDice
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.rejections import Rejection
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import dice_rng, ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import ManualScore
from maxiyatzy.storage import exporting
from maxiyatzy.storage.puzzle_answers import PuzzleAnswersQuery
from maxiyatzy.storage.queries import DailyTotalsQuery
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.browser.executors import InlineExecutor
from tests.support.app_harness import flush_storage, list_saved_games


class FakeClock:
    """Clock that returns local time from `start`, advancing 1 µs per call."""

    def __init__(self, start=datetime(2026, 12, 25, 12)):
        self.start = start
        self._ticks = itertools.count()

    def __call__(self):
        return self.start + timedelta(microseconds=next(self._ticks))


class SimulatedDevice:
    def __init__(self, directory, clock):
        self.directory = directory
        self.clock = clock
        self._export_numbers = itertools.count()
        self._open_game()

    def restart_game(self):
        self.save_service.close()
        self._open_game()

    def start_game(self, *player_names, rules="maxi", real_dice=False):
        players = tuple(map(Player, player_names))
        self.game.lifecycle.start_game(
            NewGameConfig(ruleset_text.parse_ruleset(rules), players, real_dice).build_setup(dice_rng.generate_seed())
        )
        flush_storage(self.game)

    def start_daily_game(self, player_name, day=None):
        self.game.lifecycle.start_game(daily.build_daily_setup(day or self.clock().date(), Player(player_name)))
        flush_storage(self.game)

    def send_command(self, command):
        """Dispatch `command`, accepting any confirmation, and return whether it was accepted."""
        dispatch_result = self.game.dispatch_command(command, confirmed=True)
        if self.game.current_snapshot.pending_confirmation:
            dispatch_result = self.game.dispatch_command(command, confirmed=True)
        flush_storage(self.game)
        self.game.commands.finish_throw()
        return not isinstance(dispatch_result, Rejection)

    def play_turns(self, turn_count, row_index=0):
        """Play up to `turn_count` turns of one roll, each scored in the open row at `row_index`."""
        for _ in range(turn_count):
            scorecard = self.game.state.scorecard
            if self.game.state.is_finished:
                return
            row_id = scorecard.open_rows[row_index % len(scorecard.open_rows)].id
            if self.game.setup.real_dice:
                assert self.send_command(ManualScore(row_id, scorecard.get_possible_points(row_id)[-1]))
            else:
                assert self.game.state.dice or self.send_command(ThrowDice())
                assert self.send_command(ScoreRow(row_id))

    def finish_game(self, row_index=0):
        """Play the remaining turns, scoring the open row at `row_index`. Return the first seat's total."""
        self.play_turns(8 * 20, row_index)
        return self.game.state.scorecards[0].total

    def rename_person(self, name, new_name):
        self.game.people.update_person(self.game.people.find_person_by_name(name), name=new_name)
        flush_storage(self.game)

    def remove_person(self, name):
        self.game.people.delete_person(self.game.people.find_person_by_name(name))
        flush_storage(self.game)

    def delete_active_game(self):
        saved_game = self.game.saved_game
        self.game.lifecycle.start_rematch()
        if saved_game.finished_at:
            self.game.repository.delete_past_game(saved_game.id)
        else:
            self.game.repository.delete_unfinished_game(saved_game)
        flush_storage(self.game)

    def export_save(self):
        export_path = self.directory.with_name(f"{self.directory.name}-{next(self._export_numbers)}.maxiyatzy")
        assert exporting.export_save_file(self.directory, export_path)[1] == []
        return export_path

    def import_save(self, path):
        """Import the save file at `path` through the `GameController`, and return the import summary."""
        report = ImportReport()
        self.game.save_data.import_save_file(path, report)
        flush_storage(self.game)
        assert report.error is None
        return report.summary

    def list_games(self):
        """Return the started games, serialized as by `games --json`."""
        return [
            game
            for game in list_saved_games(self.directory)
            if game["dice"] or any(seat["card"] for seat in game["players"])
        ]

    def list_person_names(self):
        return [person.name for person in self.game.people.active_people]

    def read_daily_results(self):
        """Return each person's daily totals and puzzle answers, by name."""
        return {
            person.name: [
                self.save_service.submit_query(query_class(person.id)).result()
                for query_class in (DailyTotalsQuery, PuzzleAnswersQuery)
            ]
            for person in self.game.people.active_people
        }

    def dump_database(self):
        with closing(sqlite3.connect(self.game.repository.save_path)) as connection:
            return list(connection.iterdump())

    def _open_game(self):
        self.save_service = SaveService(self.directory, InlineExecutor())
        self.game = GameController(GameRepository(self.save_service, self.clock), Preferences(self.save_service))
        flush_storage(self.game)
