"""The statistics tab of a person's page."""

from collections.abc import Callable

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.builders import build_heading, build_note, build_stepper, flatten_nodes
from maxiyatzy.pages.core.nodes import Node, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.records import statistics_charts
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


def build_statistics_nodes(
    context: PageContext, player: Player, category_index: int, get_category_route: Callable[[int], Route]
) -> tuple[Node, ...]:
    """Build the charts of one of `player`'s categories. `get_category_route` maps an index to the route for it."""
    categories = context.history.list_played_categories(player.person)
    category = categories[category_index % len(categories)] if categories else None
    if not (category and (stats := context.history.get_statistics(category, player.person))):
        return Spacer(2), Text(_("No finished games here yet."), is_centred=True)
    rules = ruleset_text.parse_ruleset(category.rules)
    category_name = player_text.format_category_name(rules, category.real_dice)
    category_name += f" · {_('Assisted')}" * category.is_assisted
    has_other_people = len(context.people.active_people) > 1
    return flatten_nodes(
        build_stepper(category_name, lambda offset: get_category_route(category_index + offset), "rules")
        if len(categories) > 1
        else build_heading(category_name),
        None if ruleset_text.find_preset_name(rules) else build_note(player_text.format_ruleset_summary(rules)),
        build_note(_("Old games from paper count only in the league.")) if has_other_people else None,
        statistics_charts.iter_statistics_nodes(rules, stats, context.coach.get_optimal_stats(rules)),
    )
