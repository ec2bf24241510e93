uniform sampler2D p3d_Texture0;  // in display space
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    colour = texture(p3d_Texture0, uv) * tint;
}
