// A block of one channel's bins, as counters of COUNTER_BITS that are packed into four words. With no
// atomics, each block has a fragment of its own, which looks at every element.
#define PER_INT (32 / COUNTER_BITS)
ivec4 counters_1 = ivec4(0);
ivec4 counters_2 = ivec4(0);
ivec4 counters_3 = ivec4(0);
ivec4 counters_4 = ivec4(0);

void clear() { counters_1 = counters_2 = counters_3 = counters_4 = ivec4(0); }

void take(Values element, bvec4 kept) {
    uint counter = uint(BIN_OF(element.x) - 16 * PER_INT * own_block);
    int which_int = int(counter / uint(PER_INT));
    int one = int(kept.x) << (COUNTER_BITS * int(counter % uint(PER_INT)));
    ivec4 ones = one * ivec4(equal(LANES, ivec4(which_int & 3)));
    ivec4 in_word = ivec4(equal(LANES, ivec4(which_int >> 2)));
    counters_1 += in_word.x * ones;
    counters_2 += in_word.y * ones;
    counters_3 += in_word.z * ones;
    counters_4 += in_word.w * ones;
}
