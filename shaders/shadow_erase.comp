// Empties the tiles of the shadow atlas that are about to be redrawn. Each layer of the launch is a view.

void main() {
    CullView view = AT(p.views, gl_WorkGroupID.z);
    uvec2 step = gl_WorkGroupSize.xy * gl_NumWorkGroups.xy;
    for (uint y = gl_GlobalInvocationID.y; y < view.size.y; y += step.y) {
        for (uint x = gl_GlobalInvocationID.x; x < view.size.x; x += step.x) {
            imageStore(atomic_images[p.atlas.slot], ivec3(view.corner + uvec2(x, y), 0), uvec4(0u));
        }
    }
}
