// The quotient and remainder of a * b / m, by long multiplication.
ivec2 mul_div(int a, int b, int m) {
    uint part = uint(b % m);
    uvec2 result = uvec2(0u);
    uvec2 carry = uvec2(1u, uint(-m));
    // The bits come from the top, and a bound that is no constant keeps the loop rolled.
    uint bit = 1u;
    while (bit <= uint(a) >> 1) { bit <<= 1; }
    for (; bit != 0u; bit >>= 1) {
        result *= 2u;
        result += result.y >= uint(m) ? carry : uvec2(0u);
        result.y += (uint(a) & bit) != 0u ? part : 0u;
        result += result.y >= uint(m) ? carry : uvec2(0u);
    }
    return ivec2(a * (b / m) + int(result.x), int(result.y));
}
