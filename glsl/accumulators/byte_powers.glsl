// The sums of bytes and of their squares. From the middle code, f32 holds both exactly for 1,024.
vec4 sum = vec4(0.0);
vec4 squares = vec4(0.0);

void clear() { sum = squares = vec4(0.0); }

void merge(vec4 other_sum, vec4 other_squares, bvec4 kept) {
    sum += other_sum * vec4(kept);
    squares += other_squares * vec4(kept);
}

void take(vec4 element, bvec4 kept) {
    vec4 centred = (element - (lowest_code + 128.0)) * vec4(kept);
    sum += centred;
    squares += centred * centred;
}

vec4 first_powers() { return sum; }
vec4 second_powers() { return squares; }

// Moved to the code nearest the mean, which whole numbers do exactly, little is left to cancel.
vec4 total(ivec4 count) {
    vec4 elements = vec4(max(count, 1));
    ivec4 mean = ivec4(floor(sum / elements + 0.5));
    ivec4 rest = ivec4(sum) - count * mean;
    return vec4(ivec4(squares) - mean * (ivec4(sum) + rest)) - vec4(rest * rest) / elements;
}
