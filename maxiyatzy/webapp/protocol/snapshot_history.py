"""Assigns ids to displayed snapshots, so that a client's command can name the snapshot that it is based on."""

import secrets

from maxiyatzy.game.controller import GameController
from maxiyatzy.game.snapshot import GameSnapshot

_MAX_SNAPSHOTS = 300  # more than the consecutive turns of seven bots produce


class SnapshotHistory:
    """The most recently displayed snapshots, keyed by id."""

    def __init__(self, game: GameController) -> None:
        self._game = game
        self._snapshots: dict[int, GameSnapshot] = {}
        self._latest_id = secrets.randbits(40)  # random, so that ids from an earlier run don't match

    @property
    def displayed_id(self) -> int:
        """The id of the displayed snapshot, assigned on first access."""
        if self._snapshots.get(self._latest_id) is not self._game.displayed_snapshot:
            self._latest_id += 1
            self._snapshots[self._latest_id] = self._game.displayed_snapshot
            self._snapshots.pop(self._latest_id - _MAX_SNAPSHOTS, None)
        return self._latest_id

    def get_snapshot(self, snapshot_id: int) -> GameSnapshot | None:
        return self._snapshots.get(snapshot_id)
