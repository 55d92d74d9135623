// With compute dispatch a whole work group, a team of TEAM members, may share one cell's work.
const int TEAM = 128;
int member() { return int(gl_LocalInvocationIndex); }
void meet() {
    memoryBarrierShared();
    barrier();
}
