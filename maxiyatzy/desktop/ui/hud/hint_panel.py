"""The hint text above the tray, and the badges on the dice to keep."""

from itertools import compress, count

from maxiyatzy.common.geometry import Rect, sort_die_indices
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.canvas import LINE_HEIGHT
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.view import GameView
from maxiyatzy.solver.advice import Advice
from maxiyatzy.text import advice_text

_DICE_ARRIVAL_DELAY_S = 0.45


class HintPanel(Panel):
    """Shows the view's advice after the dice have reached the tray."""

    def __init__(self, world: World, layout: ScreenLayout) -> None:
        super().__init__(world, sort_order=40)
        self._dice_controller = world.dice_controller
        self._layout = layout
        self._note_layer = self.create_layer()
        self._badge_layer = self.create_layer()
        self._advice: Advice | None = None
        self._keep_mask_by_socket: tuple[bool, ...] = ()

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        self._layout = layout
        self._advice = None
        self._keep_mask_by_socket = ()
        self._note_layer.clear_content()
        self._badge_layer.clear_content()

    def update_view(self, view: GameView) -> None:
        advice = view.advice
        delay_s = _DICE_ARRIVAL_DELAY_S if any(die.is_moving for die in self._dice_controller.dice) else 0
        if advice is not self._advice:
            self._advice = advice
            if advice:
                self._draw_note(advice, view)
                self._note_layer.alpha.set_value_immediately(0)
                self._note_layer.alpha.animate_to_value(1.0, 0.2, delay_s=delay_s)
            else:
                self._note_layer.alpha.animate_to_value(0.0, 0.1)
        keep_mask = view.markers.advised_keep_mask
        keep_mask_by_socket = (
            tuple(keep_mask[die_index] for die_index in sort_die_indices(view.dice)) if keep_mask else ()
        )
        if keep_mask_by_socket != self._keep_mask_by_socket:
            self._keep_mask_by_socket = keep_mask_by_socket
            if keep_mask_by_socket:
                self._draw_keep_badges(keep_mask_by_socket)
                self._badge_layer.alpha.animate_to_value(1.0, 0.2, delay_s=delay_s)
            else:
                self._badge_layer.alpha.animate_to_value(0.0, 0.1)

    def _draw_keep_badges(self, keep_mask_by_socket: tuple[bool, ...]) -> None:
        radius = self._layout.tray_die_size * 0.25
        with self._badge_layer.open_canvas() as canvas:
            for socket_index in compress(count(), keep_mask_by_socket):
                (left, top), (right, _bottom) = self._dice_controller.tray.get_socket_bounds(socket_index)
                widgets.draw_check_badge(canvas, ((left + right) / 2, top - radius * 0.3), radius)

    def _draw_note(self, advice: Advice, view: GameView) -> None:
        layout = self._layout
        font_size = layout.scale_font_size(12, 16)
        small_font_size = layout.scale_font_size(11, 14)
        max_text_width = layout.play_area.width - 12 - font_size * 1.4
        bottom = self._dice_controller.tray.get_socket_bounds(0)[0][1] - layout.tray_die_size * 0.42
        bottom = layout.keypad.prompt_rect.y - 4 if view.needs_typed_faces else bottom
        min_top = layout.top_bar.bottom + MIN_TOUCH_SIZE + 4
        for headline, remarks in advice_text.format_hint_variants(advice):
            headline_lines = fonts.wrap_text_balanced(headline, max_text_width, font_size) if headline else []
            remark_lines = [
                line for remark in remarks for line in fonts.wrap_text(remark, max_text_width, small_font_size)
            ]
            font_size_sum = len(headline_lines) * font_size + len(remark_lines) * small_font_size
            height = font_size_sum * LINE_HEIGHT + font_size * 0.7
            if bottom - height >= min_top:
                break
        else:  # no variant fits; the badges on the dice and the card still show the move
            self._note_layer.clear_content()
            return
        line_widths = [
            *(fonts.measure_width(line, font_size) for line in headline_lines),
            *(fonts.measure_width(line, small_font_size) for line in remark_lines),
        ]
        width = min(max(line_widths), max_text_width) + font_size * 1.4
        note_rect = Rect(layout.tray_centre[0] - width / 2, bottom - height, width, height)
        with self._note_layer.open_canvas(note_rect.centre) as canvas:
            canvas.draw_rect(note_rect.with_offset(0, 4), theme.SHADOW, 14, blur=7)
            canvas.draw_rect(note_rect, theme.TEAL, 13)
            canvas.draw_rect(note_rect.with_inset(2), theme.CREAM, 11)
            text_rect = note_rect.with_inset(font_size * 0.65, font_size * 0.35)
            headline_rect, remarks_rect = text_rect.split_top_bottom(len(headline_lines) * font_size * LINE_HEIGHT)
            if headline_lines:
                canvas.draw_text_lines(headline_lines, headline_rect, font_size, theme.TEXT_ACCENT, "centre", bold=True)
            if remark_lines:
                canvas.draw_text_lines(remark_lines, remarks_rect, small_font_size, theme.TEAL, "centre")
