// For the static layer's surface texture, which relight.frag reads. Trees are upright in it.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 baked;  // x is 0 in a model without this attribute
out vec4 surface;

void main() {
    vec4 biased_point = p3d_Vertex + vec4(p3d_Normal * 0.09, 0.0);  // a normal offset prevents shadow acne
    surface = vec4((p3d_ModelMatrix * biased_point).xyz, 1.0 - baked.x);
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
