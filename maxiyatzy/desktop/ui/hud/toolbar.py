"""The toolbar: Menu and How to play at the top left, and Undo above Hint or Why at the top right."""

from dataclasses import replace
from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, TargetStatus
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.commands import RequestHint, Undo
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.nodes import Button
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.pages.main_menu import MainMenuRoute

_LABEL_FONT_SIZE = 18
_GAP = 8
_SECOND_ROW_OFFSET = MIN_TOUCH_SIZE + _GAP / 2
_DISABLED_STYLE = widgets.ButtonStyle(theme.SAND, theme.SAND, theme.multiply_alpha(theme.TEXT, 0.45))


class Toolbar(Panel):
    """The panel with the Menu, How to play, Undo and Hint buttons. Unavailable buttons are dimmed.

    Buttons have fixed positions, so that a second press can't hit a different button.
    """

    def __init__(self, stage: Stage, callbacks: HudCallbacks) -> None:
        super().__init__(stage, sort_order=6)
        self._callbacks = callbacks
        self._fixed_layer = self.create_layer()
        self._layers_by_name = {name: self.create_layer() for name in ("dim undo", "dim hint", "undo", "hint", "why")}
        for layer in self._layers_by_name.values():
            layer.alpha.set_value_immediately(0)
        self._button_targets: list[HitTarget] = []

    def apply_layout(self, layout: ScreenLayout) -> Rect:
        """Position and draw the buttons for `layout`, and return the unused rectangle between them."""
        self.set_centre(layout.window.centre)
        callbacks = self._callbacks
        margin = layout.scale_length(5, 16)
        is_wide = layout.has_wide_toolbar
        bar_rect = layout.top_bar.with_inset(margin, 0)
        menu_rect = Rect(bar_rect.x, margin, MIN_TOUCH_SIZE, MIN_TOUCH_SIZE)
        menu_button = Button("menu", None, _("Menu"), icon="menu", is_icon_only=True)
        help_button = Button("help", None, _("How to play"), icon="help", is_icon_only=True)
        with self._fixed_layer.open_canvas() as canvas:
            open_menu = partial(callbacks.open_route, MainMenuRoute())
            self._button_targets = [widgets.draw_button(canvas, menu_rect, menu_button, open_menu)]
            help_rect = menu_rect.with_offset(*(MIN_TOUCH_SIZE + _GAP, 0) if is_wide else (0, _SECOND_ROW_OFFSET))
            open_help = partial(callbacks.open_route, HelpRoute())
            self._button_targets.append(widgets.draw_button(canvas, help_rect, help_button, open_help))
        max_group_width = self._button_targets[-1].rect.right - bar_rect.x
        undo_button = Button("undo", None, _("Undo"), icon="undo", is_icon_only=not is_wide)
        hint_button = Button("hint", None, _("Hint"), icon="bulb", is_icon_only=not is_wide)
        explain_button = Button("why", None, _("Why?"), variant="main", icon="bulb", is_icon_only=not is_wide)
        command_buttons = (undo_button, hint_button, explain_button)
        label_widths = (fonts.measure_width(button.label, _LABEL_FONT_SIZE) for button in command_buttons)
        button_width = MIN_TOUCH_SIZE + (max(label_widths) + 12 if is_wide else 0)
        max_group_width = max(max_group_width, button_width)
        for button in command_buttons:
            offset_y = 0 if button is undo_button else _SECOND_ROW_OFFSET
            button_rect = Rect(bar_rect.right - button_width, margin + offset_y, button_width, MIN_TOUCH_SIZE)
            on_press = partial(callbacks.dispatch_command, Undo() if button is undo_button else RequestHint())
            with self._layers_by_name[button.id].open_canvas(button_rect.centre) as canvas:
                self._button_targets.append(
                    widgets.draw_button(canvas, button_rect, button, on_press, _LABEL_FONT_SIZE)
                )
            if button is not explain_button:
                with self._layers_by_name[f"dim {button.id}"].open_canvas(button_rect.centre) as canvas:
                    widgets.draw_button(canvas, button_rect, button, on_press, _LABEL_FONT_SIZE, _DISABLED_STYLE)
        return bar_rect.with_inset(max_group_width + 4, 0).split_top_bottom(margin * 0.4)[1]

    def update_view(self, view: GameView) -> None:
        self.root.hide() if view.is_analysis else self.root.show()
        enabled_by_id = {"undo": view.can_undo, "hint": view.can_request_hint}
        visible_by_id = {"hint": not view.advice and not view.is_over, "why": bool(view.advice)}
        self.targets = [
            target if enabled_by_id.get(target.id, True) else replace(target, status=TargetStatus.UNAVAILABLE)
            for target in self._button_targets
            if visible_by_id.get(target.id, True)
        ]
        visible_layer_names = {target.id if target.is_available else f"dim {target.id}" for target in self.targets}
        for layer_name, layer in self._layers_by_name.items():
            layer.alpha.animate_to_value(float(layer_name in visible_layer_names), 0.12)
