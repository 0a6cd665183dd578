// How far out of focus a pixel is, from `p.focus` and `p.eye`.

#include "lib/exposed.glsl"
#include "lib/eye.glsl"

// The radius of the circle of confusion in full-size pixels: negative in front of the focus.
float confusion_px(ivec2 pixel) {
    float distance_m = tweaks.dof.focus_distance;
    if (distance_m <= 0.0) distance_m = metres_from_depth(load(p.focus.depth, ivec2(p.focus.depth.size / 2)).r);
    float here_m = metres_from_depth(load_clamped(p.focus.depth, pixel).r);
    float at_infinity = p.focus.spread_px_m / max(distance_m - p.focus.focal_length_m, p.focus.focal_length_m);
    return clamp(at_infinity * (1.0 - distance_m / max(here_m, 1e-9)), -p.focus.largest_px, p.focus.largest_px);
}

// How far a pixel has left the sharp image for a blurred field.
float blurred_share(float radius_px) {
    return smoothstep(0.5, 2.0, radius_px);
}
