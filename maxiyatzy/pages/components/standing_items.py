"""The ranked list of a game's players and totals."""

from collections.abc import Sequence

from maxiyatzy.entities.people import find_unused_colour
from maxiyatzy.entities.results import Standing
from maxiyatzy.pages.core.builders import build_score_item
from maxiyatzy.pages.core.nodes import ListItem
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


def get_standing_colour(context: PageContext, player: Player) -> str:
    """Return the dice colour of a local person, and for anyone else a colour that no local person has, if any."""
    if player.person:
        return context.people.get_preferred_colour(player, context.preferences.current)
    return find_unused_colour(context.people.active_people)


def build_standing_items(context: PageContext, standings: Sequence[Standing]) -> list[ListItem]:
    return [
        build_score_item(
            f"standing {index}",
            None,
            player_text.format_player_name(player.name),
            "",
            total,
            rank if len(standings) > 1 else 0,
            get_standing_colour(context, player),
        )
        for index, (player, total, rank) in enumerate(sorted(standings, key=lambda standing: standing.rank))
    ]
