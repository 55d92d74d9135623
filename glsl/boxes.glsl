// How one axis of a box is cut into bins. A `side` is the box's two ends, the image's size and the
// count of bins. TAPS_OF is one of the three functions that take one. It gives a bin's first pixel and
// its count of pixels, and sets what glsl/bin_table.glsl keeps of it besides.

// A GPU's quotient may be off in its last bits, even where it could be exact.
float divide(float a, float b) {
    float estimate = a / b;
    return estimate + (a - estimate * b) / b;
}

ivec2 clipped(int first, int end, vec4 side) {
    first = clamp(first, 0, int(side.z));
    return ivec2(first, clamp(end, first, int(side.z)) - first);
}

ivec2 cells_of(vec4 side, int bin, inout vec2 edges, inout int samples) {
    vec2 rounded = round_away(side.xyxy).xy;
    int start = int(ROUNDED ? rounded.x : floor(side.x));
    int size = max((ROUNDED ? int(rounded.y) + 1 : int(ceil(side.y))) - start, 1);
    ivec3 span = adaptive_taps(bin, size, int(side.w));
    ivec2 taps = clipped(start + span.x, start + span.x + span.z, side);
    edges = vec2(0, taps.y);
    return taps;
}

ivec2 area_of(vec4 side, int bin, inout vec2 edges, inout int samples) {
    float begin = side.x + divide(float(bin) * (side.y - side.x), side.w);
    float end = side.x + divide(float(bin + 1) * (side.y - side.x), side.w);
    // Rounding must not leave a thin bin with nothing.
    end = begin >= 0.0 ? max(end, max(intBitsToFloat(floatBitsToInt(begin) + 1), 2e-38)) : end;
    // Only at 0 can it be so thin that its area underflows. A mean there is that of the pixel.
    bool is_first_pixel = AVERAGES && end > 0.0 && end < 1.0;
    edges = is_first_pixel ? vec2(0, 1) : clamp(vec2(begin, end), 0.0, side.z);
    return clipped(int(edges.x), int(ceil(edges.y)), side);
}

// Here `edges` are the first sample, and the step to the next.
ivec2 pixels_under(vec4 side, int bin, inout vec2 edges, inout int samples) {
    float size = LEGACY ? max(side.y - side.x, 1.0) : side.y - side.x;
    float count = ceil(size / side.w);
    count += count * side.w < size ? 1.0 : (count - 1.0) * side.w >= size ? -1.0 : 0.0;
    count = max(count, 1.0);
    float first = side.x + divide((float(bin) * count + 0.5) * size, side.w * count);
    edges = vec2(LEGACY ? first : first - 0.5, count > 1.0 ? divide(size, side.w * count) : 1.0);
    samples = int(count);
    float last = edges.x + (count - 1.0) * edges.y;
    return clipped(int(clamp(edges.x, 0.0, side.z - 1.0)), int(max(last, 0.0)) + 2, side);
}
