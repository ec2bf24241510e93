// A particle's trajectory is a function of its random numbers and the burst's age, so Python updates no positions.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform float age;      // from 0 to 1
uniform vec4 motion;    // start radius, travel distance, fall distance, size
uniform vec4 field;     // xy: the spawn area's half size; zw: drift
uniform vec4 palette[4];
uniform float flutter;
uniform float shape;    // see particle.frag
in vec4 p3d_Vertex;     // a corner of the particle's quad
in vec4 instance_data;            // four random numbers
out vec2 point;
out vec4 tint;

void main() {
    float particle_age = min(age / (0.6 + 0.4 * instance_data.w), 1.0), travel_fraction = 1.0 - safe_pow(1.0 - particle_age, 3.0);
    vec2 direction = vec2(cos(instance_data.x * 2.0 * PI), sin(instance_data.x * 2.0 * PI));
    float speed = shape == 3.0 ? 1.0 - 0.6 * instance_data.y * instance_data.y * instance_data.y : 0.25 + 0.75 * instance_data.y;
    vec2 centre = direction * (motion.x * (1.0 - 0.5 * instance_data.z * instance_data.z) + motion.y * travel_fraction * speed);
    centre += field.xy * (fract(instance_data.zw * 37.0) * 2.0 - 1.0) + field.zw * travel_fraction * (0.3 + instance_data.z);
    centre += vec2(flutter * motion.w * 2.0 * sin(particle_age * 14.0 + instance_data.z * 40.0), -motion.z * particle_age * particle_age);

    float size = motion.w * (0.45 + 0.55 * fract(instance_data.y * 13.0)) * (1.0 - smoothstep(0.65, 1.0, particle_age));
    float angle = instance_data.z * 20.0 + particle_age * (instance_data.y - 0.5) * (4.0 + 22.0 * flutter);
    vec2 corner = p3d_Vertex.xz * vec2(1.0, mix(1.0, cos(particle_age * 30.0 + instance_data.x * 50.0), flutter));
    if (shape == 3.0) {  // a spark is stretched along its direction of travel
        angle = instance_data.x * 2.0 * PI;
        corner *= vec2(1.2 - 0.6 * travel_fraction, 0.24);
    }
    corner = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner * size * smoothstep(0.0, 0.04, particle_age);
    point = p3d_Vertex.xz;
    tint = palette[int(fract(instance_data.x * 29.0) * 3.999)];
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(centre.x + corner.x, 0.0, centre.y + corner.y, 1.0);
}
