// The largest magnitude, and the sum of the powers of all of them over it. So no power passes 1.
vec4 largest = vec4(0.0);
vec4 powers = vec4(0.0);

void clear() { largest = powers = vec4(0.0); }

// A divisor near the top of the range has no reciprocal, and pow() is undefined at 0.
vec4 power_of_ratio(vec4 low, vec4 high) {
    vec4 shrink = select(vec4(1.0), vec4(0.25), greaterThan(high, vec4(1e37)));
    vec4 ratio = (low * shrink) / (high * shrink);
    vec4 power = select(vec4(0.0), min(pow(ratio, p.xxxx), 1.0), greaterThan(ratio, vec4(0.0)));
    return select(power, vec4(1.0), equal(low, high));
}

// By their bits, a NaN is larger than infinity.
void merge(vec4 other, vec4 other_powers, bvec4 kept) {
    other = select(vec4(0.0), other, kept);
    other_powers = select(vec4(0.0), other_powers, kept);
    bvec4 wins = greaterThan(floatBitsToUint(other) << 1, floatBitsToUint(largest) << 1);
    vec4 low = select(other, largest, wins);
    largest = select(largest, other, wins);
    powers = select(powers, other_powers, wins) +
             select(other_powers, powers, wins) * power_of_ratio(low, largest);
}

void take(vec4 element, bvec4 kept) { merge(element, vec4(1.0), kept); }

vec4 total() {
    bvec4 is_sum = both(greaterThan(powers, vec4(1.0)), bvec4(p.y > 0.0));
    return select(largest, largest * pow(powers, p.yyyy), is_sum);
}
