// Walks two levels of compressed wide BVH with one stack. See rays/bvh.rs.

#include "lib/ray_hit.glsl"

// A group is a first index, and bits for what is left to visit from there: nodes in the top byte,
// or primitives in the other three.
const int STACK_DEPTH = 32;

struct Walker {
    vec3 origin;
    vec3 direction;
    vec3 reciprocal;
    // Orders a node's children from near to far, four times over.
    uint octant;
};

Walker walker(vec3 origin, vec3 direction) {
    vec3 safe = mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    uvec3 forward = uvec3(greaterThan(safe, vec3(0.0)));
    return Walker(origin, direction, 1.0 / safe, (forward.x * 4u + forward.y * 2u + forward.z) * 0x01010101u);
}

vec4 bytes_of(uint word) { return vec4(uvec4(word, word >> 8u, word >> 16u, word >> 24u) & 0xffu); }

uint hit_children(uvec4[5] node, Walker ray, float reach) {
    vec3 step = uintBitsToFloat((uvec3(node[0].w) >> uvec3(0u, 8u, 16u) & 0xffu) << 23u) * ray.reciprocal;
    vec3 base = (uintBitsToFloat(node[0].xyz) - ray.origin) * ray.reciprocal;
    bvec3 back = lessThan(ray.reciprocal, vec3(0.0));
    uint hits = 0u;
    [[unroll]] for (int side = 0; side < 2; side++) {
        uint meta = node[1][2 + side];
        uint inner = ((meta & meta << 1u & 0x10101010u) >> 4u) * 0xffu;
        uint places = (meta ^ ray.octant & inner) & 0x1f1f1f1fu, bits = meta >> 5u & 0x07070707u;
        uvec3 low = uvec3(node[2][side], node[3][side], node[4][side]), high = uvec3(node[2][2 + side], node[3][2 + side], node[4][2 + side]);
        uvec3 near = mix(low, high, back), far = mix(high, low, back);
        vec4 enters = max(max(bytes_of(near.x) * step.x + base.x, bytes_of(near.y) * step.y + base.y), max(bytes_of(near.z) * step.z + base.z, 0.0));
        vec4 leaves = min(min(bytes_of(far.x) * step.x + base.x, bytes_of(far.y) * step.y + base.y), min(bytes_of(far.z) * step.z + base.z, reach));
        [[unroll]] for (int child = 0; child < 4; child++) {
            if (enters[child] <= leaves[child] * 1.00001) hits |= bitfieldExtract(bits, 8 * child, 8) << bitfieldExtract(places, 8 * child, 8);
        }
    }
    return hits;
}

// Moller and Trumbore's test, widened by a hair so that no ray slips between neighbours. Returns the
// distance and two weights, and a w that is positive for the front, or 0 for a miss.
vec4 meet_triangle(RayTriangle triangle, Walker ray, float reach) {
    vec3 ab = triangle.b - triangle.a, ac = triangle.c - triangle.a, from_a = ray.origin - triangle.a;
    vec3 normal = cross(ab, ac), swept = cross(from_a, ray.direction);
    float facing = -dot(normal, ray.direction);
    vec3 found = vec3(dot(from_a, normal), dot(ac, swept), -dot(ab, swept)) / facing;
    return found.x > 0.0 && found.x < reach && min(found.y, found.z) >= -2e-6 && found.y + found.z <= 1.000002 ? vec4(found, facing) : vec4(0.0);
}

RayHit walk_bvh(Ray ray) {
    RayHit hit = RayHit(ray.reach, NO_HIT, 0u, vec2(0.0), vec3(1.0));
    if (p.rays.nodes.count == 0u) return hit;
    uvec2 stack[STACK_DEPTH], group = uvec2(0u, 1u << 31u), leaves = uvec2(0u);
    // The instance that is being walked, and how deep the stack was on entering it.
    int depth = 0, entered_at = -1;
    uint place = 0u, flags = 0u;
    Read_uvec4_5 nodes = p.rays.nodes;
    Read_RayTriangle triangles = AT(p.rays.instances, 0).triangles;
    Walker walk = walker(ray.origin + p.rays.origin, ray.direction);
    for (;;) {
        if (group.y >= 1u << 24u) {
            uint bit = uint(findMSB(group.y)), slot = (bit - 24u) ^ walk.octant & 7u;
            uvec4 node[5] = AT(nodes, group.x + uint(bitCount(group.y & ~(~0u << slot))));
            group.y ^= 1u << bit;
            if (group.y >= 1u << 24u) stack[min(depth++, STACK_DEPTH - 1)] = group;
            uint hits = hit_children(node, walk, hit.distance);
            group = uvec2(node[1].x, hits & 0xff000000u | node[0].w >> 24u);
            leaves = uvec2(node[1].y, hits & 0xffffffu);
        } else {
            leaves = group;
            group.y = 0u;
        }

        while (leaves.y != 0u) {
            uint index = leaves.x + uint(findLSB(leaves.y));
            leaves.y &= leaves.y - 1u;
            if (entered_at < 0) {
                RayInstance instance = AT(p.rays.instances, index);
                if ((instance.flags & ray.mask) == 0u) continue;
                if (leaves.y != 0u) stack[min(depth++, STACK_DEPTH - 1)] = leaves;
                if (group.y >= 1u << 24u) stack[min(depth++, STACK_DEPTH - 1)] = group;
                entered_at = depth, place = index, flags = instance.flags;
                nodes = instance.nodes, triangles = instance.triangles;
                walk = walker(instance.basis * walk.origin + instance.position, instance.basis * walk.direction);
                group = uvec2(0u, 1u << 31u);
                break;
            }
            vec4 found = meet_triangle(AT(triangles, index), walk, hit.distance);
            if (found.w == 0.0 || (found.w > 0.0 && ray.kind == RAY_TO_LIGHT && (flags & RAY_ONE_SIDED) != 0u)) continue;
            if (RAY_CUTOUTS != 0 && (flags & RAY_OPAQUE) == 0u && !stops(ray, place, index, found.yz, hit.passing)) continue;
            hit = RayHit(found.x, place, index, found.yz, hit.passing);
            if (ray.kind != RAY_NEAREST) return hit;
        }

        if (group.y < 1u << 24u) {
            if (depth == 0) return hit;
            if (depth == entered_at) {
                entered_at = -1;
                nodes = p.rays.nodes;
                walk = walker(ray.origin + p.rays.origin, ray.direction);
            }
            group = stack[min(--depth, STACK_DEPTH - 1)];
        }
    }
}
