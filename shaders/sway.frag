// The trees in Low quality's cache of the static layer.
#include "wind_warp.glsl"
uniform sampler2D p3d_Texture0;
out vec4 colour;

void main() {
    colour = vec4(texture(p3d_Texture0, compute_warped_point(p3d_Texture0)).rgb, 1.0);
}
