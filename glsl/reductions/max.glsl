vec4 neutral() { return vec4(-infinity()); }
vec4 load(vec4 x) { return x; }
vec4 finish(vec4 total, float count) { return total; }

// max() drops NaN. A tie keeps a.
vec4 combine(vec4 a, vec4 b) {
    return HAS_NAN ? mix(a, b, either(greaterThan(b, a), is_nan(b))) : max(a, b);
}
