// How much of a uniform sky the GGX lobe returns, split into the shares of the head-on and the grazing
// reflectance, and how much sheen returns. Columns run over the square root of the view's cosine, and rows over roughness.

#include "lib/ggx.glsl"
#include "lib/sheen.glsl"

const uint SAMPLES = 512u;

void main() {
    vec2 at = vec2(thread_pixel()) / (vec2(p.table.size) - 1.0);
    float cos_v = max(at.x * at.x, 1e-3), alpha = alpha_of(at.y);
    vec3 to_viewer = vec3(sqrt(1.0 - cos_v * cos_v), 0.0, cos_v);
    vec2 albedo = vec2(0.0);
    float sheen = 0.0;
    for (uint index = 0u; index < SAMPLES; index++) {
        vec2 random = hammersley(index, SAMPLES) * vec2(1.0, 2.0 * PI);
        vec3 to_light = vec3(sqrt(1.0 - random.x * random.x) * vec2(cos(random.y), sin(random.y)), random.x);
        sheen += sheen_lobe(cos_v, to_light.z, normalize(to_light + to_viewer).z, at.y) * to_light.z * 2.0 * PI;

        vec3 halfway = ggx_visible_normal(to_viewer, alpha, hammersley(index, SAMPLES));
        float cos_l = reflect(-to_viewer, halfway).z;
        if (cos_l <= 0.0) continue;
        float unshadowed = ggx_visibility(cos_v, cos_l, alpha) * 4.0 * cos_v * cos_l / ggx_unmasked(cos_v, alpha);
        float weight = fresnel_weight(dot(halfway, to_viewer));
        albedo += vec2(1.0 - weight, weight) * unshadowed;
    }
    store(p.table, thread_pixel(), vec4(albedo, sheen, 0.0) / float(SAMPLES));
}
