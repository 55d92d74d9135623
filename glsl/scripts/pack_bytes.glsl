// Writes x as it lies in host memory, sixteen bytes to a texel of 32-bit integers: the one format
// that every driver must be able to read back.

// Adds `carry` to a digit, and returns the carry out.
int count_up(inout int digit, int carry, int base) {
    bool wraps = digit + carry == base;
    digit = wraps ? 0 : digit + carry;
    return int(wraps);
}

// Moves on without dividing. Past the last element it starts again, so reads stay in range.
void advance(inout ivec4 at, inout int channel, int elements) {
    int carry = X_CHANNELS_LAST ? count_up(channel, elements, x_channels) : 1;
    carry = count_up(at.x, carry, x_size.x);
    carry = count_up(at.y, carry, x_size.y);
    carry = count_up(at.z, carry, x_size.z);
    if (!X_CHANNELS_LAST) { carry = count_up(channel, carry, x_channels); }
    count_up(at.w, carry, x_size.w);
}

uvec4 next_four(inout ivec4 at, inout int channel) {
    Values values = Values(0);
    if (FULL_GROUPS) {
        values = read_x(at, channel >> 2);
        advance(at, channel, 4);
        return TO_BITS(values);
    }
    for (int i = 0; i < 4; ++i) {
        values[i] = lane_of(read_x(at, channel >> 2), channel);
        advance(at, channel, 1);
    }
    return TO_BITS(values);
}

void kernel() {
    int channel = 0;
    int first = cell.x * (16 / ELEMENT_BYTES);
    ivec4 at = element_at(first, x_size, x_channels, X_CHANNELS_LAST, channel);
    uvec4 words = uvec4(0);
    if (ELEMENT_BYTES == 4) {
        words = next_four(at, channel);
    } else if (ELEMENT_BYTES == 2) {
        uvec2 first_pair = words_of_16(next_four(at, channel));
        words = uvec4(first_pair, words_of_16(next_four(at, channel)));
    } else {
        for (int i = 0; i < 4; ++i) {
            words[i] = words_of_8(next_four(at, channel));
        }
    }
    write_y(ivec4(words));
}
