uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform float time;
uniform float wobble;
uniform vec3 stretch;    // along the drag velocity
uniform vec4 ripples[4]; // xyz: a die's impact direction times its strength; w: the impact's age
in vec4 p3d_Vertex;
out vec3 to_eye;
out vec3 normal;
out vec3 sphere_point;
out float ripple_height;

float compute_ripple(vec3 direction) {
    float sum = 0.0;
    for (int i = 0; i < 4; ++i) {
        float amplitude = length(ripples[i].xyz), age = ripples[i].w;
        float wavefront_offset = distance(direction, ripples[i].xyz / max(amplitude, 1e-4)) - age * 3.2;
        sum += amplitude * cos(wavefront_offset * 11.0) * exp(-wavefront_offset * wavefront_offset * 9.0 - age * 5.0);
    }
    return sum;
}

vec3 displace_vertex(vec3 direction) {
    float slow_wave = sin(direction.x * 2.3 + time * 1.7) * sin(direction.z * 2.1 - time * 1.3);
    float fast_wave = sin(direction.x * 3.1 + time * 13.0) * sin(direction.z * 2.7 + time * 11.0);
    vec3 point = direction * (1.0 + 0.016 * slow_wave + 0.045 * wobble * fast_wave + 0.04 * compute_ripple(direction));
    float stretch_length = length(stretch);
    return point * (1.0 - 0.18 * stretch_length) + stretch * dot(point, stretch) / max(stretch_length, 1e-4);
}

void main() {
    sphere_point = safe_normalize(p3d_Vertex.xyz);
    vec3 tangent_step = safe_normalize(cross(sphere_point, vec3(0.013, 1.0, 0.017))) * 0.03,
        bitangent_step = cross(sphere_point, tangent_step);
    vec3 point = displace_vertex(sphere_point);
    normal = cross(displace_vertex(safe_normalize(sphere_point + tangent_step)) - point,
        displace_vertex(safe_normalize(sphere_point + bitangent_step)) - point);
    normal = safe_normalize(normal);
    ripple_height = compute_ripple(sphere_point);
    to_eye = CAMERA_POSITION - (p3d_ModelMatrix * vec4(point, 1.0)).xyz;
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(point, 1.0);
}
