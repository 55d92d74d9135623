// `lists` is (how many there are for each image, their length, the length of a merged pair).

ivec2 entry(int image, int list, int rank) {
    if (list >= lists.x || rank >= lists.y) { return no_peak(); }
    return read_x(Cell(image, 0, 0, list * lists.y + rank, 0)).xy;
}

// Each cell finds its own entry, by bisecting for how many before it come from the left list.
void kernel(Cell cell) {
    int pair = cell.w / lists.z;
    int rank = cell.w - pair * lists.z;
    int low = max(0, rank - lists.y);
    int high = min(rank, lists.y);
    while (low < high) {
        int middle = (low + high) >> 1;
        ivec2 rival = entry(cell.n, 2 * pair + 1, rank - 1 - middle);
        if (ranks_before(rival, entry(cell.n, 2 * pair, middle))) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    ivec2 left = entry(cell.n, 2 * pair, low);
    ivec2 right = entry(cell.n, 2 * pair + 1, rank - low);
    write_entry(ranks_before(right, left) ? right : left);
}
