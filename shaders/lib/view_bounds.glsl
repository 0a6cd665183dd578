// The first and last pixel of a view that anything reads.
ivec4 needed_pixels(CullView view) {
    ivec4 insets = ivec4(view.insets.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xffffu);
    return ivec4(insets.xy, ivec2(view.size) - 1 - insets.zw);
}
