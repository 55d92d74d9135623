// Rounds to the nearest f16, ties to even. Drivers may truncate when they store one.
vec4 round_to_half(vec4 x) {
    ivec4 bits = floatBitsToInt(x) & 0x7fffffff;
    vec4 normal = intBitsToFloat((bits + 0xfff + ((bits >> 13) & 1)) & ~0x1fff);
    vec4 subnormal = roundEven(abs(x) * 16777216.0) / 16777216.0;
    vec4 size = mix(normal, subnormal, lessThan(bits, ivec4(0x38800000)));
    size = mix(size, vec4(infinity()), greaterThanEqual(bits, ivec4(0x477ff000)));
    return mix(intBitsToFloat(floatBitsToInt(size) | (floatBitsToInt(x) ^ bits)), x, is_nan(x));
}

uvec4 half_to_bits(vec4 x) {
    uint low = packHalf2x16(x.xy);
    uint high = packHalf2x16(x.zw);
    return uvec4(low, low >> 16, high, high >> 16) & 0xffffu;
}

vec4 bits_to_half(uvec4 bits) {
    return vec4(unpackHalf2x16(bits.x | (bits.y << 16)), unpackHalf2x16(bits.z | (bits.w << 16)));
}
