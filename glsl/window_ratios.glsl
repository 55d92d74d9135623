// The quotient and remainder of a * b / m, where a * b may pass 32 bits.
ivec2 mul_div(int a, int b, int m) {
    int whole = a * (b / m);
    uint part = uint(b % m);
    if ((uint(a) | part) < 65536u) {
        uint product = uint(a) * part;
        return ivec2(whole + int(product / uint(m)), int(product % uint(m)));
    }
    uvec2 result = uvec2(0u);
    uvec2 carry = uvec2(1u, uint(-m));
    for (int bit = 30; bit >= 0; --bit) {
        result *= 2u;
        result += result.y >= uint(m) ? carry : uvec2(0u);
        result.y += part * uint((a >> bit) & 1);
        result += result.y >= uint(m) ? carry : uvec2(0u);
    }
    return ivec2(whole + int(result.x), int(result.y));
}

Span adaptive_taps(int o, int inputs, int outputs) {
    int first = mul_div(o, inputs, outputs).x;
    ivec2 end = mul_div(o + 1, inputs, outputs);
    return Span(first, 1, end.x + min(end.y, 1) - first, inputs);
}

// The windows that have a tap on input i. Window o does if o * stride = i + before modulo the
// dilation, so they recur with a period. `phase` is (gcd of stride and dilation, the period, the
// inverse of stride / gcd modulo the period).
Span covering_windows(Window w, int i, ivec3 phase) {
    int padded = i + w.before;
    int first = steps_over(padded - (w.taps - 1) * w.dilation, w.stride);
    int end = min(w.outputs, padded / w.stride + 1);
    if (w.dilation == 1) {
        return Span(first, 1, end - first, w.outputs);
    }
    int wait = mul_div(padded / phase.x, phase.z, phase.y).y - first % phase.y;
    wait += wait < 0 ? phase.y : 0;
    int count = padded % phase.x == 0 ? steps_over(max(end - first, 0) - wait, phase.y) : 0;
    return Span(first + wait, phase.y, count, w.outputs);
}
