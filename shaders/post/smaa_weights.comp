// Follows each edge to its ends, fits a line to the shape that they make, and finds the area that the
// line cuts from the pixels on either side. The areas are closed forms, so no table is needed.
//
// Each border yields (what this pixel takes from its neighbour, what the neighbour takes from it).

#include "lib/post.glsl"

// In pixels, each way.
const int REACH = 24;
// In borders, each way.
const int DIAGONAL_REACH = 16;
// The share of its blend that a true corner keeps.
const float CORNER_ROUNDING = 0.25;

// Whether the left and the top border are edges. `turned` swaps the axes, so that the code for
// horizontal edges serves vertical ones.
bvec2 edges_at(ivec2 pixel, bool turned) {
    bvec2 edges = greaterThan(load_clamped(p.edges, turned ? pixel.yx : pixel).rg, vec2(0.5));
    return turned ? edges.yx : edges;
}

// The top or the left borders of the 2x2 pixels that start at this one, in reading order.
vec4 edges_from(ivec2 pixel, bool turned, bool top) {
    vec3 at = vec3(vec2((turned ? pixel.yx : pixel) + 1) / vec2(p.edges.size), 0.0);
    vec4 edges;
    if (top == turned) edges = textureGather(LAYERS(p.edges, NEAREST_CLAMP), at, 0);
    else edges = textureGather(LAYERS(p.edges, NEAREST_CLAMP), at, 1);
    return turned ? edges.wxzy : edges.wzxy;
}

struct End {
    int distance_px;
    // Whether an edge crosses above the line, and below it.
    bvec2 crossing;
    // Whether that edge runs on for a second pixel.
    bool corner;
};

// Two pixels' borders at a time.
End follow(ivec2 pixel, int direction, bool turned) {
    End end = End(0, bvec2(false), false);
    int ahead = max(direction, 0), behind = min(direction, 0);
    for (ivec2 border = pixel + ivec2(ahead, 0); end.distance_px < REACH; border.x += 2 * direction) {
        vec4 crossings = edges_from(border + ivec2(behind, -1), turned, false);
        vec2 goes_on = edges_from(border + ivec2(2 * behind, 0), turned, true).xy;
        if (direction < 0) {
            crossings = crossings.yxwz;
            goes_on = goes_on.yx;
        }
        bvec2 stops = greaterThan(crossings.xy + crossings.zw + 1.0 - goes_on, vec2(0.5));
        end.distance_px += stops.x ? 0 : stops.y ? 1 : 2;
        end.crossing = greaterThan(stops.x ? crossings.xz : crossings.yw, vec2(0.5));
        if (any(stops)) break;
    }
    ivec2 beyond = pixel + ivec2(ahead + direction * end.distance_px, end.crossing.x ? -2 : 1);
    if (any(end.crossing)) end.corner = edges_at(beyond, turned).x;
    return end;
}

// The area over one pixel of a line that falls from half a pixel, at the edge's end, to 0 at its middle.
float wedge(float from, float span) {
    vec2 x = min(vec2(from, from + 1.0), 0.5 * span);
    return (x.y - x.x) * (0.5 - 0.5 * (x.x + x.y) / span);
}

vec2 straight(ivec2 pixel, bool turned) {
    End left = follow(pixel, -1, turned), right = follow(pixel, 1, turned);
    vec2 distances = vec2(left.distance_px, right.distance_px);
    float span = distances.x + distances.y + 1.0;
    // 1 where the line leaves upwards and -1 downwards. An end crossed both ways opposes the other end.
    vec2 rise = vec2(left.crossing.x, right.crossing.x) - vec2(left.crossing.y, right.crossing.y);
    rise = mix(rise, -rise.yx, bvec2(all(left.crossing), all(right.crossing)));
    vec2 areas = vec2(wedge(distances.x, span), wedge(distances.y, span));
    // A short U is more likely an arc than a roof.
    if (rise.x == rise.y) areas = mix(sqrt(0.5 * areas), areas, min(span / 32.0, 1.0));
    areas *= mix(vec2(1), vec2(CORNER_ROUNDING), bvec2(left.corner, right.corner));
    return vec2(dot(areas, max(-rise, 0.0)), dot(areas, max(rise, 0.0)));
}

// A staircase alternates top and side borders. Link 0 is this pixel's top, and it climbs towards `slope`.
// `onward` asks instead for the border that would carry that link straight on in that direction.
bool link(ivec2 pixel, int slope, int index, int onward) {
    bool side = (index & 1) != 0;
    ivec2 owner = pixel + ((index + 1) >> 1) * ivec2(slope, -1);
    owner += side ? ivec2(slope < 0 ? 1 : 0, -onward) : ivec2(slope * onward, 0);
    bvec2 edges = edges_at(owner, false);
    return side ? edges.x : edges.y;
}

int climb(ivec2 pixel, int slope, int direction) {
    int count = 0;
    while (count < DIAGONAL_REACH && link(pixel, slope, direction * (count + 1), 0)) count++;
    return count;
}

// The line's height after that many links: 0 if it passes through the stairs' lower corners, 1 through
// the upper ones, and a half if the end does not tell.
float end_height(ivec2 pixel, int slope, int direction, int count) {
    bool runs_on = count < DIAGONAL_REACH && link(pixel, slope, direction * count, direction);
    return runs_on ? float(((count & 1) != 0) == (direction > 0)) : 0.5;
}

vec2 diagonal(ivec2 pixel, int slope) {
    int down = climb(pixel, slope, -1), up = climb(pixel, slope, 1);
    if (down + up < 6) return vec2(0.0);
    float along = (float(down) + 0.5) / float(down + up + 1);
    float height = mix(end_height(pixel, slope, -1, down), end_height(pixel, slope, 1, up), along);
    vec2 sides = vec2(1.0 - height, height);
    return 0.5 * sides * sides + sides.x * sides.y / 6.0;
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.weights, pixel)) return;
    bvec2 edges = edges_at(pixel, false);
    vec4 weights = vec4(0.0);
    if (edges.y) {
        for (int slope = -1; slope <= 1; slope += 2) weights.xy = max(weights.xy, diagonal(pixel, slope));
        if (weights.xy == vec2(0.0)) weights.xy = straight(pixel, false);
        else edges.x = false;
    }
    if (edges.x) weights.zw = straight(pixel.yx, true);
    store(p.weights, pixel, weights);
}
