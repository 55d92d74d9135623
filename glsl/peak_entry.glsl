// An entry is a peak's value, as bits, and its index. Every peak ranks before no_peak().
ivec2 no_peak() { return ivec2(floatBitsToInt(-infinity()), -1); }

bool ranks_before(ivec2 a, ivec2 b) {
    float ours = intBitsToFloat(a.x);
    float theirs = intBitsToFloat(b.x);
    return ours > theirs || (ours == theirs && a.y < b.y);
}
