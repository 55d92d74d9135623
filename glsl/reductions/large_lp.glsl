// The scaled accumulator takes the powers and the root.
vec4 load(vec4 x) { return abs(x); }
vec4 finish(vec4 combined, vec4 count) { return combined; }
