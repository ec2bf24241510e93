uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec4 p3d_ColorScale;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Tangent;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
out vec3 to_eye;
out vec3 normal;
out vec3 tangent;
out vec4 tint;
out vec2 uv;
out vec3 local_point;  // this and `local_to_eye` are in model space
out vec3 local_to_eye;

void main() {
    to_eye = CAMERA_POSITION - (p3d_ModelMatrix * p3d_Vertex).xyz;
    local_point = p3d_Vertex.xyz;
    local_to_eye = to_eye * mat3(p3d_ModelMatrix);
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    tangent = mat3(p3d_ModelMatrix) * p3d_Tangent.xyz;
    tint = p3d_Color * p3d_ColorScale;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
