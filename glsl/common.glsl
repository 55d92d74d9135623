// No struct appears in any program: Adreno's driver computes their members at 16 bits. Every
// variable has an initialiser: a compiler may drop whatever touches one that is unset.

const bvec4 ALL = bvec4(true);
float infinity() { return uintBitsToFloat(0x7f800000u); }
float not_a_number() { return uintBitsToFloat(0x7fc00000u); }

// By the bits, because compilers may fold isnan() and x != x to false.
bvec4 is_nan(vec4 x) { return greaterThan(floatBitsToInt(x) & 0x7fffffff, ivec4(0x7f800000)); }
bvec4 is_finite(vec4 x) { return lessThan(floatBitsToInt(x) & 0x7fffffff, ivec4(0x7f800000)); }

const ivec4 LANES = ivec4(0, 1, 2, 3);
bvec4 either(bvec4 a, bvec4 b) { return bvec4(ivec4(a) | ivec4(b)); }
bvec4 both(bvec4 a, bvec4 b) { return bvec4(ivec4(a) & ivec4(b)); }

// The macros select and select_one take b where the selector is true. They are mix(), or these two.
vec4 select_by_branch(vec4 a, vec4 b, bvec4 take_b) {
    return vec4(take_b.x ? b.x : a.x, take_b.y ? b.y : a.y,
                take_b.z ? b.z : a.z, take_b.w ? b.w : a.w);
}

float select_one_by_branch(float a, float b, bool take_b) { return take_b ? b : a; }

// ES 3.00 has mix() with a boolean selector only for floats.
ivec4 pick(ivec4 a, ivec4 b, bvec4 take_b) {
    return ivec4(take_b.x ? b.x : a.x, take_b.y ? b.y : a.y,
                 take_b.z ? b.z : a.z, take_b.w ? b.w : a.w);
}

// Once llvmpipe has spent a fragment's budget of turns, every loop ends after one. So in a probing
// draw, only the fragments whose loops were cut short are left.
void probe_loops() {
    int turns = 0;
    while (turns < 2 * fp_probing) { ++turns; }
    if (turns == 2) { discard; }
}

int sum_of(ivec4 terms) { return terms.x + terms.y + terms.z + terms.w; }
