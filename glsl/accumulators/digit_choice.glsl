// From a histogram of the keys' next digit to the one that holds a rank. The bins are walked twice:
// for their total, and then up to that rank. In the first round of floats, the last bin has the NaNs.
int all_taken = 0;
int so_far = 0;
int sought_rank = -1;
int digit = 0;
bool met_nan = false;

void clear() { so_far = digit = 0; }

void take_counts(ivec4 in_bins, bvec4 kept) {
    ivec4 sums = in_bins * ivec4(kept);
    sums.yzw += sums.xyz;
    sums.zw += sums.xy;
    ivec4 passed = ivec4(both(kept, lessThanEqual(so_far + sums, ivec4(sought_rank))));
    digit += passed.x + passed.y + passed.z + passed.w;
    so_far += sums.w;
    met_nan = FLOATS && IS_FIRST_DIGIT && in_bins.w > 0;
}

void end_walk() {
    all_taken = so_far;
    sought_rank = rank_up_to(ivec4(max(all_taken - 1, 0))).x;
}

ivec4 counted() { return ivec4(all_taken); }

// The key of a NaN is all ones, which no later digit changes.
ivec4 longer_prefix() { return ivec4(met_nan ? -1 : int(prefix.x) | (digit << digit_shift)); }
vec4 total() { return element_of(longer_prefix()); }
