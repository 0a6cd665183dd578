// The shadow of a point, spot or area light, from `p.lighting.local_shadows`.

#include "lib/eye.glsl"
#include "lib/lights.glsl"
#include "lib/shadow_filter.glsl"

// A vector in the light's axes as right, down and forward on one of its faces.
vec3 face_coordinates(uint face, vec3 v) {
    float s = face == 1u || face == 3u || face == 5u ? 1.0 : -1.0;
    return face == 1u || face == 2u ? vec3(s * v.z, -v.y, s * v.x) : face == 3u || face == 4u ? vec3(v.x, -s * v.z, s * v.y) : vec3(-s * v.x, -v.y, s * v.z);
}

uint face_towards(vec3 v, uint faces) {
    vec3 size = abs(v);
    if (faces == 1u || (size.z >= max(size.x, size.y) && v.z < 0.0)) return 0u;
    if (size.z >= max(size.x, size.y) && faces == 6u) return 5u;
    return size.x > size.y ? (v.x > 0.0 ? 1u : 2u) : v.y > 0.0 ? 3u : 4u;
}

// 1 in full light. `normal` is the triangle's.
float local_shadow(uint index, LightData light, vec3 position, vec3 normal, bool faint, float noise) {
    uint faces = AT(p.lighting.local_shadows.shadows, index).faces;
    if (faces == 0u) return 1.0;
    LocalShadow shadow = AT(p.lighting.local_shadows.shadows, index);
    vec3 point = in_light_axes(light, position - from_origin(light.position_high, light.position_low));
    normal = in_light_axes(light, normal);
    if (dot(normal, point) > 0.0 && length(light.half_size) > 0.0) normal = -normal;
    float texel_per_m = 2.0 * shadow.half_extent / shadow.side;
    point += normal * surface_offset_m(texel_per_m * length(point), pixel_size_m(metres_along_view(position)));

    uint face = face_towards(point, faces);
    point = face_coordinates(face, point);
    normal = face_coordinates(face, normal);
    if (point.z <= shadow.near_m) return 1.0;
    uint bits = AT(p.lighting.local_shadows.shadows, index).corners[face];
    vec2 corner = vec2(bits & 0xffffu, bits >> 16u);

    Receiver receiver;
    receiver.first = corner + 2.0;
    receiver.last = corner + shadow.side - 2.0;
    receiver.texel = clamp(corner + 0.5 * shadow.side + point.xy / (point.z * texel_per_m), receiver.first, receiver.last);
    receiver.layer = 0.0;
    receiver.depth = shadow.near_m / point.z * 1.00002;
    // The reciprocal of distance is linear across a plane.
    receiver.slope = normal.xy * (shadow.near_m * texel_per_m / min(dot(normal, point), -0.15 * length(point)));
    if (faint) return filter_bilinear(p.lighting.local_shadows.atlas, receiver, receiver.texel);
    receiver.penumbra_per_depth = light_radius_m(light) / (shadow.near_m * texel_per_m);
    receiver.widest_penumbra = min(receiver.penumbra_per_depth * receiver.depth * 1.5, 0.08 * shadow.side);
    return filter_shadow(p.lighting.local_shadows.atlas, receiver, noise);
}
