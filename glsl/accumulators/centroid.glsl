// Of one row: the count, the sum of weights, and the weighted sums of x and y.
vec4 totals = vec4(0.0);

void clear() { totals = vec4(0.0); }
void merge(vec4 other, bvec4 kept) { totals += select(vec4(0.0), other, kept); }

void take(Values element, ivec4 at, bvec4 kept) {
    float mass = BY_VALUE ? select_one(0.0, float(element.x), kept.x) : float(kept.x);
    totals += vec4(kept.x, mass, mass * vec2(at.xy));
}

vec4 total() { return totals; }
