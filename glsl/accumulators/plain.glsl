vec4 value;

void clear() { value = neutral(); }
void merge(vec4 other, bvec4 kept) { value = combine(value, mix(neutral(), other, kept)); }
void take(vec4 element, bvec4 kept) { merge(element, kept); }
vec4 total() { return value; }
ivec4 low_word() { return ivec4(value); }
