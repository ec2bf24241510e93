// A lamp's halo. It flickers at dusk, and flashes in colours during a celebration at any time of day.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 instance_data;  // xy: the lamp's position; z: its size; w: a random number
out vec2 point;
flat out vec4 tint;
flat out float softness;

void main() {
    float flicker = 0.9 + 0.06 * sin(TIME * 5.0 + instance_data.w * 40.0) + 0.04 * sin(TIME * 8.3 + instance_data.w * 90.0);
    float flash = CELEBRATION_INTENSITY * (0.6 + 0.4 * sin(TIME * 9.0 - instance_data.x * 0.7));
    float strength = min(0.6 * get_lamp_intensity() * flicker + 1.3 * flash, 1.0);
    vec3 celebration_colour = 0.72 + 0.28 * cos(2.0 * PI * (instance_data.w + TIME * 0.4 + vec3(0.0, 0.33, 0.67)));
    point = p3d_Vertex.xz;
    tint = vec4(mix(vec3(1.0, 0.82, 0.42), celebration_colour, smoothstep(0.6, 0.9, CELEBRATION_INTENSITY)), strength);
    softness = 1.0;
    float radius = strength > 0.01 ? instance_data.z * (0.85 + 0.5 * flash) : 0.0;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(instance_data.xy + point * radius, 0.0, 1.0).xzyw;
}
