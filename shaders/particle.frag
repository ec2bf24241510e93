uniform float shape;  // 0: droplet, 1: confetti, 2: star, 3: spark
in vec2 point;
in vec4 tint;
out vec4 colour;

void main() {
    float distance = shape == 1.0 ? compute_box_distance(point, vec2(0.8, 0.5), 0.1)
        : shape == 2.0 ? compute_star_distance(point / 0.8) - 0.1 : length(point) - 0.8;
    float gleam = shape == 0.0 ? 1.0 - smoothstep(0.1, 0.5, length(point - 0.25))
        : shape == 3.0 ? smoothstep(0.2, 0.9, point.x) : 0.0;
    colour = vec4(mix(tint.rgb, vec3(1.0), gleam), tint.a * clamp(0.5 - distance / (fwidth(distance) + 1e-6), 0.0, 1.0));
}
