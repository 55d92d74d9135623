// One round of a search for an element by its rank. `prefix` holds the top bits of its key, and the
// round finds the next two by counting the keys below three bounds.
ivec4 below_1 = ivec4(0);
ivec4 below_2 = ivec4(0);
ivec4 below_3 = ivec4(0);
// The sign says that one was NaN.
ivec4 taken = ivec4(0);

void clear() { below_1 = below_2 = below_3 = taken = ivec4(0); }

void merge(ivec4 other_1, ivec4 other_2, ivec4 other_3, ivec4 other_taken, bvec4 kept) {
    ivec4 all_bits = -ivec4(kept);
    below_1 += other_1 & all_bits;
    below_2 += other_2 & all_bits;
    below_3 += other_3 & all_bits;
    other_taken &= all_bits;
    taken = (taken + (other_taken & 0x7fffffff)) | (other_taken & ~0x7fffffff);
}

// Codes are compared as they were read, which spares rounding and converting each.
ivec4 is_below(vec4 element, uint digit) {
    uvec4 bound = prefix + (digit << digit_shift);
    return ivec4(NAN_WINS ? lessThan(key_of(element), bound)
                          : lessThan(element, vec4(bound) + (lowest_code - 0.5)));
}

void take(vec4 element, bvec4 kept) {
    merge(is_below(element, 1u), is_below(element, 2u), is_below(element, 3u),
          NAN_WINS ? 1 | (ivec4(is_nan(element)) << 31) : ivec4(1), kept);
}

ivec4 counted() { return taken & 0x7fffffff; }

ivec4 longer_prefix() {
    ivec4 rank = rank_up_to(max(counted() - 1, 0));
    ivec4 digit = ivec4(lessThanEqual(below_1, rank)) + ivec4(lessThanEqual(below_2, rank)) +
                  ivec4(lessThanEqual(below_3, rank));
    return ivec4(prefix) | (digit << digit_shift);
}

vec4 total() {
    return select(element_of(longer_prefix()), vec4(not_a_number()), lessThan(taken, ivec4(0)));
}
