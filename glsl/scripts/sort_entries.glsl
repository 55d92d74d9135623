// A step of glsl/top_k.glsl for teams, by a bitonic sort. Each sorts `sorted_length` entries, a pair
// for each invocation at a time, and writes the best as one row.
shared ivec2 sorting[2 * TEAM];

void order_pair(int pair, int block, int apart) {
    int low = 2 * pair - (pair & (apart - 1));
    ivec2 earlier = sorting[low];
    ivec2 later = sorting[low + apart];
    if (is_better(later, earlier) == ((low & block) == 0)) {
        sorting[low] = later;
        sorting[low + apart] = earlier;
    }
}

ivec2 listed_entry(int place) {
    int number = cell.y * sorted_length + place;
    int row = number / listed_in_row;
    ivec2 entry = entry_at(number - row * listed_in_row, min(row, entries_size.y - 1)).xy;
    return place < sorted_length && row < entries_size.y ? entry : no_entry().xy;
}

// Most entries of most lists are empty. Moves the others to the front, and returns their count.
int gather() {
    ivec2 first = listed_entry(invocation());
    ivec2 second = listed_entry(invocation() + TEAM);
    // The entries fill all the shared memory that there need be, so one of them serves to count.
    if (invocation() == 0) { sorting[0].x = 0; }
    meet();
    int place = atomicAdd(sorting[0].x, int(first.y >= 0) + int(second.y >= 0));
    meet();
    int count = sorting[0].x;
    meet();
    sorting[invocation()] = sorting[invocation() + TEAM] = no_entry().xy;
    meet();
    if (first.y >= 0) { sorting[place++] = first; }
    if (second.y >= 0) { sorting[place] = second; }
    return count;
}

void kernel() {
    own_list = cell.z;
    int count = gather();
    int pairs = count < 2 ? 0 : 1 << findMSB(count - 1);
    for (int block = 2; block <= 2 * pairs; block <<= 1) {
        for (int apart = block >> 1; apart > 0; apart >>= 1) {
            meet();
            if (invocation() < pairs) { order_pair(invocation(), block, apart); }
        }
    }
    meet();
    write_y(cell.x < kept ? ivec4(sorting[cell.x], 0, 0) : no_entry());
}
