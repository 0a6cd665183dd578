// Small functions with no subject of their own.

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min3(vec3 v) { return min(v.x, min(v.y, v.z)); }
float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// Works for any finite length, however small or large.
vec3 normalize_or(vec3 v, vec3 fallback) {
    float largest = max3(abs(v));
    return largest > 1e-37 && largest < HUGE ? normalize(v / largest) : fallback;
}

// Columns: two tangents, then the unit vector. Duff et al., "Building an Orthonormal Basis, Revisited".
mat3 basis_around(vec3 n) {
    float s = n.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (s + n.z);
    float b = n.x * n.y * a;
    return mat3(vec3(1.0 + s * n.x * n.x * a, s * b, -s * n.x), vec3(b, s + n.y * n.y * a, -n.y), n);
}

// The inverse transpose times the determinant.
mat3 cofactors(mat3 m) {
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// A unit vector as a point of the square from -1 to 1.
vec2 octahedral(vec3 n) {
    vec2 p = n.xy / (abs(n.x) + abs(n.y) + abs(n.z));
    return n.z >= 0.0 ? p : (1.0 - abs(p.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(p, vec2(0.0)));
}

vec3 from_octahedral(vec2 p) {
    vec3 n = vec3(p, 1.0 - abs(p.x) - abs(p.y));
    float fold = max(-n.z, 0.0);
    n.xy += mix(vec2(fold), vec2(-fold), greaterThanEqual(n.xy, vec2(0.0)));
    return normalize(n);
}

// Jarzynski and Olano's PCG hash.
uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    return (x >> 22u) ^ x;
}

float unit_float(uint bits) { return float(bits >> 8u) * (1.0 / 16777216.0); }

vec2 hammersley(uint index, uint count) {
    return vec2((float(index) + 0.5) / float(count), unit_float(bitfieldReverse(index)));
}
