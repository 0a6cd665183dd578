// A clear sky as a lat-long image, per lux of sunlight on the ground. Rayleigh and Mie scattering with
// ozone, after Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique";
// higher orders are one isotropic term. Lengths are in kilometres.

#include "lib/color.glsl"
#include "lib/sphere.glsl"

const float EARTH_RADIUS = 6360.0;
const float AIR_HEIGHT = 80.0;
const vec3 RAYLEIGH = vec3(5.802e-3, 13.558e-3, 33.1e-3);
const float RAYLEIGH_HEIGHT = 8.0;
const float MIE = 0.03;
const float MIE_HEIGHT = 1.2;
const float MIE_ASYMMETRY = 0.7;
// What a ray loses to ozone going straight up.
const vec3 OZONE = vec3(0.00975, 0.0282, 0.00128);
const vec3 GROUND_ALBEDO = vec3(0.24, 0.225, 0.2);
const int STEPS = 20;

// How many times more of a layer a slanted ray crosses than a vertical one.
float air_mass(float cosine, float layer_height) {
    float grazing = sqrt(0.5 * PI * EARTH_RADIUS / layer_height);
    return grazing / ((grazing - 1.0) * max(cosine, 0.0) + 1.0);
}

vec3 sunlight_at(float height, float cosine) {
    vec3 depth = RAYLEIGH * RAYLEIGH_HEIGHT * exp(-height / RAYLEIGH_HEIGHT) * air_mass(cosine, RAYLEIGH_HEIGHT)
        + MIE * MIE_HEIGHT * exp(-height / MIE_HEIGHT) * air_mass(cosine, MIE_HEIGHT) + OZONE * air_mass(cosine, 60.0);
    return exp(-depth);
}

vec3 scattered(vec3 direction, vec3 to_sun) {
    float cosine = dot(direction, to_sun), g = MIE_ASYMMETRY;
    float rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    float mie_phase = (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
    float rise = EARTH_RADIUS * direction.y;
    float reach = sqrt(rise * rise + AIR_HEIGHT * (2.0 * EARTH_RADIUS + AIR_HEIGHT)) - rise;
    vec3 ambient = 0.045 * sunlight_at(10.0, to_sun.y) * vec3(0.75, 0.92, 1.15) * sqrt(max(to_sun.y, 0.0) + 0.25);

    vec3 radiance = vec3(0.0), transmittance = vec3(1.0);
    for (int step = 0; step < STEPS; step++) {
        float from = reach * square(float(step) / float(STEPS)), to = reach * square(float(step + 1) / float(STEPS));
        vec3 point = vec3(0.0, EARTH_RADIUS, 0.0) + direction * (0.5 * (from + to));
        float height = max(length(point) - EARTH_RADIUS, 0.0);
        vec3 rayleigh = RAYLEIGH * exp(-height / RAYLEIGH_HEIGHT);
        float mie = MIE * exp(-height / MIE_HEIGHT);
        vec3 source = sunlight_at(height, dot(normalize(point), to_sun)) * (rayleigh * rayleigh_phase + mie * mie_phase) + ambient * (rayleigh + mie);
        vec3 extinction = rayleigh + mie + 1e-9, kept = exp(-extinction * (to - from));
        radiance += transmittance * source * (1.0 - kept) / extinction;
        transmittance *= kept;
    }
    return radiance;
}

void main() {
    vec3 direction = lat_long_direction((vec2(thread_pixel()) + 0.5) / vec2(p.sky.size));
    // With no sun, an overcast dome.
    vec3 radiance = mix(vec3(0.3), vec3(0.95, 1.0, 1.08), smoothstep(-0.4, 0.6, direction.y));
    if (p.to_sun != vec3(0.0)) {
        // Below the horizon, the sun leaves the sky of sunset, which fades to a blue night.
        vec3 to_sun = normalize(vec3(p.to_sun.x, max(p.to_sun.y, 0.05), p.to_sun.z));
        float night = smoothstep(0.0, 0.3, -p.to_sun.y);
        float daylight = exp2(-9.0 * night) / luminance(sunlight_at(0.0, max(to_sun.y, 0.3)));
        vec3 air = scattered(normalize(vec3(direction.x, max(direction.y, 0.02), direction.z)), to_sun) * daylight;
        air = mix(air, luminance(air) * vec3(0.6, 0.95, 2.0), night);
        vec3 ground = GROUND_ALBEDO * (max(p.to_sun.y, 0.0) / PI + 0.06 * daylight * luminance(sunlight_at(3.0, to_sun.y)));
        radiance = mix(ground, air, exp(min(direction.y, 0.0) * 14.0));
    }
    store(p.sky, thread_pixel(), vec4(radiance, 1.0));
}
