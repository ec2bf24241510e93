uniform sampler2D p3d_Texture0;
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    colour = encode_output_colour(texture(p3d_Texture0, uv).rgb, tint.a);
}
