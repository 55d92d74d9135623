// An element is a cell and a channel. Its index counts in host memory.

ivec4 element_at(int index, ivec4 size, int channels, bool channels_last, inout int channel) {
    if (channels_last) {
        int cells = index / channels;
        channel = index - cells * channels;
        return nth_cell(cells, size);
    }
    int volume = size.x * size.y * size.z;
    int map = index / volume;
    int n = map / channels;
    channel = map - n * channels;
    return ivec4(nth_cell(index - map * volume, size).xyz, n);
}

int index_of(ivec4 at, int channel, ivec4 size, int channels, bool channels_last) {
    int offset = (at.z * size.y + at.y) * size.x + at.x;
    int volume = size.x * size.y * size.z;
    return channels_last ? (at.w * volume + offset) * channels + channel
                         : (at.w * channels + channel) * volume + offset;
}
