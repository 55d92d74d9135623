// Which lanes of a tap are peaks: those that equal their window's maximum, or that are its first.
bvec4 is_highest(vec4 element, vec4 highest, ivec4 position) {
    return both(equal(element, highest), not(is_nan(highest)));
}

bvec4 is_first(vec4 element, ivec4 first, ivec4 position) {
    return both(equal(position, first), not(is_nan(element)));
}
