// With compute dispatch a whole work group, a team of TEAM members, may share one cell's work.
// Otherwise a team is one fragment, and glsl/alone.glsl is in this file's place.
const int TEAM = 128;
int member() { return int(gl_LocalInvocationIndex); }

void meet() {
    memoryBarrierShared();
    barrier();
}

shared int team_total;

// Once in a program.
int summed_over_team(int own) {
    if (member() == 0) { team_total = 0; }
    meet();
    if (own != 0) { atomicAdd(team_total, own); }
    meet();
    return team_total;
}
