// Writes x as it lies in host memory, into a plane of bytes with IN_TEXEL elements to a texel. A draw
// writes COUNT of those, from the FIRST on, and they come from so many READS of x. If IS_PARTIAL, x is
// only a part of the `whole` tensor that lies there.

// Gives the remainder, and leaves the quotient.
int take_digit(inout int count, int base, float reciprocal) {
    int before = count;
    count = IS_LONG ? long_quotient(count, base) : quotient(count, reciprocal);
    return before - count * base;
}

ivec4 cell_of(int index, inout int channel) {
    ivec4 at = ivec4(0);
    if (IS_INTERLEAVED) { channel = take_digit(index, CHANNELS, 1.0 / float(CHANNELS)); }
    at.x = take_digit(index, whole.x, per_whole.x);
    if (IS_ONE_PLANE && IS_INTERLEAVED) { return ivec4(at.x, index, 0, 0); }
    at.y = take_digit(index, whole.y, per_whole.y);
    if (!IS_ONE_PLANE) { at.z = take_digit(index, whole.z, per_whole.z); }
    if (!IS_INTERLEAVED) { channel = take_digit(index, CHANNELS, 1.0 / float(CHANNELS)); }
    return ivec4(at.xyz, index);
}

// If a texel's elements are IN_A_ROW, they share the first one's divisions.
ivec4 cell_after(int first, int steps, inout int channel) {
    if (!IN_A_ROW) { return cell_of(min(first + steps, elements - 1), channel); }
    ivec4 at = cell_of(min(first, elements - COUNT), channel);
    if (IS_INTERLEAVED && steps > 0) {
        steps += channel;
        channel = take_digit(steps, CHANNELS, 1.0 / float(CHANNELS));
    }
    return ivec4(at.x + steps, at.yzw);
}

// The texel of x that has an element, and its channel in the whole.
Values texel_with(int first, int steps, inout int channel) {
    ivec4 at = cell_after(first, steps, channel);
    int own = SWAPS_RED_AND_BLUE ? 2 - channel : channel;
    if (IS_PARTIAL) {
        at -= origin;
        own -= first_channel;
        is_skipped = is_skipped || any(greaterThanEqual(uvec4(at), uvec4(x_size))) || uint(own) >= uint(x_channels);
        at = clamp(at, ivec4(0), x_size - 1);
        own = clamp(own, 0, x_channels - 1);
    }
    return read_x(at, CHANNELS > 4 ? own >> 2 : 0);
}

Value element_in(Values texel, int channel) {
    return lane_of(texel, (SWAPS_RED_AND_BLUE ? 2 - channel : channel) - (IS_PARTIAL ? first_channel : 0));
}

Value element_after(int first, int steps) {
    int channel = 0;
    Values texel = texel_with(first, steps, channel);
    return element_in(texel, channel);
}

// Of two cells, the second takes over where the channels start again.
Value element_from(Values one, Values other, int channel) {
    return channel < CHANNELS ? element_in(one, channel) : element_in(other, channel - CHANNELS);
}

void kernel() {
    int first = (cell.y * y_size.x + cell.x) * IN_TEXEL + FIRST;
    is_skipped = first >= elements;
    Values values = Values(0);
    if (READS == COUNT) {
        values.x = element_after(first, 0);
        if (COUNT > 1) { values.y = element_after(first, 1); }
        if (COUNT > 2) { values.zw = Values(element_after(first, 2), element_after(first, 3), 0, 0).xy; }
    } else {
        int channel = 0;
        int last_channel = 0;
        Values one = texel_with(first, 0, channel);
        Values other = READS > 1 ? texel_with(first, COUNT - 1, last_channel) : one;
        values = Values(element_from(one, other, channel), element_from(one, other, channel + 1),
                        element_from(one, other, channel + 2), element_from(one, other, channel + 3));
    }
    uvec4 bits = TO_BITS(values);
    bits = ELEMENT_BYTES == 1 ? bits : ELEMENT_BYTES == 2 ? bits.xxyy >> uvec4(0, 8, 0, 8) : bits.xxxx >> uvec4(0, 8, 16, 24);
    if (!is_skipped) { write_y(vec4(bits & 0xffu)); }
}
