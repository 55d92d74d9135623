// The same as centroid.glsl for weights exp(beta * x). They are kept relative to the greatest
// element so far, so none overflows.
vec4 totals = vec4(0.0);
float greatest = 0.0;

void clear() {
    totals = vec4(0.0);
    greatest = -3.4028234e38;
}

void merge(vec4 other, vec4 other_greatest, bvec4 kept) {
    float theirs = select_one(greatest, other_greatest.x, kept.x);
    float both_greatest = max(greatest, theirs);
    vec2 factors = exp(max(beta * (vec2(greatest, theirs) - both_greatest), -100.0));
    totals = totals * vec4(1.0, factors.xxx) + select(vec4(0.0), other * vec4(1.0, factors.yyy), kept);
    greatest = both_greatest;
}

void take(vec4 element, ivec4 at, bvec4 kept) { merge(vec4(1, 1, at.xy), element, kept); }
vec4 total() { return totals; }
vec4 greatest_element() { return vec4(greatest); }
