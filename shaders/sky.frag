uniform sampler2D p3d_Texture0;  // three cloud bands; grey: sunlight, alpha: coverage
in vec2 uv;
out vec4 colour;

// Blends cloud band number `band` over `background`. `top` and `height` are in sky heights.
vec3 blend_cloud_band(vec3 background, vec2 sky_point, float band, float top, float height, float drift, vec3 shade,
    float opacity) {
    vec2 band_uv = vec2((sky_point.x + TIME * drift) / (height * 6.0) + band * 0.37,
        clamp((sky_point.y - top) / height, 0.004, 0.996));
    vec4 cloud_sample = texture(p3d_Texture0, vec2(band_uv.x, 1.0 - (band + band_uv.y) / 3.0));
    vec3 lit_colour = DAYLIGHT_LIT_CLOUD;
    vec3 shaded_colour = shade * DAYLIGHT_CLOUD_SHADE;
    if (band == 0.0) {  // the highest clouds stay pale, because dark text is drawn over them
        lit_colour = mix(lit_colour, vec3(1.0, 0.85, 0.78), 0.6 * TIME_OF_DAY);
        shaded_colour = shade * mix(vec3(1.0), vec3(0.95, 0.76, 0.86), TIME_OF_DAY);
    }
    return mix(background, mix(shaded_colour, lit_colour, smoothstep(0.35, 0.9, cloud_sample.r)), cloud_sample.a * opacity);
}

float compute_starlight(vec2 sky_point) {
    vec2 cell = floor(sky_point * 15.0);
    vec3 cell_hash = fract(sin(vec3(dot(cell, vec2(12.99, 78.23)), dot(cell, vec2(39.35, 11.14)),
        dot(cell, vec2(7.3, 53.7)))) * 437.585);
    float star_distance = length(sky_point * 15.0 - cell - 0.15 - 0.7 * cell_hash.xy);
    float twinkle = 0.8 + 0.2 * sin(TIME * 2.0 + cell_hash.x * 40.0);
    return (1.0 - smoothstep(0.008, 0.02 + 0.03 * cell_hash.z, star_distance)) * twinkle
        * (1.0 - smoothstep(0.08, 0.3, sky_point.y));
}

void main() {
    vec2 window_uv = TILE.xy + uv * TILE.zw;
    vec2 sky_point = vec2(window_uv.x, 1.0 - window_uv.y) * SKY_SPAN;
    float sun_distance = length(sky_point - DAYLIGHT_SUN_SPOT.xy);
    vec3 sky = mix(sample_sky_gradient(sky_point.y), vec3(1.0), compute_starlight(sky_point) * smoothstep(0.7, 1.0, TIME_OF_DAY));
    sky = mix(sky, DAYLIGHT_SUN_HALO, 0.95 * exp(-sun_distance * sun_distance * 6.0));
    sky = mix(sky, vec3(1.0, 0.985, 0.92), exp(-sun_distance * sun_distance * 60.0) * (1.0 - 0.55 * TIME_OF_DAY));
    sky = blend_cloud_band(sky, sky_point + vec2(1.13, 0.0), 0.0, -0.09, 0.36, 0.003, vec3(0.8, 0.83, 0.95), 0.9);
    sky = blend_cloud_band(sky, sky_point + vec2(0.3, 0.0), 0.0, 0.06, 0.3, 0.0015, vec3(0.87, 0.85, 0.93), 0.7);
    sky = mix(sky, vec3(1.0, 0.96, 0.8), (1.0 - smoothstep(-0.003, 0.004, sun_distance - DAYLIGHT_SUN_SPOT.z)) * TIME_OF_DAY);
    sky = blend_cloud_band(sky, sky_point, 1.0, 0.5, 0.3, 0.002, vec3(0.94, 0.78, 0.78), 0.8);
    sky = blend_cloud_band(sky, sky_point, 1.0, 0.6, 0.44, -0.003, vec3(0.85, 0.72, 0.8), 0.9);
    sky = blend_cloud_band(sky, sky_point, 2.0, 0.72, 0.46, 0.006, vec3(0.72, 0.66, 0.83), 0.95);
    if (sky_point.y > 1.0) {  // only a portrait window extends this far down
        sky = blend_cloud_band(sky, sky_point + vec2(1.0, 0.0), 2.0, 1.0, 0.5, -0.005, vec3(0.68, 0.63, 0.82), 0.9);
        sky = blend_cloud_band(sky, sky_point + vec2(2.3, 0.0), 2.0, 1.27, 0.6, 0.008, vec3(0.64, 0.6, 0.81), 0.9);
    }
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    colour = encode_output_colour(sky + dither / 255.0, 1.0);
}
