// y has an entry for each element of each image.
void kernel(Cell cell) {
    Cell element = element_at(cell.w, x_shape, true);
    element.n = cell.n;
    float value = lane_of(read_x(cell_of(element)), element);
    float highest = lane_of(read_maxima(cell_of(element)), element);
    bool is_peak = value == highest && value > threshold.x && !is_nan(vec4(highest)).x;
    write_y((is_peak ? ivec2(floatBitsToInt(value), cell.w) : no_peak()).xyxy);
}
