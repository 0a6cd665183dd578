// A point of a surface, with its material's values there.

// Whether anything beyond metallic-roughness is compiled in.
#ifndef LOBES
#define LOBES 0
#endif

// What glTF's material extensions add.
struct Lobes {
    float ior;
    // The reflectance of the part that is not metal: head on, and at grazing angles.
    vec3 dielectric_f0;
    float dielectric_f90;
    float coat;
    float coat_roughness;
    vec3 coat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    // The direction in which highlights stretch.
    vec3 grain;
    float iridescence;
    float film_ior;
    float film_nm;
    float transmission;
    // 0 for a thin wall.
    float thickness_m;
    // What the volume absorbs of each channel, in stops a metre.
    vec3 absorption;
    float dispersion;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
};

struct Surface {
    // Relative to the camera.
    vec3 position;
    // Both face the viewer's side of the surface.
    vec3 normal;
    vec3 geometric_normal;
    vec3 base_color;
    // As the material gives it, whatever its alpha mode.
    float alpha;
    float roughness;
    float metallic;
    // The material's own ambient occlusion.
    float occlusion;
    vec3 emissive;
    // It shows its base colour, whatever the light.
    bool unlit;
    bool has_lobes;
    // Set only where LOBES and `has_lobes` both hold.
    Lobes lobes;
};
