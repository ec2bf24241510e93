// Replaces simplepbr's final pass: the same tone mapping, with an opaque output. BLOOM composites the bloom on top.
uniform sampler2D scene;
#ifdef BLOOM
uniform sampler2D glow;  // rgb: bloom from flames; alpha: light shafts
#endif
in vec2 uv;
out vec4 colour;

void main() {
    vec3 display_colour = apply_tone_map(texture(scene, uv).rgb);
#ifdef BLOOM
    vec4 bloom = texture(glow, uv);
    vec3 added_light = 1.0 - exp(-7.0 * bloom.rgb) + DAYLIGHT_SUN_HALO * vec3(1.0, 0.92, 0.7) * bloom.a * 0.62;
    display_colour += (1.0 - display_colour) * min(added_light, 1.0);
#endif
    colour = vec4(display_colour, 1.0);
}
