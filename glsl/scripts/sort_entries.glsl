// A step of glsl/top_k.glsl for teams, by a bitonic sort. A row of the result has the best of
// `sorted_length` entries. Each of its teams sorts them all, and writes its own TEAM places.
shared ivec2 sorting[2048];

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
            for (int pair = member(); 2 * pair < sorted_length; pair += TEAM) {
                order_pair(pair, block, apart);
            }
        }
    }
    meet();
    write_y(cell.x < kept ? ivec4(sorting[cell.x], 0, 0) : no_entry());
}
