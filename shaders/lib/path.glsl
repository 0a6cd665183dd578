// Following one path of light. At each surface it samples the suns, the other lights, and the emissive
// meshes or the sky, and weighs each against the BRDF's own sample.
//
// The includer defines SAMPLES_SKY as 1 and gives `p.sky_weights`, or as 0 to be told where the path left.

#include "lib/color.glsl"
#include "lib/emitters.glsl"
#include "lib/scattering.glsl"
#include "lib/sky_sampling.glsl"
#include "lib/trace.glsl"

// With more local lights than this, a random few of them compete for each shadow ray.
const uint LIGHT_CANDIDATES = 12u;
const uint MOST_CROSSINGS = 24u;

struct Path {
    Ray ray;
    // Of the ray's direction; 0 if nothing else could have sampled it.
    float density;
    uint bounces;
    // The angle that one sample of the picture covers, or 0 for a ray that is not the camera's.
    float pixel_rad;
    Random random;
};

struct Traced {
    // Up to the first bounce, and after it.
    vec3 direct;
    vec3 indirect;
    // To the first surface, or FAR, and whether the ray met it from inside.
    float distance;
    bool inside;
    // That surface shows both its sides, so what is inside it may be a room.
    bool two_sided;
    // What would arrive of the sky where the path left the scene, and after how many bounces.
    vec3 sky_share;
    vec3 sky_direction;
    uint sky_bounces;
};

// One of several lights' contributions, kept with a chance in proportion to its luminance.
struct Choice {
    Incoming incoming;
    vec3 light;
    bool shadowed;
    float total;
};

void offer(inout Choice choice, Incoming incoming, vec3 light, bool shadowed, inout Random random) {
    float weight = luminance(light), chance = unit_float(next_bits(random));
    if (!(weight > 0.0)) return;
    choice.total += weight;
    if (chance * choice.total <= weight) choice = Choice(incoming, light / weight, shadowed, choice.total);
}

struct Vertex {
    Surface surface;
    Brdf brdf;
    vec4 chances;
    uint light_groups;
    // The BRDF's own sample, or zero if the path goes through glass.
    vec3 scattered;
};

// Rays never hit these lights, so the BRDF's sample is tried against each right here.
void offer_light(inout Choice choice, uint index, float scale, Vertex vertex, inout Random random) {
    LightData light = AT(p.scene.lights, index);
    vec3 offset = from_origin(light.position_high, light.position_low) - vertex.surface.position;
    vec2 at = next2(random);
    if ((light.excludes & vertex.light_groups) != 0u || (light.kind != LIGHT_SUN && light.range_m > 0.0 && length(offset) > light.range_m)) return;
    int tries = has_area(light, offset) && vertex.scattered != vec3(0.0) ? 2 : 1;
    [[dont_unroll]] for (int attempt = 0; attempt < tries; attempt++) {
        Incoming incoming = attempt == 0 ? sample_light(light, offset, at) : light_along(light, offset, vertex.scattered);
        if (incoming.strength == vec3(0.0)) continue;
        Reflected reflected = reflect_light(vertex.brdf, incoming.direction, 0.0);
        float weight = 1.0;
        if (incoming.density > 0.0) {
            // The BRDF's samples never go through glass.
            bool beyond = dot(incoming.direction, vertex.brdf.normal) < 0.0;
            float density = beyond ? 0.0 : scatter_density(vertex.brdf, vertex.chances, incoming.direction);
            weight = attempt == 0 ? mis_weight(incoming.density, density) : beyond ? 0.0 : mis_weight(density, incoming.density) * incoming.density / density;
        }
        offer(choice, incoming, (reflected.diffuse + reflected.specular) * incoming.strength * (weight * scale), casts_shadow(index), random);
    }
}

