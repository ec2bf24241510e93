"""The fox's tutorial panel: the offer to a new player, and the text for the three tutorial turns."""

from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.scene.bubble import RADIUS, REST_POSITION
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.view import GameView
from maxiyatzy.presentation.play_input import build_tutorial_button

_DICE_ARRIVAL_DELAY_S = 0.45
_MAX_WIDTH_EMS = 33


class TutorialPanel(Panel):
    """Shows tutorial text above the tray, or over an empty one in a small window. It never takes keyboard focus."""

    def __init__(self, world: World, layout: ScreenLayout, callbacks: HudCallbacks) -> None:
        super().__init__(world, sort_order=42)
        self._layout = layout
        self._callbacks = callbacks
        self._note_layer = self.create_layer()
        self._text = ""

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        self._layout = layout
        self._text = ""
        self.targets = []
        self._note_layer.clear_content()

    def update_view(self, view: GameView, tutorial_text: str) -> None:
        if tutorial_text == self._text:
            return
        self._text = tutorial_text
        self.targets = []
        if not tutorial_text:
            self._note_layer.alpha.animate_to_value(0, 0.1)
            return
        self._draw_note(view, tutorial_text)
        self._note_layer.alpha.set_value_immediately(0)
        self._note_layer.alpha.animate_to_value(1, 0.2, delay_s=_DICE_ARRIVAL_DELAY_S * bool(view.dice))

    def _draw_note(self, view: GameView, tutorial_text: str) -> None:
        layout = self._layout
        font_size = layout.scale_font_size(12, 16)
        button, on_press = build_tutorial_button(view), self._callbacks.press_tutorial_button
        width = min(layout.play_area.width - 10, font_size * _MAX_WIDTH_EMS)
        avatar_size = layout.scale_length(30, 54)
        label_width = 0 if button.is_icon_only else fonts.measure_width(button.label, font_size) + font_size * 1.6
        button_width = max(min(label_width, width / 3), MIN_TOUCH_SIZE)
        wrapped_lines = fonts.wrap_text_balanced(tutorial_text, width - avatar_size - button_width - 30, font_size)
        height = max(len(wrapped_lines) * font_size * LINE_HEIGHT, MIN_TOUCH_SIZE, avatar_size) + 14
        bottom = layout.area_above_tray.bottom
        bubble_y = self.stage.view.project_point(REST_POSITION)[1]
        if not view.dice and bottom - height < bubble_y + RADIUS * layout.die_size / 2:  # it would hide the bubble
            bottom = min(layout.tray_centre[1] + height / 2, layout.play_area.bottom - 4)
        note_rect = Rect(layout.play_area.centre[0] - width / 2, bottom - height, width, height)
        avatar_rect, remaining_rect = note_rect.with_inset(7).split_left_right(avatar_size)
        text_rect, button_area = remaining_rect.split_left_right(-button_width)
        with self._note_layer.open_canvas(note_rect.centre) as canvas:
            canvas.draw_rect(note_rect.with_offset(0, 4), theme.SHADOW, 14, blur=7)
            canvas.draw_rect(note_rect, avatars.FOX_RED, 13)
            canvas.draw_rect(note_rect.with_inset(2.5), theme.CREAM, 11)
            avatars.draw_avatar(canvas, "fox", avatar_rect.centre, avatar_size)
            canvas.draw_text_lines(wrapped_lines, text_rect.with_inset(7, 0), font_size, theme.TEXT_ACCENT, bold=True)
            button_rect = Rect.from_centre(button_area.centre, button_area.width, MIN_TOUCH_SIZE)
            self.targets = [widgets.draw_button(canvas, button_rect, button, on_press, font_size)]
