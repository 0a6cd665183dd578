// Morphs and then skins the vertices of every geometry whose posture changed.

#include "lib/deform_jobs.glsl"
#include "lib/math.glsl"

// The weighted sum of the matrices of a vertex's joints.
mat4x3 skin_matrix(DeformJob job, uint vertex) {
    mat4x3 sum = mat4x3(0.0);
    float total = 0.0;
    for (uint set = vertex; set < job.influences.count; set += job.positions.count) {
        uvec4 bits = AT(job.influences, set);
        uvec4 joints = min(bits.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xffffu, job.joint_count - 1u);
        vec4 weights = vec4(unpackUnorm2x16(bits.z), unpackUnorm2x16(bits.w));
        [[unroll]] for (int index = 0; index < 4; index++) {
            if (weights[index] == 0.0) continue;
            Joint joint = AT(p.joints, job.first_joint + joints[index]);
            sum += mat4x3(joint.basis[0], joint.basis[1], joint.basis[2], joint.position) * weights[index];
            total += weights[index];
        }
    }
    return total > 0.0 ? sum / total : mat4x3(1.0);
}

uint packed_direction(vec3 direction) { return packSnorm2x16(octahedral(normalize_or(direction, vec3(0.0, 0.0, 1.0)))); }

void main() {
    DeformJob job = AT(p.jobs, job_of_group(0u));
    uint vertex = index_in_job(job, 0u);
    if (vertex >= job.positions.count) return;
    GeometryData rest = AT(p.geometries, job.geometry);
    bool has_normal = job.normals.count > 0u, has_tangent = job.tangents.count > 0u;
    uint tangent_bits = has_tangent ? AT(rest.tangents, vertex) : 0u;
    vec3 position = AT(rest.positions, vertex), tangent = from_octahedral(unpackSnorm2x16(tangent_bits));
    vec3 normal = from_octahedral(unpackSnorm2x16(has_normal ? AT(rest.normals, vertex) : 0u));

    for (uint index = 0u; index < job.morph_count; index++) {
        Morph morph = AT(p.morphs, job.first_morph + index);
        if (morph.positions.count > 0u) position += AT(morph.positions, vertex) * morph.weight;
        if (morph.normals.count > 0u) normal += AT(morph.normals, vertex) * morph.weight;
        if (morph.tangents.count > 0u) tangent += AT(morph.tangents, vertex) * morph.weight;
    }
    if (job.joint_count > 0u) {
        mat4x3 skin = skin_matrix(job, vertex);
        mat3 basis = mat3(skin) / job.stretch;
        float mirror = determinant(basis) < 0.0 ? -1.0 : 1.0;
        position = skin * vec4(position, 1.0);
        normal = cofactors(basis) * normal * mirror;
        tangent = basis * tangent;
        tangent_bits ^= uint(mirror < 0.0);
    }

    uint place = job.first_position + vertex;
    AT(p.positions, place + job.positions.count) = job.is_new != 0u ? position : AT(p.positions, place);
    AT(p.positions, place) = position;
    if (has_normal) AT(p.directions, job.first_direction + vertex) = packed_direction(normal);
    if (has_tangent) AT(p.directions, job.first_direction + job.normals.count + vertex) = packed_direction(tangent) & ~1u | tangent_bits & 1u;
}
