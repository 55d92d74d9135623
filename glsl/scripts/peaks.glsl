// Each image, or each channel of one, has its own entries, in rows of 64. An entry is a peak's value
// as bits, its index, and a rank. Every peak ranks before no_peak().
const int NONE = 0x7fffffff;
ivec4 no_peak() { return ivec4(floatBitsToInt(-infinity()), -1, NONE, 0); }
ivec4 peak(float value, int index) { return ivec4(floatBitsToInt(value), index, NONE, 0); }

bool ranks_before(ivec4 a, ivec4 b) {
    float ours = intBitsToFloat(a.x);
    float theirs = intBitsToFloat(b.x);
    return ours > theirs || (ours == theirs && a.y < b.y);
}

// The last pass writes [image, channel, number], with no rows.
int own_number() { return LAST ? cell.x : cell.y * 64 + cell.x; }
int own_channel() { return LAST ? cell.y : cell.z; }

ivec4 entry(int number) {
    return read_entries(ivec4(number & 63, number >> 6, own_channel(), cell.w), 0);
}

ivec4 locate(int index, out int channel) {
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
    bool bends = divisor < 0.0 && (floatBitsToInt(divisor) & 0x7fffffff) < 0x7f800000;
    return bends && high - low == 2 * axis ? clamp((before - after) / divisor, -0.5, 0.5) : 0.0;
}

// WRITE is one of these three.

void write_entry(ivec4 found) { write_y(found); }

void write_results(ivec4 found) {
    write_y(intBitsToFloat(found.xxxx));
    write_indices(found.yyyy);
}

void write_results_and_point(ivec4 found) {
    int channel;
    ivec4 at = locate(max(found.y, 0), channel);
    float value = intBitsToFloat(found.x);
    vec2 point = vec2(at.xy) + vec2(offset_along(ivec2(1, 0), at, channel, value),
                                    offset_along(ivec2(0, 1), at, channel, value));
    write_results(found);
    write_points(found.y < 0 ? vec4(-1.0) : point.xyxy);
}

// One entry for each tile: its best peak.
void list_tiles() {
    int channel;
    ivec4 at = element_at(own_number(), best_size, listed_channels, true, channel);
    bool is_tile = at.w == 0;
    at.w = cell.w;
    channel += own_channel();
    float value = lane_of(read_best(at, channel >> 2), channel);
    int index = read_best_at(at, channel >> 2)[channel & 3];
    WRITE(is_tile && index != NONE && value > threshold ? peak(value, index) : no_peak());
}

// One entry for each element of the best tiles. None that ranks after the last tile's can win.
void open_tiles() {
    int area = tile.x * tile.y * tile.z;
    int number = own_number() / area;
    ivec4 leader = entry(min(number, tiles - 1));
    int channel;
    ivec4 at = locate(max(leader.y, 0), channel);
    at.xyz = at.xyz / tile * tile + nth_cell(own_number() - number * area, ivec4(tile, 1)).xyz;
    bool is_real = number < tiles && leader.y >= 0 && all(lessThan(at, x_size));
    at = min(at, x_size - 1);

    int index = index_of(ivec4(at.xyz, 0), channel, x_size, x_channels, true);
    vec4 values = read_x(at, channel >> 2);
    bvec4 peaks = IS_PEAK(values, read_maxima(at, channel >> 2), ivec4(index));
    ivec4 found = peak(lane_of(values, channel), index);
    bool may_win = tiles < top || !ranks_before(entry(tiles - 1), found);
    bool is_peak = peaks[channel & 3] && lane_of(values, channel) > threshold;
    WRITE(is_real && is_peak && may_win ? found : no_peak());
}

// A merge of `fan_in` sorted runs takes two passes, since a fragment cannot scatter: each entry
// finds its rank, and each place then finds the entry of its rank. Both bisect every run.
ivec4 sought;
int end_run;

// PRECEDES is one of these two.

bool ranks_before_sought(ivec4 other) { return ranks_before(other, sought); }

bool has_lower_rank(ivec4 other) {
    sought = other.z == sought.z ? other : sought;
    return other.z <= sought.z;
}

int bisect(int run, int passed, int stride) {
    int probe = passed + stride - 1;
    bool precedes = PRECEDES(entry(min(run, end_run - 1) * run_length + min(probe, run_length - 1)));
    return precedes && run < end_run && probe < run_length ? probe + 1 : passed;
}

// Four runs at a time, so that their fetches overlap.
int count_preceding(int run) {
    ivec4 passed = ivec4(0);
    for (int stride = first_stride; stride > 0; stride >>= 1) {
        passed = ivec4(bisect(run, passed.x, stride), bisect(run + 1, passed.y, stride),
                       bisect(run + 2, passed.z, stride), bisect(run + 3, passed.w, stride));
    }
    return passed.x + passed.y + passed.z + passed.w;
}

void rank_entries() {
    sought = entry(own_number());
    int run = own_number() / (run_length * fan_in) * fan_in;
    end_run = min(run + fan_in, runs);
    int rank = sought.y < 0 ? kept : 0;
    for (; run < end_run && rank < kept; run += 4) { rank += count_preceding(run); }
    WRITE(ivec4(sought.xy, rank < kept ? rank : NONE, 0));
}

void place_entries() {
    int run = own_number() / kept * fan_in;
    end_run = min(run + fan_in, runs);
    sought = ivec4(no_peak().xy, own_number() % kept, 0);
    for (; run < end_run && sought.y < 0; run += 4) { count_preceding(run); }
    WRITE(sought);
}
