"""Window placement: restores the saved position and keeps the window entirely on one monitor."""

import re
from collections.abc import Sequence
from typing import NamedTuple

IntPair = tuple[int, int]
_DEFAULT_SIZE = (1280, 720)
_MIN_SIDE_LENGTH = 240
# Older saves have no frame extents.
_STORED_PLACEMENT_PATTERN = r"-?[0-9]{1,5} -?[0-9]{1,5} [0-9]{1,5} [0-9]{1,5}(( [0-9]{1,3}){4})?"


class ScreenRect(NamedTuple):
    """A rectangle in pixels, relative to the desktop's top-left corner."""

    left: int
    top: int
    width: int
    height: int

    def get_intersection(self, other_rect: "ScreenRect") -> "ScreenRect":
        left, top = max(self.left, other_rect.left), max(self.top, other_rect.top)
        right = min(self.left + self.width, other_rect.left + other_rect.width)
        bottom = min(self.top + self.height, other_rect.top + other_rect.height)
        return ScreenRect(left, top, max(right - left, 0), max(bottom - top, 0))

    @property
    def pixel_count(self) -> int:
        return self.width * self.height


class FrameExtents(NamedTuple):
    """The thickness of a window's borders in pixels. `top` includes the title bar."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def from_rects(cls, outer_rect: ScreenRect, inner_rect: ScreenRect) -> "FrameExtents":
        left, top = inner_rect.left - outer_rect.left, inner_rect.top - outer_rect.top
        return cls(left, top, outer_rect.width - inner_rect.width - left, outer_rect.height - inner_rect.height - top)

    def expand_rect(self, inner_rect: ScreenRect) -> ScreenRect:
        width, height = inner_rect.width + self.left + self.right, inner_rect.height + self.top + self.bottom
        return ScreenRect(inner_rect.left - self.left, inner_rect.top - self.top, width, height)

    def shrink_rect(self, outer_rect: ScreenRect) -> ScreenRect:
        width, height = outer_rect.width - self.left - self.right, outer_rect.height - self.top - self.bottom
        return ScreenRect(outer_rect.left + self.left, outer_rect.top + self.top, width, height)


# Frame extents can only be measured on an open window. This estimate exceeds those of all common desktops.
_ESTIMATED_FRAME_EXTENTS = FrameExtents(8, 40, 8, 8)


class WindowPlacement(NamedTuple):
    """A window's content rectangle and frame extents. `str()` gives the stored format."""

    content: ScreenRect
    frame: FrameExtents

    def __str__(self) -> str:
        return " ".join(map(str, (*self.content, *self.frame)))


def choose_placement(
    stored_placement: str, requested_size: IntPair | None, work_areas: Sequence[ScreenRect], dpi_scale: float
) -> WindowPlacement:
    """Return `stored_placement` if it is valid and `requested_size` is None, else a centred placement.

    `requested_size` is used even if it doesn't fit. `work_areas[0]` must be the primary monitor's.
    """
    frame_extents = FrameExtents(*(round(length * dpi_scale) for length in _ESTIMATED_FRAME_EXTENTS))
    width, height = (round(length * dpi_scale) for length in _DEFAULT_SIZE)
    work_area = work_areas[0]
    origin = None
    if not requested_size and re.fullmatch(_STORED_PLACEMENT_PATTERN, stored_placement):
        stored_dimensions = [int(token) for token in stored_placement.split()]
        previous_rect = ScreenRect(*stored_dimensions[:4])
        frame_extents = FrameExtents(*stored_dimensions[4:] or frame_extents)
        width, height = max(previous_rect.width, _MIN_SIDE_LENGTH), max(previous_rect.height, _MIN_SIDE_LENGTH)
        work_area = max(work_areas, key=lambda area: area.get_intersection(previous_rect).pixel_count)
        if work_area.get_intersection(previous_rect).pixel_count:
            origin = previous_rect.left, previous_rect.top
    available_rect = frame_extents.shrink_rect(work_area)
    width, height = requested_size or (
        min(width, max(available_rect.width, _MIN_SIDE_LENGTH)),
        min(height, max(available_rect.height, _MIN_SIDE_LENGTH)),
    )
    left, top = origin or (
        available_rect.left + (available_rect.width - width) // 2,
        available_rect.top + (available_rect.height - height) // 2,
    )
    left = max(min(left, available_rect.left + available_rect.width - width), available_rect.left)
    top = max(min(top, available_rect.top + available_rect.height - height), available_rect.top)
    return WindowPlacement(ScreenRect(left, top, width, height), frame_extents)
