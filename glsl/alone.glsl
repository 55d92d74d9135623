// A team of one. See glsl/team.glsl.
const int TEAM = 1;
int member() { return 0; }
int summed_over_team(int own) { return own; }
