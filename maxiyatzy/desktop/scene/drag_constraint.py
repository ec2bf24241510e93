"""Constrains the bubble's position while it is dragged."""

import math
from typing import NamedTuple

from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.render.view import CameraView


class _DragLimits(NamedTuple):
    """On-screen distance limits from the bubble's rest position, in die widths."""

    horizontal: float
    up: float
    down: float


_INNER_LIMITS = _DragLimits(2.0, 2.4, 0.9)
_OUTER_LIMITS = _DragLimits(6.8, 5.6, 3.4)
_EXTENSION_SPEED = 7.0
_MAX_OVERSHOOT = 1.2  # beyond `_OUTER_LIMITS`
# Normals of the planes that the bubble moves in, below and above its rest position on screen.
_LOWER_PLANE_NORMAL = Vec3(0, 0, 1)
_UPPER_PLANE_NORMAL = Vec3(0, -1, 0.45)


class DragConstraint:
    """Tracks the drag point immediately within the inner limits, and at a limited speed beyond them.

    After a fast drag the bubble is therefore still near the lawn's centre, so the dice have space to roll.
    """

    def __init__(self, view: CameraView, rest_position: Vec3) -> None:
        self._view = view
        self._rest_position = rest_position
        self._extension = 0.0  # current allowance beyond `_INNER_LIMITS`

    def compute_target(self, drag_point: Point, delta_seconds: float) -> Vec3:
        """Return the world position that the bubble should approach for the pixel `drag_point`.

        The position is low over the front of the lawn, and higher toward the back.
        """
        rest_x, rest_y = self._view.project_point(self._rest_position)
        pixel_size = self._view.get_pixel_size(self._view.get_depth(self._rest_position))
        offset_x = _apply_soft_limit((drag_point[0] - rest_x) * pixel_size, _OUTER_LIMITS.horizontal)
        offset_y = _apply_soft_limit(
            (drag_point[1] - rest_y) * pixel_size, _OUTER_LIMITS.down if drag_point[1] > rest_y else _OUTER_LIMITS.up
        )
        pixels_per_offset_unit = self._advance_extension(offset_x, offset_y, delta_seconds) / pixel_size
        constrained_point = (rest_x + offset_x * pixels_per_offset_unit, rest_y + offset_y * pixels_per_offset_unit)
        return self._view.unproject_onto_plane(
            constrained_point, self._rest_position, _LOWER_PLANE_NORMAL if offset_y > 0 else _UPPER_PLANE_NORMAL
        )

    def _advance_extension(self, offset_x: float, offset_y: float, delta_seconds: float) -> float:
        """Advance the extension by `delta_seconds`, and return the allowed fraction of the drag offset.

        `offset_x` and `offset_y` are measured from the rest position, in die widths.
        """
        normalized_distance = math.hypot(
            offset_x / _INNER_LIMITS.horizontal, offset_y / (_INNER_LIMITS.down if offset_y > 0 else _INNER_LIMITS.up)
        )
        if normalized_distance <= 1:
            self._extension = 0.0
            return 1.0
        distance = math.hypot(offset_x, offset_y)
        inner_distance = distance / normalized_distance
        self._extension = min(self._extension + _EXTENSION_SPEED * delta_seconds, distance - inner_distance)
        return (inner_distance + self._extension) / distance


def _apply_soft_limit(distance: float, limit: float) -> float:
    """Return `distance` unchanged up to `limit`, and compressed to at most `_MAX_OVERSHOOT` beyond it."""
    excess_distance = abs(distance) - limit
    return (
        math.copysign(limit + _MAX_OVERSHOOT * math.tanh(excess_distance / _MAX_OVERSHOOT), distance)
        if excess_distance > 0
        else distance
    )
