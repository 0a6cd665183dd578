// Every view but the finished picture: its raw values, and how it is shown. Colours come from its legend.

// The light that arrives from all lights, with their shadows and without.
vec2 arriving = vec2(0.0);
#define REPORT_LIGHT(index, unshadowed, shadow) arriving += luminance(unshadowed) * vec2(shadow, 1.0)

#include "lib/shade_pixel.glsl"
#include "lib/display.glsl"

const float WIRE_PX = 1.0; // @tweak 0.5..4
const float CLAY_ALBEDO = 0.5; // @tweak 0..1

struct Viewed {
    vec3 raw;
    vec3 shown;
};

Viewed as_data(vec3 value) { return Viewed(value, value); }
Viewed as_light(vec3 radiance) { return Viewed(radiance, show_radiance(radiance)); }
Viewed as_direction(vec3 direction) { return Viewed(direction, show_direction(direction)); }
Viewed as_metres(float depth) { return Viewed(vec3(metres_from_depth(depth)), show_metres(metres_from_depth(depth), p.hiz_top)); }

// The legend's colour, between two keys if need be.
vec3 key(float place) {
    place = clamp(place, 0.0, float(p.key_count - 1u));
    return mix(p.keys[uint(place)], p.keys[uint(ceil(place))], fract(place));
}

float facing(Surface surface) { return abs(dot(surface.normal, towards_eye(surface.position))); }

// A colour on a surface lit from the camera, so that shapes still read.
Viewed as_tint(vec3 color, Surface surface) { return Viewed(color, color * (0.45 + 0.55 * facing(surface))); }

Viewed on_scale(float value, float place, Surface surface) { return Viewed(vec3(value), key(place) * (0.7 + 0.3 * facing(surface))); }

Viewed as_ink(float distance_px, float width_px, Surface surface) {
    float ink = saturate(0.5 * width_px + 0.5 - distance_px);
    return Viewed(vec3(ink), mix(vec3(0.08 + 0.16 * facing(surface)), vec3(0.92), ink));
}

Viewed view_shading(ivec2 pixel, float depth) {
    Surface surface = read_whole_surface(pixel, depth);
    if (p.view == VIEW_LIGHTING_ONLY) {
        surface.base_color = vec3(CLAY_ALBEDO);
        surface.roughness = 1.0;
        surface.metallic = 0.0;
        surface.emissive = vec3(0.0);
        surface.has_lobes = surface.unlit = false;
    }
    Shaded shaded = shade(surface, surroundings_of(pixel));
    float lights = float(shaded.lights_tested);
    switch (p.view) {
    case VIEW_DIFFUSE: return as_light(shaded.direct.diffuse + shaded.ambient.diffuse);
    case VIEW_SPECULAR: return as_light(shaded.direct.specular + shaded.ambient.specular);
    case VIEW_SHADOW_FACTOR: return as_data(vec3(arriving.y > 0.0 ? arriving.x / arriving.y : 0.0));
    case VIEW_LIGHT_COUNT: return on_scale(lights, 1.0 + log2(max(lights, 0.5)), surface);
    case VIEW_CASCADES:
        if (p.lighting.cascades.fits.count == 0u) return as_tint(p.keys[CASCADES], surface);
        return as_tint(p.keys[cascade_at(metres_from_depth(depth))] * mix(0.45, 1.0, shaded.sun_shadow), surface);
    }
    return as_light(total(shaded));
}

Viewed view_triangle(ivec2 pixel, uint id, Surface surface) {
    Hit hit = hit_at(pixel, id);
    Weights weights = hit.weights;
    mat3x2 uvs = corner_uvs(hit.triangle.geometry.uvs[0], hit.triangle.vertices);
    switch (p.view) {
    case VIEW_FACE_ORIENTATION: return as_tint(p.keys[uint(hit.point.back_face)], surface);
    case VIEW_UV: return Viewed(vec3(uvs * weights.at, 0.0), vec3(fract(uvs * weights.at), 0.0));
    case VIEW_TANGENT:
        if (hit.point.tangent == vec3(0.0)) find_tangents(hit.triangle, weights, uvs, 1.0, hit.point);
        return as_direction(hit.point.tangent);
    case VIEW_MIP_LEVEL: {
        if (hit.material.textured == 0u) return Viewed(vec3(-1.0), as_tint(vec3(0.4), surface).shown);
        BindingData binding = binding_of(hit.triangle.instance.material, uint(findLSB(hit.material.textured)));
        mat3x2 uv = uses_second_uv(binding) ? hit.point.uv[1] : hit.point.uv[0];
        uv = mat2(binding.u_axis, binding.v_axis) * uv;
        vec2 texels = vec2(length(uv[1] * size_of(binding)), length(uv[2] * size_of(binding)));
        float longer = max(texels.x, texels.y);
        float mip = log2(max((binding.slots & BINDING_ANISOTROPIC) != 0u ? max(min(texels.x, texels.y), longer / 16.0) : longer, 1.0));
        return on_scale(mip, mip / 2.0, surface);
    }
    case VIEW_POINTS: {
        mat3x4 clip = clip_corners(hit.triangle, p.eye.clip_from_world);
        float nearest_px = HUGE;
        [[unroll]] for (int corner = 0; corner < 3; corner++) {
            vec2 corner_px = (clip[corner].xy / clip[corner].w * 0.5 + 0.5) * vec2(p.eye.size);
            if (clip[corner].w > 0.0) nearest_px = min(nearest_px, distance(corner_px, vec2(pixel) + 0.5));
        }
        return as_ink(nearest_px, 2.5 * WIRE_PX, surface);
    }
    }
    // Lines and points have no gradients, and are all edge.
    vec3 slopes = sqrt(weights.dx * weights.dx + weights.dy * weights.dy);
    return as_ink(min3(weights.at / max(slopes, 1e-20)), WIRE_PX, surface);
}