vec3 light_vertex(Vertex vertex, inout Random random) {
    vec3 sum = vec3(0.0);
    // Suns, other lights, emissive meshes, and the sky: a shadow ray for each.
    [[dont_unroll]] for (uint source = 0u; source < (SAMPLES_SKY != 0 ? 4u : 3u); source++) {
        Choice choice = Choice(NO_LIGHT, vec3(0.0), true, 0.0);
        if (source < 2u) {
            uint lights = p.scene.lights.count;
            uint count = source == 0u ? p.lighting.suns.count : lights == p.lighting.suns.count ? 0u : min(lights, LIGHT_CANDIDATES);
            uint first = count < lights ? next_bits(random) : 0u;
            for (uint candidate = 0u; candidate < count; candidate++) {
                uint index = source == 0u ? AT(p.lighting.suns, candidate) : (first % lights + uint(uint64_t(candidate) * lights / count)) % lights;
                if (source == 1u && AT(p.scene.lights, index).kind <= LIGHT_SUN) continue;
                offer_light(choice, index, source == 0u ? 1.0 : float(lights) / float(count), vertex, random);
            }
        } else {
            Incoming incoming = NO_LIGHT;
            if (source == 2u) incoming = sample_emitters(vertex.surface.position, random);
#if SAMPLES_SKY
            else incoming = sample_sky(p.sky_weights, next2(random));
#endif
            if (incoming.density > 0.0) {
                float weight = mis_weight(incoming.density, scatter_density(vertex.brdf, vertex.chances, incoming.direction));
                offer(choice, incoming, reflect_indirect(vertex.brdf, incoming.direction) * incoming.strength * weight, true, random);
            }
        }
        uint seed = next_bits(random);
        if (choice.total == 0.0) continue;
        vec3 passing = vec3(1.0);
        if (choice.shadowed) {
            vec3 origin = lifted(vertex.surface.position, lit_side(vertex.surface, vertex.brdf, choice.incoming.direction));
            // What paths can find by themselves is stopped by all that stops them.
            uint mask = source < 2u ? RAY_CASTS : RAY_CASTS | RAY_SEEN;
            float reach = max(choice.incoming.distance * 0.999 - 4.0 * distance(origin, vertex.surface.position), 0.0);
            passing = transmittance(Ray(origin, choice.incoming.direction, reach, mask, source < 2u ? RAY_TO_LIGHT : RAY_ANY, seed));
        }
        sum += choice.light * choice.total * passing;
    }
    return sum;
}

// How texture coordinates spread over a sample that is `width_m` across.
Weights spread_over(Weights weights, Triangle triangle, float width_m) {
    vec2 steps = width_m / max(vec2(distance(triangle.world[1], triangle.world[0]), distance(triangle.world[2], triangle.world[0])), 1e-20);
    return Weights(weights.at, vec3(-steps.x, steps.x, 0.0), vec3(-steps.y, 0.0, steps.y));
}

