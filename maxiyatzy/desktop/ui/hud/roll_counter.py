"""The large rolls-left counter above the island, with the round number."""

import math
from functools import partial

from maxiyatzy.common.animation import apply_ease_in_out, interpolate_linear
from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import Align, Canvas
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.view import GameView

_MAX_TOKEN_COUNT = 6
_CHIME_SEMITONES = (0, 2, 5, 7, 9, 12)  # ascending, one per token
_LINE_SPACING = 1.2


class RollCounter(Panel):
    """Displays the rolls left, and animates saved rolls as tokens that fly to the counter."""

    def __init__(self, world: World) -> None:
        super().__init__(world, sort_order=5)
        self._background_layer = self.create_layer()
        self._number_layer = self.create_layer()
        self._label_layer = self.create_layer()
        self._min_font_size = 0.0
        self._token_layers = [self.create_layer() for _token in range(_MAX_TOKEN_COUNT)]
        self._area = Rect(0, 0, 0, 0)
        self._render_key: tuple[int, int, int] | None = None
        self._round_and_total = (0, 0)
        self._digits_rect = Rect(0, 0, 0, 0)
        self._saved_rolls_origin: Point | None = None

    def apply_layout(self, layout: ScreenLayout, counter_rect: Rect) -> None:
        self.set_centre(layout.window.centre)
        self._area = counter_rect
        self._render_key = None
        self._min_font_size = layout.scale_font_size(12, 15)

    def queue_saved_rolls_animation(self, origin: Point) -> None:
        """Make the next `update_view` animate the saved rolls from `origin`."""
        self._saved_rolls_origin = origin

    def update_view(self, view: GameView) -> None:
        saved_rolls_origin = self._saved_rolls_origin
        self._saved_rolls_origin = None
        for layer in (self._background_layer, self._number_layer, self._label_layer):
            layer.alpha.animate_to_value(float(not view.is_over))
        rolls_left = view.rolls_left
        saved_roll_count = view.saved_rolls
        if view.is_over or (rolls_left, saved_roll_count, view.turn) == self._render_key:
            return
        should_animate = self._render_key is not None
        self._render_key = (rolls_left, saved_roll_count, view.turn)
        self._round_and_total = (view.turn + 1, len(view.rules.rows))
        for token_layer in self._token_layers:
            self.stage.animator.cancel_animation((token_layer, "flight"))
            token_layer.clear_content()
        if saved_rolls_origin is None or not saved_roll_count:
            self._draw_counter(rolls_left, saved_roll_count, should_animate)
            return
        self._draw_counter(rolls_left - saved_roll_count, 0, should_animate)
        token_count = min(saved_roll_count, _MAX_TOKEN_COUNT)
        for token_index in range(token_count):
            arrived_count = round(saved_roll_count * (token_index + 1) / token_count)
            displayed_roll_count = rolls_left - saved_roll_count + arrived_count
            on_arrival = partial(self._handle_token_arrival, token_index, displayed_roll_count, arrived_count)
            self._animate_token(token_index, saved_rolls_origin, on_arrival)

    def _animate_token(self, token_index: int, start_point: Point, on_complete: partial[None]) -> None:
        token_layer = self._token_layers[token_index]
        radius = self._area.height * 0.15
        end_point = self._digits_rect.centre
        with token_layer.open_canvas() as canvas:
            glow_rect = Rect.from_centre((0, 0), radius * 2.6, radius * 2.6)
            canvas.draw_rect(glow_rect, theme.multiply_alpha(theme.GOLD, 0.6), 99, blur=radius * 0.6)
            canvas.draw_circle((0, 0), radius, theme.DEEP_GOLD)
            canvas.draw_circle((0, 0), radius * 0.85, theme.GOLD)
            canvas.draw_circle((-radius * 0.3, -radius * 0.3), radius * 0.26, theme.CREAM)

        def update_token(progress: float) -> None:
            arc_offset = math.sin(math.pi * progress) * radius * (5 + token_index)
            x = interpolate_linear(start_point[0], end_point[0], progress) - arc_offset
            y = interpolate_linear(start_point[1], end_point[1], progress) + arc_offset * 0.3
            token_layer.set_position((x, y))
            token_layer.node.set_scale(max(min(progress * 12, 1), 0.01))

        self.stage.animator.start_animation(
            (token_layer, "flight"), 0.42, update_token, apply_ease_in_out, 0.08 * token_index, on_complete
        )

    def _handle_token_arrival(self, token_index: int, rolls_left: int, saved_roll_count: int) -> None:
        self._token_layers[token_index].clear_content()
        self._draw_counter(rolls_left, saved_roll_count, should_animate=True)
        self.stage.sound.play_sound("chime", pitch=2 ** (_CHIME_SEMITONES[token_index] / 12))

    def _draw_counter(self, rolls_left: int, saved_roll_count: int, should_animate: bool) -> None:
        counter_rect = self._area
        font_size = counter_rect.height * 0.98
        label_font_size = max(counter_rect.height * 0.235, self._min_font_size)
        digits_width = fonts.measure_width(str(rolls_left), font_size) + font_size * 0.15
        label_lines = _format_rolls_label(rolls_left, saved_roll_count)
        round_number, round_count = self._round_and_total
        round_lines = [_("Round"), _("{number} of {count}").format(number=round_number, count=round_count)]
        round_width = _measure_max_width(round_lines, label_font_size) + label_font_size * 1.6
        # If the content exceeds the width of `counter_rect`, move the round number below the label.
        if round_width + digits_width + _measure_max_width(label_lines, label_font_size) > counter_rect.width:
            label_lines.append(_("Round {number} of {count}").format(number=round_number, count=round_count))
            round_width = 0
            label_font_size = min(label_font_size, counter_rect.height / (_LINE_SPACING * len(label_lines)))
            # The label is at its minimum size, so shrink the number.
            available_width = counter_rect.width - _measure_max_width(label_lines, fonts.MIN_FONT_SIZE)
            if digits_width > available_width:
                font_size, digits_width = font_size * available_width / digits_width, available_width
        content_width = round_width + digits_width + _measure_max_width(label_lines, label_font_size)
        content_rect = Rect.from_centre(
            counter_rect.centre, min(content_width, counter_rect.width), counter_rect.height
        )
        self._digits_rect = Rect(
            content_rect.x + round_width, content_rect.y, digits_width - font_size * 0.15 + 0.01, content_rect.height
        )
        with self._number_layer.open_canvas(self._digits_rect.centre) as canvas:
            canvas.draw_text(str(rolls_left), self._digits_rect, font_size, theme.TEXT_ACCENT, "centre")
        with self._background_layer.open_canvas() as canvas:
            canvas.draw_contrast_background(content_rect.with_inset(-4, counter_rect.height * 0.04), 12)
        with self._label_layer.open_canvas() as canvas:
            label_rect = content_rect.split_left_right(round_width + digits_width - 0.02)[1]
            _draw_lines(canvas, label_lines, label_rect, label_font_size, "left", bold_line_index=0)
            if round_width:
                round_rect = content_rect.split_left_right(round_width - label_font_size * 1.6 + 0.02)[0]
                _draw_lines(canvas, round_lines, round_rect, label_font_size, "right", bold_line_index=1)
                divider_centre = (round_rect.right + label_font_size * 0.8, round_rect.centre[1])
                divider_rect = Rect.from_centre(divider_centre, 2, label_font_size * 2.2)
                canvas.draw_rect(divider_rect, theme.multiply_alpha(theme.TEXT_ACCENT, 0.3), 1)
        if should_animate:
            self._number_layer.play_pulse(0.22)


