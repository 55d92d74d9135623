// Each image, or each channel of one, has its own rows of entries, and each row ends with an empty
// one. An entry is a value as bits, its index, and a rank. Every peak ranks before no_peak().
const int NONE = 0x7fffffff;
ivec4 no_peak() { return ivec4(floatBitsToInt(-infinity()), -1, NONE, 0); }
ivec4 peak(float value, int index) { return ivec4(floatBitsToInt(value), index, NONE, 0); }

bool ranks_before(ivec4 a, ivec4 b) {
    float ours = intBitsToFloat(a.x);
    float theirs = intBitsToFloat(b.x);
    return ours > theirs || (ours == theirs && a.y < b.y);
}

// The last pass writes one row, as [image, channel, entry].
int own_row() { return LAST ? 0 : cell.y; }
int own_channel() { return LAST ? cell.y : cell.z; }

ivec4 entry(int column, int row) {
    return read_entries(ivec4(column, row, own_channel(), cell.w), 0);
}

ivec4 locate(int index, inout int channel) {
    return ivec4(element_at(index, x_size, x_channels, true, channel).xyz, cell.w);
}

float element(ivec4 at, int channel) { return lane_of(read_x(at, channel >> 2), channel); }

// The top of the parabola through a peak and its neighbours on one axis.
float offset_along(ivec2 axis, ivec4 at, int channel, float value) {
    ivec2 low = max(at.xy - axis, 0);
    ivec2 high = min(at.xy + axis, x_size.xy - 1);
    float before = element(ivec4(low, at.zw), channel);
    float after = element(ivec4(high, at.zw), channel);
    float divisor = 2.0 * ((before - value) + (after - value));
    bool bends = divisor < 0.0 && is_finite(vec4(divisor)).x;
    return bends && high - low == 2 * axis ? clamp((before - after) / divisor, -0.5, 0.5) : 0.0;
}

// WRITE is one of these three.

void write_entry(ivec4 found) { write_y(found); }

void write_results(ivec4 found) {
    write_y(intBitsToFloat(found.xxxx));
    write_indices(found.yyyy);
}

void write_results_and_point(ivec4 found) {
    int channel = 0;
    ivec4 at = locate(max(found.y, 0), channel);
    float value = intBitsToFloat(found.x);
    vec2 point = vec2(at.xy) + vec2(offset_along(ivec2(1, 0), at, channel, value),
                                    offset_along(ivec2(0, 1), at, channel, value));
    write_results(found);
    write_points(found.y < 0 ? vec4(-1.0) : point.xyxy);
}

// With a top of one, a pool has found it.
void take_best() {
    ivec4 at = ivec4(0, 0, 0, cell.w);
    float value = lane_of(read_best(at, own_channel() >> 2), own_channel());
    int index = read_best_at(at, own_channel() >> 2)[own_channel() & 3];
    WRITE(value > threshold ? peak(value, index) : no_peak());
}

// One entry for each tile, which is an element of x here.
void list_tiles() {
    int number = cell.y * row_length + cell.x;
    ivec4 at = nth_cell(number, x_size);
    float value = element(ivec4(at.xyz, cell.w), own_channel());
    WRITE(cell.x < row_length && at.w == 0 && value > threshold ? peak(value, number) : no_peak());
}

// One entry for each element of the best tiles. `tile` is (w, h, d, c).
void open_tiles() {
    int area = tile.x * tile.y * tile.z * tile.w;
    int number = cell.y * row_length + cell.x;
    int place = number / area;
    ivec4 leader = entry(min(place, opened), 0);
    int channel = 0;
    ivec4 at = element_at(number - place * area, ivec4(tile.xyz, 1), tile.w, true, channel);
    at = ivec4(at.xyz + nth_cell(max(leader.y, 0), ivec4(tiles, 1)).xyz * tile.xyz, cell.w);
    channel += own_channel();
    bool is_real = cell.x < row_length && leader.y >= 0 && all(lessThan(at, x_size));
    at = min(at, x_size - 1);

    int index = index_of(ivec4(at.xyz, 0), channel, x_size, x_channels, true);
    vec4 values = read_x(at, channel >> 2);
    float value = lane_of(values, channel);
    bool is_peak = IS_PEAK(values, read_maxima(at, channel >> 2), ivec4(index))[channel & 3];
    bool may_win = value > threshold && value >= intBitsToFloat(entry(min(top - 1, opened), 0).x);
    WRITE(is_real && is_peak && may_win ? peak(value, index) : no_peak());
}

// A sort starts with each row by itself, and then merges `fan_in` rows at a time. Each step takes
// two passes, since a fragment cannot scatter: an entry finds its rank, and then each place finds
// the entry of its rank. The empty entry that ends the first row counts the others.
ivec4 sought = ivec4(0);

// PRECEDES is one of these two.

bool ranks_before_sought(ivec4 other) { return ranks_before(other, sought); }

bool has_lower_rank(ivec4 other) {
    sought.xy = other.z == sought.z ? other.xy : sought.xy;
    return other.z <= sought.z;
}

bvec4 precede(ivec4 columns, ivec4 rows) {
    return bvec4(PRECEDES(entry(columns.x, rows.x)), PRECEDES(entry(columns.y, rows.y)),
                 PRECEDES(entry(columns.z, rows.z)), PRECEDES(entry(columns.w, rows.w)));
}

int sum_of(ivec4 terms) { return terms.x + terms.y + terms.z + terms.w; }

// COUNT is one of these two. Each takes eight at a time, so that the fetches overlap.

int count_in_row(int row, int i) {
    ivec4 rows = ivec4(row);
    return sum_of(ivec4(precede(i + LANES, rows)) + ivec4(precede(i + 4 + LANES, rows)));
}

ivec4 bisect(ivec4 rows, ivec4 passed, int stride) {
    ivec4 probes = passed + stride;
    bvec4 precedes = precede(min(probes - 1, run_length), min(rows, entries_size.y - 1));
    return pick(passed, probes, precedes);
}

int count_in_rows(int first, int i) {
    ivec4 low = ivec4(0);
    ivec4 high = ivec4(0);
    ivec4 rows = first + i + LANES;
    for (int stride = first_stride; stride > 0; stride >>= 1) {
        low = bisect(rows, low, stride);
        high = bisect(rows + 4, high, stride);
    }
    ivec4 end = entries_size.yyyy;
    return sum_of(low * ivec4(lessThan(rows, end)) + high * ivec4(lessThan(rows + 4, end)));
}

void rank_entries() {
    sought = entry(cell.x, cell.y);
    int first = cell.y & -merged_rows;
    int rank = sought.y >= 0 || cell.xy == ivec2(run_length, first) ? 0 : kept;
    for (int i = 0; i < fan_in && rank < kept; i += 8) { rank += COUNT(first, i); }
    WRITE(ivec4(sought.xy, rank < kept ? rank : NONE, 0));
}

void place_entries() {
    int first = own_row() * merged_rows;
    sought = ivec4(no_peak().xy, cell.x, 0);
    int end = cell.x < min(kept, entry(run_length, first).z) ? fan_in : 0;
    for (int i = 0; i < end && sought.y < 0; i += 8) { COUNT(first, i); }
    WRITE(sought);
}
