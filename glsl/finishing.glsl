// Rounds sum / count exactly, halves away from zero. The estimate is within one of the answer, so
// the remainder fits 32 bits and the sum's low word is enough to find it.
vec4 round_quotient(vec4 estimate, ivec4 low_bits, ivec4 count) {
    ivec4 direction = 1 - 2 * ivec4(lessThan(estimate, vec4(0.0)));
    ivec4 guess = ivec4(abs(estimate) + 0.5);
    ivec4 remainder = ivec4(uvec4(low_bits * direction) - uvec4(guess) * uvec4(count));
    guess += ivec4(greaterThanEqual(remainder, count - (count >> 1)));
    guess -= ivec4(lessThan(remainder, -(count >> 1)));
    return vec4(guess * direction);
}

// The same for sums up to 2^19. A quotient is a half or at least 0.5 / count from one, and the
// estimate is off by less than half of that.
vec4 round_short_quotient(vec4 estimate, ivec4 count) {
    vec4 push = 0.5 + 0.25 / vec4(count);
    return trunc(estimate + select(push, -push, lessThan(estimate, vec4(0.0))));
}

// The same for a sum that is not negative. It may be off by less than a quarter.
vec4 round_unsigned_quotient(vec4 estimate, ivec4 count) { return floor(estimate + (0.5 + 0.25 / vec4(count))); }

// A blend that should be a half may be a little less.
vec4 round_blend(vec4 x) { return floor(x + 0.504); }

vec4 clamp_numbers(vec4 x, vec2 bounds) { return select(clamp(x, bounds.x, bounds.y), x, is_nan(x)); }

// Halves go up, and NaN becomes 0 like all that is below a half: the sum alone would round the
// float just below a half upwards.
vec4 round_unsigned(vec4 x) {
    bvec4 reaches_half = lessThanEqual(floatBitsToUint(x) - 0x3f000000u, uvec4(0x40800000u));
    return select(vec4(0.0), floor(x + 0.5), reaches_half);
}

vec4 round_away(vec4 x) {
    vec4 size = round_unsigned(abs(x));
    return select(size, -size, lessThan(x, vec4(0.0)));
}

// From 2^23 on, a float is whole already.
ivec4 to_i32(vec4 x) {
    vec4 whole = select(round_away(x), x, greaterThan(abs(x), vec4(8388608.0)));
    ivec4 held = ivec4(clamp(whole, -2147483648.0, 2147483520.0));
    return pick(held, ivec4(0x7fffffff), greaterThan(x, vec4(2147483520.0)));
}

// The sum of squared distances from the mean, of up to 256 bytes. The difference is exact in 32 bits.
vec4 spread_of_bytes(vec4 first_sum, vec4 second_sum, vec4 count) {
    uvec4 size = uvec4(abs(first_sum));
    return vec4(uvec4(count) * uvec4(second_sum) - size * size) / max(count, 1.0);
}

vec4 root_of(vec4 variance) { return select(sqrt(variance), variance, is_nan(variance)); }