Viewed view_surface(ivec2 pixel, float depth) {
    if (SHADES != 0) return view_shading(pixel, depth);
    Surface surface = read_surface(pixel, depth);
    uint id = id_of(visibility_at(pixel));
    Work work = work_of(id);
    uint cluster = work.index + hash(work.instance);
    switch (p.view) {
    case VIEW_ALBEDO: return Viewed(surface.base_color, srgb_from_linear(surface.base_color));
    case VIEW_EMISSIVE: return as_light(surface.emissive);
    case VIEW_ROUGHNESS: return as_data(vec3(surface.roughness));
    case VIEW_METALLIC: return as_data(vec3(surface.metallic));
    case VIEW_AO: return as_data(vec3(surroundings_of(pixel).ambient_occlusion));
    case VIEW_NORMAL: return as_direction(surface.normal);
    case VIEW_GEOMETRIC_NORMAL: return as_direction(surface.geometric_normal);
    case VIEW_DEPTH: return as_metres(depth);
    case VIEW_LAMBERT: return Viewed(vec3(facing(surface)), srgb_from_linear(vec3(CLAY_ALBEDO * facing(surface))));
    case VIEW_CLUSTERS: return as_tint(color_of_id(cluster), surface);
    case VIEW_TRIANGLES: return as_tint(color_of_id(hash(cluster) + triangle_of(id)), surface);
    case VIEW_RASTER_PATH: return as_tint(p.keys[uint(drawn_by_hardware(id))], surface);
    case VIEW_LOD: {
        float level = float(level_of(AT(GEOMETRY(INSTANCE(work.instance).geometry).clusters, work.index)));
        return on_scale(level, level / 2.0, surface);
    }
    case VIEW_OVERDRAW: {
        float fragments = p.fragments.count > 0u ? float(AT(p.fragments, pixel_index(p.eye.size, pixel))) : 0.0;
        return on_scale(fragments, log2(max(fragments, 1.0)), surface);
    }
    }
    return view_triangle(pixel, id, surface);
}

// The cascades in two rows of two, as large as they fit. Returns 0 around them.
float shadow_map_at(ivec2 pixel, out uint layer) {
    vec2 place = (vec2(pixel) + 0.5 - 0.5 * vec2(p.eye.size)) * 2.0 / float(min(p.eye.size.x, p.eye.size.y)) + 1.0;
    layer = uint(place.x >= 1.0) + 2u * uint(place.y >= 1.0);
    if (p.source.size.x == 0u || !inside(uvec2(2u), ivec2(floor(place)))) return 0.0;
    return load(p.source, ivec3(fract(place) * vec2(p.source.size), layer)).x;
}

// For the views that are not of the surface at the pixel.
bool view_target(ivec2 pixel, inout Viewed viewed, inout float coverage) {
    switch (p.view) {
    case VIEW_RADIANCE: case VIEW_FALSE_COLOR: case VIEW_SCRATCH: {
        vec4 texel = load(p.source, pixel);
        float nits = luminance(texel.rgb);
        viewed = p.view == VIEW_RADIANCE ? as_light(texel.rgb) : as_data(texel.rgb);
        if (p.view == VIEW_FALSE_COLOR) viewed = Viewed(vec3(nits), key(log2(max(nits, 1e-9)) / log2(10.0) + 2.0));
        coverage = texel.a;
        return true;
    }
    case VIEW_MOTION: {
        vec2 motion_px = load(p.gbuffer.motion, pixel).xy;
        viewed = Viewed(vec3(motion_px, 0.0), show_motion(motion_px));
        return true;
    }
    case VIEW_HIZ: {
        float farthest = load(p.source, pixel >> p.source.mip + 1u).x;
        if (farthest > 0.0) viewed = as_metres(farthest);
        coverage = float(farthest > 0.0);
        return true;
    }
    case VIEW_SHADOW_MAP: {
        uint layer;
        float depth = shadow_map_at(pixel, layer);
        if (depth > 0.0) viewed = Viewed(vec3(depth), show_shadow_depth(depth, p.source, layer));
        coverage = float(depth > 0.0);
        return true;
    }
    }
    return false;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    float depth = read_depth(pixel), coverage = depth > 0.0 ? 1.0 : 0.0;
    Viewed viewed = as_data(vec3(0.0));
    if (!view_target(pixel, viewed, coverage) && depth > 0.0) viewed = view_surface(pixel, depth);
    store(p.raw, pixel, vec4(viewed.raw, coverage));
    store(p.picture, pixel, vec4(viewed.shown, tweaks.background.visible ? 1.0 : coverage));
}
