// The two passes of a step of glsl/top_k.glsl.

void rank_entries() {
    ivec4 own = entry_at(cell.x, cell.yzw);
    write_y(ivec4(own.xy, rank_in(cell.yzw, own), 0));
}

// Each row becomes a run of the next step.
void place_entries() {
    int run = cell.x / kept;
    int row = cell.y * (y_size.x / kept) + run;
    write_y(entry_of_rank(cell.x - run * kept, ivec3(row, cell.zw)));
}
