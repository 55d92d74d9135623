// The two passes of a step of glsl/top_k.glsl.
void rank_entries() {
    own_list = cell.z;
    ivec4 own = entry_at(cell.x, cell.y);
    int bundle = cell.y / bundle_rows;
    bool is_empty = own.y < 0;
    // All that are listed precede an empty entry, so its rank is their count.
    int rank = rank_in(bundle, own, !is_empty || cell.xy == last_of(bundle));
    write_y(is_empty ? ivec4(own.xy, kept, rank) : ivec4(own.xy, rank, kept));
}

// Each bundle becomes a run of the next step.
void place_entries() {
    own_list = cell.z;
    write_y(entry_of_rank(cell.x, cell.y));
}
