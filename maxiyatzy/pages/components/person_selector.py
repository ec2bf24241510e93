"""Person selection for pages that show one person at a time."""

from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import Player


def resolve_player(context: PageContext, requested_player: Player | None) -> Player:
    """Return the current data of `requested_player`, or the first person if it is None, a bot or a deleted person."""
    person = context.people.find_person(requested_player) if requested_player else None
    if person and person.is_active:
        return person.player
    return (
        requested_player
        if requested_player and requested_player.person and not context.people.active_people
        else context.people.default_player
    )
