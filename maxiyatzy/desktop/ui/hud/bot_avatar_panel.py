"""Bot avatars beside the island, which react to their own notable events and to those of human players."""

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit import avatars, fonts, theme
from maxiyatzy.desktop.ui.kit.avatars import Mood
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.components import bot_avatars
from maxiyatzy.presentation.effects import BotReaction

_MOOD_DURATION_S = 2.4
_MAX_AVATAR_COUNT = 3


class BotAvatarPanel(Panel):
    """Shows the avatars in a column at the right, below the toolbar. Reactions never delay the game."""

    def __init__(self, stage: Stage, layout: ScreenLayout) -> None:
        super().__init__(stage, sort_order=5)
        self._layout = layout
        self._avatar_layer = self.create_layer()
        self._remark_layer = self.create_layer()
        self._bots_by_seat: dict[int, tuple[str, str]] = {}  # (level, colour)
        self._current_seat: int | None = None
        self._moods: dict[int, Mood] = {}

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        self._layout = layout
        self._remark_layer.clear_content()
        self._draw_avatars()

    def update_view(self, view: GameView) -> None:
        bot_seats = view.active_bot_seats
        max_avatar_count = 0 if view.is_over else 1 if view.real_dice else _MAX_AVATAR_COUNT
        visible_seats = sorted(sorted(bot_seats, key=lambda seat: seat != view.current_seat)[:max_avatar_count])
        bots_by_seat = {seat: (view.seats[seat].player.bot, view.seats[seat].player.colour) for seat in visible_seats}
        if (bots_by_seat, view.current_seat) != (self._bots_by_seat, self._current_seat):
            self._bots_by_seat, self._current_seat = bots_by_seat, view.current_seat
            self._draw_avatars()

    def show_reaction(self, reaction: BotReaction) -> None:
        if reaction.seats[0] in self._bots_by_seat:
            self._moods = dict.fromkeys(reaction.seats, reaction.mood)
            self._draw_avatars()
            self._draw_remark(reaction.remark, self._get_avatar_centre(reaction.seats[0]))
            duration_s = _MOOD_DURATION_S * self.stage.animation_speed
            self.stage.animator.schedule_callback((self, "mood"), duration_s, self.reset_moods)

    def reset_moods(self) -> None:
        self._moods = {}
        self._remark_layer.alpha.animate_to_value(0, 0.2)
        self._draw_avatars()

    @property
    def _avatar_size(self) -> float:
        return self._layout.scale_length(28, 58)

    def _get_avatar_centre(self, seat: int) -> Point:
        layout = self._layout
        top = layout.scale_length(5, 16) + 2 * MIN_TOUCH_SIZE + 12
        offset_y = self._avatar_size * (0.5 + 1.1 * list(self._bots_by_seat).index(seat))
        return layout.play_area.right - layout.scale_length(5, 16) - self._avatar_size / 2, top + offset_y

    def _draw_avatars(self) -> None:
        avatar_size = self._avatar_size
        with self._avatar_layer.open_canvas() as canvas:
            for seat, (bot_level, colour) in self._bots_by_seat.items():
                centre = self._get_avatar_centre(seat)
                ring_radius = avatar_size * (0.56 if seat == self._current_seat else 0.5)
                canvas.draw_circle(centre, ring_radius, theme.DIE_COLOURS[colour][0])
                canvas.draw_circle(centre, avatar_size * 0.45, theme.CREAM)
                mood = self._moods.get(seat, "calm")
                avatars.draw_avatar(canvas, bot_avatars.AVATAR_BY_LEVEL[bot_level], centre, avatar_size * 0.76, mood)

    def _draw_remark(self, remark_text: str, avatar_centre: Point) -> None:
        font_size = self._layout.scale_font_size(11, 16)
        width = fonts.measure_width(remark_text, font_size) + font_size * 1.4
        remark_x = avatar_centre[0] - self._avatar_size * 0.6 - width / 2 - 6
        remark_rect = Rect.from_centre((remark_x, avatar_centre[1]), width, font_size * 1.9)
        with self._remark_layer.open_canvas((remark_rect.right, avatar_centre[1])) as canvas:
            canvas.draw_diamond((remark_rect.right - 1, avatar_centre[1]), font_size * 0.7, theme.CREAM)
            canvas.draw_rect(remark_rect, theme.CREAM, font_size * 0.7)
            canvas.draw_text(remark_text, remark_rect, font_size, theme.TEXT_ACCENT, "centre")
        self._remark_layer.scale_in(0.5)
