"""Screen points and rectangles, in layout pixels from the top-left corner."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]


class Rect(NamedTuple):
    """An axis-aligned screen rectangle. The Y axis points down."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_centre(cls, centre: Point, width: float, height: float) -> "Rect":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def with_inset(self, horizontal_inset: float, vertical_inset: float | None = None) -> "Rect":
        """Return the rectangle inset on each side. `vertical_inset` defaults to `horizontal_inset`."""
        vertical_inset = horizontal_inset if vertical_inset is None else vertical_inset
        return Rect(
            self.x + horizontal_inset,
            self.y + vertical_inset,
            self.width - 2 * horizontal_inset,
            self.height - 2 * vertical_inset,
        )

    def with_offset(self, dx: float, dy: float) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def split_left_right(self, offset: float) -> tuple["Rect", "Rect"]:
        """Return the left and right parts, split at `offset`. A negative `offset` is measured from the right."""
        offset = offset if offset >= 0 else self.width + offset
        return self._replace(width=offset), self._replace(x=self.x + offset, width=self.width - offset)

    def split_top_bottom(self, offset: float) -> tuple["Rect", "Rect"]:
        """Return the top and bottom parts, split at `offset`. A negative `offset` is measured from the bottom."""
        offset = offset if offset >= 0 else self.height + offset
        return self._replace(height=offset), self._replace(y=self.y + offset, height=self.height - offset)

    def split_columns(self, column_count: int, gap: float = 0) -> list["Rect"]:
        column_width = (self.width - gap * (column_count - 1)) / column_count
        return [
            self._replace(x=self.x + index * (column_width + gap), width=column_width) for index in range(column_count)
        ]

    def split_rows(self, row_count: int, gap: float = 0) -> list["Rect"]:
        row_height = (self.height - gap * (row_count - 1)) / row_count
        return [self._replace(y=self.y + index * (row_height + gap), height=row_height) for index in range(row_count)]

    def contains_point(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def clip_vertically(self, bounds: "Rect") -> "Rect":
        """Return the rectangle with its top and bottom edges clipped to `bounds`."""
        clipped_top = max(self.y, bounds.y)
        return self._replace(y=clipped_top, height=max(min(self.bottom, bounds.bottom) - clipped_top, 0))

    def clamp_position(self, bounds: "Rect") -> "Rect":
        """Return the rectangle moved, without resizing, to lie inside `bounds`."""
        clamped_x = max(min(self.x, bounds.right - self.width), bounds.x)
        return self._replace(x=clamped_x, y=max(min(self.y, bounds.bottom - self.height), bounds.y))


def sort_die_indices(faces: Sequence[int]) -> list[int]:
    """Return the indices of `faces` sorted by ascending face, the display order of every front end."""
    return sorted(range(len(faces)), key=faces.__getitem__)
