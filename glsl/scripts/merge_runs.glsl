// The two passes of a step of glsl/top_k.glsl.
void rank_entries() {
    own_list = cell.z;
    ivec4 own = entry_at(cell.x, cell.y);
    write_y(ivec4(own.xy, rank_in(cell.y / bundle_rows, own), 0));
}

// Each bundle becomes a run of the next step.
void place_entries() {
    own_list = cell.z;
    write_y(entry_of_rank(cell.x, cell.y));
}
