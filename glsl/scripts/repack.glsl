// Gives y the elements of x in the same host order, whatever their shapes and packings.
void kernel() {
    Values values = Values(0);
    for (int lane = 0; lane < 4; ++lane) {
        int wanted = min(4 * group + lane, y_channels - 1);
        int index = index_of(cell, wanted, y_size, y_channels, Y_CHANNELS_LAST);
        if (PADDED) { index += index / row_length * row_padding; }
        int channel = 0;
        ivec4 at = ivec4(index, 0, 0, 0);
        if (!X_IS_FLAT) { at = element_at(index, x_size, x_channels, X_CHANNELS_LAST, channel); }
        values[lane] = lane_of(read_x(at, channel >> 2), channel);
    }
    write_y(values);
}
