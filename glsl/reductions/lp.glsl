// pow() is undefined at 0 and unreliable at infinity and NaN. All three are their own powers.
vec4 power(vec4 x, float exponent) {
    if (exponent == 1.0) { return x; }
    if (exponent == 2.0) { return x * x; }
    if (exponent == 0.5) { return sqrt(x); }
    bvec4 special = either(equal(x, vec4(0.0)),
                           greaterThanEqual(floatBitsToUint(x), uvec4(0x7f800000u)));
    return select(pow(x, vec4(exponent)), x, special);
}

vec4 neutral() { return vec4(0.0); }
vec4 load(vec4 x) { return power(abs(x), p.x); }
vec4 combine(vec4 a, vec4 b) { return a + b; }
vec4 finish(vec4 combined, vec4 count) { return power(combined, p.y); }
