vec4 neutral() { return vec4(infinity()); }
vec4 load(vec4 x) { return x; }
vec4 combine(vec4 a, vec4 b) { return min(a, b); }
vec4 finish(vec4 combined, float count) { return combined; }
