// Gives y the elements of x in the same host order, whatever their shapes and packings.
void kernel(Cell cell) {
    VALUES values;
    for (int lane = 0; lane < 4; ++lane) {
        Cell wanted = Cell(cell.n, cell.d, cell.h, cell.w, min(4 * cell.g + lane, y_shape.x - 1));
        int index = index_of(wanted, y_shape, Y_CHANNELS_LAST);
        Cell element = X_IS_FLAT ? Cell(0, 0, 0, index, 0)
                                 : element_at(index, x_shape, X_CHANNELS_LAST);
        values[lane] = lane_of(read_x(cell_of(element)), element);
    }
    write_y(values);
}
