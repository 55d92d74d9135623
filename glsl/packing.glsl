// Between cells and texels. A cell is a position (w, h, d, n) in a tensor of that `size`; with a
// group of four channels it names a texel. `folding` is log2 of a folded texture's (width, height).

ivec3 folded_texel(int serial, ivec2 folding) {
    int row = serial >> folding.x;
    return ivec3(serial & ((1 << folding.x) - 1), row & ((1 << folding.y) - 1), row >> folding.y);
}

uint folded_serial(ivec3 texel, ivec2 folding) {
    return (((uint(texel.z) << folding.y) + uint(texel.y)) << folding.x) + uint(texel.x);
}

vec2 external_coordinates(ivec2 texel, mat3 transform) {
    vec3 projected = transform * vec3(texel, 1);
    return projected.xy / projected.z;
}

// Integer division is slow everywhere. Up to 2^21 this one is exact: the half keeps the quotient
// further from an integer than rounding can move it.
int quotient(int coordinate, float reciprocal) {
    return int((float(coordinate) + 0.5) * reciprocal);
}

int long_quotient(int count, int size) { return int(uint(count) / uint(size)); }

// The cell with `count` others before it.
ivec4 nth_cell(int count, ivec4 size) {
    int row = count / size.x;
    int plane = row / size.y;
    int n = plane / size.z;
    return ivec4(count - row * size.x, row - plane * size.y, plane - n * size.z, n);
}

Value lane_of(Values v, int channel) {
    Values pair = (channel & 2) == 0 ? v.xyxy : v.zwzw;
    return (channel & 1) == 0 ? pair.x : pair.y;
}

float lane_in(vec4 texel, int channel) { return texel[channel & 3]; }

// `shares` are those of red and blue in luma. All but the codes are constants.
vec4 rgb_of(float luma, vec2 chroma, vec2 shares, bool is_full_range) {
    float grey = is_full_range ? luma / 255.0 : luma / 219.0 - 16.0 / 219.0;
    vec2 gains = 2.0 * (1.0 - shares) / (is_full_range ? 255.0 : 224.0);
    vec2 from_green = gains * shares / (1.0 - shares.x - shares.y);
    // Lane by lane: if only blue is read, NVIDIA's compiler gets `grey + vec3(...)` wrong.
    float u = chroma.x - 128.0;
    float v = chroma.y - 128.0;
    vec3 rgb = vec3(grey + gains.x * v, grey - (from_green.x * v + from_green.y * u), grey + gains.y * u);
    return vec4(roundEven(255.0 * clamp(rgb, 0.0, 1.0)), 255.0);
}
