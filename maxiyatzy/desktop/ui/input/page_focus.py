"""Focus management for pages: spatial navigation, or reading order when speech is active."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.spatial_navigation import Direction, navigate_in_direction
from maxiyatzy.desktop.ui.screen.page_panels import PagePanel
from maxiyatzy.desktop.ui.screen.speech_controller import SpeechController
from maxiyatzy.pages.core.reading_order import ReadingCursor, ReadingItem
from maxiyatzy.pages.navigator import OpenPage

_MIN_VISIBLE_HEIGHT = 20  # a target with less visible height counts as scrolled out of view


@dataclass(frozen=True)
class _FocusPosition:
    """A focused target id, and with speech active a reading cursor that may point to plain text."""

    target_id: str
    cursor: ReadingCursor | None = None


class PageFocusManager:
    """Stores the focus position of each open page, so that returning to a page restores it."""

    def __init__(self, speech: SpeechController) -> None:
        self._speech = speech
        self._positions: WeakKeyDictionary[OpenPage, _FocusPosition] = WeakKeyDictionary()

    def set_focus(self, panel: PagePanel, target_id: str, cursor: ReadingCursor | None = None) -> None:
        assert panel.open_page
        self._positions[panel.open_page] = _FocusPosition(target_id, cursor)

    def get_focused_target(self, panel: PagePanel) -> HitTarget | None:
        """Return the focused target of `panel`, or its first visible one if that is missing or hidden."""
        focus_position = self._get_focus_position(panel)
        focused_target = panel.find_target(focus_position.target_id)
        if focus_position.cursor and self._speech.is_active:
            return focused_target
        candidate_targets = filter(None, (focused_target, *panel.available_targets))
        visible_targets = (
            target for target in candidate_targets if panel.get_visible_rect(target).height > _MIN_VISIBLE_HEIGHT
        )
        return next(visible_targets, None)

    def get_reading_item(self, panel: PagePanel) -> ReadingItem | None:
        """Return the focused item in the reading order of `panel`, or None if nothing has the focus."""
        if cursor := self._resolve_cursor(panel):
            return panel.reading_order.get_item(cursor)
        focused_target = self.get_focused_target(panel)
        return ReadingItem(focused_target.spoken_text, focused_target.id) if focused_target else None

    def move_focus(self, panel: PagePanel, direction: Direction) -> None:
        assert panel.page
        dx, dy = direction
        if dx and panel.page.paging_actions:
            panel.perform_action(panel.page.paging_actions[dx > 0])
        elif not self._speech.is_active:
            if target := navigate_in_direction(panel, self.get_focused_target(panel), direction):
                self.set_focus(panel, target.id)
        elif (cursor := panel.reading_order.move_cursor(self._resolve_cursor(panel), dx, dy)) and (
            reading_item := panel.reading_order.get_item(cursor)
        ):
            panel.scroll_to_cursor(cursor)
            self.set_focus(panel, reading_item.control_id, cursor)

    def activate_focused_target(self, panel: PagePanel) -> None:
        reading_item = self.get_reading_item(panel) if self._speech.is_active else None
        if reading_item and reading_item.action:
            panel.stage.sound.play_sound("tick")
            panel.perform_action(reading_item.action)
        elif target := panel.find_target(reading_item.control_id) if reading_item else self.get_focused_target(panel):
            panel.activate_target(target)

    def _get_focus_position(self, panel: PagePanel) -> _FocusPosition:
        assert panel.open_page
        assert panel.page
        return self._positions.get(panel.open_page) or _FocusPosition(panel.page.initial_focus_id)

    def _resolve_cursor(self, panel: PagePanel) -> ReadingCursor | None:
        """Return the reading cursor of `panel`, relocated by target id if the page has changed."""
        focus_position = self._get_focus_position(panel)
        reading_item = panel.reading_order.get_item(focus_position.cursor) if focus_position.cursor else None
        if reading_item and reading_item.control_id == focus_position.target_id:
            return focus_position.cursor
        self.set_focus(panel, focus_position.target_id)
        focused_target = self.get_focused_target(panel)
        return panel.reading_order.find_control_cursor(focused_target.id) if focused_target else None
