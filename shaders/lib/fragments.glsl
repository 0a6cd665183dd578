// Where a compute rasteriser's thread sends the pixels that its triangle covers.

#include "lib/raster.glsl"

struct Brush {
    ivec3 corner;
    uvec2 size;
    uint tie;
    uint id;
    bool has_holes;
    Cutout cutout;
    bool has_even_tint;
    uvec4 tint;
};

Brush brush_for(Drawn drawn, uint id) {
    Brush brush;
    brush.corner = ivec3(drawn.view.corner, drawn.view.layer);
    brush.size = drawn.view.size;
    brush.tie = drawn.tie;
    brush.id = id;
    brush.has_holes = drawn.has_holes;
    if (brush.has_holes) brush.cutout = cutout_of(drawn.work, triangle_of(id));
#if INTO_TINT
    brush.has_even_tint = has_even_tint(drawn.work);
    if (brush.has_even_tint) brush.tint = tint_at(id, ivec2(0));
#endif
    return brush;
}

void paint(Brush brush, ivec2 pixel, float depth) {
#if INTO_TINT
    if (brush.has_even_tint) {
        add_tint(ivec3(pixel, brush.corner.z), depth, brush.tint);
        return;
    }
#endif
    if (CUTOUTS != 0 && brush.has_holes && is_cut_out(brush.cutout, pixel, brush.size)) return;
    write_fragment(brush.corner, pixel, depth, brush.tie, brush.id);
}

// The top-left rule, for a triangle of positive area: a pixel centre exactly on any other edge is
// outside. `step_x` and `step_y` are how the three edge functions change from pixel to pixel.
ivec3 fill_bias(ivec3 step_x, ivec3 step_y) {
    return -ivec3(lessThanEqual(2 * sign(step_x) + sign(step_y), ivec3(0)));
}
