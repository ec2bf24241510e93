uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
noperspective out vec3 window_point;  // xy: window coordinates, from 0 to 1; z: a treetop's wind offset there

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    float wind_offset = p3d_ModelViewProjectionMatrix[0].x * compute_wind_offset(p3d_Vertex.x);
    window_point = vec3(gl_Position.xy, wind_offset) / gl_Position.w * 0.5 + vec3(0.5, 0.5, 0.0);
}
