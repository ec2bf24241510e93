"""Panels that display pages: one for a single open page, and the menu panel over the dimmed scene."""

from collections.abc import Callable, Iterable
from functools import partial
from weakref import WeakKeyDictionary

from maxiyatzy.common.animation import AnimatedValue
from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import theme
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, TargetStatus
from maxiyatzy.desktop.ui.kit.page_view import PageView
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.pages.components.position import PositionRoute
from maxiyatzy.pages.core.actions import CloseAll, GoBack, OpenRoute
from maxiyatzy.pages.core.nodes import Action, Control
from maxiyatzy.pages.core.reading_order import ReadingCursor, ReadingOrder
from maxiyatzy.pages.core.route import Route
from maxiyatzy.pages.navigator import Navigator, OpenPage

_MENU_SORT = 50


class PagePanel(PageView):
    """Displays an `OpenPage` and tracks its changes. Returning to a page restores its scroll offset."""

    def __init__(
        self,
        stage: Stage,
        sort_order: int,
        perform_action: Callable[[Action], object],
        close_action: Action | None = None,
    ) -> None:
        super().__init__(stage, sort_order, perform_action, close_action)
        self.open_page: OpenPage | None = None
        self._scroll_offsets: WeakKeyDictionary[OpenPage, float] = WeakKeyDictionary()
        self._reading_order: ReadingOrder | None = None

    @property
    def is_stale(self) -> bool:
        return self.open_page is not None and (self.open_page.is_stale or self.open_page.page is not self.page)

    @property
    def reading_order(self) -> ReadingOrder:
        assert self.page
        self._reading_order = self._reading_order or ReadingOrder(self.page)
        return self._reading_order

    def sync_open_page(self, open_page: OpenPage | None) -> None:
        """Display the current content of `open_page`, or hide the panel if it is None."""
        if open_page is not self.open_page:
            self._switch_page(open_page)
        elif open_page:
            if open_page.page is not self.page:
                self._reading_order = None
                self.show_page(open_page.page, self.scroll.offset)
            if scroll_request := open_page.pop_pending_scroll():
                self._scroll_to_control(scroll_request.control_id)

    def scroll_to_cursor(self, cursor: ReadingCursor) -> None:
        reading_line = self.reading_order.lines[cursor.line]
        self.scroll_to_node(reading_line.node_index, reading_line.node_fraction)
        if (reading_item := self.reading_order.get_item(cursor)) and (
            target := self.find_target(reading_item.control_id)
        ):
            self.scroll_to_target(target)

    def _switch_page(self, open_page: OpenPage | None) -> None:
        if self.open_page:
            self._scroll_offsets[self.open_page] = self.scroll.offset
        self.open_page = open_page
        self._reading_order = None
        if open_page is None:
            self.animate_out()
            return
        self.show_page(open_page.page, self._scroll_offsets.get(open_page, 0))
        self.animate_in()
        self.sync_open_page(open_page)

    def _scroll_to_control(self, control_id: str) -> None:
        if cursor := self.reading_order.find_control_cursor(control_id):
            self.scroll_to_cursor(cursor)
        elif not control_id:
            self.scroll.scroll_by(-self.scroll.offset)


class MenuPanel(PagePanel):
    """Displays the navigator's top page.

    A position page is placed over the island, beside the tray and the scorecard. A page with an anchor is placed
    beside the cell that `find_cell_rect` returns for it.
    """

    def __init__(self, stage: Stage, navigator: Navigator, find_cell_rect: Callable[[str], Rect | None]) -> None:
        self._find_cell_rect = find_cell_rect
        self._proxied_targets: dict[str, tuple[Panel, HitTarget]] = {}  # by control id
        super().__init__(stage, _MENU_SORT, navigator.perform_action, close_action=GoBack())
        self._navigator = navigator
        self._layout: ScreenLayout | None = None
        self._scrim = models.disable_culling(models.create_quad(stage.layers.overlay))
        self._scrim.reparent_to(stage.layers.overlay, _MENU_SORT - 1)
        self._scrim.set_shader(shaders.load_program("dim"))
        self._scrim_opacity = AnimatedValue(stage.animator, 0.0, self._apply_scrim_opacity)
        self._scrim_opacity.set_value_immediately(0)

    @property
    def route(self) -> Route | None:
        return self.open_page.route if self.open_page else None

    def apply_layout(self, layout: ScreenLayout) -> None:
        self._layout = layout
        self.anchor_rect = self._find_anchor_rect()
        self.set_bounds(
            layout,
            layout.area_above_tray if self.is_bottom_aligned else layout.window.with_inset(layout.scale_length(4, 22)),
        )

    def open_route(self, route: Route) -> None:
        self.perform_action(OpenRoute(route))

    def navigate_back(self) -> None:
        self.perform_action(GoBack())

    def close_all(self) -> None:
        self.perform_action(CloseAll())

    def update_frame(self) -> None:
        top_page = self._navigator.top_page
        if top_page is not self.open_page:
            is_position_page = top_page is not None and isinstance(top_page.route, PositionRoute)
            anchor_rect = self._find_anchor_rect()
            if not (anchor_rect or self.anchor_rect):
                self.stage.sound.play_sound("paper")
            is_dimmed = top_page and not (is_position_page or anchor_rect)
            self._scrim_opacity.animate_to_value(0.68 if is_dimmed else 0, 0.2)
            self._proxied_targets = {}
            self.anchor_rect = anchor_rect
            if top_page and self._layout and is_position_page != self.is_bottom_aligned:
                self.is_bottom_aligned = self.is_column_major = is_position_page
                self.sync_open_page(None)
                self.apply_layout(self._layout)
        self.sync_open_page(top_page)

    def set_proxied_targets(self, proxies: Iterable[tuple[Control, Panel, HitTarget]]) -> None:
        """Add a hit target for each (control, panel, target) in `proxies`, at that panel's target rectangle."""
        self.targets = [target for target in self.targets if target.id not in self._proxied_targets]
        self._proxied_targets = {}
        for control, panel, target in proxies:
            if control.action:
                self._proxied_targets[control.id] = (panel, target)
                on_press = partial(self.perform_action, control.action)
                status = TargetStatus.from_selected(control.is_on)
                self.targets.append(HitTarget(control.id, target.rect, on_press, control.label, control.role, status))

    def get_target_rect(self, target: HitTarget) -> Rect:
        return Panel.get_target_rect(*self._proxied_targets.get(target.id, (self, target)))

    def get_visible_rect(self, target: HitTarget) -> Rect:
        return Panel.get_visible_rect(*self._proxied_targets.get(target.id, (self, target)))

    def scroll_to_target(self, target: HitTarget) -> None:
        Panel.scroll_to_target(*self._proxied_targets.get(target.id, (self, target)))

    def _find_anchor_rect(self) -> Rect | None:
        return self._find_cell_rect(self._navigator.anchor_id) if self._navigator.anchor_id else None

    def _apply_scrim_opacity(self, opacity: float) -> None:
        self._scrim.set_color_scale(theme.multiply_alpha(theme.NAVY, opacity))
        if opacity:
            self._scrim.show()
        else:
            self._scrim.hide()
