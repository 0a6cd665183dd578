// Colour encodings. Linear values have the primaries of sRGB.

#include "lib/math.glsl"

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 srgb_from_linear(vec3 color) {
    color = saturate(color);
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 color) {
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

// Any radiance in four half floats: a colour and a power of two.
vec4 scaled_from_radiance(vec3 radiance) {
    float exponent = ceil(log2(max(max3(radiance), 1e-30)));
    return vec4(radiance * exp2(-exponent), exponent);
}

vec3 radiance_from_scaled(vec4 scaled) { return scaled.rgb * exp2(scaled.a); }

// A distinct, fairly bright colour for each number.
vec3 color_of_id(uint id) { return 0.2 + 0.8 * unpackUnorm4x8(hash(id)).rgb; }

// A colour for each set of three whole numbers.
vec3 color_of_ids(vec3 ids) { return color_of_id(hash(hash(uint(ids.x)) + uint(ids.y)) + uint(ids.z)); }

// From blue through green to red.
vec3 heat(float t) { return saturate(1.5 - abs(4.0 * mix(0.125, 0.875, saturate(t)) - vec3(3.0, 2.0, 1.0))); }
