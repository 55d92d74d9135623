// The best entries of a list, by a merge sort that keeps only `kept` of each run.
//
// An entry is a value as bits, an index, and a rank. A row of `entries` is sorted runs of `run_length`,
// end to end; at first each is one entry. A fragment cannot scatter, so merging a row takes two passes:
// each entry finds its rank, and then each place finds the entry of its rank.
ivec4 no_entry() { return ivec4(floatBitsToInt(-infinity()), -1, 0x7fffffff, 0); }

ivec4 entry_if(bool is_listed, float value, int index) {
    return is_listed ? ivec4(floatBitsToInt(value), index, 0, 0) : no_entry();
}

// Which entry of its list a fragment of the first pass writes.
int listed_number() { return cell.y * y_size.x + cell.x; }

// `row` is its number, its list and its image.
ivec4 entry_at(int column, ivec3 row) { return read_entries(ivec4(column, row), 0); }

// By their ranks once they have them, and before that by value and then by lower index.
bool precedes(ivec4 entry, ivec4 own, bool by_rank) {
    float theirs = intBitsToFloat(entry.x);
    float ours = intBitsToFloat(own.x);
    return by_rank ? entry.z < own.z : any(bvec2(theirs > ours, all(bvec2(theirs == ours, entry.y < own.y))));
}

bvec4 precede(ivec4 columns, ivec3 row, ivec4 own, bool by_rank) {
    return bvec4(precedes(entry_at(columns.x, row), own, by_rank), precedes(entry_at(columns.y, row), own, by_rank),
                 precedes(entry_at(columns.z, row), own, by_rank), precedes(entry_at(columns.w, row), own, by_rank));
}

// One step of a binary search in each of four runs, which end with `lasts`.
ivec4 bisected(ivec4 columns, ivec4 lasts, int stride, ivec3 row, ivec4 own, bool by_rank) {
    ivec4 probes = min(columns + stride, lasts);
    return pick(columns, probes, precede(probes - 1, row, own, by_rank));
}

// Moves from the starts of eight runs to their first entries that do not precede `own`, or their last.
void search(inout ivec4 low, inout ivec4 high, ivec3 row, ivec4 own, bool by_rank) {
    ivec4 low_lasts = low + run_length - 1;
    ivec4 high_lasts = high + run_length - 1;
    for (int stride = first_stride; stride > 0; stride >>= 1) {
        low = bisected(low, low_lasts, stride, row, own, by_rank);
        high = bisected(high, high_lasts, stride, row, own, by_rank);
    }
}

int sum_of(ivec4 terms) { return terms.x + terms.y + terms.z + terms.w; }

// How many of a row precede an entry. The count may stop at `kept`, and an empty entry has none.
int rank_in(ivec3 row, ivec4 own) {
    int rank = own.y < 0 ? kept : 0;
    for (int start = 8 * run_length * member(); start < entries_size.x && rank < kept; start += 8 * run_length * TEAM) {
        ivec4 starts = start + run_length * LANES;
        ivec4 low = starts;
        ivec4 high = starts + 4 * run_length;
        search(low, high, row, own, false);
        rank += sum_of(low + ivec4(precede(low, row, own, false)) - starts) +
                sum_of(high + ivec4(precede(high, row, own, false)) - starts - 4 * run_length);
    }
    return min(summed_over_team(rank), kept);
}

// Of four columns, the one whose entry has that rank, counted from 1; or 0.
int column_with(int rank, ivec4 columns, ivec3 row) {
    ivec4 ranks = ivec4(entry_at(columns.x, row).z, entry_at(columns.y, row).z,
                        entry_at(columns.z, row).z, entry_at(columns.w, row).z);
    return sum_of((columns + 1) * ivec4(equal(ranks, ivec4(rank))));
}

// From a row whose entries have their ranks. Past the last row or rank, it is empty.
ivec4 entry_of_rank(int rank, ivec3 row) {
    int end = rank < kept && row.x < entries_size.y ? entries_size.x : 0;
    int found = 0;
    for (int start = 8 * run_length * member(); start < end && found == 0; start += 8 * run_length * TEAM) {
        ivec4 low = start + run_length * LANES;
        ivec4 high = low + 4 * run_length;
        search(low, high, row, ivec4(0, 0, rank, 0), true);
        found = column_with(rank, low, row) + column_with(rank, high, row);
    }
    found = summed_over_team(found);
    ivec4 entry = entry_at(max(found - 1, 0), min(row, entries_size.yzw - 1));
    return found > 0 ? entry : no_entry();
}
