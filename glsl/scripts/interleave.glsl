// Channel c of input `number` becomes channel c * INPUTS + number.
float interleaved(int channel) {
    int own = channel / INPUTS;
    int number = channel - own * INPUTS;
    int g = own >> 2;
    return lane_of(READ_CHOSEN, own);
}

void kernel() {
    ivec4 channels = min(4 * group + LANES, y_channels - 1);
    write_y(vec4(interleaved(channels.x), interleaved(channels.y), interleaved(channels.z), interleaved(channels.w)));
}
