// A block of one channel's bins, as counters of COUNTER_BITS that are packed into four words. With no
// atomics, each block has a fragment of its own, which looks at every element.
ivec4 counters_1 = ivec4(0);
ivec4 counters_2 = ivec4(0);
ivec4 counters_3 = ivec4(0);
ivec4 counters_4 = ivec4(0);

void clear() { counters_1 = counters_2 = counters_3 = counters_4 = ivec4(0); }

void take(Values element, bvec4 kept) {
    uint counter = uint(BIN_OF(element.x) - 512 / COUNTER_BITS * own_block);
    ivec4 ones = ivec4(0);
    ivec4 in_word = count_into(counter, COUNTER_BITS, kept.x, ones);
    counters_1 += in_word.x * ones;
    counters_2 += in_word.y * ones;
    counters_3 += in_word.z * ones;
    counters_4 += in_word.w * ones;
}
