vec4 neutral() { return vec4(0.0); }
vec4 load(Values x) { return vec4(1.0); }
vec4 combine(vec4 a, vec4 b) { return a + b; }
vec4 finish(vec4 combined, vec4 count) { return combined; }
