"""Lighting by time of day, from afternoon at the start of a game to dusk at its end.

Terrain vertices store baked sun, sky and lamp visibility, which `land.frag` multiplies by the current light colours.
The dice, tray and boards always use the afternoon light, so their legibility doesn't change.
"""

import math
from typing import NamedTuple

from maxiyatzy.common.animation import interpolate_linear

Float3 = tuple[float, float, float]


class Daylight(NamedTuple):
    """Lighting parameters at one time of day. `sun`, `sky` and `bounce` are linear; sky colours are in display space.

    Each field name becomes a `DAYLIGHT_<NAME>` shader macro.
    """

    # Radiance of a white matte surface facing the sun, and facing straight up or down in shadow.
    sun: Float3
    sky: Float3
    bounce: Float3
    toward_sun: Float3  # for real-time shadows; baked shadows use `SUN_DIRECTION`
    zenith: Float3  # dark text is drawn over this and `mid_sky`, so both must stay light
    mid_sky: Float3
    horizon: Float3
    sun_halo: Float3
    lit_cloud: Float3
    cloud_shade: Float3  # multiplier for the clouds' shaded sides; a darker value would hide the locks
    sun_spot: Float3  # the sun's x, y (down) and radius, in units of the sky height
    lamps: Float3  # linear radiance of a white surface next to a lamp


AFTERNOON = Daylight(
    sun=(3.7, 2.95, 1.95),
    sky=(0.5, 0.64, 0.9),
    bounce=(0.8, 0.58, 0.52),
    toward_sun=(-0.87, 0.14, 0.46),
    zenith=(0.53, 0.72, 0.91),
    mid_sky=(0.74, 0.84, 0.93),
    horizon=(0.99, 0.87, 0.76),
    sun_halo=(1.0, 0.93, 0.76),
    lit_cloud=(1.0, 0.95, 0.87),
    cloud_shade=(1.0, 1.0, 1.0),
    sun_spot=(-0.01, 0.06, 0.0),
    lamps=(0.0, 0.0, 0.0),
)
_GOLDEN_HOUR = Daylight(
    sun=(3.7, 1.95, 0.75),
    sky=(0.36, 0.4, 0.62),
    bounce=(0.75, 0.42, 0.34),
    toward_sun=(-0.9, 0.2, 0.38),
    zenith=(0.58, 0.68, 0.9),
    mid_sky=(0.93, 0.8, 0.76),
    horizon=(1.0, 0.76, 0.52),
    sun_halo=(1.0, 0.84, 0.52),
    lit_cloud=(1.0, 0.85, 0.66),
    cloud_shade=(0.97, 0.85, 0.83),
    sun_spot=(0.03, 0.1, 0.028),
    lamps=(0.0, 0.0, 0.0),
)
_DUSK = Daylight(
    sun=(1.25, 0.42, 0.24),
    sky=(0.15, 0.21, 0.48),
    bounce=(0.24, 0.13, 0.25),
    toward_sun=(-0.92, 0.24, 0.32),
    zenith=(0.6, 0.61, 0.87),
    mid_sky=(0.91, 0.6, 0.68),
    horizon=(0.95, 0.52, 0.42),
    sun_halo=(1.0, 0.68, 0.42),
    lit_cloud=(0.98, 0.7, 0.66),
    cloud_shade=(0.7, 0.6, 0.76),
    sun_spot=(0.05, 0.215, 0.034),
    lamps=(5.0, 2.9, 0.95),
)
_GOLDEN_HOUR_TIME = 0.5

# Dice, locks and wood use the afternoon light throughout a game, so that their legibility is constant.
SUN_COLOUR = AFTERNOON.sun
SKY_COLOUR = AFTERNOON.sky
BOUNCE_COLOUR = AFTERNOON.bounce
_BAKED_SUN_VECTOR = (-0.72, -0.24, 0.63)
SUN_DIRECTION = tuple(component / math.hypot(*_BAKED_SUN_VECTOR) for component in _BAKED_SUN_VECTOR)


def compute_daylight(time_of_day: float) -> Daylight:
    """Interpolate the lighting for `time_of_day`, from 0 (afternoon) to 1 (dusk)."""
    if time_of_day < _GOLDEN_HOUR_TIME:
        return _interpolate_daylight(AFTERNOON, _GOLDEN_HOUR, time_of_day / _GOLDEN_HOUR_TIME)
    return _interpolate_daylight(_GOLDEN_HOUR, _DUSK, (time_of_day - _GOLDEN_HOUR_TIME) / (1 - _GOLDEN_HOUR_TIME))


def _interpolate_daylight(start_daylight: Daylight, end_daylight: Daylight, fraction: float) -> Daylight:
    return Daylight._make(
        tuple(interpolate_linear(*endpoints, fraction) for endpoints in zip(*vector_pair, strict=True))
        for vector_pair in zip(start_daylight, end_daylight, strict=True)
    )
