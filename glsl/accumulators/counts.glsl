// Four bins of one channel.
ivec4 in_bins = ivec4(0);

void clear() { in_bins = ivec4(0); }
void merge(ivec4 other, bvec4 kept) { in_bins += other * ivec4(kept); }

// Their counters are one int of a block's words, or two.
void take_counters(ivec4 word_1, ivec4 word_2, ivec4 word_3, ivec4 word_4, bvec4 kept) {
    int which_int = (group * COUNTER_BITS / 8) & 15;
    bvec4 is_odd_word = bvec4((which_int & 4) != 0);
    ivec4 word = pick(pick(word_1, word_2, is_odd_word), pick(word_3, word_4, is_odd_word), bvec4(which_int >= 8));
    ivec4 pair = pick(word.xxyy, word.zzww, bvec4((which_int & 2) != 0));
    ivec4 ints = COUNTER_BITS == 16 ? pair : pick(pair.xxxx, pair.zzzz, bvec4((which_int & 1) != 0));
    merge(unpacked(ints, COUNTER_BITS), kept);
}

ivec4 total() { return in_bins; }
