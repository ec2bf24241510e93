// Copies a texture. OPAQUE forces alpha to 1, since some compositors would otherwise make the window translucent.
uniform sampler2D p3d_Texture0;
in vec2 uv;
out vec4 colour;

void main() {
#ifdef OPAQUE
    colour = vec4(texture(p3d_Texture0, uv).rgb, 1.0);
#else
    colour = texture(p3d_Texture0, uv);
#endif
}
