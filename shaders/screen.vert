// A fullscreen quad from -1 to 1, at the far plane.
in vec4 p3d_Vertex;
out vec2 uv;

void main() {
    uv = p3d_Vertex.xz * 0.5 + 0.5;
    gl_Position = vec4(p3d_Vertex.xz, 0.99999, 1.0);
}
