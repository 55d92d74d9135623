// Integers are finite, so a product can leave one out, and that costs nothing beside the sum.
vec4 value = vec4(0.0);

void clear() { value = vec4(0.0); }
void merge(vec4 other, bvec4 kept) { value += other * vec4(kept); }
void take(vec4 element, bvec4 kept) { merge(element, kept); }
vec4 total() { return value; }
ivec4 low_word() { return ivec4(value); }
