// Antialiases a rounded object's silhouette without multisampling.
uniform vec4 box;  // a rounded box's half size and radius, or 0 for any other shape
in vec3 local_point;
in vec3 local_to_eye;

// Returns the distance outside the box's unrounded core along `direction`, which is perpendicular to the view vector.
float compute_core_distance(vec3 direction) {
    vec3 axis = safe_normalize(direction + 1e-6);
    return abs(dot(local_point, axis)) - dot(abs(axis), box.xyz - box.w);
}

float compute_edge_coverage(float n_dot_v) {
    // Near the silhouette of a curved surface, (n·v)² is proportional to the distance from it.
    if (box.w == 0.0) return min(n_dot_v / (1.6 * fwidth(n_dot_v) + 1e-4), 1.0);
    vec3 v = safe_normalize(local_to_eye), core_offset = local_point - clamp(local_point, box.w - box.xyz, box.xyz - box.w);
    float edge_distance = max(compute_core_distance(cross(v, vec3(1, 0, 0))),
        max(compute_core_distance(cross(v, vec3(0, 1, 0))), compute_core_distance(cross(v, vec3(0, 0, 1)))));
    float core_distance = max(edge_distance, compute_core_distance(core_offset - v * dot(core_offset, v)));
    return clamp((box.w - core_distance) / (1.1 * length(cross(dFdx(local_point), v)) + 1e-6), 0.0, 1.0);
}
