// The bubble's faint shadow, a cue to its height. It uses multiplicative blending.
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    float centre_distance = length(uv * 2.0 - 1.0);
    vec3 shade = mix(vec3(1.0), vec3(0.79, 0.88, 0.95), (1.0 - smoothstep(0.25, 1.0, centre_distance)) * tint.a);
    colour = encode_shadow_multiplier(shade);
}
