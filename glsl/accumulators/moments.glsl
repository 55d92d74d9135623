// Chan's pairwise merge. The mean is kept as a distance from an element, so that elements far from
// zero lose no precision. The heavier side gives that element, since a light one may lie anywhere.
vec4 first = vec4(0.0);
vec4 drift = vec4(0.0);
vec4 squares = vec4(0.0);
vec4 mass = vec4(0.0);

void clear() { first = drift = squares = mass = vec4(0.0); }

void merge(vec4 other_first, vec4 other_drift, vec4 other_squares, vec4 other_mass, bvec4 kept) {
    kept = both(kept, greaterThan(other_mass, vec4(0.0)));
    bvec4 yields = greaterThan(other_mass, mass);
    vec4 gap = (other_first - first) + (other_drift - drift);
    vec4 pull = gap * (min(mass, other_mass) / (mass + other_mass));
    squares = select(squares, squares + other_squares + gap * (pull * max(mass, other_mass)), kept);
    first = select(first, other_first, both(kept, yields));
    drift = select(drift, select(drift + pull, other_drift - pull, yields), kept);
    mass = select(mass, mass + other_mass, kept);
}

void take(vec4 element, vec4 weight, bvec4 kept) {
    merge(element, vec4(0.0), vec4(0.0), weight, kept);
}

// Bytes are finite and near each other, so any of them will do as `first`, which saves registers.
void take_byte_moments(ivec4 sum_and_count, vec4 other_squares, bvec4 kept) {
    sum_and_count *= ivec4(kept);
    vec4 other_sum = vec4(sum_and_count >> 9);
    vec4 other_mass = vec4(sum_and_count & 511);
    squares += spread_of_bytes(other_sum, other_squares, other_mass);
    first = select(first, floor(other_sum / max(other_mass, 1.0)), equal(mass, vec4(0.0)));
    vec4 gap = (other_sum - first * other_mass) / max(other_mass, 1.0) - drift;
    vec4 pull = gap * (other_mass / max(mass + other_mass, 1.0));
    squares += gap * pull * mass;
    drift += pull;
    mass += other_mass;
}

vec4 mean() { return first + drift; }
vec4 pivot() { return first; }
vec4 from_pivot() { return drift; }
vec4 weighed() { return mass; }

vec4 total() {
    return select(vec4(not_a_number()), squares, both(is_finite(first), is_finite(drift)));
}
