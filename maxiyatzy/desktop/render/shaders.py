"""Assembles GLSL programs from the source files in shaders/."""

import re
from functools import cache

from panda3d.core import Shader

from maxiyatzy.common.assets import SHADERS_DIRECTORY
from maxiyatzy.desktop.platform.window import GLSL_VERSION
from maxiyatzy.desktop.render import ambient_uniforms, daylight, view

MAX_ALBEDO = 2.0  # upper bound of the albedo encoding in terrain models
# name: vertex file, fragment file, defines
PROGRAMS = {
    "adrift": ("land", "land", "FLOATING"),
    "animal": ("land", "land", "OUTLINED"),
    "backdrop": ("screen", "backdrop", "OPAQUE"),
    "bird": ("bird", "bird"),
    "blot": ("flat", "blot"),
    "bubble": ("bubble", "bubble"),
    "blur": ("screen", "blur"),
    "copy": ("screen", "backdrop"),
    "depth": ("depth", "depth"),
    "detailed": ("lit", "lit", "DETAIL"),
    "dim": ("screen", "dim"),
    "finish": ("screen", "finish"),
    "finish with bloom": ("screen", "finish", "BLOOM"),
    "glow": ("screen", "glow"),
    "halo": ("halo", "spot"),
    "hazy": ("land", "land", "HAZE"),
    "land": ("land", "land"),
    "lit": ("lit", "lit"),
    "live land": ("land", "land", "LIVE_SHADOWS"),
    "mirror": ("bubble", "mirror"),
    "mote": ("mote", "spot"),
    "paper": ("flat", "paper"),
    "particle": ("particle", "particle"),
    "picture": ("flat", "picture"),
    "relight": ("screen", "relight"),
    "relight foliage": ("sway", "relight", "SHADOWS", "WIND"),
    "relight terrain": ("screen", "relight", "SHADOWS"),
    "shadow": ("shadow", "shadow"),
    "shape": ("shape", "shape"),
    "sky": ("screen", "sky"),
    "smoke": ("smoke", "spot"),
    "star": ("shape", "shape", "STAR"),
    "surface": ("surface", "surface"),
    "sway": ("sway", "sway"),
    "text": ("flat", "text"),
    "water": ("flat", "water"),
}
_INCLUDE_PATTERN = re.compile(r'^#include "(.+)"\n', re.MULTILINE)
_VEC3_CONSTANTS = {
    "SUN_DIRECTION": daylight.SUN_DIRECTION,
    "SUN": daylight.SUN_COLOUR,
    "SKY": daylight.SKY_COLOUR,
    "BOUNCE": daylight.BOUNCE_COLOUR,
    "CAMERA_POSITION": tuple(view.CAMERA_POSITION),
}


@cache
def read_source(file_name: str) -> str:
    """Return the text of `file_name` in shaders/, with each `#include` line replaced by the file that it names."""
    source = (SHADERS_DIRECTORY / file_name).read_text(encoding="utf-8")
    return _INCLUDE_PATTERN.sub(lambda match: read_source(match[1]), source)


@cache
def load_program(program_name: str) -> Shader:
    vertex_file_stem, fragment_file_stem, *defines = PROGRAMS[program_name]
    preamble_lines = [
        f"#version {GLSL_VERSION}",
        *(f"#define {define}" for define in defines),
        *(f"const vec3 {constant} = vec3{value};" for constant, value in _VEC3_CONSTANTS.items()),
        f"const float MAX_ALBEDO = {MAX_ALBEDO};",
        ambient_uniforms.GLSL_DECLARATIONS,
        read_source("common.glsl"),
        "#line 1\n",
    ]
    stage_sources = (
        "\n".join(preamble_lines) + read_source(file_name)
        for file_name in (f"{vertex_file_stem}.vert", f"{fragment_file_stem}.frag")
    )
    shader = Shader.make(Shader.SL_GLSL, *stage_sources)
    shader.set_filename(Shader.ST_none, program_name)
    return shader
