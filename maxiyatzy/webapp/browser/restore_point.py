"""Restores after a reload what no unfinished game holds: the tutorial, an ending and a review."""

import json
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.learning.review import ReviewRoute
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.rules.moves import parse_move
from maxiyatzy.session import GameSession
from maxiyatzy.storage.queries import GameByIdQuery

_LIFETIME = timedelta(hours=3)  # a later visit starts with a new game


class _RestorePoint(NamedTuple):
    """The setting `restore_point` holds a POSIX timestamp and these fields, as a JSON array."""

    tutorial_moves: list[str] | None = None
    finished_game_id: str = ""
    was_reviewed: bool = False
    review_game_id: str = ""
    review_seat: int | None = None


class RestorePointKeeper:
    """Stores the restore point of `session` and of the pages in `navigator` whenever it changes."""

    def __init__(self, session: GameSession, navigator: Navigator) -> None:
        self._session = session
        self._navigator = navigator
        self._stored_point = _RestorePoint()

    def restore_session(self) -> None:
        """Return to the stored point, unless it has expired or is unreadable. It blocks on storage queries."""
        game = self._session.game
        with suppress(ValueError, TypeError, StorageError):
            timestamp, *fields = json.loads(self._session.preferences.current.restore_point)
            self._stored_point = point = _RestorePoint(*fields)
            if abs(self._get_timestamp() - timestamp) > _LIFETIME.total_seconds():
                return
            if point.tutorial_moves is not None:
                game.lifecycle.start_tutorial(tuple(map(parse_move, point.tutorial_moves)))
            if finished_game := self._read_finished_game(point.finished_game_id):
                game.lifecycle.switch_active_game(finished_game)
                game.publish_committed_transitions()
                self._navigator.perform_action(OpenRoute(EndingRoute()))
                if point.was_reviewed:
                    game.commands.mark_reviewed(finished_game.id)
            if reviewed_game := self._read_finished_game(point.review_game_id):
                self._navigator.perform_action(OpenRoute(ReviewRoute(reviewed_game, point.review_seat)))

    def store_point(self) -> None:
        snapshot = self._session.game.current_snapshot
        routes = (open_page.route for open_page in self._navigator.open_pages)
        review_route = next((route for route in routes if isinstance(route, ReviewRoute)), None)
        point = _RestorePoint(
            list(map(str, snapshot.log.moves)) if snapshot.setup.is_guided else None,
            snapshot.saved_game.id if snapshot.state.is_finished else "",
            snapshot.was_reviewed,
            review_route.game.id if review_route else "",
            review_route.seat if review_route else None,
        )
        if point != self._stored_point:
            self._stored_point = point
            self._session.preferences.update_settings(restore_point=json.dumps([self._get_timestamp(), *point]))

    def _get_timestamp(self) -> float:
        return self._session.repository.clock().timestamp()

    def _read_finished_game(self, game_id: str) -> SavedGame | None:
        game = self._session.repository.submit_query(GameByIdQuery(game_id)).result() if game_id else None
        return game if game and game.finished_at else None
