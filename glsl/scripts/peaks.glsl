// Each image, or each channel of one, is a list for glsl/top_k.glsl. In the passes that list entries,
// cell.z is that channel. In those that give results, cell.y is.

float element_in_x(ivec4 at, int channel) { return lane_of(read_x(at, channel >> 2), channel); }

// One entry for each tile, whose best peak is an element of x here.
void list_tiles() {
    ivec4 at = nth_cell(listed_number(), x_size);
    float best = element_in_x(ivec4(at.xyz, cell.w), cell.z);
    write_y(entry_if(at.w == 0 && best > threshold, best, listed_number()));
}

ivec4 leader(int rank) {
    return rank < leaders_size.x ? read_leaders(ivec4(rank, 0, cell.zw), 0) : no_entry();
}

// The entry of one element of the tile that starts at `origin`, if it is a peak of `least` or more.
// `tile` is (w, h, d, c).
ivec4 entry_in_tile(int number, ivec3 origin, bool is_open, float least) {
    int channel = 0;
    ivec4 at = element_at(number, ivec4(tile.xyz, 1), tile.w, true, channel);
    bool is_real = is_open && at.w == 0 && all(lessThan(at.xyz + origin, x_size.xyz));
    at = min(ivec4(at.xyz + origin, cell.w), x_size - 1);
    channel += cell.z;

    int index = index_of(ivec4(at.xyz, 0), channel, x_size, x_channels, true);
    vec4 values = read_x(at, channel >> 2);
    float own = lane_of(values, channel);
    bool is_peak = IS_PEAK(values, read_maxima(at, channel >> 2), ivec4(index))[channel & 3];
    return entry_if(is_real && is_peak && own > threshold && own >= least, own, index);
}

void list_elements() { write_y(entry_in_tile(listed_number(), ivec3(0), true, -infinity())); }

// One entry for each element of the best tiles.
void open_tiles() {
    int area = tile.x * tile.y * tile.z * tile.w;
    int rank = listed_number() / area;
    int opened = leader(rank).y;
    write_y(entry_in_tile(listed_number() - rank * area, nth_cell(max(opened, 0), ivec4(tiles, 1)).xyz * tile.xyz,
                          opened >= 0, intBitsToFloat(leader(top - 1).x)));
}

// The top of the parabola through a peak and its neighbours on one axis.
float offset_along(ivec2 axis, ivec4 at, int channel, float peak) {
    ivec2 low = max(at.xy - axis, 0);
    ivec2 high = min(at.xy + axis, x_size.xy - 1);
    float before = element_in_x(ivec4(low, at.zw), channel);
    float after = element_in_x(ivec4(high, at.zw), channel);
    float divisor = 2.0 * ((before - peak) + (after - peak));
    bool bends = divisor < 0.0 && is_finite(vec4(divisor)).x;
    return bends && high - low == 2 * axis ? clamp((before - after) / divisor, -0.5, 0.5) : 0.0;
}

// GIVE is one of these two.

void give_peak(ivec4 entry) {
    write_y(intBitsToFloat(entry.xxxx));
    write_indices(entry.yyyy);
}

void give_peak_and_point(ivec4 entry) {
    int channel = 0;
    ivec4 at = ivec4(element_at(max(entry.y, 0), x_size, x_channels, true, channel).xyz, cell.w);
    float peak = intBitsToFloat(entry.x);
    vec2 point = vec2(at.xy) + vec2(offset_along(ivec2(1, 0), at, channel, peak),
                                    offset_along(ivec2(0, 1), at, channel, peak));
    give_peak(entry);
    write_points(entry.y < 0 ? vec4(-1.0) : point.xyxy);
}

void give_in_order() { GIVE(best_entry(cell.x, cell.y)); }

// With a top of one, a pool has found it.
void give_best() {
    ivec4 at = ivec4(0, 0, 0, cell.w);
    float peak = lane_of(read_best(at, cell.y >> 2), cell.y);
    GIVE(entry_if(peak > threshold, peak, read_best_at(at, cell.y >> 2)[cell.y & 3]));
}
