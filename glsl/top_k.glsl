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

// One step of a binary search in each of four runs, which end at `lasts`.
ivec4 bisected(ivec4 columns, ivec4 lasts, ivec4 rows, int stride, ivec4 own, bool by_rank) {
    ivec4 probes = min(columns + stride, lasts);
    return pick(columns, probes, precede(probes - 1, rows, own, by_rank));
}
// Eight runs are searched at once, so that their fetches overlap. These are the columns and the rows of
// the first entry in each that does not precede `own`, or else of its last.
ivec4 low_columns = ivec4(0);
ivec4 high_columns = ivec4(0);
ivec4 low_rows = ivec4(0);
ivec4 high_rows = ivec4(0);
void search(int bundle, int first_run, ivec4 own, bool by_rank) {
    low_columns = (first_run + LANES) * run_step.x;
    low_rows = (first_run + LANES) * run_step.y + bundle * bundle_rows;
    high_columns = low_columns + 4 * run_step.x;
    high_rows = low_rows + 4 * run_step.y;
    ivec4 lasts = ivec4(run_length - 1);
    for (int stride = first_stride; stride > 0; stride >>= 1) {
        low_columns = bisected(low_columns, lasts, low_rows, stride, own, by_rank);
        high_columns = bisected(high_columns, lasts, high_rows, stride, own, by_rank);
    }
}

// How many of a bundle precede an entry. The count may stop at `kept`.
int rank_in(int bundle, ivec4 own, bool is_wanted) {
    int rank = is_wanted ? 0 : kept;
    for (int run = 0; run < fan_in && rank < kept; run += 8) {
        search(bundle, run, own, false);
        rank += sum_of((low_columns + high_columns) * run_step.y +
                       ivec4(precede(low_columns, low_rows, own, false)) +
                       ivec4(precede(high_columns, high_rows, own, false)));
    }
    return min(rank, kept);
}

// Its fourth lane bounds the ranks in its bundle, so that most empty places need no search.
ivec2 last_of(int bundle) { return ivec2(entries_size.x, (bundle + 1) * bundle_rows) - 1; }

// The value and the index of the one among four that has a rank, and 1; or else zeros.
ivec3 with_rank(int rank, ivec4 columns, ivec4 rows) {
    ivec4 a = entry_at(columns.x, rows.x);
    ivec4 b = entry_at(columns.y, rows.y);
    ivec4 c = entry_at(columns.z, rows.z);
    ivec4 d = entry_at(columns.w, rows.w);
    ivec4 is_it = ivec4(equal(ivec4(a.z, b.z, c.z, d.z), ivec4(rank)));
    return ivec3(a.xy * is_it.x + b.xy * is_it.y + c.xy * is_it.z + d.xy * is_it.w, sum_of(is_it));
}

// From a bundle whose entries have their ranks. Past the last bundle or rank, it is empty.
ivec4 entry_of_rank(int rank, int bundle) {
    ivec2 last = last_of(bundle);
    int listed = entry_at(last.x, min(last.y, entries_size.y - 1)).w;
    int end = rank < listed && last.y < entries_size.y ? fan_in : 0;
    ivec3 found = ivec3(0);
    for (int run = 0; run < end && found.z == 0; run += 8) {
        search(bundle, run, ivec4(0, 0, rank, 0), true);
        found = with_rank(rank, low_columns, low_rows) + with_rank(rank, high_columns, high_rows);
    }
    return found.z > 0 ? ivec4(found.xy, 0, 0) : no_entry();
}

// For the last pass. With IS_SORTED, teams have left the entries in order.
ivec4 best_entry(int rank, int list) {
    own_list = list;
    if (!IS_SORTED) { return entry_of_rank(rank, 0); }
    return rank < kept ? entry_at(rank, 0) : no_entry();
}
