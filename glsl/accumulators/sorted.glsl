// Keeps the KEPT elements that are nearest to one end, in order. Those of four lanes would not fit
// a phone's registers, so the taps are walked once for each lane. THOUSANDTHS is the rank,
// from 0 to 100000.
#define FROM_TOP (THOUSANDTHS > 50000)
int lane = 0;
float nearest_end[KEPT] = float[KEPT](KEPT_ZEROS);
int filled = 0;
int taken = 0;
bool met_nan = false;

vec4 chosen = vec4(0.0);
ivec4 counts = ivec4(0);

void clear() {
    for (int i = 0; i < KEPT; ++i) { nearest_end[i] = infinity(); }
    filled = taken = 0;
    met_nan = false;
}

float own_lane(vec4 v) {
    vec4 pair = select(v.xyxy, v.zwzw, bvec4(lane >= 2));
    return select_one(pair.x, pair.y, (lane & 1) == 1);
}

// Where the taps are unrolled, `filled` is known, and the places past it cost nothing. There is no
// branch, since SwiftShader takes minutes to compile one for each place of each tap.
void take(vec4 elements, bvec4 kept) {
    bool is_kept = own_lane(vec4(kept)) > 0.0;
    float own = own_lane(elements);
    float element = select_one(infinity(), select_one(own, -own, FROM_TOP), is_kept);
    met_nan = NAN_WINS && any(bvec2(met_nan, is_nan(vec4(element)).x));
    taken += int(is_kept);
    // From the far end, each place is rewritten where it lies and needs no spare register.
    for (int i = KEPT - 1; i > 0; --i) {
        float pushed = max(nearest_end[i - 1], element);
        nearest_end[i] = select_one(pushed, min(nearest_end[i], pushed), !UNROLLED || i < filled);
    }
    nearest_end[0] = select_one(element, min(nearest_end[0], element), !UNROLLED || filled > 0);
    ++filled;
}

void end_lane() {
    int last = max(taken - 1, 0);
    int from_bottom = THOUSANDTHS * last / 100000;
    int rank = FROM_TOP ? last - from_bottom : from_bottom;
    float element = nearest_end[0];
    for (int i = 1; i < KEPT; ++i) { element = i == rank ? nearest_end[i] : element; }
    element = met_nan ? not_a_number() : FROM_TOP ? -element : element;
    bvec4 from_here = greaterThanEqual(LANES, ivec4(lane));
    chosen = select(chosen, vec4(element), from_here);
    counts = pick(counts, ivec4(taken), from_here);
}

vec4 total() { return chosen; }
ivec4 counted() { return counts; }