Traced follow(Path path) {
    Traced traced = Traced(vec3(0.0), vec3(0.0), FAR, false, false, vec3(0.0), vec3(0.0), 0u);
    vec3 carried = vec3(1.0);
    uint bounce = 0u, crossings = 0u;
    Ray ray = path.ray;
    for (;;) {
        ray.seed = next_bits(path.random);
        RayHit hit = trace(ray);
        if (hit.place == NO_HIT) {
            traced.sky_share = carried;
            traced.sky_direction = ray.direction;
            traced.sky_bounces = bounce;
#if SAMPLES_SKY
            if (path.density > 0.0) traced.sky_share *= mis_weight(path.density, sky_density(p.sky_weights, ray.direction));
#endif
            return traced;
        }

        Triangle triangle = triangle_at(hit.place, hit.triangle);
        MaterialData material = MATERIAL(triangle.instance.material);
        bool two_sided = (material.flags & MATERIAL_DOUBLE_SIDED) != 0u || !tweaks.culling.backface;
        material.flags |= MATERIAL_DOUBLE_SIDED;
        Weights weights = spread_over(point_weights(hit.weights), triangle, bounce == 0u ? 0.25 * path.pixel_rad * hit.distance : 0.0);
        Attributes point = interpolate(triangle, weights, material, -ray.direction);
        Vertex vertex;
        vertex.surface = evaluate_material(triangle, material, point);
        bool is_volume = LOBES != 0 && vertex.surface.has_lobes && vertex.surface.lobes.transmission > 0.0 && vertex.surface.lobes.thickness_m > 0.0;
        // The camera sees through the back of a one-sided surface, as it does when rasterising.
        if (path.pixel_rad > 0.0 && bounce == 0u && point.back_face && !two_sided && !is_volume) {
            if (++crossings > 4u * MOST_CROSSINGS) return traced;
            ray.origin = lifted(point.position, -point.geometric_normal);
            ray.reach = max(ray.reach - hit.distance, 0.0);
            continue;
        }
        if (traced.distance == FAR) {
            traced.distance = hit.distance;
            traced.two_sided = two_sided;
            traced.inside = point.back_face && (!two_sided || (triangle.geometry.flags & GEOMETRY_CLOSED) != 0u);
        }
        if (is_volume) {
            // Absorption follows the real path, and the surface's colour counts once, on the way in.
            if (point.back_face) carried *= exp2(-vertex.surface.lobes.absorption * hit.distance);
            if (point.back_face) vertex.surface.base_color = vec3(1.0);
            vertex.surface.lobes.thickness_m = 0.0;
        }

        vec3 light = point.back_face && !two_sided ? vec3(0.0) : vertex.surface.emissive;
        if (path.density > 0.0) light *= mis_weight(path.density, emitter_density(hit.place, triangle, ray.direction, hit.distance));
        // An unlit surface shows its colour but lights nothing.
        if (vertex.surface.unlit && bounce == 0u && path.pixel_rad > 0.0) light += vertex.surface.base_color;
        if (bounce <= 1u) traced.direct += carried * light;
        else traced.indirect += carried * light;
        if (vertex.surface.unlit || bounce > path.bounces) return traced;

        vertex.brdf = brdf_of(vertex.surface, -ray.direction, p.lighting.albedo_table);
        vertex.chances = lobe_chances(vertex.brdf);
        vertex.light_groups = triangle.instance.light_groups;
        vec2 choices = next2(path.random), at = next2(path.random);
        float reflects = dot(vertex.chances, vec4(1.0));
        vertex.scattered = choices.x < reflects ? scatter(vertex.brdf, vertex.chances, choices.x, at) : vec3(0.0);
        if (!(is_volume && point.back_face)) {
            light = carried * light_vertex(vertex, path.random);
            if (bounce == 0u) traced.direct += light;
            else traced.indirect += light;
        }

        if (choices.x < reflects) {
            ray.direction = normalize(vertex.scattered);
            path.density = scatter_density(vertex.brdf, vertex.chances, ray.direction);
            if (!(path.density > 0.0)) return traced;
            carried *= reflect_indirect(vertex.brdf, ray.direction) / path.density;
            ray.mask = RAY_SEEN | RAY_CASTS;
            // Inside glass no light was sampled.
            if (is_volume && point.back_face) path.density = 0.0;
            bounce++;
            ray.origin = lifted(point.position, lit_side(vertex.surface, vertex.brdf, ray.direction));
        } else {
            if (LOBES == 0 || !vertex.brdf.layered || ++crossings > MOST_CROSSINGS) return traced;
            ray.direction = pass_through(vertex.brdf, vertex.surface.lobes, is_volume, point.back_face, at);
            carried *= vertex.brdf.layers.transmittance / max(1.0 - reflects, 1e-6);
            path.density = 0.0;
            ray.origin = lifted(point.position, faceforward(point.geometric_normal, -ray.direction, point.geometric_normal));
        }
        ray.reach = FAR;

        // Russian roulette.
        float survival = bounce > 1u ? min(max3(carried) * 2.0, 1.0) : step(1e-20, max3(carried));
        if (choices.y >= survival) return traced;
        carried /= survival;
    }
}
