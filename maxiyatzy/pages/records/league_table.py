"""The league table on the Records page."""

from collections.abc import Callable, Iterator
from datetime import date
from enum import Enum

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.league import League, LeagueLine, get_league_key
from maxiyatzy.pages.components.standing_items import get_standing_colour
from maxiyatzy.pages.core.actions import ReplaceRoute
from maxiyatzy.pages.core.builders import build_button_group, build_heading, build_note, build_radio_button
from maxiyatzy.pages.core.nodes import ButtonGroup, ControlRole, ListItem, Node, Spacer, Text, Tone
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.rules import ruleset_text
from maxiyatzy.text import player_text, result_text


class Period(Enum):
    """The games that a league table counts."""

    MONTH = "month"
    YEAR = "year"
    ALL_TIME = "all"

    def get_first_day(self, today: date) -> date:
        return {Period.MONTH: today.replace(day=1), Period.YEAR: today.replace(month=1, day=1)}.get(self, date.min)


def find_default_period(context: PageContext) -> Period | None:
    """Return this year if it has a league game, else all time if that has one, else None."""
    today = context.repository.get_today()
    periods = (Period.YEAR, Period.ALL_TIME)
    return next((period for period in periods if context.history.get_league(period.get_first_day(today))), None)


def build_period_options(selected_period: Period, get_period_route: Callable[[Period], Route]) -> ButtonGroup:
    labels = {Period.MONTH: _("This month"), Period.YEAR: _("This year"), Period.ALL_TIME: _("All time")}
    return build_button_group(
        *(
            build_radio_button(
                f"period {period.value}", ReplaceRoute(get_period_route(period)), label, period is selected_period
            )
            for period, label in labels.items()
        )
    )


def iter_league_nodes(
    context: PageContext, league: League, expanded_key: str, get_expanded_route: Callable[[str], Route]
) -> Iterator[Node]:
    """Yield the champion and the table. The line whose league key is `expanded_key` shows its head-to-head results."""
    if league.champions:
        template = ngettext("{{names}} is the champion", "{{names}} are the champions", len(league.champions))
        champion_text = template.format(names=result_text.format_name_list(league.champions))
        yield Spacer(0.3)
        yield Text(champion_text, "ink", is_bold=True, scale=1.4, is_centred=True)
        yield build_note(_("Won the last game, {day}").format(day=i18n.format_day(league.latest_day)), is_centred=True)
    yield build_heading(_("Most wins"))
    for index, line in enumerate(league.lines):
        league_key = get_league_key(line.player)
        is_expanded = league_key == expanded_key
        yield _build_line_item(
            context, league, index, ReplaceRoute(get_expanded_route("" if is_expanded else league_key)), is_expanded
        )
        if is_expanded:
            yield from _iter_head_to_head_texts(league, line)
    yield build_note(_("Press a name to see who beats whom."), is_centred=True)
    if league.has_other_rules:
        rules_name = player_text.format_ruleset_name(ruleset_text.parse_ruleset(league.rules))
        yield build_note(_("Average and best count only {rules}.").format(rules=rules_name), is_centred=True)


def _build_line_item(
    context: PageContext, league: League, index: int, action: ReplaceRoute, is_expanded: bool
) -> ListItem:
    line = league.lines[index]
    player = line.player
    name = player_text.format_player_name(player.name)
    detail_texts = [f"{i18n.format_number(line.game_count)} " + ngettext("game", "games", line.game_count)]
    if line.average is not None:
        detail_texts.append(_("average {average} · best {best}").format(average=line.average, best=line.best))
    rank = 1 + sum(other_line.win_count > line.win_count for other_line in league.lines)
    return ListItem(
        f"league {index}",
        action,
        ", ".join((str(rank), name, ngettext("{count} win", "{count} wins", line.win_count), *detail_texts)),
        role=ControlRole.LINE,
        is_on=is_expanded,
        name=name,
        detail=" · ".join(detail_texts),
        value_text=str(line.win_count),
        rank=rank,
        colour=get_standing_colour(context, player),
    )


def _iter_head_to_head_texts(league: League, line: LeagueLine) -> Iterator[Node]:
    for other_line in league.lines:
        if head_to_head := line.head_to_head.get(get_league_key(other_line.player)):
            template = (
                _("Against {name}: {above} won, {below} lost, {level} tied")
                if head_to_head.level
                else _("Against {name}: {above} won, {below} lost")
            )
            name = player_text.format_player_name(other_line.player.name)
            tone: Tone = "good" if head_to_head.above > head_to_head.below else "plain"
            yield Text(template.format(name=name, **head_to_head._asdict()), tone, is_centred=True)
    yield Spacer(0.3)
