// Draws the cached static layer and its depth. The output is premultiplied by its coverage, and the sky is blended
// under it afterwards. SHADOWS adds the shadow map's shadows and those of moving clouds. WIND bends the trees.
uniform sampler2D shaded;   // the layer with all terrain in shadow
uniform sampler2D sunlit;   // the layer with no shadows
uniform sampler2D surface;  // see surface.frag
uniform sampler2D surface_depth;
uniform mat4 p3d_ViewMatrix;
uniform struct Sun { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[1];
#ifdef WIND
#include "wind_warp.glsl"
#else
in vec2 uv;
#endif
out vec4 colour;

const int TAP_COUNT = 10;

float sample_shadow_map(vec3 world_point) {
    vec3 shadow_position = (p3d_LightSource[0].shadowViewMatrix * (p3d_ViewMatrix * vec4(world_point, 1.0))).xyz;
    float visibility_sum = 0.0;
    for (int tap = 0; tap < TAP_COUNT; ++tap) {
        float angle = 2.39996 * float(tap);
        vec2 offset = 0.0032 * safe_sqrt((float(tap) + 0.5) / float(TAP_COUNT)) * vec2(cos(angle), sin(angle));
        visibility_sum += textureLod(p3d_LightSource[0].shadowMap, shadow_position + vec3(offset, -0.0012), 0.0);
    }
    return visibility_sum / float(TAP_COUNT);
}

float compute_cloud_cover(vec2 ground_point) {
    vec2 cloud_point = ground_point * 0.3 - TIME * vec2(0.1, 0.025);
    cloud_point += 0.45 * sin(cloud_point.yx * 2.3 + 1.0) + 0.16 * sin(cloud_point.yx * 5.1);
    return smoothstep(0.3, 0.62, sin(cloud_point.x - 0.3) * sin(cloud_point.y * 1.2 - 0.6));
}

void main() {
#ifdef WIND
    vec2 uv = compute_warped_point(surface);
#endif
    colour = texture(sunlit, uv);
#ifdef SHADOWS
    vec4 surface_sample = texture(surface, uv);
    vec3 world_point = surface_sample.xyz;
#ifdef WIND
    world_point.x += (1.0 - surface_sample.a) * compute_wind_offset(world_point.x);
#endif
    float sun_visibility = sample_shadow_map(world_point) * (1.0 - 0.7 * compute_cloud_cover(world_point.xy));
    colour = mix(texture(shaded, uv), colour, sun_visibility);
#endif
    gl_FragDepth = colour.a < 0.99 ? 1.0 : texture(surface_depth, uv).r;
}
