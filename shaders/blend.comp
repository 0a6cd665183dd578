// Shades each pixel's list of blended fragments from front to back, over the opaque picture.

#define SHADES_BLENDED 1

#include "lib/shading.glsl"
#include "lib/visible.glsl"
#if REFRACTION
#include "lib/refraction.glsl"
#endif

void count(uint counter, uint amount) {
    uint total = subgroupAdd(amount);
    if (total > 0u && subgroupElect()) atomicAdd(AT(p.counters, counter + group_index() % COUNTER_SETS * COUNTERS), total);
}

// Returns how many fragments it shaded, and how many more it merged.
uvec2 composite(ivec2 pixel, uint index) {
    uint pixels = p.merged.count, shaded = 0u;
    // What gets past the layers so far: untouched, and through glass.
    float uncovered = 1.0;
    vec3 through_glass = vec3(0.0), color = vec3(0.0);
    // The sums of the layers' own light and coverage.
    vec4 sum = vec4(0.0);
#if REFRACTION
    Bending bending = Bending(vec2(0.0), vec2(0.0), 0.0, 0.0);
#endif
    [[dont_unroll]] for (uint place = index; place < p.layers.count; place += pixels, shaded++) {
        uint64_t fragment = AT(p.layers, place);
        if (fragment == 0ul) break;
        Hit hit = hit_at(pixel, id_of(fragment));
        Surface surface = evaluate_material(hit.triangle, hit.material, hit.point);
        float alpha = (hit.material.flags & MATERIAL_BLENDED) != 0u ? saturate(surface.alpha) : 1.0;
        vec3 light = total(shade(surface, Surroundings(pixel, hit.triangle.instance.light_groups, 1.0, NOT_TRACED))) * alpha;
        color += light * (uncovered + through_glass);
        vec3 passing = vec3(0.0);
#if REFRACTION
        if (surface.has_lobes && surface.lobes.transmission > 0.0) {
            Brdf brdf = brdf_of(surface, towards_eye(surface.position), p.lighting.albedo_table);
            bend(bending, surface, brdf, depth_of(fragment));
            passing = brdf.layers.transmittance * alpha;
        }
#endif
        through_glass = through_glass * (1.0 - alpha + passing) + uncovered * passing;
        uncovered *= 1.0 - alpha;
        sum += vec4(light, alpha - min3(passing));
    }

    // The layers that did not fit are taken to be like the average of those that did.
    uint merged = shaded * pixels == p.layers.count ? AT(p.merged, index) : 0u;
    if (merged > 0u && sum.a > 0.0) {
        float open = pow(max(1.0 - sum.a / float(shaded), 1e-9), float(merged));
        color += sum.rgb / sum.a * (1.0 - open) * (uncovered + through_glass);
        uncovered *= open;
        through_glass *= open;
    }
#if REFRACTION
    if (max3(through_glass) > 0.0) color += through_glass * refracted(pixel, bending);
#endif
    vec4 behind = load(p.radiance, pixel);
    float coverage = 1.0 - uncovered * (1.0 - behind.a);
    color += behind.rgb * uncovered;
    if (!tweaks.background.visible && coverage > 0.0) color /= coverage;
    store(p.radiance, pixel, vec4(min(color, 1e30), coverage));
    return uvec2(shaded, merged);
}

void main() {
    ivec2 pixel = thread_pixel();
    uvec2 layers = uvec2(0u);
    bool opaque = false;
    if (inside(p.eye.size, pixel)) {
        uint index = pixel_index(p.eye.size, pixel);
        opaque = visibility_at(pixel) != 0ul;
        if (AT(p.layers, index) != 0ul) layers = composite(pixel, index);
    }
    count(COUNT_OPAQUE, uint(opaque));
    count(COUNT_SHADED, layers.x);
    count(COUNT_MERGED, layers.y);
    uint deepest = subgroupMax(layers.x + layers.y);
    if (deepest > 0u && subgroupElect()) atomicMax(AT(p.counters, COUNT_DEEPEST + group_index() % COUNTER_SETS * COUNTERS), deepest);
}
