// Chimney smoke particles, which rise, grow, drift with the wind and fade out.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 instance_data;  // xy: the chimney's position; z: the particle's phase, from 0 to 1; w: a random number
out vec2 point;
flat out vec4 tint;
flat out float softness;

const float LIFETIME_S = 6.5;

void main() {
    float age = fract(TIME / LIFETIME_S + instance_data.z);
    float curl = sin(age * 7.0 - TIME * 0.6) * 0.2 + (instance_data.w - 0.5) * 0.4;
    vec2 centre = instance_data.xy + vec2(1.5 * age * age + curl * age, 2.4 * age - 0.4 * age * age);
    float radius = (0.13 + 0.42 * age) * (0.8 + 0.4 * instance_data.w) * (1.0 + 0.5 * CELEBRATION_INTENSITY);
    point = p3d_Vertex.xz;
    vec3 smoke_colour = mix(vec3(1.0), DAYLIGHT_LIT_CLOUD * 0.3 + 0.66, TIME_OF_DAY) * (0.93 + 0.07 * instance_data.w);
    tint = vec4(smoke_colour, 0.85 * smoothstep(0.0, 0.05, age) * (1.0 - smoothstep(0.3, 1.0, age)));
    softness = 0.25 + 0.3 * age;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(centre + point * radius, 0.0, 1.0).xzyw;
}
