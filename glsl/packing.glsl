// Between cells and texels. `size` is (groups, width, height, depth). `fold` is (log2 of the
// texture's width, log2 of its height, texels in use).

int row_of(Cell c, ivec4 size) { return (c.n * size.w + c.d) * size.z + c.h; }

ivec2 picture_texel(Cell c, ivec4 size) { return ivec2(c.w * size.x + c.g, row_of(c, size)); }

// `s`, `t` and `q` are rows of the matrix that takes a picture's texel into an external texture.
vec2 external_coordinates(ivec2 texel, vec4 s, vec4 t, vec4 q) {
    vec4 position = vec4(texel, 0, 1);
    return vec2(dot(s, position), dot(t, position)) / dot(q, position);
}

ivec3 folded_texel(Cell c, ivec4 size, ivec4 fold) {
    int serial = (row_of(c, size) * size.y + c.w) * size.x + c.g;
    int row = serial >> fold.x;
    return ivec3(serial & ((1 << fold.x) - 1), row & ((1 << fold.y) - 1), row >> fold.y);
}

// Integer division is slow everywhere. For a texture coordinate this one is exact: the half keeps
// the quotient further from an integer than rounding can move it.
int quotient(int coordinate, float reciprocal) {
    return int((float(coordinate) + 0.5) * reciprocal);
}

Cell picture_cell(ivec2 texel, ivec4 size, vec4 reciprocal) {
    int w = quotient(texel.x, reciprocal.x);
    int plane = quotient(texel.y, reciprocal.z);
    int n = quotient(plane, reciprocal.w);
    return Cell(n, plane - n * size.w, texel.y - plane * size.z, w, texel.x - w * size.x);
}

uint folded_serial(ivec3 texel, ivec4 fold) {
    return (((uint(texel.z) << fold.y) + uint(texel.y)) << fold.x) + uint(texel.x);
}

Cell serial_cell(int serial, ivec4 size) {
    int position = serial / size.x;
    int row = position / size.y;
    int plane = row / size.z;
    int n = plane / size.w;
    return Cell(n, plane - n * size.w, row - plane * size.z, position - row * size.y,
                serial - position * size.x);
}
