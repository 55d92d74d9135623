struct Acc { vec4 first; };

Acc nothing() { return Acc(neutral()); }
Acc single(vec4 x, ivec4 position) { return Acc(x); }
Acc merge(Acc a, Acc b) { return Acc(combine(a.first, b.first)); }
Acc keep(Acc a, bvec4 kept) { return Acc(mix(neutral(), a.first, kept)); }
Acc rotate(Acc a) { return Acc(a.first.yzwx); }

vec4 total(Acc a) { return a.first; }
ivec4 low_word(Acc a) { return ivec4(a.first); }
