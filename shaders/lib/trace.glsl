// Tracing a ray through `p.rays`: with the card's ray queries where it has them, else in compute.

#include "lib/bvh.glsl"

RayHit trace(Ray ray) {
    RayHit hit = RayHit(ray.reach, NO_HIT, 0u, vec2(0.0), vec3(1.0));
    // Vulkan leaves a ray that is not finite undefined.
    if (!(dot(abs(ray.origin) + abs(ray.direction), vec3(1.0)) < HUGE && ray.reach >= 0.0)) return hit;
#if RAY_QUERIES
    uint flags = ray.kind == RAY_NEAREST ? 0u : gl_RayFlagsTerminateOnFirstHitEXT;
    if (ray.kind == RAY_TO_LIGHT) flags |= gl_RayFlagsCullFrontFacingTrianglesEXT;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(p.rays.structure), flags, ray.mask, ray.origin + p.rays.origin, 0.0, ray.direction, ray.reach);
    while (rayQueryProceedEXT(query)) {
        uint place = uint(rayQueryGetIntersectionInstanceCustomIndexEXT(query, false)), index = uint(rayQueryGetIntersectionPrimitiveIndexEXT(query, false));
        if (stops(ray, place, index, rayQueryGetIntersectionBarycentricsEXT(query, false), hit.passing)) rayQueryConfirmIntersectionEXT(query);
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return hit;
    return RayHit(
        rayQueryGetIntersectionTEXT(query, true), uint(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true)),
        uint(rayQueryGetIntersectionPrimitiveIndexEXT(query, true)), rayQueryGetIntersectionBarycentricsEXT(query, true), hit.passing);
#else
    return walk_bvh(ray);
#endif
}

// What is left of light along a ray that any hit stops.
vec3 transmittance(Ray ray) {
    RayHit hit = trace(ray);
    return hit.place == NO_HIT ? hit.passing : vec3(0.0);
}
