// One pass of a separable Gaussian blur of the bloom. The light shafts, in alpha, use a narrower kernel.
uniform sampler2D source;
uniform vec2 direction;
in vec2 uv;
out vec4 colour;

const float TAP_SPACING = 0.0065;  // in sky heights

void main() {
    vec4 sum = vec4(0.0), weight_sum = vec4(0.0);
    for (int tap = -8; tap <= 8; ++tap) {
        float squared_offset = float(tap * tap);
        vec4 weight = exp(-squared_offset / vec4(26.0, 26.0, 26.0, 2.0));
        sum += weight * texture(source, uv + direction * float(tap) * TAP_SPACING / SKY_SPAN);
        weight_sum += weight;
    }
    colour = sum / weight_sum;
}
