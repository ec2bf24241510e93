"""Displays a page's position on the 3D tray and scorecard, in place of the active game."""

from maxiyatzy.desktop.ui.hud.hud import Hud
from maxiyatzy.desktop.ui.screen.page_panels import MenuPanel
from maxiyatzy.game.view import GameView, Markers, build_analysis_view
from maxiyatzy.pages.components.position import PositionRoute
from maxiyatzy.pages.core.nodes import PositionView
from maxiyatzy.rules.game_log import Player


def build_position_view(menu_panel: MenuPanel, player: Player) -> GameView | None:
    """Return a view of the position on the page in `menu_panel`, or None if the page has none."""
    route = menu_panel.route
    if not isinstance(route, PositionRoute) or not (position_node := _find_position_node(menu_panel)):
        return None
    rows_with_nodes = list(zip(route.state.rules.rows, position_node.rows, strict=True))
    markers = Markers(
        advised_row=next((row.id for row, row_node in rows_with_nodes if row_node.is_recommended), None),
        advised_keep_mask=tuple(die_node.is_recommended for die_node in position_node.dice),
        selected_row=next((row.id for row, row_node in rows_with_nodes if row_node.is_on), None),
    )
    return build_analysis_view(route.state, player, tuple(die_node.is_on for die_node in position_node.dice), markers)


def link_position_targets(menu_panel: MenuPanel, hud: Hud) -> None:
    """Bind the dice and row controls of the page in `menu_panel` to the hit targets of `hud`.

    Call this after `hud` displays the position view.
    """
    if position_node := _find_position_node(menu_panel):
        die_proxies = (
            (die_node, hud.dice_panel, target)
            for die_node, target in zip(position_node.dice, hud.dice_panel.targets, strict=True)
        )
        row_proxies = (
            (row_node, hud.scorecard, target)
            for row_node, target in zip(position_node.rows, hud.scorecard.targets, strict=True)
        )
        menu_panel.set_proxied_targets([*die_proxies, *row_proxies])


def _find_position_node(menu_panel: MenuPanel) -> PositionView | None:
    return (
        next((position_node for position_node in menu_panel.page.body if isinstance(position_node, PositionView)), None)
        if menu_panel.page
        else None
    )
