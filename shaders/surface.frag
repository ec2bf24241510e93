in vec4 surface;  // xyz: the world position at which to sample the shadow map; w: 1 minus the wind weight
out vec4 colour;

void main() {
    colour = surface;
}
