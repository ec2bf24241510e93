in vec2 uv;  // x: across the waterfall; y: down it. Multisampling can extrapolate them below 0
out vec4 colour;

void main() {
    float flow_x = uv.x, flow_y = max(uv.y, 0.0), flow_phase = safe_sqrt(flow_y) * 9.0 - TIME * 2.6;
    float strands = sin(flow_x * 21.0 + sin(flow_x * 8.0) * 2.0 + 0.6 * sin(flow_phase * 0.9));
    float foam = smoothstep(0.1, 0.9, strands * 0.55 + 0.6 * sin(flow_phase * 1.7 + sin(flow_x * 17.0) * 3.0) + flow_y * 1.1);
    vec3 water = mix(vec3(0.47, 0.77, 0.87), vec3(0.86, 0.92, 0.93), foam * smoothstep(0.0, 0.03, flow_y));
    float edge_distance = min(flow_x, 1.0 - flow_x)
        - 0.04 * (1.0 + sin(flow_phase * 1.3 + flow_x * 5.0)) * smoothstep(0.0, 0.2, flow_y);
    float fade = 1.0 - smoothstep(0.3, 0.92, flow_y + 0.12 * strands * flow_y);
    float opacity = 0.94 * smoothstep(0.0, 0.05 + 0.25 * flow_y, edge_distance) * fade * smoothstep(0.0, 0.004, flow_y);
    // Blending before tone mapping needs a higher opacity, or the bright clouds would wash out the water.
    colour = encode_output_colour(water * mix(vec3(1.0), get_evening_tint(), 0.7),
        under_pbr > 0.5 ? 1.0 - safe_pow(1.0 - opacity, 2.5) : opacity);
}
