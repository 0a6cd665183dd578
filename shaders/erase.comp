// Empties the views of a shadow map that are about to be drawn. Each layer of the launch is a view.

void main() {
    CullView view = AT(p.views, gl_WorkGroupID.z);
    uvec2 size = p.whole_layers ? p.map.size : view.size, step = gl_WorkGroupSize.xy * gl_NumWorkGroups.xy;
    for (uint y = gl_GlobalInvocationID.y; y < size.y; y += step.y) {
        for (uint x = gl_GlobalInvocationID.x; x < size.x; x += step.x) {
            imageStore(atomic_images[p.map.slot], ivec3(view.corner + uvec2(x, y), view.layer), uvec4(0u));
        }
    }
}
