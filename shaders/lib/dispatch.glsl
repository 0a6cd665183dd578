// Which thread of a compute launch this is.

// Lavapipe finds gl_LocalInvocationID by sixteen divisions, but has its subgroups in order.
uint local_index() {
    return ON_CPU != 0 ? gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID : gl_LocalInvocationIndex;
}

// For one-dimensional launches, which are folded into rows.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * (gl_WorkGroupSize.x * gl_WorkGroupSize.y) + local_index();
}

ivec2 thread_pixel() {
    if (ON_CPU == 0) return ivec2(gl_GlobalInvocationID.xy);
    return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + uvec2(local_index() % gl_WorkGroupSize.x, local_index() / gl_WorkGroupSize.x));
}
