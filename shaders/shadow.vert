uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 to_die;
in vec4 p3d_Vertex;
out vec3 point;  // in the die's model space
out vec2 quad_point;

void main() {
    point = (to_die * p3d_Vertex).xyz;
    quad_point = p3d_Vertex.xz;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
