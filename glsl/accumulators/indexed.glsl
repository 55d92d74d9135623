// A value, then its position. Ties are settled by position rather than by order of arrival, so
// every plan picks the same element.
struct Acc { vec4 first; ivec4 second; };

const int NOWHERE = TIES_LAST ? -1 : 0x7fffffff;

Acc nothing() { return Acc(neutral(), ivec4(NOWHERE)); }
Acc single(vec4 x, ivec4 position) { return Acc(x, position); }

// Whether a is at least as good as b. NaNs tie with each other.
bvec4 holds(vec4 a, vec4 b) {
    bvec4 is_best = equal(combine(a, b), a);
    return NAN_WINS ? either(is_nan(a), both(is_best, not(is_nan(b)))) : either(is_best, is_nan(a));
}

Acc merge(Acc a, Acc b) {
    bvec4 preferred = TIES_LAST ? greaterThan(b.second, a.second) : lessThan(b.second, a.second);
    bvec4 take = either(not(holds(a.first, b.first)), both(holds(b.first, a.first), preferred));
    return Acc(mix(a.first, b.first, take), pick(a.second, b.second, take));
}

Acc keep(Acc a, bvec4 kept) {
    return Acc(mix(neutral(), a.first, kept), pick(ivec4(NOWHERE), a.second, kept));
}

Acc rotate(Acc a) { return Acc(a.first.yzwx, a.second.yzwx); }

vec4 total(Acc a) { return a.first; }
