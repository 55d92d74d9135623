// The quotient and remainder of a * b / m, where a * b fits 32 bits.
ivec2 mul_div(int a, int b, int m) {
    uint product = uint(a) * uint(b);
    uint ratio = product / uint(m);
    return ivec2(ratio, product - ratio * uint(m));
}
