// For every reduction that ranks. The accumulator finds the element.
vec4 load(vec4 x) { return x; }
vec4 finish(vec4 combined, vec4 count) { return combined; }
