"""The league table of the games between two or more humans."""

from datetime import date
from typing import NamedTuple

from maxiyatzy.entities.people import normalize_name
from maxiyatzy.entities.results import HeadToHead
from maxiyatzy.rules.game_log import Player


class LeagueLine(NamedTuple):
    """The results of one person or friend. `average` and `best` are None without a full game under `League.rules`."""

    player: Player
    win_count: int
    game_count: int
    average: int | None
    best: int | None
    head_to_head: dict[str, HeadToHead]  # keyed by the opponent's `get_league_key`


class League(NamedTuple):
    """The table for one period, with the most wins first."""

    lines: list[LeagueLine]
    champions: list[Player]  # the winners of the latest game
    latest_day: date
    rules: str  # the most played rule set
    has_other_rules: bool


def get_league_key(player: Player) -> str:
    """Return the person id of `player`, or for a friend, who has none, a key derived from the name."""
    return player.person or f"friend/{normalize_name(player.name)}"
