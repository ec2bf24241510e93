// Diffuse surfaces lit by the time of day, with the shadows and lamplight baked by tools/art/bake.py.
// LIVE_SHADOWS leaves the sun's shadows to relight.frag, which mixes two renders, with a `sun_visibility` of 0 and of 1.
// OUTLINED antialiases a rounded object's silhouette without multisampling. HAZE blends a distant object into the sky.
uniform sampler2D p3d_Texture0;  // the turf's colour map; white on other surfaces
uniform sampler2D p3d_Texture1;  // the turf's light map; white on other surfaces
in vec3 normal;
in vec4 material;
in vec4 baked_factors;
in vec2 uv;
out vec4 colour;

const vec3 SHADOW_TRANSMITTANCE = vec3(0.16, 0.25, 0.42);  // of sunlight, so that shadows are cool and never black
const vec3 CLOUD_LIGHT_DIRECTION = vec3(-0.77, -0.62, -0.15);  // this fill light shades the underside
const vec3 FLAME_RADIANCE = vec3(60.0, 1.9, 0.2);  // brighter than anything else, so that glow.frag detects it

#ifdef OUTLINED
in vec3 to_eye;
#endif
#ifdef HAZE
uniform vec2 haze;  // x: the amount; y: the vertical position in the sky gradient
#endif
#ifdef LIVE_SHADOWS
uniform float sun_visibility;
in vec3 world_point;
#endif

void main() {
    vec3 n = safe_normalize(normal);
    vec3 texture_colour = texture(p3d_Texture0, uv).rgb;
    vec3 albedo = material.rgb * texture_colour * texture_colour;
    vec3 light_visibility = clamp(baked_factors.yzw, 0.0, 1.0) * texture(p3d_Texture1, uv).rgb;
    float sky_visibility = light_visibility.y;
#ifdef LIVE_SHADOWS
    // This sun is low and slightly behind the island, which gives a warm rim light and deep shadows.
    vec3 toward_sun = safe_normalize(DAYLIGHT_TOWARD_SUN);
    float sun_diffuse = max(dot(n, toward_sun), 0.0) * mix(1.0, SUN_DIRECTION.z / toward_sun.z, max(n.z, 0.0));
    float rim = 1.0 - clamp(dot(n, safe_normalize(CAMERA_POSITION - world_point)), 0.0, 1.0);
    vec3 rim_light = vec3(1.45, 1.2, 0.9) * (1.0 + 3.0 * rim * rim * rim * min(baked_factors.x * 4.0, 1.0));
    vec3 sun = sun_visibility * sun_diffuse * rim_light + SHADOW_TRANSMITTANCE * 0.75 * max(dot(n, SUN_DIRECTION), 0.0);
#else
    vec3 sun = mix(SHADOW_TRANSMITTANCE, vec3(1.0), light_visibility.x) * max(dot(n, SUN_DIRECTION), 0.0);
#endif
    vec3 direct = DAYLIGHT_SUN * sun * (0.35 + 0.65 * sky_visibility);
    vec3 ambient = mix(DAYLIGHT_BOUNCE, DAYLIGHT_SKY, n.z * 0.5 + 0.5);
    vec3 cloud_light = DAYLIGHT_SUN * 0.5 * max(dot(n, CLOUD_LIGHT_DIRECTION), 0.0) * clamp(0.5 - n.z, 0.0, 1.0);
    vec3 indirect = (ambient * 1.35 + cloud_light) * (0.12 + 0.88 * sky_visibility * safe_sqrt(sky_visibility));
    vec3 lamplight = DAYLIGHT_LAMPS * light_visibility.z * light_visibility.z;
    vec3 sheen = 0.017 * ambient + 0.0035 * direct;
    vec3 light = albedo * (0.93 * (direct + indirect) + lamplight) + sheen;
    light += FLAME_RADIANCE * clamp(material.a, 0.0, 1.0) * get_lamp_intensity()
        * vec3(get_lamp_intensity() * get_lamp_intensity(), 1.0, 1.0);

    // In the static layer's cache, alpha is the wind mask that sway.frag reads.
    float alpha = under_pbr > 0.5 ? 1.0 : 1.0 - baked_factors.x;
#ifdef OUTLINED
    float n_dot_v = max(dot(n, safe_normalize(to_eye)), 0.0);
    alpha = clamp((n_dot_v - 0.06) / (1.3 * fwidth(n_dot_v) + 1e-4), 0.0, 1.0);
#endif
#ifdef HAZE
    colour = encode_output_colour(mix(apply_tone_map(light), sample_sky_gradient(haze.y) * vec3(0.97, 0.96, 1.02), haze.x), 1.0);
#else
    colour = vec4(under_pbr > 0.5 ? light : apply_tone_map(light), alpha);
#endif
}
