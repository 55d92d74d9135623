// Up to 2^24, floats count as well as integers, and faster.
vec4 tally = vec4(0.0);

void clear_tally() { tally = vec4(0.0); }
void add_to_tally(vec4 amount, bvec4 kept) { tally += amount * vec4(kept); }
ivec4 counted() { return ivec4(tally); }
