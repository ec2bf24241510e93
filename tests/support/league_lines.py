"""Reads one person's line of the league."""

from maxiyatzy.entities.league import LeagueLine
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage.league import LeagueQuery
from tests.support.app_harness import run_query


def get_league_line(save_service, person_id):
    """Return the all-time line of `person_id`, which has no games if the league doesn't list them."""
    league = run_query(save_service, LeagueQuery())
    matching_lines = [line for line in league.lines if line.player.person == person_id] if league else []
    return matching_lines[0] if matching_lines else LeagueLine(Player(""), 0, 0, None, None, {})
