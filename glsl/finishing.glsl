// Rounds sum / count exactly, halves away from zero. The estimate is within one of the answer, so
// the remainder fits 32 bits and the sum's low word is enough to find it.
vec4 round_quotient(vec4 estimate, ivec4 low_bits, int count) {
    ivec4 direction = 1 - 2 * ivec4(lessThan(estimate, vec4(0.0)));
    ivec4 guess = ivec4(abs(estimate) + 0.5);
    ivec4 remainder = ivec4(uvec4(low_bits * direction) - uvec4(guess) * uint(count));
    guess += ivec4(greaterThanEqual(remainder, ivec4(count - (count >> 1))));
    guess -= ivec4(lessThan(remainder, ivec4(-(count >> 1))));
    return vec4(guess * direction);
}

vec4 clamp_numbers(vec4 x, vec2 bounds) { return mix(clamp(x, bounds.x, bounds.y), x, is_nan(x)); }
