// Adds some paths to the mean of each pixel in a band of rows. Alpha is coverage.

#define SAMPLES_SKY 1
#include "lib/exposure.glsl"
#include "lib/path.glsl"
#include "lib/sky_at.glsl"

// From the near plane, and only where the section plane leaves the scene.
Ray camera_ray(vec2 point_px) {
    vec3 origin = position_at(point_px, p.eye.near_m);
    vec3 direction = -towards_eye(origin);
    float height = dot(p.section.xyz, origin) + p.section.w, climb = dot(p.section.xyz, direction);
    float from = height < 0.0 && climb > 0.0 ? -height / climb : 0.0;
    float reach = climb < 0.0 ? max(-height / climb, 0.0) : height < 0.0 && climb == 0.0 ? 0.0 : FAR;
    return Ray(origin + direction * from, direction, reach, RAY_SEEN, RAY_NEAREST, 0u);
}

vec4 sample_pixel(ivec2 pixel, uint index) {
    Path path;
    path.random = Random(index, uint(pixel.y << 16 | pixel.x));
    path.ray = camera_ray(vec2(pixel) + next2(path.random));
    path.density = 0.0;
    path.bounces = tweaks.reference.bounces;
    path.pixel_rad = p.eye.orthographic ? 1e-9 : p.eye.across_per_px.x;
    Traced traced = follow(path);
    if (traced.distance == FAR) return vec4(tweaks.background.visible ? sky_at(pixel) : vec3(0.0), 0.0);

    if (traced.sky_share != vec3(0.0) && p.lighting.environment.intensity > 0.0) {
        vec3 sky = traced.sky_share * environment_sharp(traced.sky_direction, 1e-6);
        if (traced.sky_bounces <= 1u) traced.direct += sky;
        else traced.indirect += sky;
    }
    float limit = tweaks.reference.clamp / exposure_scale(p.metered_ev);
    if (limit > 0.0) traced.indirect *= min(limit / max(max3(traced.indirect), 1e-30), 1.0);
    vec3 radiance = traced.direct + traced.indirect;
    return vec4(max3(radiance) < 1e18 && !any(isnan(radiance)) ? radiance : vec3(0.0), 1.0);
}

void main() {
    if (!inside(uvec2(p.eye.size.x, p.rows), thread_pixel())) return;
    ivec2 pixel = thread_pixel() + ivec2(0, p.first_row);
    vec4 mean = vec4(0.0);
    float mean_square = 0.0;
    for (uint index = 0u; index < p.samples; index++) {
        vec4 radiance = sample_pixel(pixel, p.first_sample + index);
        mean += radiance / float(p.samples);
        mean_square += square(luminance(radiance.rgb)) / float(p.samples);
    }
    if (p.first_sample > 0u) {
        float share = float(p.samples) / float(p.first_sample + p.samples);
        mean = mix(load(p.mean, pixel), mean, share);
        mean_square = mix(load(p.mean_square, pixel).x, mean_square, share);
    }
    store(p.mean, pixel, mean);
    store(p.mean_square, pixel, vec4(mean_square));
}
