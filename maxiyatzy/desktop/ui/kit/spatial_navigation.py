"""Spatial focus navigation: finds the target that an arrow key moves to."""

from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.panel import Panel

Direction = tuple[int, int]  # (dx, dy), with Y down
_SCROLL_STEP_FRACTION = 0.5  # of the viewport height
_MIN_FORWARD_DISTANCE = 4  # pixels
# Cost of one pixel of lateral offset, relative to one pixel of forward distance.
_HORIZONTAL_LATERAL_WEIGHT = 8
_VERTICAL_LATERAL_WEIGHT = 0.05


def navigate_in_direction(panel: Panel, current_target: HitTarget | None, direction: Direction) -> HitTarget | None:
    """Return the target of `panel` nearest to `current_target` in `direction`, or None.

    The target is scrolled into view. If no target is near, a scrollable list is scrolled before the focus can leave it.
    """
    dx, dy = direction
    viewport = panel.scroll.viewport
    current_rect = panel.get_target_rect(current_target) if current_target else viewport
    can_scroll = bool(dy) and panel.scroll.can_scroll(dy)
    search_rect = viewport.with_inset(-1, -viewport.height * _SCROLL_STEP_FRACTION)

    def measure_distances(target: HitTarget) -> tuple[float, float]:
        target_centre = panel.get_target_rect(target).centre
        x, y = target_centre[0] - current_rect.centre[0], target_centre[1] - current_rect.centre[1]
        return x * dx + y * dy, abs(x * dy + y * dx)

    def is_candidate(target: HitTarget) -> bool:
        target_rect = panel.get_target_rect(target)
        forward_distance, lateral_distance = measure_distances(target)
        if forward_distance <= _MIN_FORWARD_DISTANCE:
            return False
        if dx:
            return lateral_distance < target_rect.height / 2 or panel.is_column_major
        if target.is_scrollable:
            return search_rect.contains_point(target_rect.centre)
        is_beyond_viewport = (target_rect.centre[1] - viewport.centre[1]) * dy > 0
        return not (can_scroll and is_beyond_viewport)

    def compute_cost(target: HitTarget) -> float:
        forward_distance, lateral_distance = measure_distances(target)
        lateral_weight = _HORIZONTAL_LATERAL_WEIGHT if dx or panel.is_column_major else _VERTICAL_LATERAL_WEIGHT
        return forward_distance + lateral_distance * lateral_weight

    next_target = min(filter(is_candidate, panel.available_targets), key=compute_cost, default=None)
    if next_target:
        panel.scroll_to_target(next_target)
    elif can_scroll:
        panel.scroll.scroll_by(dy * viewport.height * _SCROLL_STEP_FRACTION)
    return next_target
