// A block of 256 of one channel's bins, which a team counts with atomics. Its first 64 invocations then
// write four each.
shared int team_bins[256];

void clear() {
    team_bins[invocation()] = 0;
    team_bins[invocation() + TEAM] = 0;
    meet();
}

void take(Values element, bvec4 kept) {
    uint counter = uint(BIN_OF(element.x) - 4 * (own_block & ~63));
    if (kept.x && counter < 256u) { atomicAdd(team_bins[counter], 1); }
}

ivec4 total() {
    meet();
    int own = 4 * (own_block & 63);
    return ivec4(team_bins[own], team_bins[own + 1], team_bins[own + 2], team_bins[own + 3]);
}
