// y has an entry for each element of each image.
void kernel() {
    int channel;
    ivec4 at = ivec4(element_at(cell.x, x_size, x_channels, true, channel).xyz, cell.w);
    float value = lane_of(read_x(at, channel >> 2), channel);
    float highest = lane_of(read_maxima(at, channel >> 2), channel);
    bool is_peak = value == highest && value > threshold && !is_nan(vec4(highest)).x;
    write_y((is_peak ? ivec2(floatBitsToInt(value), cell.x) : no_peak()).xyxy);
}
