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

struct End {
    int distance_px;
    // Whether an edge crosses above the line, and below it.
    bvec2 crossing;
    // Whether that edge runs on for a second pixel.
    bool corner;
};

End follow(ivec2 pixel, int direction, bool turned) {
    End end = End(0, bvec2(false), false);
    ivec2 border = pixel + ivec2(max(direction, 0), 0);
    for (; end.distance_px < REACH; end.distance_px++, border.x += direction) {
        end.crossing = bvec2(edges_at(border - ivec2(0, 1), turned).x, edges_at(border, turned).x);
        bool goes_on = edges_at(border + ivec2(min(direction, 0), 0), turned).y;
        if (any(end.crossing) || !goes_on) break;
    }
    end.corner = any(end.crossing) && edges_at(border + ivec2(0, end.crossing.x ? -2 : 1), turned).x;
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

// The number of links one way, and the line's height there: 0 if it passes through the stairs' lower
// corners, 1 through the upper ones, and a half if the end does not tell.
vec2 climb(ivec2 pixel, int slope, int direction) {
    int count = 0;
    while (count < DIAGONAL_REACH && link(pixel, slope, direction * (count + 1), 0)) count++;
    bool runs_on = count < DIAGONAL_REACH && link(pixel, slope, direction * count, direction);
    return vec2(count, runs_on ? float(((count & 1) != 0) == (direction > 0)) : 0.5);
}

vec2 diagonal(ivec2 pixel, int slope) {
    vec2 down = climb(pixel, slope, -1), up = climb(pixel, slope, 1);
    if (down.x + up.x < 6.0) return vec2(0.0);
    float height = mix(down.y, up.y, (down.x + 0.5) / (down.x + up.x + 1.0));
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
