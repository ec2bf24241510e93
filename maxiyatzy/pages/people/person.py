"""A person's page: their progress, statistics and achievements, and their own settings."""

from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.components.person_selector import resolve_player
from maxiyatzy.pages.core.actions import GoBack, ReplaceRoute
from maxiyatzy.pages.core.builders import build_stepper, build_tabs, flatten_nodes
from maxiyatzy.pages.core.nodes import ButtonGroup, Node, Page
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.learning import progress
from maxiyatzy.pages.people import person_editing, person_statistics
from maxiyatzy.pages.records import achievement_list
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import player_text


@dataclass(frozen=True)
class PersonRoute(Route):
    """Shows one tab of the page of `player`, by default the first stored person."""

    player: Player | None = None
    tab: str = "progress"
    category_index: int = 0  # of the statistics; taken modulo the number of the person's categories

    def handle_page_open(self, context: PageContext) -> ReplaceRoute:
        """Store the person, so that an unnamed player can be edited before their first move."""
        context.coach.review_ungraded_games()
        player = self.player if self.player and self.player.person else context.people.default_player
        return ReplaceRoute(replace(self, player=context.people.get_or_create_person(player).player))

    def build_page(self, context: PageContext) -> Page:
        player = resolve_player(context, self.player)
        tab_labels = {"progress": _("Progress"), "statistics": _("Statistics"), "feats": _("Feats"), "edit": _("Edit")}
        return Page(
            player_text.format_player_name(player.name),
            context.build_nodes_when_loaded(lambda: self._build_tab(context, player)),
            (build_tabs(tab_labels, self.tab, lambda tab: replace(self, tab=tab)),),
            flatten_nodes(self._build_person_stepper(context, player)),
            initial_focus_id=f"tab {self.tab}",
            width_ems=40,
            min_height_ems=44,
        )

    def _build_tab(self, context: PageContext, player: Player) -> tuple[Node, ...]:
        match self.tab:
            case "progress":
                return progress.build_progress_nodes(context, player)
            case "statistics":
                return person_statistics.build_statistics_nodes(
                    context, player, self.category_index, lambda index: replace(self, category_index=index)
                )
            case "feats":
                return achievement_list.build_achievement_gallery(context, player)
        person = context.people.find_person(player)  # None if another window has erased all people
        return person_editing.build_editing_nodes(context, person, GoBack(PersonRoute)) if person else ()

    def _build_person_stepper(self, context: PageContext, player: Player) -> ButtonGroup | None:
        players = [person.player for person in context.people.active_people]
        if len(players) < 2:
            return None
        return build_stepper(
            player_text.format_player_name(player.name),
            lambda offset: PersonRoute(players[(players.index(player) + offset) % len(players)], self.tab),
            "person",
        )
