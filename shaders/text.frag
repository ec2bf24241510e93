uniform sampler2D p3d_Texture0;  // a distance field, 0.5 at the glyph's outline
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    // Outside its bounds the font texture samples as opaque, which would draw a line beside glyphs at its edge.
    vec2 half_texel = 0.5 / vec2(textureSize(p3d_Texture0, 0));
    float field = texture(p3d_Texture0, clamp(uv, half_texel, 1.0 - half_texel)).a;
    float field_per_pixel = length(vec2(dFdx(field), dFdy(field)));
    colour = vec4(tint.rgb, tint.a * clamp((field - 0.5) / (1.1 * field_per_pixel + 1e-3) + 0.5, 0.0, 1.0));
}
