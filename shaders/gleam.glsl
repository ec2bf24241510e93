// Injected into simplepbr's shader: a highlight streak that periodically sweeps across the screen. It is limited to the
// roughness range of a die's body and of brass, so that the glossier pips stay legible.
vec3 compute_gleam(vec3 view_position, float roughness) {
    vec2 image_point = view_position.xy / -view_position.z * 60.0;
    float streak_offset = image_point.x + 0.55 * image_point.y - (mod(TIME * 5.0 + 16.0, 32.0) - 20.0);
    float streak = (1.0 - smoothstep(0.2, 0.5, abs(streak_offset)))
        + 0.6 * (1.0 - smoothstep(0.05, 0.14, abs(streak_offset + 0.75)));
    return vec3(0.42, 0.38, 0.3) * WIND_STRENGTH * streak * smoothstep(0.33, 0.39, roughness) * (1.0 - smoothstep(0.5, 0.6, roughness));
}
