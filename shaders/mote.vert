// Ambient particles around the lawn: falling petals, leaves or snow, or seeds that become fireflies at dusk.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 motion;  // fall speed, drift amplitude, size, and tumble amount (negative for a firefly)
uniform vec4 palette[4];
uniform vec2 lawn;    // the lawn's half size in the image plane
in vec4 p3d_Vertex;
in vec4 instance_data;          // four random numbers
out vec2 point;
flat out vec4 tint;
flat out float softness;

const vec2 FIELD_ORIGIN = vec2(-10.6, -5.6);
const vec2 FIELD_SIZE = vec2(21.2, 12.8);

void main() {
    float speed = 0.6 + 0.8 * instance_data.z;
    vec2 field_uv = fract(instance_data.xy + TIME * speed * vec2(0.35, -1.0) * motion.x / FIELD_SIZE);
    vec2 centre = FIELD_ORIGIN + field_uv * FIELD_SIZE;
    centre += motion.y * vec2(sin(TIME * speed + instance_data.w * 30.0), 0.4 * sin(TIME * speed * 1.7 + instance_data.z * 50.0));
    vec2 edge_distance = min(field_uv, 1.0 - field_uv) * FIELD_SIZE;
    float opacity = smoothstep(0.0, 1.2, min(edge_distance.x, edge_distance.y)) * smoothstep(1.0, 1.15, length(centre / lawn));

    point = p3d_Vertex.xz;
    tint = palette[int(instance_data.w * 3.999)];
    softness = 0.45;
    float size = motion.z * (0.6 + 0.4 * instance_data.z);
    if (motion.w < 0.0) {
        float firefly_weight = get_lamp_intensity();
        tint.rgb = mix(tint.rgb, vec3(1.0, 0.98, 0.55), firefly_weight);
        opacity *= mix(0.8, smoothstep(-0.6, 0.4, sin(TIME * 1.6 * speed + instance_data.x * 60.0)), firefly_weight);
        size *= 1.0 + 2.0 * firefly_weight;
        softness = 0.45 + 0.3 * firefly_weight;
    } else {
        tint.rgb *= mix(vec3(1.0), get_evening_tint(), 0.5);
    }
    tint.a *= opacity;
    float tumble = max(motion.w, 0.0), angle = tumble * TIME * speed * 1.5 + instance_data.x * 20.0;
    vec2 corner = point * vec2(1.0, 1.0 - tumble * (0.5 + 0.2 * sin(TIME * 4.0 * speed + instance_data.y * 40.0)));
    corner = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner * (opacity > 0.0 ? size : 0.0);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(centre + corner, 0.0, 1.0).xzyw;
}
