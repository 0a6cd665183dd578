// One triangle of the scene, and perspective-correct interpolation across it.

#include "lib/scene.glsl"
#include "lib/work_item.glsl"

struct Triangle {
    InstanceData instance;
    GeometryData geometry;
    uvec3 vertices;
    // A column for each corner.
    mat3 local;
    mat3 world;
};

Triangle triangle_between(InstanceData instance, GeometryData geometry, uvec3 vertices) {
    Triangle triangle;
    triangle.instance = instance;
    triangle.geometry = geometry;
    triangle.vertices = vertices;
    Placement placement = placement_of(instance);
    [[unroll]] for (int corner = 0; corner < 3; corner++) {
        triangle.local[corner] = AT(geometry.positions, vertices[corner]);
        triangle.world[corner] = to_world(placement, triangle.local[corner]);
    }
    return triangle;
}

Triangle triangle_in(InstanceData instance, GeometryData geometry, uint cluster, uint index) {
    return triangle_between(instance, geometry, triangle_vertices(geometry, AT(geometry.clusters, cluster), index));
}

Triangle fetch_triangle(Work work, uint index) {
    InstanceData instance = INSTANCE(work.instance);
    return triangle_in(instance, GEOMETRY(instance.geometry), work.index, index);
}

mat3x4 clip_corners(Triangle triangle, mat4 clip_from_world) {
    mat3 world = triangle.world;
    return mat3x4(to_clip(clip_from_world, world[0]), to_clip(clip_from_world, world[1]), to_clip(clip_from_world, world[2]));
}

// The corners' weights at a pixel, and how they change to the next pixel right and down.
struct Weights {
    vec3 at;
    vec3 dx;
    vec3 dy;
};

// In homogeneous coordinates around the pixel, which holds for corners behind the camera too.
Weights weights_at(mat3x4 clip, ivec2 pixel, uvec2 size) {
    vec2 step = 2.0 / vec2(size);
    vec2 ndc = (vec2(pixel) + 0.5) * step - 1.0;
    vec3 w = vec3(clip[0].w, clip[1].w, clip[2].w);
    vec3 x = vec3(clip[0].x, clip[1].x, clip[2].x) - ndc.x * w;
    vec3 y = vec3(clip[0].y, clip[1].y, clip[2].y) - ndc.y * w;
    vec3 areas = cross(x, y);
    float total = areas.x + areas.y + areas.z;
    if (!(abs(total) > 1e-36)) return Weights(vec3(1.0 / 3.0), vec3(0.0), vec3(0.0));
    vec3 at = areas / total;
    vec3 dx = cross(y, w) * (step.x / total), dy = cross(w, x) * (step.y / total);
    Weights weights = Weights(at, dx - at * (dx.x + dx.y + dx.z), dy - at * (dy.x + dy.y + dy.z));
    // Snapping can put the centre of a covered pixel just outside the true triangle.
    weights.at = max(at, 0.0);
    weights.at /= weights.at.x + weights.at.y + weights.at.z;
    return weights;
}

// Lines are stored as (a, b, b), and points as (a, a, a).
Weights weights_on_line(mat3x4 clip, ivec2 pixel, uvec2 size) {
    vec2 ndc = (vec2(pixel) + 0.5) * 2.0 / vec2(size) - 1.0;
    vec2 from = (clip[0].xy - ndc * clip[0].w) * vec2(size), to = (clip[1].xy - ndc * clip[1].w) * vec2(size);
    float t = saturate(dot(from, from - to) / max(dot(from - to, from - to), 1e-30));
    return Weights(vec3(1.0 - t, t, 0.0), vec3(0.0), vec3(0.0));
}

vec2 vertex_uv(UvStream stream, uint vertex) {
    if (stream.is_packed != 0u) return stream.offset + stream.scale * unpackUnorm2x16(AT(stream.words, vertex));
    return uintBitsToFloat(uvec2(AT(stream.words, 2u * vertex), AT(stream.words, 2u * vertex + 1u)));
}

mat3x2 corner_uvs(UvStream stream, uvec3 vertices) {
    if (stream.words.count == 0u) return mat3x2(0.0);
    return mat3x2(vertex_uv(stream, vertices.x), vertex_uv(stream, vertices.y), vertex_uv(stream, vertices.z));
}

mat3x4 corner_colors(Triangle triangle) {
    mat3x4 colors = mat3x4(vec4(1.0), vec4(1.0), vec4(1.0));
    if (triangle.geometry.colors.count == 0u) return colors;
    [[unroll]] for (int corner = 0; corner < 3; corner++) {
        uvec2 bits = AT(triangle.geometry.colors, triangle.vertices[corner]);
        colors[corner] = vec4(unpackUnorm2x16(bits.x), unpackUnorm2x16(bits.y));
    }
    return colors;
}

// Columns: a texture coordinate, and its change to the next pixel right and down.
mat3x2 uv_with_gradients(mat3x2 corners, Weights weights) {
    // Differences keep their precision where coordinates are large.
    mat2 edges = mat2(corners[1] - corners[0], corners[2] - corners[0]);
    return mat3x2(corners[0] + edges * weights.at.yz, edges * weights.dx.yz, edges * weights.dy.yz);
}
