"""Displays notices about the save file."""

from collections.abc import Callable

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.hud.note import draw_note, estimate_reading_seconds
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.pages.settings.save_dialogs import build_restore_dialog
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.text.player_text import format_notice

_SORT = 55


class NoticePanel(Panel):
    """Shows one notice at a time for its estimated reading time, and a badge for as long as saving fails."""

    def __init__(self, world: World, layout: ScreenLayout, repository: GameRepository, callbacks: HudCallbacks) -> None:
        super().__init__(world, _SORT)
        self._layout = layout
        self._repository = repository
        self._callbacks = callbacks
        self.listeners: list[Callable[[str], object]] = []  # called with each notice's text when it is shown
        self._badge_layer = self.create_layer()
        self._note_layer = self.create_layer()
        self._note_layer.alpha.set_value_immediately(0)
        self._backup_offer_count = 0
        self._save_failure: Notice | None = None
        self._notice: Notice | None = None
        self._remaining_seconds = 0.0

    @property
    def is_busy(self) -> bool:
        has_new_backup_offer = self._backup_offer_count != self._repository.backup_offer_count
        return bool(self._notice or self._repository.notices) or has_new_backup_offer

    @property
    def is_showing_notice(self) -> bool:
        return bool(self._note_layer.alpha.target)

    def apply_layout(self, layout: ScreenLayout) -> None:
        self._layout = layout
        self.set_centre(layout.window.centre)
        self._draw_failure_badge()
        self._draw_notice()

    def update_frame(self, delta_seconds: float, has_moving_dice: bool) -> None:
        """Advance the notice queue by `delta_seconds`.

        While `has_moving_dice` is true, the notice is hidden and its timer is paused.
        """
        repository = self._repository
        if self._backup_offer_count != repository.backup_offer_count:
            self._backup_offer_count = repository.backup_offer_count
            self._callbacks.open_route(build_restore_dialog(repository.directory))
        if self._save_failure != repository.failure:
            self._save_failure = repository.failure
            self._draw_failure_badge()
        if self._notice and not has_moving_dice:
            self._remaining_seconds -= delta_seconds
        if self._remaining_seconds <= 0 or self._is_notice_outdated(self._notice):
            self._show_next_notice()
        self._note_layer.alpha.animate_to_value(float(bool(self._notice) and not has_moving_dice), 0.2)

    def _show_next_notice(self) -> None:
        self._notice = None
        while self._repository.notices and self._notice is None:
            notice = self._repository.notices.popleft()
            is_superseded_by_backup_offer = notice.code is NoticeCode.FILE_QUARANTINED and self._backup_offer_count
            if not is_superseded_by_backup_offer and not self._is_notice_outdated(notice):
                self._notice = notice
                notice_text = format_notice(notice, self._repository.directory)
                self._remaining_seconds = estimate_reading_seconds(notice_text)
                for listener in self.listeners:
                    listener(notice_text)
                self._draw_notice()
                self._note_layer.scale_in(0.9)

    def _is_notice_outdated(self, notice: Notice | None) -> bool:
        """Return whether `notice` reports that saving has resumed, although it has since failed again."""
        return notice is not None and notice.code is NoticeCode.SAVING_RESUMED and self._repository.failure is not None

    def _draw_notice(self) -> None:
        if self._notice is None:
            return
        layout = self._layout
        notice_text = format_notice(self._notice, self._repository.directory)
        background_colour = theme.DARK_PURPLE if self._notice.code is NoticeCode.SAVING_RESUMED else theme.RED
        centre = (layout.lawn_centre[0], layout.lawn_centre[1] - layout.die_size * 4)  # avoids overlapping the captions
        with self._note_layer.open_canvas(centre) as canvas:
            draw_note(canvas, layout, notice_text, centre, (0, 0), layout.scale_font_size(280, 460), background_colour)

    def _draw_failure_badge(self) -> None:
        """Draw the "Not saving" badge if saving has failed. Pressing it repeats the failure notice."""
        self._badge_layer.clear_content()
        self.targets = []
        if self._save_failure is None:
            return
        layout = self._layout
        label = _("Not saving")
        font_size = layout.scale_font_size(11, 14)
        width = fonts.measure_width(label, font_size) + font_size * 1.4
        margin = layout.scale_length(5, 16)
        top = margin + 2 * (MIN_TOUCH_SIZE + 4)
        badge_rect = Rect(layout.play_area.right - margin - width, top, width, font_size * 2)
        with self._badge_layer.open_canvas() as canvas:
            canvas.draw_rect(badge_rect, theme.RED, font_size)
            canvas.draw_text(label, badge_rect, font_size, theme.CREAM, "centre")
        self.targets = [HitTarget("unsaved", badge_rect, self._repeat_failure_notice, label, radius=font_size)]

    def _repeat_failure_notice(self) -> None:
        if self._save_failure and self._save_failure not in (self._notice, *self._repository.notices):
            self._repository.notices.append(self._save_failure)
