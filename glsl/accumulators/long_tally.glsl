ivec4 tally = ivec4(0);

void clear_tally() { tally = ivec4(0); }
void add_to_tally(ivec4 amount, bvec4 kept) { tally += amount * ivec4(kept); }
ivec4 counted() { return tally; }
