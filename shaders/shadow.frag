// A die's soft shadow on the plane beneath it, computed analytically from the cube. It uses multiplicative blending.
uniform vec3 toward_sun;  // in the die's model space
uniform vec2 strength;    // x: of the cast shadow; y: of the contact shadow
in vec3 point;
in vec2 quad_point;
out vec4 colour;

// Projected along the sunlight, a cube is a hexagon: the intersection of three strips, one for each edge direction.
float compute_strip_coverage(vec3 edge, float penumbra) {
    vec3 strip_normal = safe_normalize(cross(toward_sun, edge) + 1e-5);
    float half_width = dot(abs(strip_normal), vec3(0.37)) + 0.13;
    return 1.0 - smoothstep(-penumbra, penumbra, abs(dot(point, strip_normal)) - half_width);
}

void main() {
    float penumbra = 0.04 + 0.075 * max(dot(-point, toward_sun), 0.0);
    float shadow = compute_strip_coverage(vec3(1, 0, 0), penumbra) * compute_strip_coverage(vec3(0, 1, 0), penumbra)
        * compute_strip_coverage(vec3(0, 0, 1), penumbra);
    float contact = 1.0 - smoothstep(0.0, 0.45, length(max(abs(point) - 0.37, 0.0)) - 0.13);
    float fade = 1.0 - smoothstep(0.85, 1.0, max(abs(quad_point.x), abs(quad_point.y)));
    vec3 shade = mix(vec3(1.0), vec3(0.55, 0.64, 0.86), shadow * strength.x * fade);
    shade *= 1.0 - 0.42 * contact * contact * strength.y * fade;
    colour = encode_shadow_multiplier(shade);
}
