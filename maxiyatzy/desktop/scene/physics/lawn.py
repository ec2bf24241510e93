"""Geometry of the lawn and its wall, shared by the physics and the island model generator."""

import math
from dataclasses import dataclass

HALF_WIDTH = 7.6
HALF_DEPTH = 6.1
WALL_THICKNESS = 0.6
_WALL_BLOCK_COUNT = 36


@dataclass(frozen=True)
class WallLayer:
    """One horizontal layer of the wall's stones."""

    bottom: float
    top: float
    half_span_degrees: float  # to either side of +Y


# Only the first layer is a full ring, so the front is low enough not to hide any die's top face.
WALL_LAYERS = (WallLayer(0.0, 0.5, 180), WallLayer(0.5, 0.88, 130), WallLayer(0.88, 1.26, 110))


@dataclass(frozen=True)
class WallBlock:
    """A straight segment of the wall."""

    x: float
    y: float
    heading: float  # degrees
    length: float
    height: float


def compute_normalized_radius(x: float, y: float, inset: float = 0.0) -> float:
    """Return the elliptical radius of (`x`, `y`): 0 at the lawn's centre, and 1 at `inset` inside its edge."""
    return math.hypot(x / (HALF_WIDTH - inset), y / (HALF_DEPTH - inset))


def get_wall_height(x: float, y: float) -> float:
    """Return the wall's height in the direction of (`x`, `y`) from the lawn's centre."""
    degrees_from_back = abs(math.degrees(math.atan2(x / HALF_WIDTH, y / HALF_DEPTH)))
    return max(layer.top for layer in WALL_LAYERS if degrees_from_back <= layer.half_span_degrees)


def build_wall_block(start_degrees: float, end_degrees: float) -> WallBlock:
    """Return the wall segment from `start_degrees` to `end_degrees`, measured clockwise from +Y."""
    (x0, y0), (x1, y1) = _get_wall_point(start_degrees), _get_wall_point(end_degrees)
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    heading_degrees = math.degrees(math.atan2(y1 - y0, x1 - x0))
    return WallBlock(x, y, heading_degrees, math.hypot(x1 - x0, y1 - y0), get_wall_height(x, y))


def build_wall_blocks() -> list[WallBlock]:
    """Return the segments of the complete wall."""
    degrees_per_block = 360 / _WALL_BLOCK_COUNT
    return [
        build_wall_block(index * degrees_per_block, (index + 1) * degrees_per_block)
        for index in range(_WALL_BLOCK_COUNT)
    ]


def _get_wall_point(angle_degrees: float) -> tuple[float, float]:
    angle_radians = math.radians(angle_degrees)
    radius_x, radius_y = HALF_WIDTH + WALL_THICKNESS / 2, HALF_DEPTH + WALL_THICKNESS / 2
    return radius_x * math.sin(angle_radians), radius_y * math.cos(angle_radians)
