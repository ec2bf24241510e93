// Replaces simplepbr's function of this name, which samples the shadow map once and so gives hard edges.
float shadow_caster_contrib(sampler2DShadow shadow_map, vec4 position) {
    vec3 shadow_position = position.xyz / position.w - vec3(0.0, 0.0, global_shadow_bias);
    float visibility_sum = 0.0;
    for (int tap = 0; tap < 12; ++tap) {
        float angle = 2.39996 * float(tap), radius = 0.003 * sqrt((float(tap) + 0.5) / 12.0);
        visibility_sum += texture(shadow_map, shadow_position + vec3(radius * cos(angle), radius * sin(angle), 0.0));
    }
    return mix(0.5, 1.0, visibility_sum / 12.0);  // a die in shadow must stay legible
}
