// a * b as its high and its low word, for factors up to 2^31.
uvec2 long_product(uint a, uint b) {
    uint middle = (a >> 16) * (b & 0xffffu) + (a & 0xffffu) * (b >> 16);
    uint low = a * b;
    return uvec2((a >> 16) * (b >> 16) + (middle >> 16) + uint(low < middle << 16), low);
}

// The quotient and remainder of a * b / m, where the quotient fits 31 bits. Floats estimate it to
// 20 bits, and what that leaves over gives the rest. A loop over the bits would stall LLVM.
ivec2 mul_div(int a, int b, int m) {
    uvec2 product = long_product(uint(a), uint(b));
    uint rough = uint(min(float(a) * float(b) / float(m), 2147483648.0));
    uvec2 taken = long_product(rough, uint(m));
    uint low = product.y - taken.y;
    int high = int(product.x - taken.x - uint(product.y < taken.y) + (low >> 31));
    float left_over = float(high) * 4294967296.0 + float(int(low));
    // The half makes it right or one too low, so the remainder is below 2 * m.
    uint ratio = rough + uint(int(floor(left_over / float(m) - 0.5)));
    uint rest = product.y - ratio * uint(m);
    return rest < uint(m) ? ivec2(ratio, rest) : ivec2(ratio + 1u, rest - uint(m));
}
