vec4 neutral() { return vec4(0.0); }
vec4 load(vec4 x) { return x * x; }
vec4 combine(vec4 a, vec4 b) { return a + b; }
vec4 finish(vec4 combined, vec4 count) { return sqrt(combined / count); }
