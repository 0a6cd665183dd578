// Which thread of a compute launch this is.

// For one-dimensional launches, which are folded into rows.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * (gl_WorkGroupSize.x * gl_WorkGroupSize.y) + gl_LocalInvocationIndex;
}

ivec2 thread_pixel() {
    return ivec2(gl_GlobalInvocationID.xy);
}
