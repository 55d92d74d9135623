ivec2 entry(int list, int rank) {
    if (list >= lists || rank >= list_length) { return no_peak(); }
    return read_x(ivec4(list * list_length + rank, cell.yzw), 0).xy;
}

// WRITE is one of these two.

void write_entry(ivec2 found) { write_y(found.xyxy); }

void write_results(ivec2 found) {
    write_y(intBitsToFloat(found.xxxx));
    write_indices(found.yyyy);
}

// Each cell finds its own entry, by bisecting for how many before it come from the left list.
void kernel() {
    int pair = cell.x / kept;
    int rank = cell.x - pair * kept;
    int low = max(0, rank - list_length);
    int high = min(rank, list_length);
    while (low < high) {
        int middle = (low + high) >> 1;
        if (ranks_before(entry(2 * pair + 1, rank - 1 - middle), entry(2 * pair, middle))) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    ivec2 left = entry(2 * pair, low);
    ivec2 right = entry(2 * pair + 1, rank - low);
    WRITE(ranks_before(right, left) ? right : left);
}
