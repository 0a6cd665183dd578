// Fills one tile of a large triangle with a workgroup, which steps over it as a block of pixels.

#include "lib/fragments.glsl"

void main() {
    if (group_index() >= min(AT(p.tiles.header, 0).wanted, p.tiles.items.count)) return;
    uvec2 tile = AT(p.tiles.items, group_index());
    LargeTriangle triangle = AT(p.triangles, tile.x);
    ivec2 first = ivec2(tile.y & 0xffffu, tile.y >> 16u);
    ivec2 extent = min(ivec2(triangle.last & 0xffffu, triangle.last >> 16u) - first, int(TILE_PX) - 1);

    ivec2 start = first * PIXEL + PIXEL / 2;
    ivec3 x = ivec3(triangle.a.x, triangle.b.x, triangle.c.x) - start.x, y = ivec3(triangle.a.y, triangle.b.y, triangle.c.y) - start.y;
    i64vec3 edges = i64vec3(x.yzx) * i64vec3(y.zxy) - i64vec3(y.yzx) * i64vec3(x.zxy);
    ivec3 step_x = y.yzx - y.zxy, step_y = x.zxy - x.yzx;
    // No step across a tile can change the sign of a value this large, so 32 bits do from here on.
    ivec3 origin = ivec3(clamp(edges + i64vec3(fill_bias(step_x, step_y)) >> SUBPIXEL_BITS, i64vec3(-(1l << 30)), i64vec3(1l << 30)));
    ivec3 most = origin + max(step_x, 0) * extent.x + max(step_y, 0) * extent.y;
    if ((most.x | most.y | most.z) < 0) return;

    // Weighing all three corners keeps the precision of far depths in a triangle that also comes near.
    float area = float(edges.x + edges.y + edges.z);
    vec3 z = triangle.depths;
    float depth = dot(vec3(edges) / area, z);
    vec2 rise = (z.yz - z.x) * (float(PIXEL) / area);
    vec2 slope = vec2(dot(vec2(step_x.yz), rise), dot(vec2(step_y.yz), rise));
    float farthest = min3(z), nearest = max3(z);

    Brush brush = brush_for(drawn_in(slot_of(triangle.id)), triangle.id);
    brush.corner = unpack_corner(triangle.corner);
    ivec2 block = ivec2(gl_WorkGroupSize.xy);
    for (int py = int(gl_LocalInvocationID.y); py <= extent.y; py += block.y) {
        ivec3 row = origin + step_y * py;
        for (int px = int(gl_LocalInvocationID.x); px <= extent.x; px += block.x) {
            ivec3 at = row + step_x * px;
            if ((at.x | at.y | at.z) >= 0) paint(brush, first + ivec2(px, py), clamp(depth + dot(slope, vec2(px, py)), farthest, nearest));
        }
    }
}
