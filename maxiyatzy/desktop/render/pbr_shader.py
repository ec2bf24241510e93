"""Variants of simplepbr's shader, made by patching its source. simplepbr's version is pinned for that reason."""

import re

from panda3d.core import LVector3f as Vec3
from panda3d.core import Shader

from maxiyatzy.desktop.render import ambient_uniforms, daylight, shaders, view

_SHADOW_FUNCTION_PATTERN = re.compile(r"float shadow_caster_contrib\(.*?\n}", re.DOTALL)
_MAIN_FUNCTION = "void main() {"
_LOCAL_SPACE_OUTPUTS = """
uniform vec3 camera_world_position;
out vec3 local_point;
out vec3 local_to_eye;
void main() {
    local_point = p3d_Vertex.xyz;
    local_to_eye = (camera_world_position - (p3d_ModelMatrix * p3d_Vertex).xyz) * mat3(p3d_ModelMatrix);
"""
_EDGE_COVERAGE_STATEMENT = "color.a *= compute_edge_coverage(max(dot(safe_normalize(v_view_tbn[2]), v), 0.0));"


def build_static_shader(shader: Shader) -> Shader:
    """Return a copy of simplepbr's `shader` for the cached static layer, which must not receive moving shadows."""
    fragment_source = re.sub(r"float shadow_caster = .*;", "float shadow_caster = 1.0;", _fix_light_direction(shader))
    return Shader.make(Shader.SL_GLSL, shader.get_text(Shader.ST_vertex), fragment_source)


def build_dynamic_shader(shader: Shader) -> Shader:
    """Return a copy of simplepbr's `shader` with soft shadows, a moving highlight and antialiased silhouettes."""
    declarations = (
        ambient_uniforms.GLSL_DECLARATIONS,
        *map(shaders.read_source, ("safe_math.glsl", "edge_coverage.glsl", "gleam.glsl")),
        _MAIN_FUNCTION,
    )
    fragment_source = (
        _SHADOW_FUNCTION_PATTERN.sub(shaders.read_source("soft_shadow.glsl"), _fix_light_direction(shader))
        .replace(_MAIN_FUNCTION, "\n".join(declarations))
        .replace("+= emission;", f"+= compute_gleam(v_view_position, perceptual_roughness); {_EDGE_COVERAGE_STATEMENT}")
    )
    vertex_source = shader.get_text(Shader.ST_vertex).replace(_MAIN_FUNCTION, _LOCAL_SPACE_OUTPUTS)
    return Shader.make(Shader.SL_GLSL, vertex_source, fragment_source)


def _fix_light_direction(shader: Shader) -> str:
    """Return the fragment source of `shader`, shading from Low quality's direction. Only shadows follow the sun."""
    right, forward, up = view.CAMERA_ORIENTATION.conjugate().xform(Vec3(*daylight.SUN_DIRECTION))
    return re.sub(
        r"vec3 light_pos = .*;",
        f"vec3 light_pos = vec3({right}, {up}, {-forward});",
        shader.get_text(Shader.ST_fragment),
    )
