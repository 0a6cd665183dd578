// One stage of culling: it tests each item in its list, and hands the children of those that pass to
// later stages. The early phase tests occlusion against the last frame, and defers what fails; the
// late phase tests that against what the early phase drew.

#include "lib/box_tests.glsl"
#include "lib/queue.glsl"
#include "lib/scene.glsl"
#include "lib/sidedness.glsl"
#include "lib/work_item.glsl"

// Keeps pruning on the safe side of the clusters' own test, whatever the rounding.
const float LOD_SLACK = 1.001;

struct Children {
    // Which of `p.children`.
    uint queue;
    uint first;
    uint count;
};

Work work;
CullView view;
Children children;
// How many instances or triangles the outcome stands for.
uint weight;

// The error, in an instance's own units, that shows as the LOD threshold at a distance.
float tolerable_error(float distance_m, float scale) {
    precise float error = view.error_per_m * ((view.flags & VIEW_ORTHOGRAPHIC) != 0u ? 1.0 : max(distance_m, view.near_m)) / scale;
    return error;
}

float distance_to(Placement placement, vec3 local) {
    precise vec3 offset = to_world(placement, local) - view.eye;
    precise float squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
    return sqrt(squared);
}

// Two clusters that ask about one group must get one answer, or the surface would crack.
bool is_too_coarse(LodError lod, Placement placement, float scale, float slack) {
    precise float distance_m = distance_to(placement, lod.center) - lod.radius * scale;
    precise float error = lod.error * slack;
    return error > min(tolerable_error(distance_m, scale), HUGE);
}

Box world_box(Bounds bounds, float radius_share, Placement placement, float scale) {
    mat3 m = placement.basis;
    vec3 half_size = bounds.half_size + (abs(bounds.center) + bounds.half_size) * 2e-7;
    return Box(to_world(placement, bounds.center), mat3(m[0] * half_size.x, m[1] * half_size.y, m[2] * half_size.z), radius_share * length(half_size) * scale);
}

uint test_box(Box box, out float size_px) {
    // Lines are a pixel wide, and drawn a little in front of where they are.
    bool has_lines = p.has_lines && (view.flags & VIEW_SHADOW) == 0u;
    float margin_px = has_lines ? 1.5 : 0.02;
    Footprint now = project(box, view.clip_from_world, view, margin_px);
    if (has_lines) now.nearest = line_depth(view, now.nearest);
    size_px = now.size_px;
    vec3 gap = abs(box.center - view.eye) - abs(box.axes[0]) - abs(box.axes[1]) - abs(box.axes[2]);
    bool out_of_reach = view.reach_m > 0.0 && length(max(gap, 0.0)) > view.reach_m;
    if ((now.outside || out_of_reach) && tweaks.culling.frustum) return OUTCOME_FRUSTUM;
    if (!p.occlusion) return OUTCOME_VISIBLE;
    ivec3 corner = ivec3(view.corner, view.layer);
#if LATE
    return is_occluded(p.hiz, now, corner, STAGE == STAGE_CLUSTERS) ? OUTCOME_OCCLUDED : OUTCOME_VISIBLE;
#else
    if ((view.flags & VIEW_HAS_HISTORY) == 0u) return OUTCOME_VISIBLE;
    Footprint before = project(box, view.previous_clip_from_world, view, margin_px);
    if (has_lines) before.nearest = line_depth(view, before.nearest);
    // What has just come into view has no history either way, and is most likely hidden.
    bool entering = before.outside && !now.outside;
    return entering || is_occluded(p.hiz, before, corner, STAGE == STAGE_CLUSTERS) ? OUTCOME_OCCLUDED : OUTCOME_VISIBLE;
#endif
}

// The sun has a tint for what is see-through; other lights draw it dithered, with the rest.
uint wanted_instances() {
    if ((view.flags & VIEW_SHADOW) == 0u) return p.blended ? INSTANCE_BLENDS : INSTANCE_SEEN;
    return p.blended ? INSTANCE_TINTS : (view.flags & VIEW_ORTHOGRAPHIC) != 0u ? INSTANCE_CASTS : INSTANCE_CASTS | INSTANCE_TINTS;
}

