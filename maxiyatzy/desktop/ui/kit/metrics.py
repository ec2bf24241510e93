"""UI sizes that scale with the window size."""

from dataclasses import dataclass

from maxiyatzy.common.animation import interpolate_linear
from maxiyatzy.common.geometry import Rect

MIN_TOUCH_SIZE = 44.0  # minimum touch target size, in layout pixels


@dataclass(frozen=True)
class DisplayMetrics:
    """The window rectangle in layout pixels, and the factors that scale UI sizes for it."""

    zoom: float  # screen pixels per layout pixel
    window: Rect
    text_scale: float
    size_factor: float  # 0 in the smallest window, 1 from 1280×720 or 720×1280 up

    def scale_length(self, min_value: float, max_value: float) -> float:
        return interpolate_linear(min_value, max_value, self.size_factor)

    def scale_font_size(self, min_value: float, max_value: float) -> float:
        """Interpolate from `min_value` to `max_value` by `size_factor`, and multiply by `text_scale`."""
        return self.scale_length(min_value, max_value) * self.text_scale
