"""The Records page: the league, best scores and past games."""

from dataclasses import dataclass, replace
from datetime import date

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.results import PAST_GAMES_PER_PAGE, PastGameSummary, ScoreCategory
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_note,
    build_score_item,
    build_stepper,
    build_tabs,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Button, ListItem, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.records import league_table
from maxiyatzy.pages.records.game_entry import open_game_entry
from maxiyatzy.pages.records.league_table import Period
from maxiyatzy.pages.records.past_game import PastGameRoute
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules import ruleset_text
from maxiyatzy.text import player_text, result_text

_BEST_SCORE_LIMIT = 10


@dataclass(frozen=True)
class RecordsRoute(Route):
    """Shows one of three tabs of data on finished games."""

    tab: str = ""  # defaults to the league, or to the best scores if the league has no game
    period: Period | None = None  # defaults to `find_default_period`
    expanded_league_key: str = ""
    category: ScoreCategory | None = None  # defaults to the active game's category
    past_games_page_index: int = 0  # unbounded, and taken modulo the number of pages

    def handle_page_open(self, context: PageContext) -> None:
        context.coach.review_ungraded_games()

    def build_page(self, context: PageContext) -> Page:
        try:
            tab = self.tab or ("league" if league_table.find_default_period(context) else "best")
        except ResultPendingError:
            return Page(_("Records"), (Spacer(),), is_ready=False, width_ems=40, min_height_ems=44)
        except StorageError:  # the tab's body reports the error
            tab = "best"
        tab_labels = {"league": _("League"), "best": _("Best scores"), "past": _("Past games")}
        body_builders = {
            "league": self._build_league_tab,
            "best": self._build_best_scores_tab,
            "past": self._build_past_games_tab,
        }
        # Only the all-time table is sure to show the game afterwards.
        entry_action = (ReplaceRoute(replace(self, tab="league", period=Period.ALL_TIME)), bind_effect(open_game_entry))
        entry_button = Button("old game", entry_action, _("Add an old game"))
        return Page(
            _("Records"),
            context.build_nodes_when_loaded(lambda: body_builders[tab](context)),
            (build_tabs(tab_labels, tab, lambda new_tab: replace(self, tab=new_tab)),),
            (build_button_group(entry_button),) if tab == "league" else (),
            initial_focus_id=f"tab {tab}",
            width_ems=40,
            min_height_ems=44,
        )

    def _build_league_tab(self, context: PageContext) -> tuple[Node, ...]:
        period = self.period or league_table.find_default_period(context)
        if period is None:
            help_text = _("Play with someone, here or far away, and the league begins. Old games on paper count too.")
            return Spacer(2), Text(help_text, is_centred=True)
        league = context.history.get_league(period.get_first_day(context.repository.get_today()))
        return flatten_nodes(
            league_table.build_period_options(period, lambda new_period: replace(self, period=new_period)),
            league_table.iter_league_nodes(
                context, league, self.expanded_league_key, lambda key: replace(self, expanded_league_key=key)
            )
            if league
            else _build_empty_state(),
        )

    def _select_category(self, context: PageContext, categories: list[ScoreCategory]) -> ScoreCategory:
        """Return the one of `categories` that is closest to `self.category`, and otherwise the first."""
        game = context.game.displayed_snapshot.saved_game
        setup = game.log.setup
        category = self.category or ScoreCategory(setup.rules.id, setup.real_dice, bool(game.assisted_seats))
        candidates = (category, category._replace(is_assisted=not category.is_assisted))
        return next((candidate for candidate in candidates if candidate in categories), categories[0])

    def _build_best_scores_tab(self, context: PageContext) -> tuple[Node, ...]:
        categories = context.history.list_played_categories()
        if not categories:
            return _build_empty_state()
        category = self._select_category(context, categories)
        rules = ruleset_text.parse_ruleset(category.rules)
        category_name = player_text.format_category_name(rules, category.real_dice)
        category_name += " · " + _("Assisted") if category.is_assisted else ""

        def get_route_at_offset(offset: int) -> Route:
            return replace(self, category=categories[(categories.index(category) + offset) % len(categories)])

        best_scores = context.history.list_best_scores(category, _BEST_SCORE_LIMIT)
        score_items = [
            build_score_item(
                f"best {index}",
                OpenRoute(PastGameRoute(entry.game_id, entry.seat)),
                player_text.format_player_name(entry.name),
                i18n.format_day(date.fromisoformat(entry.day)),
                entry.total,
                rank=1 + sum(other_entry.total > entry.total for other_entry in best_scores),
            )
            for index, entry in enumerate(best_scores)
        ]
        return flatten_nodes(
            build_stepper(category_name, get_route_at_offset, "rules")
            if len(categories) > 1
            else Text(category_name, is_bold=True),
            Spacer(0.3),
            score_items,
            None
            if ruleset_text.find_preset_name(rules)
            else build_note(player_text.format_ruleset_summary(rules), is_centred=True),
        )

    def _build_past_games_tab(self, context: PageContext) -> tuple[Node, ...]:
        game_count = context.history.count_past_games()
        page_count = max(-(-game_count // PAST_GAMES_PER_PAGE), 1)
        page_index = self.past_games_page_index % page_count
        past_games = context.history.list_past_games(page_index)
        offset = page_index * PAST_GAMES_PER_PAGE
        range_label = f"{i18n.format_number(offset + 1)}–{i18n.format_number(offset + len(past_games))}"
        return flatten_nodes(
            Text(f"{i18n.format_number(game_count)} " + ngettext("game", "games", game_count), is_bold=True),
            build_stepper(range_label, lambda offset: replace(self, past_games_page_index=page_index + offset))
            if page_count > 1
            else Spacer(0.3),
            [_build_past_game_item(index, game) for index, game in enumerate(past_games)] or _build_empty_state(),
        )


def _build_past_game_item(item_index: int, game: PastGameSummary) -> ListItem:
    detail_texts = [
        i18n.format_day(date.fromisoformat(game.day)),
        _("Daily game")
        if game.is_daily
        else player_text.format_category_name(ruleset_text.parse_ruleset(game.rules), game.real_dice),
    ]
    is_shown_by_tag = {
        _("Entered"): game.is_entered,
        _("Assisted"): game.is_assisted,
        _("Replay"): game.is_replay,
        _("Ended early"): game.has_ended_early,
    }
    detail_texts += [tag for tag, is_shown in is_shown_by_tag.items() if is_shown]
    return build_score_item(
        f"past {item_index}",
        OpenRoute(PastGameRoute(game.game_id)),
        result_text.format_outcome(game.standings),
        " · ".join(detail_texts),
        min(game.standings, key=lambda standing: standing.rank).total,
    )


def _build_empty_state() -> tuple[Node, ...]:
    return Spacer(2), Text(_("No finished games here yet."), is_centred=True)
