"""The main menu page."""

from dataclasses import dataclass, replace

from maxiyatzy import __version__
from maxiyatzy.common.i18n import _
from maxiyatzy.game import daily
from maxiyatzy.pages.core.actions import OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, flatten_nodes
from maxiyatzy.pages.core.nodes import Button, ButtonGroup, Page
from maxiyatzy.pages.core.route import Capability, PageContext, Route
from maxiyatzy.pages.gameplay.end_early import EndEarlyRoute, can_end_early


@dataclass(frozen=True)
class MainMenuRoute(Route):
    """Lists the route registry's menu entries in a fixed order, with the front end's own buttons after Players."""

    def handle_page_open(self, context: PageContext) -> None:
        context.repository.refresh_suspended_games()

    def get_extra_dependencies(self, context: PageContext) -> object:
        return context.front_end.build_menu_buttons(), context.front_end.build_menu_footer()

    def build_page(self, context: PageContext) -> Page:
        is_today_unseen = daily.has_unseen_daily_game(context.preferences.current, context.repository.get_today())
        buttons = []
        for route_type, _allows_remote, menu_entry in context.routes:
            if menu_entry:
                button = Button(menu_entry.id, OpenRoute(route_type()), menu_entry.label(), picture=menu_entry.picture)
                buttons.append(
                    replace(button, variant="main") if is_today_unseen and menu_entry.id == "today" else button
                )
                buttons += context.front_end.build_menu_buttons() if menu_entry.id == "players" else ()
        if context.has_capability(Capability.QUIT):
            buttons.append(Button("quit", bind_effect(_quit_app), _("Quit"), picture="owl"))
        end_button = Button("end", OpenRoute(EndEarlyRoute()), _("End the game"))
        return Page(
            f"{_('Maxi Yatzy')} {__version__}",
            (ButtonGroup(tuple(buttons), layout="plaques"),),
            footer=flatten_nodes(
                context.front_end.build_menu_footer(),
                build_button_group(end_button) if can_end_early(context) else None,
            ),
            initial_focus_id="today",
            width_ems=36,
        )


def _quit_app(context: PageContext) -> None:
    context.front_end.quit_app()
