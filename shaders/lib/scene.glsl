// Reading the scene, `p.scene`.

#include "lib/math.glsl"

#define INSTANCE(index) AT(p.scene.instances, index)
#define GEOMETRY(index) AT(p.scene.geometries, index)
#define MATERIAL(index) AT(p.scene.materials, index)

// Subtracting the high parts first keeps precision far from the world's origin.
vec3 from_origin(vec3 high, vec3 low) {
    precise vec3 position = (high - p.scene.origin_high) + (low - p.scene.origin_low);
    return position;
}

// An instance's transform, to camera-relative world space.
struct Placement {
    mat3 basis;
    vec3 position;
};

Placement placement_of(InstanceData instance) {
    return Placement(instance.basis, from_origin(instance.position_high, instance.position_low));
}

// Every rasteriser transforms vertices by these two, so that all get the same bits.
vec3 to_world(Placement placement, vec3 local) {
    mat3 m = placement.basis;
    precise vec3 world = fma(m[0], local.xxx, fma(m[1], local.yyy, fma(m[2], local.zzz, placement.position)));
    return world;
}

vec4 to_clip(mat4 m, vec3 world) {
    precise vec4 clip = fma(m[0], world.xxxx, fma(m[1], world.yyyy, fma(m[2], world.zzzz, m[3])));
    return clip;
}

uint vertex_count(Cluster cluster) { return cluster.counts & 0xffu; }
uint triangle_count(Cluster cluster) { return cluster.counts >> 8u & 0xffu; }
uint level_of(Cluster cluster) { return cluster.counts >> 16u & 0xffu; }

// Indices into the cluster's vertices.
uvec3 triangle_corners(Read_uint corners, Cluster cluster, uint triangle) {
    uint byte = cluster.first_corner + 3u * triangle;
    uint shift = (byte & 3u) * 8u;
    uint bits = AT(corners, byte >> 2u) >> shift | (AT(corners, (byte >> 2u) + 1u) << 1u) << (31u - shift);
    return uvec3(bits, bits >> 8u, bits >> 16u) & 0xffu;
}

// Indices into the geometry's vertex arrays.
uvec3 triangle_vertices(GeometryData geometry, Cluster cluster, uint triangle) {
    uvec3 at = cluster.first_vertex + triangle_corners(geometry.cluster_corners, cluster, triangle);
    return uvec3(AT(geometry.cluster_vertices, at.x), AT(geometry.cluster_vertices, at.y), AT(geometry.cluster_vertices, at.z));
}
