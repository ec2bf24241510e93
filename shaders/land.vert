// For the models that tools/art/model_builder.py generates. FLOATING makes the floating stones oscillate vertically.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec4 p3d_ColorScale;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;  // rgb: the square root of the albedo; a: emission
in vec4 baked;      // x: wind weight; yzw: the visibility of the sun, the sky and the lamps
in vec2 p3d_MultiTexCoord0;
out vec3 normal;
out vec4 material;
out vec4 baked_factors;
out vec2 uv;
#ifdef OUTLINED
out vec3 to_eye;
#endif
#ifdef LIVE_SHADOWS
out vec3 world_point;
#endif

void main() {
    vec4 point = p3d_Vertex + vec4(baked.x * compute_wind_offset(p3d_Vertex.x), 0.0, 0.0, 0.0);
#ifdef FLOATING
    point.z += 0.16 * sin(TIME * 0.7 + p3d_Vertex.x * 0.5);
#endif
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    material = vec4(p3d_Color.rgb * p3d_Color.rgb * MAX_ALBEDO * p3d_ColorScale.rgb, p3d_Color.a);
    baked_factors = baked;
    uv = p3d_MultiTexCoord0;
#ifdef OUTLINED
    to_eye = CAMERA_POSITION - (p3d_ModelMatrix * point).xyz;
#endif
#ifdef LIVE_SHADOWS
    world_point = (p3d_ModelMatrix * point).xyz;
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * point;
}
