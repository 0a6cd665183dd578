// What shows through glass: `p.backdrop`, displaced by thick walls and blurred by rough ones.

#include "lib/brdf.glsl"
#include "lib/eye.glsl"
#include "lib/visibility.glsl"

// What the glass in front of a pixel does to the view, summed over its layers.
struct Bending {
    vec2 shift_px;
    // Red is shifted this much less, and blue this much more.
    vec2 spread_px;
    // The square of the blur's width in pixels.
    float blur;
    // Of the nearest glass.
    float depth;
};

vec2 pixel_of(vec3 position) {
    vec4 clip = p.eye.clip_from_world * vec4(position, 1.0);
    return (clip.xy / max(clip.w, 1e-20) * 0.5 + 0.5) * vec2(p.eye.size);
}

void bend(inout Bending bending, Surface surface, Brdf brdf, float depth) {
    Lobes lobes = surface.lobes;
    bending.depth = max(bending.depth, depth);
    // The lobe's width as an angle, seen as if the backdrop lay some way behind the glass.
    bending.blur += square(max(brdf.layers.transmitted_alpha - LEAST_ALPHA, 0.0) * 0.6 * float(p.eye.size.y));
    if (lobes.thickness_m > 0.0) {
        vec2 here = pixel_of(surface.position);
        vec2 exit = pixel_of(surface.position + refract(-brdf.to_viewer, brdf.normal, 1.0 / lobes.ior) * lobes.thickness_m);
        float blue_ior = lobes.ior + (lobes.ior - 1.0) * 0.025 * lobes.dispersion;
        bending.shift_px += exit - here;
        bending.spread_px += pixel_of(surface.position + refract(-brdf.to_viewer, brdf.normal, 1.0 / blue_ior) * lobes.thickness_m) - exit;
    }
}

// A cubic B-spline over two mips, from four bilinear samples of each.
vec3 blurred_backdrop(vec2 point_px, float mip) {
    vec2 uv = point_px / vec2(p.eye.size);
    vec3 color = vec3(0.0);
    [[dont_unroll]] for (int tap = 0; tap < (mip > 0.0 ? 8 : 1); tap++) {
        float level = floor(mip) + float(tap >> 2), share = tap < 4 ? 1.0 - fract(mip) : fract(mip);
        vec2 size = max(floor(vec2(p.eye.size) * exp2(-level)), 1.0);
        vec2 texel = uv * size - 0.5, corner = vec2(tap & 1, tap >> 1 & 1), f = mix(1.0 - fract(texel), fract(texel), corner);
        vec2 outer = f * f * f / 6.0, weights = outer + (1.0 + 3.0 * f * (1.0 + f - f * f)) / 6.0;
        vec2 at = (floor(texel) + 0.5 + corner + (corner * 2.0 - 1.0) * outer / weights) / size;
        // The first mip is read sharp, so that smooth glass is clear.
        if (level == 0.0) at = uv, weights = vec2(mip > 0.0 ? 0.5 : 1.0);
        color += textureLod(LAYERS(p.backdrop, LINEAR_CLAMP), vec3(at, 0.0), level).rgb * (share * weights.x * weights.y);
    }
    return color;
}

vec3 refracted(ivec2 pixel, Bending bending) {
    vec2 size = vec2(p.eye.size), point = vec2(pixel) + 0.5 + bending.shift_px;
    // Past its edges the picture is mirrored.
    point = size - abs(mod(point, 2.0 * size) - size);
    // What stands in front of the glass cannot show through it.
    ivec2 found = clamp(ivec2(point), ivec2(0), ivec2(p.eye.size) - 1);
    if (depth_of(AT(p.visibility.pixels, pixel_index(p.eye.size, found))) > bending.depth) point = vec2(pixel) + 0.5;
    float mip = 0.5 * log2(1.0 + bending.blur);
    bool disperses = bending.spread_px != vec2(0.0);
    vec3 color;
    [[dont_unroll]] for (int channel = 0; channel < (disperses ? 3 : 1); channel++) {
        vec3 seen = blurred_backdrop(point + bending.spread_px * float(channel - 1), mip);
        color = channel == 0 ? seen : mix(color, seen, equal(ivec3(channel), ivec3(0, 1, 2)));
    }
    return color;
}
