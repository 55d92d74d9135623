void kernel() { write_y(read_x(cell, group)); }
