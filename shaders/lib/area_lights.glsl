// Lights with a size. Each is a polygon as the surface sees it, over which a cosine, and a linearly
// transformed one for the specular lobe, have closed-form integrals.

#include "lib/brdf.glsl"

// The corners on each half circle of a sphere's or a tube's outline.
const int ARC_CORNERS = 7;
// A line is drawn as a strip this many radians wide on each side.
const float LINE_HALF_WIDTH_RAD = 0.002;

// The integral of a cosine over a convex polygon, edge by edge, cut at the horizon.
struct Contour {
    mat3 cosine_from_world;
    vec3 last;
    // Where the outline dips below the horizon, and where it comes back.
    vec3 exit;
    vec3 entry;
    float sum;
};

float edge_integral(vec3 from, vec3 to) {
    // The angle over its sine, by Stephen Hill's rational fit.
    float x = dot(from, to), y = abs(x);
    float ratio = (0.8543985 + (0.4965155 + 0.0145206 * y) * y) / (3.4175940 + (4.1616724 + y) * y);
    if (x < 0.0) ratio = 0.5 * inversesqrt(max(1.0 - x * x, 1e-12)) - ratio;
    return cross2(from.xy, to.xy) * ratio;
}

Contour begin_contour(mat3 cosine_from_world, vec3 corner) {
    return Contour(cosine_from_world, normalize(cosine_from_world * corner), vec3(0.0), vec3(0.0), 0.0);
}

void extend(inout Contour contour, vec3 corner) {
    vec3 from = contour.last, to = normalize(contour.cosine_from_world * corner);
    contour.last = to;
    if (from.z <= 0.0 && to.z <= 0.0) return;
    if (from.z <= 0.0) from = contour.entry = normalize(from * to.z - to * from.z);
    else if (to.z <= 0.0) to = contour.exit = normalize(to * from.z - from * to.z);
    contour.sum += edge_integral(from, to);
}

// The share of the cosine that the polygon covers.
float close_contour(Contour contour) { return abs(contour.sum + edge_integral(contour.exit, contour.entry)); }

// Half of the outline of a capsule: the arc on the sphere at `center`, on the side that `outward` is.
struct Arc {
    vec3 center;
    vec3 across;
    vec3 outward;
    float half_angle;
};

Arc arc_of(vec3 center, float radius, vec3 across, vec3 outward, vec3 to_axis) {
    float sine_squared = min(radius * radius / dot(center, center), 0.9999);
    float circle_radius = radius * sqrt(1.0 - sine_squared);
    vec3 along = normalize(cross(center, across));
    along *= dot(along, outward) < 0.0 ? -1.0 : 1.0;
    // Where the planes that touch the cylinder touch the sphere.
    float cosine = min(radius / length(to_axis), 0.9999);
    float half_angle = atan(sqrt(1.0 - cosine * cosine), -cosine * dot(normalize(to_axis), along));
    return Arc(center * (1.0 - sine_squared), across * circle_radius, along * circle_radius, half_angle);
}

vec3 arc_corner(Arc arc, int index) {
    float step = 2.0 * arc.half_angle / float(ARC_CORNERS - 1), angle = step * float(index) - arc.half_angle;
    // Inner corners stand a little outside the circle, so that the polygon has its area.
    float bulge = index == 0 || index == ARC_CORNERS - 1 ? 1.0 : 1.0 + 0.1 * step * step;
    return arc.center + (arc.outward * cos(angle) + arc.across * sin(angle)) * bulge;
}

// A Lambertian emitter's area as seen from its brightest direction.
float facing_area(LightData light, float radius) {
    if (light.kind == LIGHT_RECT) return 4.0 * light.half_size.x * light.half_size.y;
    return 4.0 * radius * light.half_size.y + PI * square(light.half_size.x);
}

// What a distant viewer in that direction from the light sees of its peak intensity.
float emitter_falloff(LightData light, vec3 from_light) {
    float cosine = dot(from_light, light.direction);
    if (light.kind == LIGHT_RECT) return max(cosine, 0.0);
    if (light.kind != LIGHT_TUBE) return 1.0;
    float sides = 4.0 * light.half_size.x * light.half_size.y, caps = PI * square(light.half_size.x);
    return mix(sqrt(saturate(1.0 - cosine * cosine)), 1.0, caps / max(sides + caps, 1e-30));
}

// Per candela. `offset` runs from the surface to the light's centre.
Reflected reflect_area(LightData light, Brdf brdf, vec3 offset, Sampled ltc_table) {
    vec3 n = brdf.normal, tangent = normalize_or(brdf.to_viewer - n * dot(brdf.to_viewer, n), basis_around(n)[0]);
    mat3 local_from_world = transpose(mat3(tangent, cross(n, tangent), n));
    vec4 m = filtered(ltc_table, table_uv(ltc_table, vec2(sqrt(brdf.cos_v), brdf.roughness)));
    mat3 lobe_from_world = mat3(m.x, 0.0, m.z, 0.0, 1.0, 0.0, m.y, 0.0, m.w) * local_from_world;

    // A sphere is a capsule of no length, whose axis may as well lie across the view.
    vec3 axis = light.kind == LIGHT_ROUND ? basis_around(normalize(offset))[0] : light.direction;
    vec3 to_axis = offset - axis * dot(offset, axis);
    if (dot(to_axis, to_axis) < 1e-10 * dot(offset, offset)) to_axis = light.right * (1e-5 * length(offset));
    vec3 across = normalize(cross(axis, to_axis)), half_length = axis * light.half_size.y;
    float radius = light.half_size.x > 0.0 ? light.half_size.x : LINE_HALF_WIDTH_RAD * length(to_axis);
    vec3 first_side = across * radius, second_side = half_length;
    bool is_quad = light.kind == LIGHT_RECT || light.half_size.x == 0.0;
    if (light.kind == LIGHT_RECT) {
        if (dot(offset, light.direction) >= 0.0) return Reflected(vec3(0.0), vec3(0.0));
        first_side = light.right * light.half_size.x;
        second_side = cross(light.direction, light.right) * light.half_size.y;
    }
    Arc arcs[2];
    if (!is_quad) arcs = Arc[](arc_of(offset + half_length, radius, across, axis, to_axis), arc_of(offset - half_length, radius, -across, -axis, to_axis));

    Contour diffuse, specular;
    int corners = is_quad ? 4 : 2 * ARC_CORNERS;
    [[dont_unroll]] for (int step = 0; step <= corners; step++) {
        int index = step % corners;
        vec3 corner = offset + (index < 2 ? first_side : -first_side) + (index == 1 || index == 2 ? second_side : -second_side);
        if (!is_quad) corner = arc_corner(index < ARC_CORNERS ? arcs[0] : arcs[1], index % ARC_CORNERS);
        if (step == 0) {
            diffuse = begin_contour(local_from_world, corner);
            specular = begin_contour(lobe_from_world, corner);
        } else {
            extend(diffuse, corner);
            extend(specular, corner);
        }
    }
    float nits_per_candela = 1.0 / facing_area(light, radius), covered = close_contour(diffuse);
    // The diffuse lobe varies little, so its value towards a point of the light above the horizon serves.
    vec3 to_light = normalize(offset);
    to_light = normalize(to_light + n * max(0.2 - dot(to_light, n), 0.0));
    vec3 diffuse_brdf = reflect_light(brdf, to_light, 0.0).diffuse / dot(to_light, n);
    return Reflected(
        diffuse_brdf * (PI * covered * nits_per_candela),
        brdf.specular_albedo * (covered > 0.0 ? close_contour(specular) * nits_per_candela : 0.0));
}