uint test_cull_box(CullBox box) {
    if ((box.shown_to & wanted_instances()) == 0u) return OUTCOME_HIDDEN;
    vec3 h = box.half_size;
    float size_px;
    return test_box(Box(from_origin(box.center, vec3(0.0)), mat3(h.x, 0.0, 0.0, 0.0, h.y, 0.0, 0.0, 0.0, h.z), 0.0), size_px);
}

uint test_batch() {
    CullBox box = AT(p.scene.batch_boxes, work.index);
    children = Children(0u, work.index * BATCH_INSTANCES, box.content);
    weight = box.content;
    return test_cull_box(box);
}

// Passes on the levels that the instance's range of distances may need, at the finest grain at which
// they are few.
uint test_instance() {
    CullBox box = AT(p.scene.instance_boxes, work.index);
    uint outcome = test_cull_box(box);
    if (outcome != OUTCOME_VISIBLE) return outcome;

    work.instance = box.content;
    InstanceData instance = INSTANCE(box.content);
    GeometryData geometry = GEOMETRY(instance.geometry);
    if ((view.flags & VIEW_SHADOW) != 0u && (geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) != 0u) return OUTCOME_HIDDEN;
    float distance_m = distance_to(placement_of(instance), geometry.lod_sphere.center);
    float radius_m = geometry.lod_sphere.radius * instance.scale;
    float least = min(tolerable_error(distance_m - radius_m, instance.scale) / LOD_SLACK, HUGE);
    float most = tolerable_error(distance_m + radius_m, instance.scale) * LOD_SLACK;
    uvec3 first = uvec3(0u), end = uvec3(0u);
    for (uint index = 0u; index < geometry.levels.count; index++) {
        Level level = AT(geometry.levels, index);
        if (level.most_error <= least) break;
        end = uvec3(level.bundle_end, level.group_end, level.cluster_end);
        if (level.least_error > most) first = end;
    }
    uvec3 count = end - first;
    if (count.z <= MOST_DIRECT_CLUSTERS) children = Children(2u, first.z, count.z);
    else if (count.y <= MOST_DIRECT_GROUPS) children = Children(1u, first.y, count.y);
    else children = Children(0u, first.x, count.x);
    return OUTCOME_VISIBLE;
}

uint test_branch() {
    InstanceData instance = INSTANCE(work.instance);
    Read_Branch branches = STAGE == STAGE_BUNDLES ? GEOMETRY(instance.geometry).bundles : GEOMETRY(instance.geometry).groups;
    Branch branch = AT(branches, work.index);
    Placement placement = placement_of(instance);
    float farthest_m = distance_to(placement, branch.bounds.center) + length(branch.bounds.half_size) * instance.scale;
    if (!is_too_coarse(branch.parent, placement, instance.scale, LOD_SLACK)) return OUTCOME_LOD;
    if (branch.least_error > tolerable_error(farthest_m, instance.scale) * LOD_SLACK) return OUTCOME_LOD;
    children = Children(0u, branch.first_child, branch.child_count);
    float size_px;
    return test_box(world_box(branch.bounds, 0.0, placement, instance.scale), size_px);
}

// In the instance's own space, where any transform leaves the cone a cone.
bool faces_away(Cluster cluster, Placement placement) {
    vec4 cone = unpackSnorm4x8(cluster.cone);
    mat3 m = placement.basis;
    mat3 inverse_transpose = cofactors(m) / determinant(m);
    if ((view.flags & VIEW_ORTHOGRAPHIC) != 0u) return cone.w < 1.0 && dot(normalize(view.eye * inverse_transpose), cone.xyz) > cone.w;
    vec3 offset = (to_world(placement, cluster.bounds.center) - view.eye) * inverse_transpose;
    return cone.w < 1.0 && dot(offset, cone.xyz) > cone.w * length(offset) + length(cluster.bounds.half_size);
}

