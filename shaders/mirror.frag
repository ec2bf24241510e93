// The reflection in the bubble's far wall: a small, inverted image of the dice and the island, warped along the rim.
uniform sampler2D scene;   // before tone mapping
uniform vec2 window_size;  // in pixels; `scene` may be smaller
uniform vec4 tear;         // see bubble.frag
in vec3 to_eye;
in vec3 normal;
in vec3 sphere_point;
out vec4 colour;

void main() {
    vec3 n = safe_normalize(normal), v = safe_normalize(to_eye);
    vec3 right = safe_normalize(cross(vec3(0.0, 0.0, 1.0), v));
    vec2 disc_point = vec2(dot(n, right), dot(n, cross(v, right)));
    // The bubble's radius in pixels, from the screen-space derivative of `sphere_point`.
    float radius = 1.0 / (length(dFdx(sphere_point) - v * dot(dFdx(sphere_point), v)) + 1e-6);
    float centre_distance = length(disc_point);
    vec2 centre = gl_FragCoord.xy - disc_point * radius;
    vec2 sample_position = centre - disc_point / (centre_distance + 1e-4) * radius * (1.0 - centre_distance) * 2.1;
    vec3 reflection = apply_tone_map(texture(scene, sample_position / window_size).rgb);
    float ring_mask = smoothstep(0.64, 0.72, centre_distance) * (1.0 - smoothstep(0.9, 0.97, centre_distance));
    // The reflection is additive, so it never hides a die. The output has premultiplied alpha, as in bubble.frag.
    vec3 background = apply_tone_map(texture(scene, gl_FragCoord.xy / window_size).rgb);
    colour = vec4(max(reflection - background, 0.0) * 0.9 * ring_mask * max(1.0 - 4.0 * tear.w, 0.0), 0.0);
}
