// What every shader starts with, ahead of its generated types and its parameters `p`.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#ifdef RAY_QUERIES
#if RAY_QUERIES
#extension GL_EXT_ray_query : require
#endif
#endif
#if MESH_PIPELINE
#extension GL_EXT_mesh_shader : require
#endif

// Nothing guards an address, so indices are clamped in shaders that are being edited, and on the CPU.
#if CLAMP_INDICES
#define GUARD(index, count) min(uint(index), max(count, 1u) - 1u)
#else
#define GUARD(index, count) uint(index)
#endif

// An element of a buffer parameter.
#define AT(slice, index) elements(slice).v[GUARD(index, (slice).count)]

// Runs statements that load by an index, which they know as `same`. Lavapipe loads word by word for each
// thread unless it can tell that all have one index, so there each distinct one takes a turn.
#if ON_CPU
#define LOAD_BY(index, loads) for (bool is_loaded = false; !is_loaded;) { uint same = subgroupBroadcastFirst(index); loads; is_loaded = same == (index); }
#else
#define LOAD_BY(index, loads) { uint same = index; loads; }
#endif

struct Sampled { uint slot; uint mip; uvec2 size; };
struct SampledCube { uint slot; uint mip; uvec2 size; };
struct Storage { uint slot; uint mip; uvec2 size; };
struct AtomicImage { uint slot; uint mip; uvec2 size; };

const float PI = 3.14159265358979;
const float HUGE = 3.0e38;
