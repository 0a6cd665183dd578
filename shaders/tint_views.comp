// The cascades' views, at the size of the tint.

void main() {
    CullView view = AT(p.cascades, thread_index());
    if (view.size.x > 0u) {
        uvec2 across = (view.insets & 0xffffu) * p.size.x / view.size.x, down = (view.insets >> 16u) * p.size.y / view.size.y;
        view.insets = across | down << 16u;
        view.size = p.size;
    }
    AT(p.views, thread_index()) = view;
}
