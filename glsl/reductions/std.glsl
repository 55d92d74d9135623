// The accumulator sums the squared distances from the mean.
vec4 load(vec4 x) { return x; }
vec4 finish(vec4 combined, vec4 count) { return root_of(combined / count); }
