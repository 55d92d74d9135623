// The best entries of a list, by a merge sort that keeps only `kept` of each run.
//
// An entry is a value as bits, an index, and a rank. A step merges each bundle of `fan_in` sorted runs.
// A fragment cannot scatter, so that takes two passes: each entry finds its rank in its bundle, and
// then each place finds the entry of its rank. A run is a row of `entries`, except at first, when it
// is one entry and a row is a bundle. `run_step` leads from one run to the next.
ivec4 no_entry() { return ivec4(floatBitsToInt(-infinity()), -1, 0x7fffffff, 0); }
ivec4 entry_if(bool is_listed, float value, int index) {
    return is_listed ? ivec4(floatBitsToInt(value), index, 0, 0) : no_entry();
}
// Which entry of its list a fragment of the first pass writes.
int listed_number() { return cell.y * y_size.x + cell.x; }

// Which of its image's lists the fragment works on.
int own_list = 0;
ivec4 entry_at(int column, int row) { return read_entries(ivec4(column, row, own_list, cell.w), 0); }

// By value, and then by lower index.
bool is_better(ivec2 entry, ivec2 other) {
    float value = intBitsToFloat(entry.x);
    float rival = intBitsToFloat(other.x);
    return any(bvec2(value > rival, all(bvec2(value == rival, entry.y < other.y))));
}
bool precedes(ivec4 entry, ivec4 own, bool by_rank) {
    return by_rank ? entry.z < own.z : is_better(entry.xy, own.xy);
}
bvec4 precede(ivec4 columns, ivec4 rows, ivec4 own, bool by_rank) {
    return bvec4(precedes(entry_at(columns.x, rows.x), own, by_rank),
                 precedes(entry_at(columns.y, rows.y), own, by_rank),
                 precedes(entry_at(columns.z, rows.z), own, by_rank),
                 precedes(entry_at(columns.w, rows.w), own, by_rank));
}

// In each of four runs: the first entry that does not precede `own`, or else the last.
ivec4 search(ivec4 starts, ivec4 rows, ivec4 own, bool by_rank) {
    ivec4 columns = starts;
    for (int stride = first_stride; stride > 0; stride >>= 1) {
        ivec4 probes = min(columns + stride, starts + run_length - 1);
        columns = pick(columns, probes, precede(probes - 1, rows, own, by_rank));
    }
    return columns;
}

int sum_of(ivec4 terms) { return terms.x + terms.y + terms.z + terms.w; }

// How many of a bundle precede an entry. The count may stop at `kept`, and an empty entry has none.
int rank_in(int bundle, ivec4 own) {
    int rank = own.y < 0 ? kept : 0;
    for (int run = 0; run < fan_in && rank < kept; run += 4) {
        ivec4 starts = (run + LANES) * run_step.x;
        ivec4 rows = (run + LANES) * run_step.y + bundle * bundle_rows;
        ivec4 columns = search(starts, rows, own, false);
        rank += sum_of(columns - starts + ivec4(precede(columns, rows, own, false)));
    }
    return min(rank, kept);
}

// From a bundle whose entries have their ranks. Past the last bundle or rank, it is empty.
ivec4 entry_of_rank(int rank, int bundle) {
    int end = rank < kept && bundle * bundle_rows < entries_size.y ? fan_in : 0;
    ivec3 found = ivec3(0);
    for (int run = 0; run < end && found.z == 0; run += 4) {
        ivec4 rows = (run + LANES) * run_step.y + bundle * bundle_rows;
        ivec4 columns = search((run + LANES) * run_step.x, rows, ivec4(0, 0, rank, 0), true);
        ivec4 ranks = ivec4(entry_at(columns.x, rows.x).z, entry_at(columns.y, rows.y).z,
                            entry_at(columns.z, rows.z).z, entry_at(columns.w, rows.w).z);
        ivec4 is_it = ivec4(equal(ranks, ivec4(rank)));
        found = ivec3(sum_of(columns * is_it), sum_of(rows * is_it), sum_of(is_it));
    }
    ivec4 entry = entry_at(found.x, found.y);
    return found.z > 0 ? entry : no_entry();
}

// For the last pass. With IS_SORTED, teams have left the entries in order.
ivec4 best_entry(int rank, int list) {
    own_list = list;
    if (!IS_SORTED) { return entry_of_rank(rank, 0); }
    return rank < kept ? entry_at(rank, 0) : no_entry();
}
