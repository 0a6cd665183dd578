// Shades one pixel again, and lists each share of its light as the shading code reports it.

uint share_count = 0u;
vec3 bounced = vec3(0.0);

void add_share(uint kind, uint light, vec3 radiance, float shadow) {
    if (kind == SHARE_BOUNCE) bounced += radiance;
    if (share_count == p.shares.count) return;
    AT(p.shares, share_count) = Share(kind, light, radiance, shadow);
    share_count++;
}

#define REPORT_LIGHT(index, unshadowed, shadow) add_share(SHARE_LIGHT, index, (unshadowed) * (shadow), shadow)
#define REPORT_SHARE add_share

#include "lib/shade_pixel.glsl"

vec3 probe_surface(float depth, inout Point point) {
    Surface surface = read_whole_surface(p.pixel, depth);
    Surroundings around = surroundings_of(p.pixel);
    Shaded shaded = shade(surface, around);
    add_share(SHARE_ENVIRONMENT, 0u, shaded.ambient.diffuse + shaded.ambient.specular - bounced, 1.0);
    add_share(SHARE_EMISSION, 0u, shaded.emitted, 1.0);

    uint id = id_of(visibility_at(p.pixel));
    Work work = work_of(id);
    point.depth_m = metres_from_depth(depth);
    point.instance = work.instance;
    point.level = level_of(AT(GEOMETRY(INSTANCE(work.instance).geometry).clusters, work.index));
    point.by_hardware = uint(drawn_by_hardware(id));
    if (p.lighting.cascades.fits.count > 0u) point.cascade = (cascade_at(point.depth_m) + 1u) % (CASCADES + 1u);
    point.albedo = surface.base_color;
    point.normal = surface.normal;
    point.emissive = surface.emissive;
    point.roughness = surface.roughness;
    point.metallic = surface.metallic;
    point.occlusion = surface.occlusion;
    point.ambient_occlusion = around.ambient_occlusion;
    return total(shaded);
}

void main() {
    Point point = AT(p.point, 0);
    point.radiance = load(p.radiance, p.pixel).rgb;
    float depth = read_depth(p.pixel);
    vec3 lit = depth > 0.0 ? probe_surface(depth, point) : background_at(p.pixel);
    if (depth == 0.0) add_share(SHARE_BACKGROUND, 0u, lit, 1.0);

    // These passes edit the radiance in place, so their share is what they changed.
    if (p.blended.count > 0u && AT(p.blended, pixel_index(p.eye.size, p.pixel)) != 0ul) {
        add_share(SHARE_BLENDED, 0u, point.radiance - lit, 1.0);
    } else if (p.reflections.size.x > 0u && load(p.reflections, p.pixel).a != 0.0) {
        add_share(SHARE_REFLECTIONS, 0u, point.radiance - lit, 1.0);
    }
    point.shares = share_count;
    AT(p.point, 0) = point;
}
