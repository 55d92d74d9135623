// Of one row: the least x, y, -x and -y.
vec4 least = vec4(0.0);

void clear() { least = vec4(3e38); }
void merge(vec4 other, bvec4 kept) { least = min(least, select(vec4(3e38), other, kept)); }

void take(Values element, ivec4 at, bvec4 kept) {
    vec2 place = vec2(at.xy);
    least = min(least, vec4(place, -place) + select_one(3e38, 0.0, kept.x));
}

vec4 total() { return least; }
