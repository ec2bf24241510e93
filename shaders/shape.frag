// UI shapes as signed distance fields. Kind 0 is a rounded box, and 1 to 6 are a die's pips. STAR draws stars instead.
in vec4 tint;
in vec2 point;
flat in vec2 half_size;
flat in vec4 shape_style;
out vec4 colour;

float compute_pip_distance(vec2 position, float face) {
    float pip_spacing = 0.5;
    float min_distance = mod(face, 2.0) > 0.5 ? length(position) : 9.0;
    if (face > 1.5) min_distance = min(min_distance, length(position * sign(position.x + position.y + 1e-4) - pip_spacing));
    if (face > 3.5) min_distance = min(min_distance, length(abs(position) - pip_spacing));
    if (face > 5.5) min_distance = min(min_distance, length(abs(position) - vec2(pip_spacing, 0.0)));
    return min_distance - (face < 1.5 ? 0.28 : 0.2);
}

void main() {
#ifdef STAR
    float radius = max(half_size.x - shape_style.x, 1e-4);
    float distance = compute_star_distance(point / radius) * radius - shape_style.x;
#else
    float distance = shape_style.w > 0.5 ? compute_pip_distance(point / max(half_size.x, 1e-4), shape_style.w)
        * half_size.x : compute_box_distance(point, half_size, shape_style.x);
#endif
    if (shape_style.y > 0.0) distance = abs(distance + shape_style.y * 0.5) - shape_style.y * 0.5;
    float edge_width = 0.7 * length(dFdx(point)) + shape_style.z + 1e-6;
    colour = vec4(tint.rgb, tint.a * (1.0 - smoothstep(-edge_width, edge_width, distance)));
}
