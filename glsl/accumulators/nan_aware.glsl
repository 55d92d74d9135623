// max() and min() drop NaN, and testing each tap for it is slow. So the taps' magnitudes are summed
// on the side: that sum is NaN exactly if a tap is.
vec4 value = vec4(0.0);
vec4 magnitude = vec4(0.0);

void clear() {
    value = neutral();
    magnitude = vec4(0.0);
}

void merge(vec4 other, bvec4 kept) {
    other = select(neutral(), other, kept);
    value = combine(value, other);
    magnitude += abs(other);
}

void take(vec4 element, bvec4 kept) { merge(element, kept); }
vec4 total() { return select(value, magnitude, is_nan(magnitude)); }
