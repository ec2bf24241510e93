// Birds that orbit in single file over the far side of the island, alternately flapping and gliding.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 instance_data;  // relative to the leader: lag in radians, height offset; then size, and a random number
out vec2 point;
flat out vec2 wing_heights;  // of the wrists and of the tips

const vec2 ORBIT_CENTRE = vec2(-0.4, 6.0);
const vec2 ORBIT_RADII = vec2(8.6, 0.55);

void main() {
    float orbit_angle = TIME * 0.2 - instance_data.x - 1.2;
    float proximity = -sin(orbit_angle);
    vec2 centre = ORBIT_CENTRE + ORBIT_RADII * vec2(cos(orbit_angle), -proximity)
        + vec2(0.0, instance_data.y + 0.15 * sin(TIME * 0.9 + instance_data.w * 20.0));
    centre.y += 0.6 * CELEBRATION_INTENSITY * sin(TIME * 3.0 + instance_data.w * 9.0);
    float flap_phase = TIME * 9.0 + instance_data.w * 30.0;
    float flap_weight = max(smoothstep(-0.3, 0.3, sin(TIME * 0.8 + instance_data.w * 12.0)), CELEBRATION_INTENSITY);
    wing_heights = mix(vec2(0.24, 0.1), vec2(0.14 + 0.22 * sin(flap_phase), 0.08 + 0.5 * sin(flap_phase - 0.9)), flap_weight);
    point = p3d_Vertex.xz * vec2(1.0, 0.75);
    float bank_angle = -0.3 * proximity + 0.12 * sin(TIME * 0.7 + instance_data.w * 7.0);
    vec2 corner = mat2(cos(bank_angle), sin(bank_angle), -sin(bank_angle), cos(bank_angle)) * point * instance_data.z
        * (0.8 + 0.2 * proximity);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(centre + corner, 0.0, 1.0).xzyw;
}
