// Which bin an element counts in, or -1, and the keys by which an element of some rank is found.

// The top bits of that element's key, as far as earlier rounds have found them.
uvec4 prefix = uvec4(0);

// Keys are in the order of their elements. That of a code counts from the lowest.
uvec4 key_of(vec4 x) {
    if (!FLOATS) { return uvec4(x + (0.5 - lowest_code)); }
    return uvec4(floatBitsToInt(x) ^ ((floatBitsToInt(x) >> 31) | ~0x7fffffff));
}

vec4 element_of(ivec4 key) {
    if (!FLOATS) { return vec4(key) + lowest_code; }
    return intBitsToFloat((key ^ ((~key >> 31) | ~0x7fffffff)) & (-1 << digit_shift));
}

// last * THOUSANDTHS / 100000, in parts whose products fit 32 bits.
ivec4 rank_up_to(ivec4 last) {
    ivec4 rest = last % 100000;
    return last / 100000 * THOUSANDTHS +
           (rest * (THOUSANDTHS / 1000) + rest * (THOUSANDTHS % 1000) / 1000) / 100;
}

// Without atomics, counters of 8 or 16 bits are packed into words. An element adds `ones` to the word
// whose lane of the result is 1.
ivec4 count_into(uint counter, int bits, bool is_kept, inout ivec4 ones) {
    uint per_int = uint(32 / bits);
    int which_int = int(counter / per_int);
    int one = int(is_kept) << (bits * int(counter % per_int));
    ones = one * ivec4(equal(LANES, ivec4(which_int & 3)));
    return ivec4(equal(LANES, ivec4(which_int >> 2)));
}

// Four counters, from the int that holds each.
ivec4 unpacked(ivec4 ints, int bits) { return (ints >> ((bits * LANES) & 31)) & ((1 << bits) - 1); }

// BIN_OF is one of the rest.

// Over all 256 codes. The half step holds what is read unrounded.
int bin_of_byte(float x) { return int(((x - lowest_code) * float(bin_count) + 0.5) * (1.0 / 256.0)); }

// `range_scale` is a power of two that brings the range near 1. Then its start, its length, and bins
// for each unit of that. An estimate is one off at most, which products of small whole numbers tell.
int bin_of_real(float x) {
    float from_start = x * range_scale.x - range_scale.y;
    float bin = floor(from_start * range_scale.w);
    float rest = from_start * float(bin_count) - bin * range_scale.z;
    bin = clamp(bin + float(rest >= range_scale.z) - float(rest < 0.0), 0.0, float(bin_count - 1));
    return all(bvec3(is_finite(vec4(x)).x, x >= bin_range.x, x <= bin_range.y)) ? int(bin) : -1;
}

// `whole_range` is both ends as far as an int holds them, the length modulo 2^32, and whether the
// ends are whole. Near an edge the estimate may be on the wrong side, but there the remainder is
// small, so its wrapped product still has the right sign.
int bin_of_code(Value code) {
    uint from_start = uint(int(code)) - uint(whole_range.x);
    float estimate = min(float(from_start) * range_scale.x * range_scale.w, 2048.0);
    float near_edge = floor(estimate + 0.5);
    int rest = int(from_start * uint(bin_count) - uint(near_edge) * uint(whole_range.z));
    bool is_below = abs(estimate - near_edge) < 0.25 ? rest < 0 : estimate < near_edge;
    int bin = min(int(near_edge) - int(is_below), bin_count - 1);
    bin = int(code) >= whole_range.x && int(code) <= whole_range.y ? bin : -1;
    return whole_range.w != 0 ? bin : bin_of_real(float(code));
}
