// Ties are settled by position rather than by order of arrival, so every plan picks the same
// element.
Values value = Values(0);
ivec4 position = ivec4(0);

void clear() {
    value = neutral();
    position = ivec4(TIES_LAST ? -1 : 0x7fffffff);
}

// Whether a is at least as good as b. NaNs tie with each other.
bvec4 holds(Values a, Values b) {
    bvec4 is_best = equal(combine(a, b), a);
    return NAN_WINS ? either(is_no_number(a), both(is_best, not(is_no_number(b))))
                    : either(is_best, is_no_number(a));
}

void merge(Values other, ivec4 other_position, bvec4 kept) {
    bvec4 preferred = TIES_LAST ? greaterThan(other_position, position)
                                : lessThan(other_position, position);
    bvec4 wins = both(kept, either(not(holds(value, other)), both(holds(other, value), preferred)));
    value = choose(value, other, wins);
    position = pick(position, other_position, wins);
}

void take(Values element, ivec4 found_at, bvec4 kept) { merge(element, found_at, kept); }
Values total() { return value; }
ivec4 found() { return position; }
bvec4 found_nothing() { return equal(position, ivec4(TIES_LAST ? -1 : 0x7fffffff)); }
