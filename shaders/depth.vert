// For depth-only geometry: shadow casters and invisible occluders. Trees bend as in land.vert.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
in vec4 baked;  // x is 0 in a model without this attribute

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * (p3d_Vertex + vec4(baked.x * compute_wind_offset(p3d_Vertex.x), 0.0, 0.0, 0.0));
}
