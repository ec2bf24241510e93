// The bloom source pass on High quality: glow from flames, and light shafts between the trees.
uniform sampler2D scene;  // before tone mapping
in vec2 uv;
out vec4 colour;

const int SHAFT_SAMPLE_COUNT = 24;
const float BLOOM_THRESHOLD = 21.0;  // above sky and paper: slightly more than `undo_tone_map` returns for white

void main() {
    vec2 texel = 1.0 / vec2(textureSize(scene, 0));
    vec3 bloom = vec3(0.0);
    for (int tap = 0; tap < 4; ++tap) {
        vec3 radiance = texture(scene, uv + texel * vec2(tap % 2 * 2 - 1, tap / 2 * 2 - 1)).rgb;
        bloom += vec3(1.0, 0.55, 0.16) * smoothstep(BLOOM_THRESHOLD, 2.0 * BLOOM_THRESHOLD, radiance.r) / 4.0;
    }

    vec2 sun_uv = vec2(DAYLIGHT_SUN_SPOT.x / SKY_SPAN.x, 1.0 - DAYLIGHT_SUN_SPOT.y / SKY_SPAN.y);
    vec2 sun_offset = (uv - sun_uv) * SKY_SPAN;
    float jitter = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    float sun_visibility = 0.0;
    for (int index = 0; index < SHAFT_SAMPLE_COUNT; ++index) {
        vec2 sample_offset = sun_offset * min(0.2 / (length(sun_offset) + 1e-4), 1.0) * (float(index) + jitter)
            / float(SHAFT_SAMPLE_COUNT);
        vec2 sample_uv = sun_uv + sample_offset / SKY_SPAN;  // the afternoon sun is outside the window, which gives no light
        vec3 radiance = fetch_nearest(scene, sample_uv).rgb;
        sun_visibility += step(0.0, sample_uv.x) * smoothstep(0.8, 0.95, apply_tone_map(radiance).r) / float(SHAFT_SAMPLE_COUNT);
    }
    float angle = safe_atan(sun_offset.y, sun_offset.x);
    float rays = smoothstep(-0.2, 1.1, sin(angle * 17.0 + TIME * 0.13) + 0.6 * sin(angle * 29.0 - TIME * 0.21));
    float shafts = sun_visibility * (0.12 + 0.88 * rays) * (1.0 - smoothstep(0.0, 1.15, length(sun_offset)));
    colour = vec4(bloom, shafts);
}
