// A round of the search in digits.glsl, for one channel. Its lanes are free to hold a histogram of
// the next four bits. Elements go to 16-bit counters, which no one fragment fills.
ivec4 low_counters = ivec4(0);
ivec4 high_counters = ivec4(0);
ivec4 merged_1 = ivec4(0);
ivec4 merged_2 = ivec4(0);
ivec4 merged_3 = ivec4(0);
ivec4 merged_4 = ivec4(0);
// Between passes it is the sign of the last bin.
bool met_nan = false;

void clear() {
    low_counters = high_counters = merged_1 = merged_2 = merged_3 = merged_4 = ivec4(0);
    met_nan = false;
}

// Keys below the prefix count in the first bin and those above it in the last, so ranks stay true.
void take(vec4 element, bvec4 kept) {
    uint digit = min((max(key_of(element).x, prefix.x) - prefix.x) >> digit_shift, 15u);
    ivec4 ones = ivec4(0);
    ivec4 in_word = count_into(digit, 16, kept.x, ones);
    low_counters += in_word.x * ones;
    high_counters += in_word.y * ones;
    met_nan = any(bvec2(met_nan, NAN_WINS && both(kept, is_nan(element)).x));
}

void merge(ivec4 other_1, ivec4 other_2, ivec4 other_3, ivec4 other_4, bvec4 kept) {
    int all_bits = -int(kept.x);
    merged_1 += other_1 & all_bits;
    merged_2 += other_2 & all_bits;
    merged_3 += other_3 & all_bits;
    merged_4 += other_4 & (all_bits & 0x7fffffff);
    met_nan = any(bvec2(met_nan, NAN_WINS && (other_4.w & all_bits) < 0));
}

ivec4 bins_1() { return merged_1 + unpacked(low_counters.xxyy, 16); }
ivec4 bins_2() { return merged_2 + unpacked(low_counters.zzww, 16); }
ivec4 bins_3() { return merged_3 + unpacked(high_counters.xxyy, 16); }
ivec4 bins_4() { return merged_4 + unpacked(high_counters.zzww, 16); }
ivec4 bins_4_and_nan() { return bins_4() | ivec4(0, 0, 0, int(met_nan) << 31); }

ivec4 counted() { return ivec4(sum_of(bins_1() + bins_2() + bins_3() + bins_4())); }

// How many of four bins a rank lies behind. It then counts from their end.
int pass_bins(ivec4 sums, inout int rank) {
    sums.yzw += sums.xyz;
    sums.zw += sums.xy;
    int passed = sum_of(ivec4(lessThanEqual(sums, ivec4(rank))));
    rank -= sums.w;
    return passed;
}

ivec4 longer_prefix() {
    int rank = rank_up_to(max(counted() - 1, 0)).x;
    int digit = pass_bins(bins_1(), rank);
    digit += pass_bins(bins_2(), rank);
    digit += pass_bins(bins_3(), rank);
    digit += pass_bins(bins_4(), rank);
    return ivec4(int(prefix.x) | (min(digit, 15) << digit_shift));
}

vec4 total() { return select(element_of(longer_prefix()), vec4(not_a_number()), bvec4(met_nan)); }
