// A tap's weight on one axis.

// The ends of an area are its first and last pixel, and their weights as bits.
float area_weight(ivec4 ends, int pixel) {
    vec2 weights = intBitsToFloat(ends.zw);
    return pixel == ends.x ? weights.x : pixel == ends.y ? weights.y : 1.0;
}

ivec4 ends_of_window(int o, int inputs, int outputs) {
    ivec2 begin = mul_div(o, inputs, outputs);
    ivec2 end = mul_div(o + 1, inputs, outputs);
    end += end.y == 0 ? ivec2(-1, outputs) : ivec2(0);
    vec2 weights = vec2(begin.x == end.x ? inputs : outputs - begin.y, end.y) / float(outputs);
    return ivec4(begin.x, end.x, floatBitsToInt(weights));
}

ivec4 ends_between(vec2 edges) {
    vec2 pixels = vec2(floor(edges.x), ceil(edges.y) - 1.0);
    vec2 weights = vec2(min(pixels.x + 1.0, edges.y) - edges.x, edges.y - pixels.y);
    return ivec4(pixels, floatBitsToInt(weights));
}

// The share of sample `i` that goes to a pixel.
float tent(ivec4 entry, int i, int pixel, int pixels) {
    float at = sample_at(entry, i);
    bool counts = at >= -1.0 && at <= float(pixels);
    return counts ? max(1.0 - abs(clamp(at, 0.0, float(pixels - 1)) - float(pixel)), 0.0) : 0.0;
}

// The taps are pixels. Samples are over half a pixel apart, so few are near one.
float summed_tent(ivec4 entry, int pixel, int pixels) {
    int i = int(max((float(pixel - 1) - first_sample(entry)) / sample_step(entry), 0.0));
    float sum = 0.0;
    int end = min(i + 5, samples_of(entry));
    for (; i < end; ++i) { sum += tent(entry, i, pixel, pixels); }
    return sum / float(samples_of(entry));
}
