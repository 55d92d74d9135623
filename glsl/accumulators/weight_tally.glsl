vec4 tally = vec4(0.0);

void clear_tally() { tally = vec4(0.0); }
void add_to_tally(vec4 amount, bvec4 kept) { tally += select(vec4(0.0), amount, kept); }
vec4 weighed() { return tally; }
