// With compute dispatch a whole work group, a team of TEAM members, may share one cell's work.
int member() { return int(gl_LocalInvocationIndex); }
void meet() {
    memoryBarrierShared();
    barrier();
}
