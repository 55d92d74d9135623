bool inside(int coordinate, int size) { return is_inner || uint(coordinate) < uint(size); }
int nearest(int coordinate, int size) { return is_inner ? coordinate : clamp(coordinate, 0, size - 1); }

// A span is (first, step, count): coordinates on one axis.
int nth(ivec3 span, int i) { return span.x + i * span.y; }
int nth_or_last(ivec3 span, int i) { return nth(span, min(i, span.z - 1)); }

// Steps that cover a range. Unsigned, as division of negative integers is undefined.
int steps_over(int range, int stride) {
    return int((uint(max(range, 0)) + uint(stride - 1)) / uint(stride));
}

ivec3 real_taps(int start, int taps, int dilation, int inputs) {
    int skipped = steps_over(-start, dilation);
    int end = min(taps, steps_over(inputs - start, dilation));
    return ivec3(start + skipped * dilation, dilation, end - skipped);
}

// Every `chunks`th tap, so that neighbouring fragments read neighbouring texels.
ivec3 chunk_of(ivec3 span, int chunk, int chunks) {
    return ivec3(nth(span, chunk), span.y * chunks, steps_over(span.z - chunk, chunks));
}

ivec3 adaptive_taps(int o, int inputs, int outputs) {
    int first = mul_div(o, inputs, outputs).x;
    ivec2 end = mul_div(o + 1, inputs, outputs);
    return ivec3(first, 1, end.x + min(end.y, 1) - first);
}

// The windows whose extent holds a coordinate that is counted from the start of the padding.
ivec3 covering_windows(int padded, int extent, int stride, int outputs) {
    int first = steps_over(padded - (extent - 1), stride);
    return ivec3(first, 1, min(outputs, steps_over(padded + 1, stride)) - first);
}

// Those of them that have a tap on it. Window o does if o * stride = padded modulo the dilation, so
// they recur with a period. `phase` is (gcd of stride and dilation, the period, the inverse of
// stride / gcd modulo the period).
ivec3 in_phase(ivec3 windows, int padded, ivec3 phase) {
    padded = max(padded, 0);
    int wait = mul_div(padded / phase.x, phase.z, phase.y).y - windows.x % phase.y;
    wait += wait < 0 ? phase.y : 0;
    int count = padded % phase.x == 0 ? steps_over(max(windows.z, 0) - wait, phase.y) : 0;
    return ivec3(windows.x + wait, phase.y, count);
}

// How far a row of a disk reaches. The half keeps the root further from an integer than rounding
// can move it.
int half_row(int radius, int row) { return int(sqrt(float(radius * radius - row * row) + 0.5)); }
