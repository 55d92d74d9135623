// An element: the cell that holds it, with g counting channels instead of groups.
// `size` is (channels, width, height, depth).

Cell element_at(int index, ivec4 size, bool channels_last) {
    if (channels_last) { return serial_cell(index, size); }
    int plane = size.y * size.z * size.w;
    int map = index / plane;
    Cell element = serial_cell(index - map * plane, ivec4(1, size.yzw));
    element.n = map / size.x;
    element.g = map - element.n * size.x;
    return element;
}

int index_of(Cell element, ivec4 size, bool channels_last) {
    int position = (element.d * size.z + element.h) * size.y + element.w;
    int plane = size.y * size.z * size.w;
    return channels_last ? (element.n * plane + position) * size.x + element.g
                         : (element.n * size.x + element.g) * plane + position;
}

// Adds `carry` to a digit, and returns the carry out.
int count_up(inout int digit, int carry, int base) {
    bool wraps = digit + carry == base;
    digit = wraps ? 0 : digit + carry;
    return int(wraps);
}

// Moves on without dividing. Past the last element it starts again, so reads stay in range.
void advance(inout Cell element, int channels, ivec4 size, int images, bool channels_last) {
    int carry = channels_last ? count_up(element.g, channels, size.x) : 1;
    carry = count_up(element.w, carry, size.y);
    carry = count_up(element.h, carry, size.z);
    carry = count_up(element.d, carry, size.w);
    if (!channels_last) { carry = count_up(element.g, carry, size.x); }
    count_up(element.n, carry, images);
}

Cell cell_of(Cell element) {
    return Cell(element.n, element.d, element.h, element.w, element.g >> 2);
}

float lane_of(vec4 v, Cell element) {
    vec2 pair = (element.g & 2) == 0 ? v.xy : v.zw;
    return (element.g & 1) == 0 ? pair.x : pair.y;
}

int lane_of(ivec4 v, Cell element) {
    ivec2 pair = (element.g & 2) == 0 ? v.xy : v.zw;
    return (element.g & 1) == 0 ? pair.x : pair.y;
}
