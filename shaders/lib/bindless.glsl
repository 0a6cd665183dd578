// Image access. A pixel is an ivec2 in layer 0, or an ivec3 whose z is the layer.

layout(set = 0, binding = 0) uniform texture2DArray layered_textures[];
layout(set = 0, binding = 0) uniform textureCube cube_textures[];
layout(set = 0, binding = 0) uniform texture3D volume_textures[];
layout(set = 0, binding = 1) uniform image2DArray layered_images[];
layout(set = 0, binding = 1, r32ui) uniform uimage2DArray atomic_images[];
layout(set = 0, binding = 2) uniform sampler samplers[];

#define LAYERS(image, filtering) sampler2DArray(layered_textures[GUARD((image).slot, SAMPLED_SLOTS)], samplers[filtering])

#if CLAMP_INDICES
#define GUARD_PIXEL(image, pixel) ivec3(min(uvec2((pixel).xy), (image).size - 1u), (pixel).z)
#else
#define GUARD_PIXEL(image, pixel) (pixel)
#endif

bool inside(uvec2 size, ivec2 pixel) {
    return all(lessThan(uvec2(pixel), size));
}

// The pixel must lie inside the mip.
vec4 load_mip(Sampled image, ivec3 pixel, int mip) {
    return texelFetch(layered_textures[GUARD(image.slot, SAMPLED_SLOTS)], GUARD_PIXEL(image, pixel), int(image.mip) + mip);
}

vec4 load(Sampled image, ivec3 pixel) { return load_mip(image, pixel, 0); }
vec4 load(Sampled image, ivec2 pixel) { return load_mip(image, ivec3(pixel, 0), 0); }

vec4 load_clamped(Sampled image, ivec2 pixel) {
    return load(image, clamp(pixel, ivec2(0), ivec2(image.size) - 1));
}

// Bilinear, clamped to the edge.
vec4 filtered(Sampled image, vec2 uv) {
    return textureLod(LAYERS(image, LINEAR_CLAMP), vec3(uv, 0.0), float(image.mip));
}

vec4 filtered(SampledCube image, vec3 direction, float mip) {
    return textureLod(samplerCube(cube_textures[GUARD(image.slot, SAMPLED_SLOTS)], samplers[LINEAR_CLAMP]), direction, mip);
}

vec4 load(Storage image, ivec2 pixel) {
    return imageLoad(layered_images[GUARD(image.slot, STORAGE_SLOTS)], GUARD_PIXEL(image, ivec3(pixel, 0)));
}

// The pixel must lie inside the image.
void store(Storage image, ivec3 pixel, vec4 value) {
    imageStore(layered_images[GUARD(image.slot, STORAGE_SLOTS)], GUARD_PIXEL(image, pixel), value);
}

void store(Storage image, ivec2 pixel, vec4 value) { store(image, ivec3(pixel, 0), value); }

// Floats that are not negative order as their bits do.
void store_max(AtomicImage image, ivec3 pixel, float value) {
    imageAtomicMax(atomic_images[GUARD(image.slot, STORAGE_SLOTS)], GUARD_PIXEL(image, pixel), floatBitsToUint(value));
}
