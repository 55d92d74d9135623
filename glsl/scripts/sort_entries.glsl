// A step of glsl/top_k.glsl for teams, by a bitonic sort. Each sorts `sorted_length` entries, a pair
// for each member at a time, and writes the best as one row.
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

void kernel() {
    own_list = cell.z;
    for (int i = member(); i < sorted_length; i += TEAM) {
        int number = cell.y * sorted_length + i;
        int row = number / listed_in_row;
        ivec4 entry = entry_at(number - row * listed_in_row, min(row, entries_size.y - 1));
        sorting[i] = row < entries_size.y ? entry.xy : no_entry().xy;
    }
    for (int block = 2; block <= sorted_length; block <<= 1) {
        for (int apart = block >> 1; apart > 0; apart >>= 1) {
            meet();
            if (2 * member() < sorted_length) { order_pair(member(), block, apart); }
        }
    }
    meet();
    write_y(cell.x < kept ? ivec4(sorting[cell.x], 0, 0) : no_entry());
}
