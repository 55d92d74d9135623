// For up to 256 bytes, these sums are exact.
vec4 sum = vec4(0.0);
vec4 squares = vec4(0.0);
vec4 mass = vec4(0.0);

void clear() { sum = squares = mass = vec4(0.0); }

void take(vec4 element, bvec4 kept) {
    element *= vec4(kept);
    sum += element;
    squares += element * element;
    mass += vec4(kept);
}

// With its count below it, which leaves a draw two targets for other members.
ivec4 sum_and_mass() { return ivec4(sum) * 512 + ivec4(mass); }
vec4 second_powers() { return squares; }

vec4 weighed() { return mass; }
vec4 mean() { return sum / mass; }
vec4 total() { return spread_of_bytes(sum, squares, mass); }
