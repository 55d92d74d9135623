// A table's positions lie ALONG one axis, or are counted through its planes.

bvec4 are_listed(ivec4 numbers) { return lessThan(uvec4(numbers), uvec4(positions)); }

// For an index outside the table it is the last, which is read and not used.
ivec4 position_of(int index) {
    int held = int(min(uint(index), uint(positions - 1)));
    ivec4 at = IN_PLANES ? nth_cell(held, table_size) : held * ALONG;
    return HAS_IMAGES ? ivec4(at.xyz, cell.w) : at;
}

Value element_of(int index, int column) { return read_table(position_of(index) + ivec4(column, 0, 0, 0), 0).x; }

void write_found(Values found, ivec4 numbers) { write_y(choose(fill, found, are_listed(numbers))); }

// A table of one axis serves each channel of the indices.
void gather_elements() {
    ivec4 at = ivec4(read_indices(cell, group));
    write_found(Values(element_of(at.x, 0), element_of(at.y, 0), element_of(at.z, 0), element_of(at.w, 0)), at);
}

// The table's channels are the result's.
void gather_texels() {
    int index = int(read_indices(cell, 0).x);
    write_found(read_table(position_of(index), group), ivec4(index));
}

// Its columns are, as in a table of layout hw.
void gather_columns() {
    int index = int(read_indices(cell, 0).x);
    ivec4 at = min(4 * group + LANES, table_size.x - 1);
    write_found(Values(element_of(index, at.x), element_of(index, at.y), element_of(index, at.z), element_of(index, at.w)),
                ivec4(index));
}
