"""Application instance without a UI, whose storage writer runs only when the test flushes it."""

import threading
from collections import deque

from maxiyatzy.game.controller import GameController
from maxiyatzy.game.rejections import EligibilityWarning, Rejection
from maxiyatzy.game.senders import LocalSender, RemoteSender
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.phone.joining import JoinService
from tests.support.app_harness import flush_storage


class StubWarningProvider:
    """`WarningProvider` that supports every rule set and never warns."""

    def supports_rules(self, _rules):
        return True

    def is_warning_enabled(self, _snapshot):
        return False


class GameInstance:
    def __init__(self, directory, clock):
        self.save_service = SaveService(directory)
        self.game = GameController(
            GameRepository(self.save_service, clock),
            Preferences(self.save_service),
            warning_provider=StubWarningProvider(),
        )
        self.join_service = JoinService(self.game)
        self.recent_snapshots = deque([self.game.displayed_snapshot], maxlen=6)  # displayed snapshots, oldest first
        self._unblock_event = threading.Event()

    def flush_writes(self):
        """Complete pending writes and any throw, then block the writer again. Return the new notice codes."""
        self._unblock_event.set()
        flush_storage(self.game)
        self.game.commands.finish_throw()
        flush_storage(self.game)
        self._unblock_event = threading.Event()
        self.save_service._workers._write_executor.submit(self._unblock_event.wait)
        notice_codes = [notice.code for notice in self.save_service.notices]
        self.save_service.notices.clear()
        return notice_codes

    def record_displayed_snapshot(self):
        self.game.publish_committed_transitions()
        if self.game.displayed_snapshot is not self.recent_snapshots[-1]:
            self.recent_snapshots.append(self.game.displayed_snapshot)

    def dispatch_command(self, command, base_snapshot, remote_person_id="", confirmed=False):
        """Dispatch `command`, from the phone of `remote_person_id` if given.

        Return "accepted", "warning" for an `EligibilityWarning`, or "rejected" for any other rejection.
        """
        dispatch_result = self.game.dispatch_command(
            command,
            RemoteSender(remote_person_id) if remote_person_id else LocalSender.PERSON,
            base_snapshot,
            confirmed,
        )
        rejection_reason = dispatch_result.reason if isinstance(dispatch_result, Rejection) else None
        return (
            "warning"
            if isinstance(rejection_reason, EligibilityWarning)
            else "rejected"
            if rejection_reason
            else "accepted"
        )

    def connect_phone(self, player_name):
        join_result = self.join_service.seat_player_by_name(player_name, "", self.game.seats.remote_player_ids)
        if isinstance(join_result, Player):
            self.game.seats.set_remote_players({*self.game.seats.remote_player_ids, join_result.person})

    def disconnect_phone(self, person_id):
        self.join_service.release_added_seat(person_id)
        self.game.seats.set_remote_players(self.game.seats.remote_player_ids - {person_id})

    def close_instance(self):
        self._unblock_event.set()
        self.save_service.close()
