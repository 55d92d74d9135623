Values value = Values(0);

void clear() { value = neutral(); }
void merge(Values other, bvec4 kept) { value = combine(value, choose(neutral(), other, kept)); }
void take(Values element, bvec4 kept) { merge(element, kept); }
Values total() { return value; }
