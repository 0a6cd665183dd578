// Each pixel's instance, cluster and triangle, with coverage in alpha.

#include "lib/visible.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    uint64_t visibility = visibility_at(pixel);
    vec4 ids = vec4(0.0);
    if (depth_of(visibility) > 0.0) {
        Work work = work_of(id_of(visibility));
        ids = vec4(work.instance, work.index, triangle_of(id_of(visibility)), 1.0);
    }
    store(p.ids, pixel, ids);
}
