// Writes a hardware fragment with the same atomic as the compute rasteriser.

#include "lib/fragment_data.glsl"

#if MESH_PIPELINE
layout(location = 0) perprimitiveEXT flat in uvec2 data;
#else
layout(location = 0) flat in uvec2 data;
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (CUTOUTS != 0 && (data.y & FRAGMENT_HAS_HOLES) != 0u) {
        Work work = unpack_work(AT(p.visible, slot_of(data.x)));
        if (is_cut_out(cutout_of(work, triangle_of(data.x)), pixel, AT(p.views, work.view).size)) return;
    }
    write_fragment(unpack_corner(data.y), pixel, gl_FragCoord.z, data.y & 127u, data.x);
}
