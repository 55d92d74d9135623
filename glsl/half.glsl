// Rounds to the nearest f16, ties to even.
vec4 round_to_half(vec4 x) {
    ivec4 bits = floatBitsToInt(x) & 0x7fffffff;
    vec4 normal = intBitsToFloat((bits + 0xfff + ((bits >> 13) & 1)) & ~0x1fff);
    vec4 subnormal = roundEven(abs(x) * 16777216.0) / 16777216.0;
    vec4 size = select(normal, subnormal, lessThan(bits, ivec4(0x38800000)));
    size = select(size, vec4(infinity()), greaterThanEqual(bits, ivec4(0x477ff000)));
    return select(intBitsToFloat(floatBitsToInt(size) | (floatBitsToInt(x) ^ bits)), x, is_nan(x));
}

// The least number that a store turns into an infinite f16.
vec4 finite_overflow(vec4 x) { return select(clamp(x, -65536.0, 65536.0), x, is_nan(x)); }

// The macro half_to_bits is one of these two. Each takes values that an f16 holds exactly.

uvec4 pack_halves(vec4 x) {
    uvec2 pairs = uvec2(packHalf2x16(x.xy), packHalf2x16(x.zw));
    return uvec4(pairs.x, pairs.x >> 16, pairs.y, pairs.y >> 16) & 0xffffu;
}

uvec4 pack_halves_by_hand(vec4 x) {
    ivec4 bits = floatBitsToInt(x) & 0x7fffffff;
    ivec4 normal = min((bits >> 13) - 0x1c000, 0x7c00) | (ivec4(is_nan(x)) << 9);
    ivec4 size = pick(normal, ivec4(abs(x) * 16777216.0), lessThan(bits, ivec4(0x38800000)));
    return uvec4(size) | ((floatBitsToUint(x) >> 16) & 0x8000u);
}

vec4 bits_to_half(uvec4 bits) {
    return vec4(unpackHalf2x16(bits.x | (bits.y << 16)), unpackHalf2x16(bits.z | (bits.w << 16)));
}
