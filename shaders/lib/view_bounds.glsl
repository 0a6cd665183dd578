// The first and last pixel of a view that anything reads.
ivec4 needed_pixels(CullView view) {
    ivec4 insets = ivec4(view.insets.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xffffu);
    return ivec4(insets.xy, ivec2(view.size) - 1 - insets.zw);
}

// Lines are drawn two pixels' widths nearer than they are, so that they show on the surfaces that they
// outline, even where those slope steeply.
float line_depth(CullView view, float depth) {
    mat4 rows = transpose(view.clip_from_world);
    float lift = 4.0 / (float(view.size.y) * length(rows[1].xyz));
    return depth + lift * ((view.flags & VIEW_ORTHOGRAPHIC) != 0u ? length(rows[2].xyz) : depth);
}
