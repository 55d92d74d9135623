// The taps come with the preferred ones last, so a tie goes to the newcomer. Registers are scarce
// on a phone, so the lanes go one by one, a NaN is only noted as a negative position, and the
// lanes' channels are added last.
Values value = Values(0);
ivec4 position = ivec4(0);

void clear() {
    value = neutral();
    position = ivec4(0);
}

int next_position(int held, int offered, Value best, Value element) {
    if (NAN_WINS && is_no_number(Values(element)).x) { return ~offered; }
    return best == element && !(NAN_WINS && held < 0) ? offered : held;
}

void take(Values element, ivec4 found_at, bvec4 kept) {
    value = choose(value, combine(element, value), kept);
    position = pick(position, ivec4(next_position(position.x, found_at.x, value.x, element.x),
                                    next_position(position.y, found_at.x, value.y, element.y),
                                    next_position(position.z, found_at.x, value.z, element.z),
                                    next_position(position.w, found_at.x, value.w, element.w)),
                    kept);
}

bvec4 met_nan() { return NAN_WINS ? lessThan(position, ivec4(0)) : bvec4(false); }
Values total() { return choose(value, Values(not_a_number()), met_nan()); }
ivec4 found() { return pick(position, ~position, met_nan()) + LANES * order_channel_step; }
