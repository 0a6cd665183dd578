// Testing a box against a view's frustum and its depth pyramid.

#include "lib/math.glsl"
#include "lib/view_bounds.glsl"

// In camera-relative world space.
struct Box {
    vec3 center;
    // From the centre to three faces.
    mat3 axes;
    // Of a sphere about the centre that also holds the contents; 0 if there is none.
    float radius;
};

// A box as a view sees it.
struct Footprint {
    bool outside;
    // It reaches through the near plane, so the rest says nothing.
    bool unbounded;
    // The first and last pixel centres that it may cover.
    ivec2 first;
    ivec2 last;
    float nearest;
    // Its longer side in pixels, off-screen parts included.
    float size_px;
    // The centre and radius of a disc that also holds it, in pixels.
    vec3 disc;
};

// The depths that the last occlusion test compared, for explain.comp.
struct OcclusionTest {
    int mip;
    float nearest;
    float farthest;
} last_occlusion;

// `margin_px` allows for vertex snapping, and for the width of lines.
Footprint project(Box box, mat4 clip_from_world, CullView view, float margin_px) {
    uvec2 size = view.size;
    vec4 c = clip_from_world * vec4(box.center, 1.0);
    vec4 x = clip_from_world * vec4(box.axes[0], 0.0);
    vec4 y = clip_from_world * vec4(box.axes[1], 0.0);
    vec4 z = clip_from_world * vec4(box.axes[2], 0.0);

    // How far the box reaches inside the right, bottom and near planes, and inside the other three.
    vec3 w = vec3(1.0 + 2.0 * margin_px / vec2(size), 1.0);
    vec3 near_reach = abs(x.w * w - x.xyz) + abs(y.w * w - y.xyz) + abs(z.w * w - z.xyz);
    vec3 v = vec3(w.xy, 0.0);
    vec3 far_reach = abs(x.w * v + x.xyz) + abs(y.w * v + y.xyz) + abs(z.w * v + z.xyz);

    Footprint footprint;
    footprint.outside = min3(c.w * w - c.xyz + near_reach) < 0.0 || min3(c.w * v + c.xyz + far_reach) < 0.0;
    footprint.unbounded = !(c.w - c.z - near_reach.z > 0.0);
    footprint.size_px = HUGE;
    footprint.disc = vec3(0.0, 0.0, 1e15);
    if (footprint.outside || footprint.unbounded) return footprint;

    vec3 low = vec3(HUGE), high = vec3(-HUGE);
    [[unroll]] for (int corner = 0; corner < 8; corner++) {
        vec4 clip = c + ((corner & 1) == 0 ? -x : x) + ((corner & 2) == 0 ? -y : y) + ((corner & 4) == 0 ? -z : z);
        vec3 ndc = clip.xyz * (1.0 / clip.w);
        low = min(low, ndc);
        high = max(high, ndc);
    }
    mat4 rows = transpose(clip_from_world);
    float least_w = c.w - box.radius * length(rows[3].xyz);
    if (box.radius > 0.0 && least_w > 0.0) {
        vec3 middle = c.xyz / c.w;
        mat3 slopes = mat3(rows) - outerProduct(rows[3].xyz, middle);
        vec3 spread = vec3(length(slopes[0]), length(slopes[1]), length(slopes[2]));
        // Gershgorin's bound on the longer axis of the sphere's ellipse.
        vec2 half_size = 0.5 * vec2(size), axes = spread.xy * half_size;
        float longest = sqrt(max(axes.x * axes.x, axes.y * axes.y) + abs(dot(slopes[0], slopes[1])) * half_size.x * half_size.y);
        footprint.disc = vec3((middle.xy + 1.0) * half_size, longest * (box.radius / least_w) + margin_px);
        low = max(low, middle - spread * (box.radius / least_w));
        high = min(high, middle + spread * (box.radius / least_w));
    }
    vec4 needed = vec4(needed_pixels(view));
    vec2 low_px = (low.xy * 0.5 + 0.5) * vec2(size), high_px = (high.xy * 0.5 + 0.5) * vec2(size);
    footprint.first = ivec2(ceil(clamp(low_px - 0.5 - margin_px, needed.xy, vec2(size))));
    footprint.last = ivec2(floor(clamp(high_px - 0.5 + margin_px, vec2(-1.0), needed.zw)));
    footprint.outside = any(lessThan(footprint.last, footprint.first)) || high.z < view.least_depth;
    footprint.nearest = high.z;
    footprint.size_px = max(high_px.x - low_px.x, high_px.y - low_px.y);
    return footprint;
}

// The farthest depth over a footprint, or less. It reads up to four by
// four texels, from the finest mip at which those cover it. `corner` is the view's first pixel and layer.
float farthest_depth(Sampled hiz, Footprint footprint, ivec3 corner, out int mip) {
    ivec2 first = footprint.first + corner.xy, last = footprint.last + corner.xy;
    ivec2 span = last - first;
    // A texel of mip 0 covers two by two pixels.
    int shift = max(findMSB(max(span.x, span.y)) - 1, 1);
    if (any(greaterThan((last >> shift) - (first >> shift), ivec2(3)))) shift++;
    first >>= shift;
    last >>= shift;
    mip = shift - 1;
    float farthest = 1.0;
    // All reads are in flight at once, which matters more than their number.
    [[unroll]] for (int texel = 0; texel < 16; texel++) {
        farthest = min(farthest, load_mip(hiz, ivec3(min(first + ivec2(texel & 3, texel >> 2), last), corner.z), mip).x);
    }
    last_occlusion = OcclusionTest(mip, footprint.nearest, farthest);
    return farthest;
}

// A second opinion from a finer mip and within the disc, row by row until a texel does not hide the footprint.
bool is_hidden_in_detail(Sampled hiz, Footprint footprint, ivec3 corner, int mip) {
    ivec2 first = footprint.first + corner.xy >> mip + 1, last = footprint.last + corner.xy >> mip + 1;
    float farthest = 1.0, side = float(2 << mip);
    for (int y = first.y; y <= last.y && farthest > footprint.nearest; y++) {
        [[unroll]] for (int x = 0; x < 8; x++) {
            ivec2 texel = ivec2(min(first.x + x, last.x), y);
            // From the disc's centre to the nearest pixel centre under the texel.
            vec2 gap = max(abs((vec2(texel) + 0.5) * side - vec2(corner.xy) - footprint.disc.xy) - 0.5 * (side - 1.0), 0.0);
            float depth = load_mip(hiz, ivec3(texel, corner.z), mip).x;
            if (dot(gap, gap) <= square(footprint.disc.z)) farthest = min(farthest, depth);
        }
    }
    last_occlusion = OcclusionTest(mip, footprint.nearest, farthest);
    return farthest > footprint.nearest;
}

bool is_occluded(Sampled hiz, Footprint footprint, ivec3 corner, bool thorough) {
    if (footprint.outside || footprint.unbounded) return false;
    // Rounding may tell a box's corner from a vertex on it.
    footprint.nearest *= 1.00001;
    int mip;
    if (farthest_depth(hiz, footprint, corner, mip) > footprint.nearest) return true;
    return thorough && is_hidden_in_detail(hiz, footprint, corner, max(mip - 1, 0));
}
