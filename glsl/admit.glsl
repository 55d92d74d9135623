// Which lanes of a tap are peaks: those that equal their window's maximum, or that are its first.
bvec4 is_highest(vec4 element, vec4 highest, ivec4 position) {
    return both(equal(element, highest), not(is_nan(highest)));
}

bvec4 is_first(vec4 element, ivec4 first, ivec4 position) {
    return both(equal(position, first), not(is_nan(element)));
}

// Whether lanes differ from a float, where NaN equals NaN. As bits, `ceiling` is the magnitude of
// infinity if that float is NaN, and otherwise the greatest.
bvec4 is_other_float(vec4 element, float number, int ceiling) {
    return both(notEqual(element, vec4(number)),
                lessThanEqual(floatBitsToInt(element) & 0x7fffffff, ivec4(ceiling)));
}

// Codes that are read unrounded are a little off.
bvec4 is_other_code(vec4 element, float code) {
    return greaterThan(abs(element - code), vec4(0.5));
}

// The last channel weighs the others, unless it is left out, and itself counts in full.
vec4 alpha_weights(vec4 element, bvec4 kept, int channels) {
    vec4 alpha = select(vec4(0.0), element, kept);
    return channels == 2 ? vec4(alpha.y, 1.0, 1.0, 1.0) : vec4(alpha.www, 1.0);
}

bvec4 is_above(Values element, float least) {
    return both(greaterThan(vec4(element), vec4(least)), is_finite(vec4(element)));
}

bvec4 is_label(Values element, int label) { return lessThan(abs(vec4(element) - float(label)), vec4(0.5)); }
