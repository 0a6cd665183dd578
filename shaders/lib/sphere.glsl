// Functions of direction: lat-long images and cubes.

#include "lib/math.glsl"

// +X is in the middle of the image, +Z three quarters across, and +Y at the top.
vec2 lat_long_uv(vec3 direction) {
    float longitude = direction.xz == vec2(0.0) ? 0.0 : atan(direction.z, direction.x);
    return vec2(0.5 + longitude / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

vec3 lat_long_direction(vec2 uv) {
    float longitude = (uv.x - 0.5) * 2.0 * PI, colatitude = uv.y * PI;
    return vec3(sin(colatitude) * cos(longitude), cos(colatitude), sin(colatitude) * sin(longitude));
}

// Equal areas of the square are equal solid angles.
vec3 equal_area_direction(vec2 uv) {
    float y = 1.0 - 2.0 * uv.y, radius = sqrt(saturate(1.0 - y * y));
    return vec3(radius * cos(2.0 * PI * uv.x), y, radius * sin(2.0 * PI * uv.x));
}

// The point of the cube from -1 to 1 under a position on a face, in texels.
vec3 cube_point(vec2 texel, uint face, uint side) {
    vec2 a = texel * 2.0 / float(side) - 1.0;
    float s = (face & 1u) == 0u ? 1.0 : -1.0;
    return face < 2u ? vec3(s, -a.y, -s * a.x) : face < 4u ? vec3(a.x, s, s * a.y) : vec3(s * a.x, -a.y, s);
}

// An environment map, which is either a lat-long image or a cube. `texel_rad` is the detail wanted.
vec3 sample_map(Sampled lat_long, SampledCube cube, vec3 direction, float texel_rad) {
    vec3 radiance;
    if (cube.size.x > 0u) {
        radiance = filtered(cube, direction, log2(texel_rad * float(cube.size.x) * 0.5)).rgb;
    } else {
        float mip = log2(texel_rad * float(lat_long.size.y) / PI);
        radiance = textureLod(LAYERS(lat_long, LINEAR_LAT_LONG), vec3(lat_long_uv(direction), 0.0), mip).rgb;
    }
    // Files do hold negative, infinite and undefined texels.
    return mix(clamp(radiance, 0.0, 1e12), vec3(0.0), isnan(radiance));
}

// The prefiltered cube holds half floats, in units that follow the map's mean.
float prefilter_scale(vec3 mean) { return max(max3(mean), 1e-30); }

// The roughness that each mip of the prefiltered cube stands for, as a fraction of the last mip.
float mip_fraction_of(float roughness) { return roughness * (2.0 - roughness); }
float roughness_of(float mip_fraction) { return 1.0 - sqrt(saturate(1.0 - mip_fraction)); }
