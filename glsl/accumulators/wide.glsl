// A two's complement sum.
ivec4 low = ivec4(0);
ivec4 high = ivec4(0);

void clear() { low = high = ivec4(0); }

void merge(ivec4 other_low, ivec4 other_high, bvec4 kept) {
    uvec4 added = uvec4(other_low * ivec4(kept));
    low = ivec4(uvec4(low) + added);
    high += other_high * ivec4(kept) + ivec4(lessThan(uvec4(low), added));
}

void take(vec4 element, bvec4 kept) { merge(ivec4(element), ivec4(element) >> 31, kept); }

// A sum has 48 bits at most. Both 24-bit halves are exact as floats, so it is rounded only once.
vec4 total() {
    ivec4 upper = high * 256 + ivec4(uvec4(low) >> 24);
    return vec4(upper) * 16777216.0 + vec4(low & 0xffffff);
}

ivec4 low_word() { return low; }

void take_codes(vec4 sums, bvec4 kept) { take(sums, kept); }
