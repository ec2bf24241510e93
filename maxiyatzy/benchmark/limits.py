"""The benchmark's limits, which depend on the kind of renderer, and its text report."""

from collections.abc import Mapping
from typing import Any

_UPPER_LIMITS = {
    "first_throw_frame_ratio": 2,
    "logic_ms_p95": 4,
    "throw_s_median": 1.8,
    "throw_s_max": 3,
    "path_drop": 2.5,
    "seconds_hard": 2,
    "tries_hard": 1.3,
    "memory_mb": 350,
    "coach_turn_ms_median": 5,
    "coach_explained_ms_median": 10,
    "coach_turn_ms_40_rolls": 50,
    "rest_cpu_percent": 3,
    "statistics_s": 0.33,
    "export_s": 10,
    "next_throw_added_s": 0.1,
    "unfinished_start_added_s": 0.1,
    "unfinished_menu_added_s": 0.1,
    "phone_tap_ms_p95": 100,
}
_LOWER_LIMITS = {"path_hard": 7, "tumbles_hard": 4}
# A software renderer's time follows the work that it is given, so a baseline cancels out the processor's speed. On a
# graphics card, both terms of these ratios are mostly fixed costs of the driver.
_SOFTWARE_UPPER_LIMITS = {
    "start_ratio": 1.7,
    "frame_ratio": 0.2,
    "frame_ratio_medium": 0.9,
    "frame_ratio_high": 1.2,
    "light_frame_ms_max": 50,
    "phones_frame_growth": 1.1,
}
# In refresh intervals. On a graphics card, a median frame misses no refresh, and the longest misses at most one.
_HARDWARE_UPPER_LIMITS = {
    "frame_ms_low": 1,
    "frame_ms_low_shaking": 1,
    "frame_ms_medium": 1,
    "frame_ms_high": 1,
    "frame_ms_8_phones": 1,
    "longest_frame_ms": 2,
    "light_frame_ms_max": 2,
}


def format_report(metrics: Mapping[str, Any]) -> str:
    """Return a line for each of `metrics`, with a verdict if it has a limit on the measured renderer."""
    upper_limits = _UPPER_LIMITS | _get_renderer_limits(metrics)
    return "\n".join(_format_metric(name, value, upper_limits.get(name)) for name, value in metrics.items())


def _get_renderer_limits(metrics: Mapping[str, Any]) -> dict[str, float]:
    if "renderer" not in metrics:
        return {}
    if metrics["software_renderer"]:
        return _SOFTWARE_UPPER_LIMITS
    return {name: round(count * metrics["refresh_ms"], 1) for name, count in _HARDWARE_UPPER_LIMITS.items()}


def _format_metric(metric_name: str, metric_value: Any, upper_limit: float | None) -> str:
    if metric_name in _LOWER_LIMITS:
        limit = _LOWER_LIMITS[metric_name]
        return f"{metric_name:26}{metric_value:<10}{'at least' if metric_value >= limit else 'UNDER'} {limit}"
    if upper_limit is None or metric_value is None:
        return f"{metric_name:26}{metric_value}"
    return f"{metric_name:26}{metric_value:<10}{'within' if metric_value <= upper_limit else 'OVER'} {upper_limit}"
