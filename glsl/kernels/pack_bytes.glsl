// Writes x as it lies in host memory, sixteen bytes to a texel of 32-bit integers: the one format
// that every driver must be able to read back.

VALUES next_four(inout Cell element) {
    VALUES values;
    if (X_HAS_WHOLE_GROUPS) {
        values = read_x(cell_of(element));
        advance(element, 4, x_shape, x_images.x, true);
        return values;
    }
    for (int i = 0; i < 4; ++i) {
        values[i] = lane_of(read_x(cell_of(element)), element);
        advance(element, 1, x_shape, x_images.x, X_CHANNELS_LAST);
    }
    return values;
}

void kernel(Cell cell) {
    Cell element = element_at(cell.w * (16 / ELEMENT_BYTES), x_shape, X_CHANNELS_LAST);
    uvec4 words;
    if (ELEMENT_BYTES == 4) {
        words = bits_of(next_four(element));
    } else if (ELEMENT_BYTES == 2) {
        uvec4 a = bits_of(next_four(element)) & 0xffffu;
        uvec4 b = bits_of(next_four(element)) & 0xffffu;
        words = uvec4(a.xz | (a.yw << 16), b.xz | (b.yw << 16));
    } else {
        for (int i = 0; i < 4; ++i) {
            uvec4 a = bits_of(next_four(element)) & 0xffu;
            words[i] = a.x | (a.y << 8) | (a.z << 16) | (a.w << 24);
        }
    }
    write_y(ivec4(words));
}
