// An entry of the bin table is for one cell on one axis. It holds the first tap; the count of taps,
// below the bin's number or its count of samples; and two floats as bits.
const int TAP_COUNT_BITS = 9;
const int MOST_TAPS = 1 << (TAP_COUNT_BITS - 1);

ivec4 make_entry(int first, int count, int label, vec2 floats) {
    return ivec4(first, count | (label << TAP_COUNT_BITS), floatBitsToInt(floats));
}

ivec3 taps_of(ivec4 entry) { return ivec3(entry.x, 1, entry.y & ((1 << TAP_COUNT_BITS) - 1)); }
int bin_of(ivec4 entry) { return entry.y >> TAP_COUNT_BITS; }
int samples_of(ivec4 entry) { return entry.y >> TAP_COUNT_BITS; }

// The floats are the bin's edges in the image.
vec2 edges_of(ivec4 entry) { return intBitsToFloat(entry.zw); }
float length_of(ivec4 entry) { return edges_of(entry).y - edges_of(entry).x; }

// For a bilinear bin they are its first sample, and the step to the next.
float first_sample(ivec4 entry) { return intBitsToFloat(entry.z); }
float sample_step(ivec4 entry) { return intBitsToFloat(entry.w); }
float sample_at(ivec4 entry, int i) { return first_sample(entry) + float(i) * sample_step(entry); }
