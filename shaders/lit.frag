// Approximates simplepbr for the dice and furniture in afternoon light, without its cube map and post-processing pass.
// DETAIL adds normal and roughness maps, and antialiases a rounded object's silhouette without multisampling.
uniform struct { float roughness; } p3d_Material;
uniform sampler2D p3d_TextureModulate;
#ifdef DETAIL
uniform sampler2D p3d_TextureNormal;
uniform sampler2D p3d_TextureSelector;
#include "edge_coverage.glsl"
#endif
in vec3 to_eye;
in vec3 normal;
in vec3 tangent;
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    vec3 n = safe_normalize(normal), v = safe_normalize(to_eye);
    float mip_bias = 2.2 * (1.0 - smoothstep(0.17, 0.36, dot(n, v)));  // otherwise pips at grazing angles become black dashes
    vec3 albedo = tint.rgb * texture(p3d_TextureModulate, uv, mip_bias).rgb;
    float roughness = p3d_Material.roughness, alpha = tint.a;
#ifdef DETAIL
    alpha *= compute_edge_coverage(max(dot(n, v), 0.0));
    vec3 unit_tangent = safe_normalize(tangent);
    vec2 bump = texture(p3d_TextureNormal, uv).xy * 2.0 - 1.0;
    n = safe_normalize(unit_tangent * bump.x + cross(n, unit_tangent) * bump.y + n * safe_sqrt(1.0 - dot(bump, bump)));
    roughness *= texture(p3d_TextureSelector, uv).g;
#endif
    float n_dot_l = max(dot(n, SUN_DIRECTION), 0.0), n_dot_v = abs(dot(n, v));
    float n_dot_h = max(dot(n, safe_normalize(SUN_DIRECTION + v)), 0.0);
    float alpha_squared = roughness * roughness * roughness * roughness;
    float ggx_denominator = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    float specular = 0.04 * alpha_squared / (ggx_denominator * ggx_denominator + 1e-12) * 0.5
        / mix(2.0 * n_dot_l * n_dot_v + 1e-3, n_dot_l + n_dot_v + 1e-3, roughness);
    vec3 ambient = mix(BOUNCE, SKY, n.z * 0.5 + 0.5);
    vec3 light = 0.96 * albedo * (SUN * n_dot_l + ambient) + SUN * n_dot_l * specular + ambient * mix(0.045, 0.017, roughness);
    colour = vec4(apply_tone_map(light), alpha);
}
