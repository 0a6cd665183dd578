// The share of each pixel's direct light that gets past the scene, by a ray towards each light. The
// shading code itself says which lights matter and how much.

#include "lib/eye.glsl"
#include "lib/light_sampling.glsl"
#include "lib/trace.glsl"

const uint MOST_RAYS_A_LIGHT = 3u;

// Light with and without shadows, and penumbra radii by the light that they dim.
vec3 arriving = vec3(0.0), offered = vec3(0.0);
vec2 penumbras = vec2(0.0);

void trace_shadow(uint index, LightData light, Surface surface, Brdf brdf, Reflected reflected) {
    vec3 color = reflected.diffuse + reflected.specular, offset = from_origin(light.position_high, light.position_low) - surface.position;
    float radius_rad = light.kind == LIGHT_SUN ? light.half_size.x : light_radius_m(light) / length(offset);
    uint rays = !casts_shadow(index) ? 0u : radius_rad > 0.0 && max3(color) > 0.2 * max3(offered) ? MOST_RAYS_A_LIGHT : 1u;
    offered += color;
    // The rasteriser draws a simplified surface, and rays meet the full one.
    float pixel_m = pixel_size_m(metres_along_view(surface.position));
    vec4 passed = vec4(0.0);
    [[dont_unroll]] for (uint ray = 0u; ray < rays; ray++) {
        Random random = Random(p.seed * MOST_RAYS_A_LIGHT + ray, hash(uint(thread_pixel().y << 16 | thread_pixel().x)) + index);
        Incoming incoming = sample_light(light, offset, next2(random));
        if (incoming.distance == 0.0) incoming = Incoming(normalize(offset), length(offset), vec3(1.0), 0.0);
        vec3 normal = lit_side(surface, brdf, incoming.direction);
        vec3 origin = lifted(surface.position + normal * pixel_m * (0.1 + 1.2 * tweaks.lod.error_px), normal);
        RayHit hit = trace(Ray(origin, incoming.direction, incoming.distance * 0.999, RAY_CASTS, RAY_TO_LIGHT, next_bits(random)));
        passed += vec4(hit.place == NO_HIT ? hit.passing : vec3(0.0), 1.0);
        float radius_px = radius_rad * hit.distance / (max(1.0 - hit.distance / incoming.distance, 0.1) * pixel_m);
        if (hit.place != NO_HIT) penumbras += vec2(min(radius_px, 64.0), 1.0) * max3(color);
    }
    arriving += rays > 0u ? color * passed.rgb / passed.w : color;
}

#define TRACE_SHADOW trace_shadow
#include "lib/shade_pixel.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    float depth = read_depth(pixel);
    if (depth > 0.0) shade(read_whole_surface(pixel, depth), surroundings_of(pixel));
    vec3 share = mix(vec3(1.0), arriving / max(offered, 1e-30), greaterThan(offered, vec3(0.0)));
    // A negative radius marks a pixel that no light faces, which says nothing of its neighbours.
    store(p.shares, pixel, vec4(share, max3(offered) > 0.0 ? penumbras.x / max(penumbras.y, 1e-30) : -1.0));
}
