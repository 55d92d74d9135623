// Keeps the KEPT elements that are nearest to one end, in order. Taps are put in a row, `pending`, which a
// generated network sorts and merges in. Those of four lanes would not fit a phone's registers, so
// the taps are walked once for each lane. THOUSANDTHS is the rank, from 0 to 100000.
#define FROM_TOP (THOUSANDTHS > 50000)
int lane = 0;
int in_row = 0;
// `clear` sets these two. Arm's compiler refuses the constructor of an array.
float pending[ROW];
float nearest_end[KEPT];
int taken = 0;
bool met_nan = false;

// What stands for a tap that is left out. With FIXED_RANK it is each infinity in turn, which keeps
// the median in the middle, and a compiler then drops all that cannot reach that place.
float filler = 0.0;

vec4 value = vec4(0.0);
ivec4 counts = ivec4(0);

void clear() {
    for (int i = 0; i < ROW; ++i) { pending[i] = 0.0; }
    for (int i = 0; i < KEPT; ++i) { nearest_end[i] = infinity(); }
    filler = FIXED_RANK && TAPS % 2 == 1 ? -infinity() : infinity();
    taken = 0;
    met_nan = false;
}

float own_lane(vec4 v) {
    vec4 pair = select(v.xyxy, v.zwzw, bvec4(lane >= 2));
    return select_one(pair.x, pair.y, (lane & 1) == 1);
}

// There is no branch, since SwiftShader takes minutes to compile one for each tap.
void take(vec4 elements, bvec4 kept) {
    bool is_kept = own_lane(vec4(kept)) > 0.0;
    float own = own_lane(elements);
    pending[in_row] = select_one(filler, select_one(own, -own, FROM_TOP), is_kept);
    filler = select_one(filler, -filler, FIXED_RANK && !is_kept);
    met_nan = NAN_WINS && any(bvec2(met_nan, is_nan(vec4(pending[in_row])).x));
    taken += int(is_kept);
}

void end_lane() {
    int last = FIXED_RANK ? TAPS - 1 : max(taken - 1, 0);
    int from_bottom = THOUSANDTHS * last / 100000;
    int rank = FROM_TOP ? last - from_bottom : from_bottom;
    float element = nearest_end[0];
    for (int i = 1; i < KEPT; ++i) { element = i == rank ? nearest_end[i] : element; }
    element = met_nan ? not_a_number() : FROM_TOP ? -element : element;
    bvec4 from_here = greaterThanEqual(LANES, ivec4(lane));
    value = select(value, vec4(element), from_here);
    counts = pick(counts, ivec4(taken), from_here);
}

vec4 total() { return value; }
ivec4 counted() { return counts; }
