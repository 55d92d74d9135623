// From a position that is at most one size outside a tensor, to the element that fills it.
ivec3 edge(ivec3 at, ivec3 size) { return clamp(at, ivec3(0), size - 1); }
ivec3 reflected(ivec3 at, ivec3 size) { return size - 1 - abs(size - 1 - abs(at)); }

ivec3 mirror(ivec3 at) { return max(at, -1 - at); }
ivec3 symmetric(ivec3 at, ivec3 size) { return size - 1 - mirror(size - 1 - mirror(at)); }

ivec3 wrapped(ivec3 at, ivec3 size) {
    return at + size * (ivec3(lessThan(at, ivec3(0))) - ivec3(greaterThanEqual(at, size)));
}

// For longer margins, this comes first: the same place in the period that starts with the tensor.
ivec3 in_period(ivec3 padded, ivec3 before, ivec3 period) {
    return ivec3((uvec3(padded) + uvec3(period - before % period)) % uvec3(period));
}
