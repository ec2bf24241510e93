"""The environment map for simplepbr's image-based lighting and reflections."""

import itertools
import math
from array import array
from collections.abc import Iterator
from functools import cache

import simplepbr
from panda3d.core import LVector3f as Vec3
from panda3d.core import PTA_uchar, SamplerState, Texture

from maxiyatzy.desktop.render import daylight

_CUBE_MAP_SIZE = 32
_MEAN_RADIANCE = (Vec3(*daylight.SKY_COLOUR) + Vec3(*daylight.BOUNCE_COLOUR)) / 2
_RADIANCE_GRADIENT = (Vec3(*daylight.SKY_COLOUR) - Vec3(*daylight.BOUNCE_COLOUR)) / 2
_HIGHLIGHT_WEIGHT_BY_MIPMAP = (1.0, 1.0, 0.7, 0.0, 0.0, 0.0)  # from smoothest (mirror) to roughest (felt)
# Direction and brightness of each light that makes specular highlights on die edges and pips. None reflects off
# a resting die's flat face, where it would wash out the pips.
_HIGHLIGHTS = ((Vec3(-0.6, 0.2, 0.75).normalized(), 30.0), (Vec3(0.9, 0.4, 0.1).normalized(), 14.0))
_HIGHLIGHT_CONE_COSINE = math.cos(math.radians(16))
# Normalization constants of the first two spherical harmonic bands.
_SH_BAND_0 = 0.282095
_SH_BAND_1 = 0.488603


@cache
def build_environment_map() -> simplepbr.EnvMap:
    """Build a sky-to-ground gradient cube map with highlights. Mipmaps are written directly, to skip prefiltering."""
    cube_map = Texture("environment")
    cube_map.setup_cube_map(_CUBE_MAP_SIZE, Texture.T_float, Texture.F_rgb16)
    cube_map.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    for mipmap_level, highlight_weight in enumerate(_HIGHLIGHT_WEIGHT_BY_MIPMAP):
        texels = array("f")
        for direction in _iter_texel_directions(_CUBE_MAP_SIZE >> mipmap_level):
            radiance = _MEAN_RADIANCE + _RADIANCE_GRADIENT * direction.z
            for highlight_direction, brightness in _HIGHLIGHTS:
                if direction.dot(highlight_direction) > _HIGHLIGHT_CONE_COSINE:
                    radiance += Vec3(brightness * highlight_weight)
            texels.extend((radiance.z, radiance.y, radiance.x))  # Panda3D stores blue first
        image_bytes = PTA_uchar()
        image_bytes.set_data(texels.tobytes())
        cube_map.set_ram_mipmap_image(mipmap_level, image_bytes)
    environment_map = simplepbr.EnvMap(cube_map, skip_prepare=True)
    environment_map.filtered_env_map = cube_map
    environment_map.sh_coefficients[0] = _MEAN_RADIANCE * (math.pi / _SH_BAND_0)
    environment_map.sh_coefficients[2] = _RADIANCE_GRADIENT * (math.pi / _SH_BAND_1)
    return environment_map


def _iter_texel_directions(edge_texel_count: int) -> Iterator[Vec3]:
    """Yield each texel's direction, in storage order, for a cube map `edge_texel_count` texels wide."""
    texel_centres = [2 * (index + 0.5) / edge_texel_count - 1 for index in range(edge_texel_count)]
    for face_index, t, s in itertools.product(range(6), texel_centres, texel_centres):
        yield Vec3(
            *((1, -t, -s), (-1, -t, s), (s, 1, t), (s, -1, -t), (s, -t, 1), (-s, -t, -1))[face_index]
        ).normalized()
