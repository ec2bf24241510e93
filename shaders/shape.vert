uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec4 p3d_ColorScale;
in vec4 p3d_Vertex;
in vec4 p3d_Color;
in vec4 place;  // xy: the offset from the shape's centre; zw: its half size
in vec4 style;  // corner radius, line width (0 fills), blur, kind
out vec4 tint;
out vec2 point;
flat out vec2 half_size;
flat out vec4 shape_style;

void main() {
    tint = p3d_Color * p3d_ColorScale;
    point = place.xy;
    half_size = place.zw;
    shape_style = style;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
