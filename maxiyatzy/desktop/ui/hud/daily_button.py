"""The envelope button by the cottage, shown until today's game and puzzles have been viewed."""

from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import theme
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.pages.daily.today import TodayRoute

_OFFSET_FROM_LAWN_CENTRE = (3.1, -4.3)  # in die widths


class DailyButton(Panel):
    """A pointer-only button that opens the Today page. Keyboard users see a star on that menu entry instead."""

    def __init__(self, stage: Stage, callbacks: HudCallbacks) -> None:
        super().__init__(stage, sort_order=4)
        self._open_today_page = partial(callbacks.open_route, TodayRoute())
        self._envelope_layer = self.create_layer()
        self._envelope_layer.alpha.set_value_immediately(0)
        self._hit_rect = Rect(0, 0, 0, 0)

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        die_size = layout.die_size
        x = layout.lawn_centre[0] + _OFFSET_FROM_LAWN_CENTRE[0] * die_size
        y = layout.lawn_centre[1] + _OFFSET_FROM_LAWN_CENTRE[1] * die_size
        envelope_rect = Rect.from_centre((x, y), max(die_size * 1.15, 18), max(die_size * 0.8, 13))
        self._hit_rect = Rect.from_centre((x, y), MIN_TOUCH_SIZE, MIN_TOUCH_SIZE)
        with self._envelope_layer.open_canvas((x, y)) as canvas:
            canvas.draw_polyline([(x, y), (x, y + die_size * 1.1)], die_size * 0.16, theme.BROWN)
            canvas.draw_rect(envelope_rect.with_inset(-1.5), theme.BROWN, 4)
            canvas.draw_rect(envelope_rect, theme.CREAM, 3)
            flap_top = envelope_rect.y + 2
            flap_points = [(envelope_rect.x + 2, flap_top), (x, y + 1), (envelope_rect.right - 2, flap_top)]
            canvas.draw_polyline(flap_points, 1.5, theme.BUTTON_BORDER)
            canvas.draw_circle((x, y + 1), envelope_rect.height * 0.2, theme.RED)
        self.set_visible(bool(self.targets))

    def set_visible(self, is_visible: bool) -> None:
        self._envelope_layer.alpha.animate_to_value(float(is_visible), 0.25)
        self.targets = [HitTarget("letter", self._hit_rect, self._open_today_page, _("Today"))] if is_visible else []
