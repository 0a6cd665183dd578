// Runs culling's tests on one instance and on each of its clusters, and counts their outcomes.

#define ONLY_TESTS

#include "cull.comp"
#include "lib/eye.glsl"

void note_occlusion() {
    AT(p.tested, 0).mip = uint(last_occlusion.mip) + 1u;
    AT(p.tested, 0).nearest_m = metres_from_depth(last_occlusion.nearest);
    AT(p.tested, 0).occluder_m = metres_from_depth(last_occlusion.farthest);
}

void main() {
    uint index = thread_index();
    view = AT(p.views, 0);
    if (!p.of_clusters) {
        if (index >= p.scene.instances.count || AT(p.scene.instance_boxes, index).content != p.instance) return;
        work = Work(0u, index, 0u, false);
        uint outcome = test_instance();
        AT(p.tested, 0).outcome = outcome;
        if (outcome == OUTCOME_OCCLUDED) note_occlusion();
        return;
    }
    if (AT(p.tested, 0).outcome != OUTCOME_VISIBLE) return;
    for (; index < GEOMETRY(INSTANCE(p.instance).geometry).clusters.count; index += CLUSTER_THREADS) {
        work = Work(p.instance, index, 0u, false);
        uint outcome = test_cluster();
        if (atomicAdd(AT(p.tested, 0).clusters[outcome], 1u) == 0u && outcome == OUTCOME_OCCLUDED) note_occlusion();
    }
}
