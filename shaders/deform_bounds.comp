// Gives each posed geometry its own hierarchy and record. Clusters are fitted to their posed vertices and
// lose their cones. Everything above them takes the box of the whole, so the whole has one level of detail.

#include "lib/deform_jobs.glsl"

Cluster fitted(Cluster cluster, DeformJob job, GeometryData rest) {
    vec3 low = vec3(HUGE), high = vec3(-HUGE);
    for (uint vertex = 0u; vertex < (cluster.counts & 0xffu); vertex++) {
        vec3 position = AT(p.positions, job.first_position + AT(rest.cluster_vertices, cluster.first_vertex + vertex));
        low = min(low, position);
        high = max(high, position);
    }
    cluster.bounds = Bounds(0.5 * (low + high), 0.5 * (high - low));
    cluster.counts &= 0xffffffu;
    cluster.cone = 127u << 24u;
    return cluster;
}

// An error keeps its meaning at both ends: none, and nothing coarser.
float stretched(float error, DeformJob job) { return error == 0.0 || error > HUGE ? error : clamp(error * job.stretch, 1e-30, HUGE); }

LodError around_whole(float error, DeformJob job) { return LodError(job.bounds.center, length(job.bounds.half_size), stretched(error, job)); }

void main() {
    DeformJob job = AT(p.jobs, job_of_group(1u));
    uint index = index_in_job(job, 1u);
    GeometryData rest = AT(p.geometries, job.geometry);
    if (index < job.clusters.count) AT(p.clusters, job.first_cluster + index) = fitted(AT(rest.clusters, index), job, rest);
    if (index < job.groups.count + job.bundles.count) {
        Branch branch = index < job.groups.count ? AT(rest.groups, index) : AT(rest.bundles, index - job.groups.count);
        branch.bounds = job.bounds;
        branch.parent = around_whole(branch.parent.error, job);
        branch.least_error = stretched(branch.least_error, job);
        AT(p.branches, job.first_branch + index) = branch;
    }
    if (index < job.levels.count) {
        Level level = AT(rest.levels, index);
        level.most_error = stretched(level.most_error, job);
        level.least_error = stretched(level.least_error, job);
        AT(p.levels, job.first_level + index) = level;
    }
    if (index > 0u) return;
    GeometryData posed = rest;
    // A posture can turn a closed surface inside out.
    posed.flags &= ~GEOMETRY_CLOSED;
    posed.positions = job.positions;
    posed.previous_positions = job.previous_positions;
    posed.normals = job.normals;
    posed.tangents = job.tangents;
    posed.clusters = job.clusters;
    posed.groups = job.groups;
    posed.bundles = job.bundles;
    posed.levels = job.levels;
    posed.lod_sphere = around_whole(0.0, job);
    AT(p.geometries, job.record) = posed;
}
