// Whether a view draws the backs of an instance's triangles. Light is stopped by either side, but from
// outside it meets a closed surface from the front. Inside one, a lamp shines out if that is its bulb
// or has no inner side.
bool draws_back_faces(uint view_flags, uint geometry_flags, MaterialData material) {
    if (!tweaks.culling.backface) return true;
    if ((view_flags & VIEW_SHADOW) == 0u) return (material.flags & MATERIAL_DOUBLE_SIDED) != 0u;
    bool has_holes = (material.flags & (MATERIAL_MASKED | MATERIAL_HASHED | MATERIAL_BLENDED)) != 0u;
    if (has_holes || (geometry_flags & GEOMETRY_CLOSED) == 0u) return true;
    return (view_flags & VIEW_ORTHOGRAPHIC) == 0u && (material.flags & MATERIAL_DOUBLE_SIDED) != 0u && material.emissive == vec3(0.0);
}
