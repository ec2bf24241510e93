"""The vertically scrolling region of a panel."""

from collections.abc import Callable

from panda3d.core import LPoint3f as Point3
from panda3d.core import NodePath

from maxiyatzy.common.animation import Animator
from maxiyatzy.common.geometry import Rect

_HORIZONTAL_CLIP_MARGIN = 8  # leaves space for decorations around the content
_FLING_S = 0.5


class ScrollArea:
    """Clips its content to a viewport and scrolls it vertically."""

    def __init__(self, parent: NodePath, animator: Animator, on_scroll: Callable[[], object]) -> None:
        self._animator = animator
        self._on_scroll = on_scroll
        self._clip_node = parent.attach_new_node("viewport")
        self.node = self._clip_node.attach_new_node("scrolled")
        self.viewport = Rect(0, 0, 0, 0)
        self.max_offset = self.offset = 0.0
        # The scroll offset at which the content was drawn. A long list is drawn relative to its viewport, since distant
        # vertices would lose floating-point precision.
        self.draw_offset = 0.0

    @property
    def translation_y(self) -> float:
        """The vertical translation from the content's drawn position to its displayed position."""
        return self.draw_offset - self.offset

    @property
    def thumb_rect(self) -> Rect:
        """The scroll bar thumb's rectangle, to the right of the viewport."""
        viewport = self.viewport
        thumb_height = max(viewport.height**2 / (viewport.height + self.max_offset), min(24, viewport.height))
        thumb_top = viewport.y + (viewport.height - thumb_height) * self.offset / (self.max_offset or 1)
        return Rect(viewport.right + 2, thumb_top, 4, thumb_height)

    def set_geometry(self, viewport: Rect, content_height: float, offset: float) -> None:
        self._animator.cancel_animation(self)
        self.viewport = viewport
        self.max_offset = content_height - viewport.height if content_height > viewport.height + 0.5 else 0
        self._clip_node.clear_scissor()
        if self.max_offset:
            left, right = viewport.x - _HORIZONTAL_CLIP_MARGIN, viewport.right + _HORIZONTAL_CLIP_MARGIN
            self._clip_node.set_scissor(Point3(left, 0, -viewport.bottom), Point3(right, 0, -viewport.y))
        self._set_offset(offset)

    def can_scroll(self, direction_y: int) -> bool:
        return self.offset < self.max_offset - 0.5 if direction_y > 0 else self.offset > 0.5

    def scroll_by(self, delta_pixels: float) -> None:
        self._animator.cancel_animation(self)
        self._set_offset(self.offset + delta_pixels)

    def start_fling(self, pixels_per_second: float) -> None:
        start_offset = self.offset
        distance = pixels_per_second * _FLING_S / 3
        self._animator.start_animation(
            self, _FLING_S, lambda progress: self._set_offset(start_offset + distance * progress)
        )

    def scroll_into_view(self, rect: Rect) -> None:
        viewport = self.viewport.with_inset(0, min(10, max(self.viewport.height - rect.height, 0) / 2))
        if delta_pixels := min(rect.y - viewport.y, 0) or max(rect.bottom - viewport.bottom, 0):
            self.scroll_by(delta_pixels)

    def _set_offset(self, offset: float) -> None:
        self.offset = min(max(offset, 0), self.max_offset)
        self._on_scroll()
        self.node.set_z(-self.translation_y)
