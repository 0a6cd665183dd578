// The indirect rasteriser, for cards without mesh shaders: an instance for each cluster, whose vertices
// are pulled. Hardware culls back faces, so a double-sided cluster is listed twice, once reversed.

#include "lib/fragment_data.glsl"

layout(location = 0) flat out uvec2 data;

void main() {
    uint slot = p.first_slot + uint(gl_InstanceIndex);
    uint triangle = uint(gl_VertexIndex) / 3u, corner = uint(gl_VertexIndex) % 3u;
    Drawn drawn = drawn_in(slot);
    data = fragment_data(drawn, triangle_id(slot, triangle));
#if VIEWPORTS
    gl_ViewportIndex = int(drawn.view.viewport);
#endif
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
    if (triangle < triangle_count(drawn.cluster)) {
        uvec3 corners = triangle_corners(drawn.geometry.cluster_corners, drawn.cluster, triangle);
        if (drawn.mirrored != drawn.work.reversed) corners = corners.xzy;
        vec4 clip = clip_vertex(drawn, corners[corner]);
        gl_Position = presnapped(clip, snap(clip, drawn.view.size), drawn.view.size);
    }
}
