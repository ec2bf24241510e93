in vec2 point;
flat in vec2 wing_heights;
out vec4 colour;

// Returns the signed distance to a segment whose half width goes from `widths.x` at `start` to `widths.y` at `end`.
float compute_stroke_distance(vec2 position, vec2 start, vec2 end, vec2 widths) {
    float fraction = clamp(dot(position - start, end - start) / dot(end - start, end - start), 0.0, 1.0);
    return distance(position, mix(start, end, fraction)) - mix(widths.x, widths.y, fraction);
}

void main() {
    vec2 position = vec2(abs(point.x), point.y), wrist = vec2(0.42, wing_heights.x);
    float wing_distance = min(compute_stroke_distance(position, vec2(0.0), wrist, vec2(0.1, 0.11)),
        compute_stroke_distance(position, wrist, vec2(0.92, wing_heights.y), vec2(0.11, 0.02)));
    float signed_distance = min(wing_distance, compute_stroke_distance(position, vec2(0.0, 0.02), vec2(0.0, -0.14),
        vec2(0.14, 0.09)));
    vec3 feather_colour = mix(vec3(1.0), vec3(0.3, 0.34, 0.52), smoothstep(0.5, 0.7, position.x));
    feather_colour = mix(feather_colour, vec3(0.55, 0.6, 0.76),
        0.8 * smoothstep(-0.07, 0.0, signed_distance) * step(position.x, 0.6));
    feather_colour = mix(feather_colour, vec3(0.3, 0.24, 0.44), smoothstep(0.45, 0.9, TIME_OF_DAY));
    colour = vec4(feather_colour, clamp(0.5 - signed_distance / (length(dFdx(point)) + 1e-6), 0.0, 1.0));
}
