// Lists that one pass appends to and that launch the next. An entry past the capacity is counted but
// dropped; the CPU sees that, grows the list and draws again.

// Returns where this thread's entries start. Any set of threads may call it.
uint reserve(Queue queue, uint count) {
    uint before = subgroupExclusiveAdd(count);
    uint total = subgroupAdd(count);
    uint first = 0u;
    if (total > 0u && subgroupElect()) {
        first = atomicAdd(AT(queue.header, 0).wanted, total);
        uint capacity = queue.items.count;
        uint held = min(first + total, capacity);
        uint groups = (held + queue.items_per_group - 1u) / queue.items_per_group;
        uint groups_before = (min(first, capacity) + queue.items_per_group - 1u) / queue.items_per_group;
        if (first == 0u) {
            AT(queue.header, 0).groups.z = 1u;
            AT(queue.header, 0).vertices = queue.vertices_per_item;
            AT(queue.header, 0).capacity = capacity;
        }
        uint row = 1u << queue.row_shift, rows = groups + row - 1u >> queue.row_shift;
        if (groups > groups_before && groups_before < row) atomicMax(AT(queue.header, 0).groups.x, min(groups, row));
        if (rows * row >= groups_before + row) atomicMax(AT(queue.header, 0).groups.y, rows);
        if (queue.vertices_per_item > 0u) atomicMax(AT(queue.header, 0).instances, held);
    }
    return subgroupBroadcastFirst(first) + before;
}

void put(Queue queue, uint place, uvec2 item) {
    if (place < queue.items.count) AT(queue.items, place) = item;
}
