// A two's complement sum: the low word, then the high word.
struct Acc { ivec4 first; ivec4 second; };

Acc nothing() { return Acc(ivec4(0), ivec4(0)); }
Acc single(vec4 x, ivec4 position) { return Acc(ivec4(x), ivec4(x) >> 31); }

Acc merge(Acc a, Acc b) {
    uvec4 low = uvec4(a.first) + uvec4(b.first);
    return Acc(ivec4(low), a.second + b.second + ivec4(lessThan(low, uvec4(b.first))));
}

Acc keep(Acc a, bvec4 kept) { return Acc(a.first * ivec4(kept), a.second * ivec4(kept)); }
Acc rotate(Acc a) { return Acc(a.first.yzwx, a.second.yzwx); }

// A sum has 48 bits at most. Both 24-bit halves are exact as floats, so it is rounded only once.
vec4 total(Acc a) {
    ivec4 high = a.second * 256 + ivec4(uvec4(a.first) >> 24);
    return vec4(high) * 16777216.0 + vec4(a.first & 0xffffff);
}

ivec4 low_word(Acc a) { return a.first; }
