// Chan's pairwise merge. The mean is kept as a distance from the first element, so that elements
// far from zero lose no precision.
vec4 first;
vec4 drift;
vec4 squares;
vec4 mass;

void clear() { first = drift = squares = mass = vec4(0.0); }

void merge(vec4 other_first, vec4 other_drift, vec4 other_squares, vec4 other_mass, bvec4 kept) {
    kept = both(kept, greaterThan(other_mass, vec4(0.0)));
    first = mix(first, other_first, both(kept, equal(mass, vec4(0.0))));
    vec4 gap = (other_first - first) + (other_drift - drift);
    vec4 pull = gap * (other_mass / (mass + other_mass));
    squares = mix(squares, squares + other_squares + gap * (pull * mass), kept);
    drift = mix(drift, drift + pull, kept);
    mass = mix(mass, mass + other_mass, kept);
}

void take_weighted(vec4 element, vec4 weight, bvec4 kept) {
    merge(element, vec4(0.0), vec4(0.0), weight, kept);
}

void take(vec4 element, bvec4 kept) { take_weighted(element, vec4(1.0), kept); }

vec4 pivot() { return first; }
vec4 from_pivot() { return drift; }
vec4 weighed() { return mass; }

vec4 total() {
    return mix(vec4(not_a_number()), squares, both(is_finite(first), is_finite(drift)));
}
