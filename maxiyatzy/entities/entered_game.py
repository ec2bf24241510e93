"""A game of which only the date, the players and the totals are known, such as one that was played on paper."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime

from maxiyatzy.entities.results import Standing, rank_totals
from maxiyatzy.rules.game_log import Player

MAX_ENTERED_PLAYERS = 20
MAX_ENTERED_TOTAL = 99_999


@dataclass(frozen=True)
class EnteredGame:
    """A game without moves. It counts in the league, and sets no record."""

    started_at: datetime  # local time without a time zone, so that the date is the same on every device
    rules: str
    players: tuple[Player, ...]
    totals: tuple[int, ...]  # by seat, without head starts
    has_ended_early: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)

    @property
    def standings(self) -> list[Standing]:
        """The standing of each seat."""
        totals = [total + player.head_start for player, total in zip(self.players, self.totals, strict=True)]
        return list(map(Standing, self.players, totals, rank_totals(totals)))
