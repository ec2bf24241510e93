// Bends the trees in a cached texture by sampling it slightly upwind. Other pixels don't move.
noperspective in vec3 window_point;  // see sway.vert

float fetch_alpha(sampler2D source, float x) { return fetch_nearest(source, vec2(x, window_point.y)).a; }

// Returns the texture coordinates to sample. The alpha channel of `stiffness` is 1 minus the pixel's wind weight.
vec2 compute_warped_point(sampler2D stiffness) {
    // Samples slightly beyond both ends of the displacement, so that a tree's antialiased edge moves as far as the tree does.
    float margin = sign(window_point.z) * 1.5 / float(textureSize(stiffness, 0).x);
    float wind_weight = 1.0 - min(fetch_alpha(stiffness, window_point.x),
        min(fetch_alpha(stiffness, window_point.x + margin), fetch_alpha(stiffness, window_point.x - window_point.z - margin)));
    return vec2(window_point.x - window_point.z * wind_weight, window_point.y);
}
