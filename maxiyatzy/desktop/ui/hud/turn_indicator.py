"""Indicators for the current player and the game kind."""

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.events import RowScored
from maxiyatzy.game.view import GameView
from maxiyatzy.rules.game_log import Player
from maxiyatzy.text import narration, player_text


class TurnIndicator(Panel):
    """Shows a badge with the current player's name, and a banner at the start of each turn."""

    def __init__(self, world: World, layout: ScreenLayout) -> None:
        super().__init__(world, sort_order=7)
        self._layout = layout
        self._badge_layer = self.create_layer()
        self._banner_layer = self.create_layer()
        self._badge_render_key: tuple[object, ...] = ()
        self._banner_render_key: tuple[object, ...] = ()

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        self._layout = layout
        self._badge_render_key = self._banner_render_key = ()
        self._banner_layer.clear_content()

    def update_view(self, view: GameView, suppress_banner: bool) -> None:
        """Update the badges and the turn banner from `view`.

        If `suppress_banner` is true, the badge shows the banner's full text. With real dice, the keypad shows the
        player's name instead.
        """
        is_name_hidden = view.is_over or len(view.seats) == 1 or view.needs_typed_faces
        player = None if is_name_hidden else view.current_seat_view.player
        if player is None or view.dice or view.has_moving_dice or suppress_banner:
            self._banner_render_key = ()
        elif (view.seats, player) != self._banner_render_key:
            self._banner_render_key = (view.seats, player)
            self._show_turn_banner(view)
        labels = (
            ()
            if view.is_over
            else (player_text.format_eligibility_tag(view), narration.format_missed_turn_notice(view))
        )
        render_key = (player, suppress_banner, tuple(filter(None, labels)))
        if render_key != self._badge_render_key:
            self._badge_render_key = render_key
            self._draw_badges(*render_key)

    def set_covered(self, is_banner_covered: bool, are_badges_covered: bool) -> None:
        """Hide the banner and the badges while another text occupies their position. Call it every frame."""
        self._banner_layer.alpha.animate_to_value(float(bool(self._banner_render_key) and not is_banner_covered), 0.12)
        self._badge_layer.alpha.animate_to_value(float(not are_badges_covered), 0.12)

    def _draw_badges(self, player: Player | None, use_full_text: bool, labels: tuple[str, ...]) -> None:
        layout = self._layout
        help_button_width = 0 if layout.has_wide_toolbar else MIN_TOUCH_SIZE + 4
        top_left = (layout.play_area.x + layout.scale_length(5, 16) + help_button_width, layout.top_bar.bottom + 4)
        with self._badge_layer.open_canvas() as canvas:
            label_top = self._draw_name_badge(canvas, player, use_full_text, top_left) + 4 if player else top_left[1]
            font_size = layout.scale_font_size(11, 14)
            max_width = layout.play_area.right - top_left[0] - font_size * 2 - help_button_width
            for label in labels:
                label_lines = fonts.wrap_text(label, max_width, font_size, bold=True)
                text_width = max(fonts.measure_width(line, font_size) for line in label_lines)
                label_height = font_size * (0.55 + 1.25 * len(label_lines))
                label_rect = Rect(top_left[0], label_top, text_width + font_size * 1.3, label_height)
                canvas.draw_rect(label_rect, theme.multiply_alpha(theme.CREAM, 0.92), font_size * 0.9)
                canvas.draw_text_lines(label_lines, label_rect, font_size, theme.TEAL, "centre", bold=True)
                label_top = label_rect.bottom + 4

    def _draw_name_badge(self, canvas: Canvas, player: Player, use_full_text: bool, top_left: Point) -> float:
        """Draw the name badge of `player` at `top_left`, and return the Y coordinate of its bottom edge."""
        font_size = self._layout.scale_font_size(12, 17)
        max_width = self._layout.play_area.width * 0.36
        player_name = fonts.truncate_text(player_text.format_player_name(player.name), max_width, font_size)
        badge_text = _("{name} to play").format(name=player_name) if use_full_text else player_name
        badge_rect = Rect(*top_left, fonts.measure_width(badge_text, font_size) + font_size * 1.6, font_size * 1.9)
        draw_name_plate(canvas, badge_rect, player.colour)
        canvas.draw_text(badge_text, badge_rect, font_size, theme.DIE_COLOURS[player.colour][1], "centre")
        return badge_rect.bottom

    def _show_turn_banner(self, view: GameView) -> None:
        """Show a banner with the current player's name and the last recorded score in `view`."""
        layout = self._layout
        player = view.current_seat_view.player
        font_size = layout.scale_length(19, 36)
        centre = layout.lawn_centre[0], layout.lawn_centre[1] + layout.die_size * 4.6
        available_width = layout.play_area.width - font_size * 2.6
        full_name = player_text.format_player_name(player.name)
        player_name = fonts.truncate_text(full_name, available_width * 0.72, font_size * 0.8)
        banner_text = _("{name} to play").format(name=player_name)
        text_width = min(fonts.measure_width(banner_text, font_size), available_width)
        banner_rect = Rect.from_centre(centre, text_width + font_size * 1.8, font_size * 1.75)
        with self._banner_layer.open_canvas(centre) as canvas:
            draw_name_plate(canvas, banner_rect, player.colour)
            text_rect = banner_rect.with_inset(font_size * 0.85, 0)
            canvas.draw_text(banner_text, text_rect, font_size, theme.DIE_COLOURS[player.colour][1], "centre")
            if view.last_scored:
                self._draw_last_score(canvas, view, view.last_scored, (centre[0], banner_rect.y - 4))
        self._banner_layer.scale_in(0.5)

    def _draw_last_score(self, canvas: Canvas, view: GameView, score_event: RowScored, bottom_centre: Point) -> None:
        font_size = self._layout.scale_font_size(11, 15)
        available_width = self._layout.play_area.width - font_size * 3
        player_name = player_text.format_player_name(view.seats[score_event.seat].player.name)
        score_text = f": {player_text.format_row_name(score_event.row, view.rules)} {score_event.points}"
        max_name_width = available_width - fonts.measure_width(score_text, font_size)
        label_text = fonts.truncate_text(player_name, max_name_width, font_size) + score_text
        width = fonts.measure_width(label_text, font_size) + font_size * 1.4
        label_rect = Rect.from_centre((bottom_centre[0], bottom_centre[1] - font_size * 0.9), width, font_size * 1.8)
        canvas.draw_rect(label_rect, theme.multiply_alpha(theme.CREAM, 0.92), font_size)
        canvas.draw_text(label_text, label_rect, font_size, theme.TEXT_ACCENT, "centre")


def draw_name_plate(canvas: Canvas, rect: Rect, colour_name: str) -> None:
    """Draw the background for a player's name in `rect`, in the dice colour `colour_name`."""
    background_colour, foreground_colour = theme.DIE_COLOURS[colour_name]
    canvas.draw_rect(rect.with_offset(0, rect.height * 0.08), theme.SHADOW, rect.height, blur=rect.height * 0.14)
    canvas.draw_rect(rect, foreground_colour, rect.height)
    canvas.draw_rect(rect.with_inset(rect.height * 0.05), background_colour, rect.height)
