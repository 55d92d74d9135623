// For up to 256 bytes, these sums are exact, and so is the difference between them in 32 bits.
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

vec4 pivot() { return floor(sum / max(mass, 1.0)); }
vec4 from_pivot() { return (sum - pivot() * mass) / max(mass, 1.0); }
vec4 weighed() { return mass; }

vec4 total() {
    uvec4 size = uvec4(abs(sum));
    return vec4(uvec4(mass) * uvec4(squares) - size * size) / max(mass, 1.0);
}
