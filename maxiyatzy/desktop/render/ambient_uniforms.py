"""Uniforms shared by all shaders: time of day, lighting, wind and animation time."""

from panda3d.core import NodePath, PTA_LVecBase4f

from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.render import daylight

_LIGHT_ROW_COUNT = len(daylight.Daylight._fields)
_ANIMATION_ROW, _SKY_SPAN_ROW, _TILE_ROW = range(_LIGHT_ROW_COUNT, _LIGHT_ROW_COUNT + 3)
_ROW_COUNT = _TILE_ROW + 1
GLSL_DECLARATIONS = "\n".join(
    (
        f"uniform vec4 ambience[{_ROW_COUNT}];",
        *(f"#define DAYLIGHT_{name.upper()} ambience[{row}].xyz" for row, name in enumerate(daylight.Daylight._fields)),
        *(
            f"#define {name} ambience[{_ANIMATION_ROW}][{component}]"
            for component, name in enumerate(("TIME", "WIND_STRENGTH", "CELEBRATION_INTENSITY", "TIME_OF_DAY"))
        ),
        f"#define SKY_SPAN ambience[{_SKY_SPAN_ROW}].xy",
        f"#define TILE ambience[{_TILE_ROW}]",
    )
)


class AmbientUniforms:
    """The `ambience` uniform array. It is updated in place, so no node's render state has to be recomposed."""

    def __init__(self) -> None:
        self._rows = PTA_LVecBase4f.empty_array(_ROW_COUNT)
        self.set_time_of_day(0.0)
        self.set_animation_state(0.0, 0.0, 0.0)
        self.set_sky_span((1.0, 1.0))
        self.set_tile((0.0, 0.0), (1.0, 1.0))

    def bind_to_node(self, node: NodePath, priority: int = 0) -> None:
        node.set_shader_input("ambience", self._rows, priority=priority)

    def set_time_of_day(self, time_of_day: float) -> None:
        """Set the lighting for `time_of_day`, from 0 (afternoon) to 1 (dusk)."""
        self.time_of_day = time_of_day
        self.light = daylight.compute_daylight(time_of_day)
        for row_index, light_vector in enumerate(self.light):
            self._rows[row_index] = (*light_vector, 0)
        ambient_time, wind_strength, celebration_intensity, _ = self._rows[_ANIMATION_ROW]
        self.set_animation_state(ambient_time, wind_strength, celebration_intensity)

    def set_animation_state(self, ambient_time: float, wind_strength: float, celebration_intensity: float) -> None:
        """Set the animation uniforms.

        `ambient_time` is in seconds, `wind_strength` is 0 or 1, and `celebration_intensity` is in [0, 1].
        """
        self._rows[_ANIMATION_ROW] = (ambient_time, wind_strength, celebration_intensity, self.time_of_day)

    def set_sky_span(self, sky_span: Point) -> None:
        """Set the sky uniform to `sky_span`, the window size in units of the sky gradient's height."""
        self.sky_span = sky_span
        self._rows[_SKY_SPAN_ROW] = (*sky_span, 0, 0)

    def set_tile(self, tile_corner: Point, tile_size: Point) -> None:
        """Set the tile being rendered.

        `tile_corner` and `tile_size` are fractions of the window, from its bottom left.
        """
        self._rows[_TILE_ROW] = (*tile_corner, *tile_size)