def _format_rolls_label(rolls_left: int, saved_roll_count: int) -> list[str]:
    """Return the label lines for `rolls_left`, with a breakdown if `saved_roll_count` is nonzero."""
    label_lines = [ngettext("roll left", "rolls left", rolls_left)]
    if saved_roll_count and saved_roll_count == rolls_left:
        label_lines.append(ngettext("saved earlier", "all saved earlier", saved_roll_count))
    elif saved_roll_count:
        saved_text = ngettext("{count} saved", "{count} saved", saved_roll_count)
        # Translators: as in "3 + 2 saved", under "5 rolls left". {own} may be left out, for "2 of them saved".
        label_lines.append(_("{own} + {saved}").format(own=rolls_left - saved_roll_count, saved=saved_text))
    return label_lines


def _measure_max_width(lines: list[str], font_size: float) -> float:
    return max(fonts.measure_width(line, font_size) for line in lines)


def _draw_lines(
    canvas: Canvas, lines: list[str], bounds_rect: Rect, font_size: float, align: Align, bold_line_index: int
) -> None:
    text_rect = Rect.from_centre(bounds_rect.centre, bounds_rect.width, font_size * _LINE_SPACING * len(lines))
    for line_index, (line, line_rect) in enumerate(zip(lines, text_rect.split_rows(len(lines)), strict=True)):
        canvas.draw_text(line, line_rect, font_size, theme.TEXT_ACCENT, align, bold=line_index == bold_line_index)