uint test_cluster() {
    InstanceData instance;
    GeometryData geometry;
    LOAD_BY(work.instance, instance = INSTANCE(same); geometry = GEOMETRY(instance.geometry));
    Cluster cluster = AT(geometry.clusters, work.index);
    Placement placement = placement_of(instance);
    if (!is_too_coarse(AT(geometry.groups, cluster.group).parent, placement, instance.scale, 1.0)) return OUTCOME_LOD;
    if (cluster.refined != NO_GROUP && is_too_coarse(AT(geometry.groups, cluster.refined).parent, placement, instance.scale, 1.0)) {
        return OUTCOME_LOD;
    }
    bool is_surface = (geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) == 0u;
    bool both_sides = draws_back_faces(view.flags, geometry.flags, MATERIAL(instance.material));
    if (tweaks.culling.cone && is_surface && !both_sides && faces_away(cluster, placement)) return OUTCOME_CONE;

    float size_px;
    uint outcome = test_box(world_box(cluster.bounds, 1.0 - float(cluster.counts >> 24u) / 256.0, placement, instance.scale), size_px);
    weight = triangle_count(cluster);
    float edge_px = size_px * inversesqrt(float(weight) * 0.5 + 0.5);
    bool hardware = is_surface && p.hardware_above_px < HUGE && (edge_px > p.hardware_above_px || size_px > LARGEST_SHARED_PX);
    children = Children(uint(hardware), work.index, hardware && both_sides && p.one_side_a_draw ? 2u : 1u);
    return outcome;
}

// explain.comp runs the tests above by themselves.
#ifndef ONLY_TESTS

void hand_on(Queue queue, uint count) {
    uint place = reserve(queue, count);
    for (uint child = 0u; child < count; child++) {
        Work next = work;
        next.index = children.first + (STAGE == STAGE_CLUSTERS ? 0u : child);
        next.reversed = STAGE == STAGE_CLUSTERS && child == 1u;
        put(queue, place + child, pack_work(next));
    }
}

void tally(uint counter, uint amount) {
    uint total = subgroupAdd(amount);
    if (total > 0u && subgroupElect()) atomicAdd(AT(p.tally, counter), total);
}

void main() {
    uint index = thread_index();
    if (STAGE == STAGE_BATCHES && LATE == 0) {
        uint batches = p.scene.batch_boxes.count;
        if (index >= batches * p.views.count) return;
        work = Work(0u, index % batches, index / batches, false);
    } else {
        if (index >= min(AT(p.source.header, 0).wanted, p.source.items.count)) return;
        work = unpack_work(AT(p.source.items, index));
    }
    LOAD_BY(work.view, view = AT(p.views, same));
    if (view.size.x == 0u) return;
    Work tested = work;
    children = Children(0u, 0u, 0u);
    weight = 1u;

    uint outcome;
    if (STAGE == STAGE_BATCHES) outcome = test_batch();
    else if (STAGE == STAGE_INSTANCES) outcome = test_instance();
    else if (STAGE == STAGE_CLUSTERS) outcome = test_cluster();
    else outcome = test_branch();

    uint count = outcome == OUTCOME_VISIBLE ? children.count : 0u;
    hand_on(p.children[0], children.queue == 0u ? count : 0u);
    if (STAGE == STAGE_INSTANCES || STAGE == STAGE_CLUSTERS) hand_on(p.children[1], children.queue == 1u ? count : 0u);
    if (STAGE == STAGE_INSTANCES) hand_on(p.children[2], children.queue == 2u ? count : 0u);
    if (LATE == 0) {
        uint place = reserve(p.deferred, uint(outcome == OUTCOME_OCCLUDED));
        if (outcome == OUTCOME_OCCLUDED) put(p.deferred, place, pack_work(tested));
    }

    [[unroll]] for (uint kind = 0u; kind < OUTCOMES; kind++) {
        tally(kind, outcome != kind ? 0u : STAGE == STAGE_BATCHES ? weight : 1u);
    }
    if (STAGE == STAGE_CLUSTERS) {
        tally(TALLY_TRIANGLES, count > 0u ? weight : 0u);
        tally(TALLY_HARDWARE, count > 0u ? children.queue : 0u);
    }
}

#endif
