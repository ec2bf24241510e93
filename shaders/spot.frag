// A round sprite: a smoke particle, a snowflake, a leaf or a lamp's halo.
in vec2 point;
flat in vec4 tint;
flat in float softness;  // from 0 for a sharp edge to 1 for a glow
out vec4 colour;

void main() {
    float coverage = clamp((1.0 - length(point)) / softness, 0.0, 1.0);
    colour = vec4(tint.rgb, tint.a * coverage * mix(1.0, coverage, softness));
}
