// A soap film. The output has premultiplied alpha, because the film adds more light than it blocks.
uniform float time;
uniform float glow;  // the hover highlight's strength
uniform vec4 tear;   // xyz: the burst's origin; w: the hole's growth, from 0 to 1
in vec3 to_eye;
in vec3 normal;
in vec3 sphere_point;
in float ripple_height;
out vec4 colour;

void main() {
    vec3 n = safe_normalize(normal), v = safe_normalize(to_eye);
    float n_dot_v = max(dot(n, v), 0.0);
    float edge_coverage = min(n_dot_v / (2.4 * fwidth(n_dot_v) + 1e-4), 1.0);
    float grazing = 1.0 - n_dot_v;

    // Thin-film interference, per wavelength. The thickness swirls, and is greatest at the bottom.
    vec3 swirled_point = sphere_point + 0.32 * sin(sphere_point.zxy * 3.4 + time * vec3(0.5, 0.37, 0.43));
    swirled_point += 0.17 * sin(swirled_point.yzx * 6.1 - time * 0.55);
    float thickness_nm = 480.0 - 170.0 * swirled_point.z + 70.0 * sin(swirled_point.x * 3.0 + time * 0.3) + 150.0 * ripple_height;
    float optical_path_nm = 2.66 * thickness_nm * safe_sqrt(0.435 + 0.565 * n_dot_v * n_dot_v);
    vec3 film_colour = 0.5 - 0.5 * cos(2.0 * PI * optical_path_nm / vec3(640.0, 540.0, 455.0));
    film_colour = mix(film_colour, vec3(1.0), 0.24);

    float film_opacity = 0.045 + 0.05 * glow + (0.95 + 0.3 * glow) * safe_pow(grazing, 1.7) + 0.3 * abs(ripple_height);
    float rim = smoothstep(0.62, 0.88, grazing);
    vec3 reflected = reflect(-v, n);
    float sun_cosine = dot(reflected, safe_normalize(vec3(-0.73, 0.2, 0.66))),
        back_light_cosine = dot(reflected, safe_normalize(vec3(0.66, 0.2, -0.72)));
    float specular = 0.72 * smoothstep(0.955, 0.978, sun_cosine) + 0.2 * smoothstep(0.72, 1.0, sun_cosine)
        + 0.5 * smoothstep(0.93, 0.985, back_light_cosine);

    float alpha = min(film_opacity * 0.8, 0.85);
    vec4 premultiplied = vec4(film_colour * alpha * 1.15, alpha);
    premultiplied = mix(premultiplied, vec4(1.0), min(0.85 * rim + specular, 1.0));

    float hole_distance = distance(sphere_point, tear.xyz) + 0.1 * sin(swirled_point.x * 9.0 + swirled_point.z * 7.0)
        - (tear.w * 2.5 - 0.4);
    premultiplied = mix(vec4(0.9), premultiplied, smoothstep(0.0, 0.16, hole_distance)) * smoothstep(-0.03, 0.0, hole_distance);
    colour = premultiplied * edge_coverage;
}
