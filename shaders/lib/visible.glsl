// What the camera sees at a pixel, from `p.visibility`.

#include "lib/eye.glsl"
#include "lib/material.glsl"
#include "lib/visibility.glsl"

uint64_t visibility_at(ivec2 pixel) { return AT(p.visibility.pixels, pixel_index(p.eye.size, pixel)); }

Work work_of(uint id) { return unpack_work(AT(p.visibility.clusters, slot_of(id))); }

// The lists of visible clusters alternate between compute and hardware.
bool drawn_by_hardware(uint id) { return (slot_of(id) / p.visibility.list_capacity & 1u) != 0u; }

struct Hit {
    Triangle triangle;
    Weights weights;
    MaterialData material;
    Attributes point;
};

Hit hit_at(ivec2 pixel, uint id) {
    Hit hit;
    Work work = work_of(id);
    InstanceData instance;
    GeometryData geometry;
    LOAD_BY(work.instance, instance = INSTANCE(same); geometry = GEOMETRY(instance.geometry); hit.material = MATERIAL(instance.material));
    hit.triangle = triangle_in(instance, geometry, work.index, triangle_of(id));
    mat3x4 clip = clip_corners(hit.triangle, p.eye.clip_from_world);
    if ((hit.triangle.geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) == 0u) hit.weights = weights_at(clip, pixel, p.eye.size);
    else hit.weights = weights_on_line(clip, pixel, p.eye.size);
    hit.point = interpolate(hit.triangle, hit.weights, hit.material, towards_eye(hit.triangle.world * hit.weights.at));
    return hit;
}
