// Every view but the finished picture: its raw values, and how it is shown.

#include "lib/shade_pixel.glsl"
#include "lib/display.glsl"

const vec3 CASCADE_COLORS[5] = vec3[](vec3(0.95, 0.3, 0.25), vec3(0.3, 0.85, 0.35), vec3(0.3, 0.5, 1.0), vec3(1.0, 0.85, 0.25), vec3(0.6));

struct Viewed {
    vec3 raw;
    vec3 shown;
};

Viewed as_data(vec3 value) { return Viewed(value, value); }
Viewed as_light(vec3 radiance) { return Viewed(radiance, show_radiance(radiance)); }
Viewed as_direction(vec3 direction) { return Viewed(direction, show_direction(direction)); }

// A colour on a surface lit from the camera, so that shapes still read.
Viewed as_tint(vec3 color, Surface surface) {
    return Viewed(color, color * (0.45 + 0.55 * abs(dot(surface.normal, towards_eye(surface.position)))));
}

Viewed view_surface(ivec2 pixel, float depth) {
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
    case VIEW_DEPTH: return Viewed(vec3(metres_from_depth(depth)), show_metres(metres_from_depth(depth), p.hiz_top));
    case VIEW_CLUSTERS: return as_tint(color_of_id(cluster), surface);
    case VIEW_TRIANGLES: return as_tint(color_of_id(hash(cluster) + triangle_of(id)), surface);
    case VIEW_LOD: {
        float level = float(level_of(AT(GEOMETRY(INSTANCE(work.instance).geometry).clusters, work.index)));
        return Viewed(vec3(level), as_tint(heat(level / 10.0), surface).shown);
    }
    case VIEW_RASTER_PATH: return as_tint(drawn_by_hardware(id) ? vec3(0.25, 0.55, 1.0) : vec3(1.0, 0.6, 0.2), surface);
    case VIEW_CASCADES: {
        if (p.lighting.cascades.fits.count == 0u) return as_tint(CASCADE_COLORS[CASCADES], surface);
        float lit = shade(surface, surroundings_of(pixel)).sun_shadow;
        return as_tint(CASCADE_COLORS[cascade_at(metres_from_depth(depth))] * mix(0.45, 1.0, lit), surface);
    }
    }
    return as_data(vec3(0.0));
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    float depth = read_depth(pixel), coverage = depth > 0.0 ? 1.0 : 0.0;
    Viewed viewed = as_data(vec3(0.0));
    if (p.view == VIEW_RADIANCE) {
        vec4 radiance = load(p.radiance, pixel);
        viewed = as_light(radiance.rgb);
        coverage = radiance.a;
    } else if (depth > 0.0) {
        viewed = view_surface(pixel, depth);
    }
    store(p.raw, pixel, vec4(viewed.raw, coverage));
    store(p.picture, pixel, vec4(viewed.shown, tweaks.background.visible ? 1.0 : coverage));
}
