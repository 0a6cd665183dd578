// Counts the texels of an image that are NaN or infinite, or that the lighting pass clamped for being so.

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (!inside(p.written.size, texel.xy)) return;
    uvec4 magnitude = floatBitsToUint(load(p.written, texel)) & 0x7fffffffu;
    if (all(lessThan(magnitude, uvec4(floatBitsToUint(1e30))))) return;
    atomicAdd(AT(p.found, 0).x, 1u);
    atomicMax(AT(p.found, 0).y, uint(texel.y << 16 | texel.x));
}
