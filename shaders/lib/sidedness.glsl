// Whether a view draws the backs of an instance's triangles. Light is stopped by either side, but a
// sun always meets a closed surface from the front.
bool draws_back_faces(uint view_flags, uint geometry_flags, uint material_flags) {
    if (!tweaks.culling.backface) return true;
    if ((view_flags & VIEW_SHADOW) == 0u) return (material_flags & MATERIAL_DOUBLE_SIDED) != 0u;
    bool has_holes = (material_flags & (MATERIAL_MASKED | MATERIAL_HASHED)) != 0u;
    return has_holes || (geometry_flags & GEOMETRY_CLOSED) == 0u || (view_flags & VIEW_ORTHOGRAPHIC) == 0u;
}
