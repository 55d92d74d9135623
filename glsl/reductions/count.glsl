vec4 load(vec4 x) { return vec4(1.0); }
vec4 finish(vec4 combined, vec4 count) { return combined; }
