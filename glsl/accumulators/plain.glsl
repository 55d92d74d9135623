// max() and min() drop NaN, and testing each tap for it is slow. So the taps' magnitudes are summed
// on the side: that sum is NaN exactly if a tap is. Without NAN_WINS the compiler drops it.
struct Acc { vec4 value; vec4 magnitude; };

Acc nothing() { return Acc(neutral(), vec4(0.0)); }
Acc single(vec4 x, ivec4 position) { return Acc(x, abs(x)); }
Acc merge(Acc a, Acc b) { return Acc(combine(a.value, b.value), a.magnitude + b.magnitude); }
Acc rotate(Acc a) { return Acc(a.value.yzwx, a.magnitude.yzwx); }

// Only ever given a single tap.
Acc keep(Acc a, bvec4 kept) { return single(mix(neutral(), a.value, kept), ivec4(0)); }

vec4 total(Acc a) { return NAN_WINS ? mix(a.value, a.magnitude, is_nan(a.magnitude)) : a.value; }
ivec4 low_word(Acc a) { return ivec4(a.value); }
