"""The results panel of a finished game."""

from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.screen.page_panels import PagePanel
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.navigator import Navigator

_SORT = 30


class EndingPanel(PagePanel):
    """Displays the ending page below the island, beside the final scorecard."""

    def __init__(self, stage: Stage, navigator: Navigator) -> None:
        super().__init__(stage, _SORT, navigator.perform_action)
        self._navigator = navigator
        self.is_bottom_aligned = True

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_bounds(layout, layout.ending_area)
        self.sync_open_page(self.open_page)

    def set_suppressed(self, is_suppressed: bool) -> None:
        if self.page and self.visibility.target != (target_visibility := float(not is_suppressed)):
            self.visibility.animate_to_value(target_visibility, 0.14)

    def show_route(self, route: EndingRoute | None) -> None:
        if route and self.open_page:
            self.open_page.route = route
        self.sync_open_page((self.open_page or self._navigator.create_detached_page(route)) if route else None)
