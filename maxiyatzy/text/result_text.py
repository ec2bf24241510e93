"""Sentences that say who won a finished game."""

from collections.abc import Iterable, Sequence

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.results import Standing
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


def format_name_list(players: Iterable[Player]) -> str:
    """Join the names of `players`, as in "Åsa, Bo and Cy"."""
    *other_names, last_name = (player_text.format_player_name(player.name) for player in players)
    return _("{names} and {last}").format(names=", ".join(other_names), last=last_name) if other_names else last_name


def format_outcome(standings: Sequence[Standing]) -> str:
    """Return who beat whom in `standings`, or who tied for first, or the name of a solo player."""
    ranked_standings = sorted(standings, key=lambda standing: standing.rank)
    players = [standing.player for standing in ranked_standings]
    winner_count = sum(standing.rank == ranked_standings[0].rank for standing in standings)
    if len(players) == 1:
        return format_name_list(players)
    if winner_count > 1:
        return _("{names} tied").format(names=format_name_list(players[:winner_count]))
    return _("{winner} beat {others}").format(
        winner=format_name_list(players[:1]), others=format_name_list(players[1:])
    )
