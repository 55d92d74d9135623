// With compute dispatch a whole work group, a team of TEAM invocations, may share one cell's work.
int invocation() { return int(gl_LocalInvocationIndex); }
void meet() {
    memoryBarrierShared();
    barrier();
}
