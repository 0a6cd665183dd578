// Reports what the camera sees at one pixel.

#include "lib/visible.glsl"

void main() {
    uint64_t visibility = visibility_at(p.pixel);
    if (depth_of(visibility) == 0.0) return;
    uint id = id_of(visibility);
    Hit hit = hit_at(p.pixel, id);
    AT(p.found, 0) = Picked(1u, work_of(id).instance, work_of(id).index, triangle_of(id), hit.point.position, hit.point.normal);
}
