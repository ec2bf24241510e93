// Prepended to every shader, after the constants from render/shaders.py and the macros from render/ambient_uniforms.py.

const float PI = 3.14159265;

#include "safe_math.glsl"

// simplepbr's tone mapping curve, and its inverse.
vec3 apply_tone_map(vec3 radiance) {
    vec3 x = max(radiance - 0.004, 0.0);
    return x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06);
}

vec3 undo_tone_map(vec3 display_colour) {
    vec3 y = clamp(display_colour, 0.0, 0.99);
    vec3 a = 6.2 * (1.0 - y), b = 0.5 - 1.7 * y;
    return (safe_sqrt(b * b + 0.24 * a * y) - b) / (2.0 * a) + 0.004;
}

// 1 if simplepbr will tone-map the output. `encode_output_colour` then applies the inverse curve in advance.
uniform float under_pbr;

vec4 encode_output_colour(vec3 display_colour, float alpha) {
    return vec4(under_pbr > 0.5 ? undo_tone_map(display_colour) : display_colour, alpha);
}

// A shadow multiplier that is applied before tone mapping must be smaller to look equally dark.
vec4 encode_shadow_multiplier(vec3 shade) {
    return vec4(under_pbr > 0.5 ? safe_pow(shade, vec3(1.95)) : shade, 1.0);
}

// Returns the texel of `source` that is nearest to `uv`, whatever the sampler's filter.
vec4 fetch_nearest(sampler2D source, vec2 uv) {
    return texelFetch(source, ivec2(clamp(uv, 0.0, 0.9999) * vec2(textureSize(source, 0))), 0);
}

float compute_box_distance(vec2 point, vec2 half_size, float radius) {
    vec2 corner = abs(point) - half_size + radius;
    return length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
}

// Returns the signed distance to a five-pointed star of radius 1 that points up.
float compute_star_distance(vec2 point) {
    float half_sector_angle = PI / 5.0;
    float angle = abs(mod(safe_atan(point.x, point.y) + half_sector_angle, 2.0 * half_sector_angle) - half_sector_angle);
    vec2 folded_point = length(point) * vec2(sin(angle), cos(angle));
    vec2 tip = vec2(0.0, 1.0), edge = 0.5 * vec2(sin(half_sector_angle), cos(half_sector_angle)) - tip;
    vec2 edge_offset = folded_point - tip - edge * clamp(dot(folded_point - tip, edge) / dot(edge, edge), 0.0, 1.0);
    return length(edge_offset) * sign(dot(folded_point - tip, vec2(-edge.y, edge.x)));
}

vec3 sample_sky_gradient(float screen_y) {
    vec3 colour = mix(DAYLIGHT_ZENITH, DAYLIGHT_MID_SKY, smoothstep(-0.05, 0.36, screen_y));
    return mix(colour, DAYLIGHT_HORIZON, smoothstep(0.22, 0.66, screen_y));
}

// Returns 0 until the lamps turn on, and 1 at dusk.
float get_lamp_intensity() { return smoothstep(0.0, 2.2, DAYLIGHT_LAMPS.r); }

// Returns the time-of-day tint for unlit materials.
vec3 get_evening_tint() { return mix(DAYLIGHT_LIT_CLOUD, DAYLIGHT_CLOUD_SHADE, 0.5); }

// Returns a treetop's displacement to the right at `x`. Gusts travel across the island from the left.
float compute_wind_offset(float x) {
    float gust = 0.65 + 0.35 * sin(TIME * 0.37 - x * 0.12);
    float breeze = gust * (0.105 * sin(TIME * 1.4 - x * 0.4) + 0.035 * sin(TIME * 3.1 - x * 0.9));
    return WIND_STRENGTH * breeze + 0.15 * CELEBRATION_INTENSITY * sin(TIME * 10.0 - x * 0.8);
}
