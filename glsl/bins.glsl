// An entry of a table of bins holds one cell's first tap; its count of taps, below the bin's number
// or the count of its samples; and two floats as bits.
ivec3 listed_taps(ivec4 entry) { return ivec3(entry.x, 1, entry.y & 511); }
int bin_of(ivec4 entry) { return entry.y >> 9; }
int samples_of(ivec4 entry) { return entry.y >> 9; }

// The floats are the bin's edges in the image.
float length_of(ivec4 entry) { return intBitsToFloat(entry.w) - intBitsToFloat(entry.z); }

float overlap_with(ivec4 entry, int pixel, int pixels) {
    vec2 edges = intBitsToFloat(entry.zw);
    return min(float(pixel + 1), edges.y) - max(float(pixel), edges.x);
}

// For a bilinear bin they are its first sample, and the step to the next.
float sample_at(ivec4 entry, int i) {
    return intBitsToFloat(entry.z) + float(i) * intBitsToFloat(entry.w);
}

float tent(ivec4 entry, int i, int pixel, int pixels) {
    float at = sample_at(entry, i);
    bool counts = at >= -1.0 && at <= float(pixels);
    return counts ? max(1.0 - abs(clamp(at, 0.0, float(pixels - 1)) - float(pixel)), 0.0) : 0.0;
}

// With a given count of samples, the taps are the two pixels of each.
int sampled_pixel(ivec4 entry, int tap, int pixels) {
    return int(clamp(sample_at(entry, tap >> 1), 0.0, float(pixels - 1))) + (tap & 1);
}

float sampled_weight(ivec4 entry, int tap, int pixels) {
    int pixel = sampled_pixel(entry, tap, pixels);
    return tent(entry, tap >> 1, pixel, pixels) / float(samples_of(entry));
}

// Otherwise they are pixels. Samples are then over half a pixel apart, so few are near one.
float pixel_weight(ivec4 entry, int pixel, int pixels) {
    int i = int(max((float(pixel - 1) - intBitsToFloat(entry.z)) / intBitsToFloat(entry.w), 0.0));
    float sum = 0.0;
    int end = min(i + 5, samples_of(entry));
    for (; i < end; ++i) { sum += tent(entry, i, pixel, pixels); }
    return sum / float(samples_of(entry));
}

// An adaptive window as an area: its first and last pixel, and their weights as bits.
ivec4 area_ends(int o, int inputs, int outputs) {
    ivec2 begin = mul_div(o, inputs, outputs);
    ivec2 end = mul_div(o + 1, inputs, outputs);
    end += end.y == 0 ? ivec2(-1, outputs) : ivec2(0);
    vec2 weights = vec2(begin.x == end.x ? inputs : outputs - begin.y, end.y) / float(outputs);
    return ivec4(begin.x, end.x, floatBitsToInt(weights));
}

float area_weight(ivec4 ends, int pixel, int pixels) {
    vec2 weights = intBitsToFloat(ends.zw);
    return pixel == ends.x ? weights.x : pixel == ends.y ? weights.y : 1.0;
}
