// A point of a surface, with its material's values there.

struct Surface {
    // Relative to the camera.
    vec3 position;
    // Both face the viewer's side of the surface.
    vec3 normal;
    vec3 geometric_normal;
    vec3 base_color;
    float roughness;
    float metallic;
    // The material's own ambient occlusion.
    float occlusion;
    vec3 emissive;
    // It shows its base colour, whatever the light.
    bool unlit;
};
