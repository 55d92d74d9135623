// Greedy non-maximum suppression. A candidate is its score as bits, its anchor and its class, and a
// set of candidates has a bit for each.

ivec4 in_image(int number) { return ivec4(number, 0, 0, cell.w); }

// An anchor has `in_anchor` entries in the list: one for its best class, or one for each. CLASS_OF is
// one of these two.
int best_class(int entry) { return read_classes(in_image(entry), 0).x; }
int own_class(int entry) { return entry - long_quotient(entry, in_anchor) * in_anchor; }

void list_anchors() {
    int entry = min(listed_number(), scores_size.x * in_anchor - 1);
    ivec4 at = in_image(long_quotient(entry, in_anchor));
    float score = lane_in(read_scores(at, own_class(entry) >> 2), own_class(entry));
    bool is_sound = all(bvec4(entry == listed_number(), CLASS_OF(entry) >= 0, !is_nan(vec4(score)).x,
                              all(is_finite(read_boxes(at, 0)))));
    write_y(entry_if(is_sound && score > threshold, score, entry));
}

void gather_candidates() {
    ivec4 entry = best_entry(cell.x, 0);
    int anchor = long_quotient(max(entry.y, 0), in_anchor);
    vec4 box = read_boxes(in_image(anchor), 0);
    write_y(CENTRED ? vec4(box.xy - 0.5 * box.zw, box.xy + 0.5 * box.zw) : box);
    write_y2(ivec4(entry.x, entry.y < 0 ? -1 : anchor, CLASS_OF(max(entry.y, 0)), 0));
}

float area_within(vec4 box) {
    vec2 sides = max(box.zw - box.xy, 0.0);
    return sides.x * sides.y;
}

// 1 if a box of that class drops the other candidate.
int drops(vec4 box, int its_class, int other) {
    ivec4 at = in_image(min(other, corners_size.x - 1));
    vec4 theirs = read_corners(at, 0);
    float common_area = area_within(vec4(max(box.xy, theirs.xy), min(box.zw, theirs.zw)));
    // Or rounding could leave a union smaller than its intersection.
    float united = max(area_within(box) + area_within(theirs) - common_area, common_area);
    return int(common_area > iou * united) & int(AGNOSTIC || read_candidates(at, 0).z == its_class);
}

bool is_candidate(int number) { return read_candidates(in_image(number), 0).y >= 0; }

// A row for each candidate: the set of itself and those that it drops. Empty places come last, and
// are in every set.
void find_overlaps() {
    bool are_candidates = is_candidate(max(cell.y, 128 * cell.x));
    ivec4 bits = ivec4(are_candidates ? 0 : -1);
    // Those before it are settled by the time that it is kept.
    if (are_candidates && cell.x >= cell.y >> 7) {
        vec4 box = read_corners(in_image(cell.y), 0);
        int its_class = read_candidates(in_image(cell.y), 0).z;
        for (int bit = 0; bit < 32; ++bit) {
            ivec4 others = 128 * cell.x + 32 * LANES + bit;
            ivec4 dropped = ivec4(drops(box, its_class, others.x), drops(box, its_class, others.y),
                                  drops(box, its_class, others.z), drops(box, its_class, others.w));
            bits |= (dropped | ivec4(equal(others, cell.yyyy))) << bit;
        }
    }
    write_y(bits);
}

// A round chooses among one block of candidates, from `first_texel` of their sets on, since the bits
// of all would not fit a phone's registers. A place holds its candidate's number, or one of these.
const int UNFILLED = -1;
const int UNKNOWN = -2;

// Of the block, those that are kept or dropped.
ivec4 gone[BIT_TEXELS];

void keep(int number) {
    for (int i = 0; i < BIT_TEXELS; ++i) {
        gone[i] |= read_overlaps(ivec4(min(first_texel + i, overlaps_size.x - 1), number, 0, cell.w), 0);
    }
}

// Their numbers, from the exponents of floats.
ivec4 lowest_bits(ivec4 words) { return (floatBitsToInt(vec4(uvec4(words & -words))) >> 23) - 127; }

// Or a number past the block, if none is left.
int first_left() {
    ivec4 left = ivec4(1);
    int start = 128 * BIT_TEXELS;
    for (int i = BIT_TEXELS - 1; i >= 0; --i) {
        bool has_any = gone[i] != ivec4(-1);
        left = pick(left, ~gone[i], bvec4(has_any));
        start += int(has_any) * (128 * i - start);
    }
    ivec4 numbers = start + 32 * LANES + lowest_bits(left);
    numbers = pick(numbers, ivec4(128 * BIT_TEXELS), equal(left, ivec4(0)));
    return 128 * first_texel + min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
}

// CHOSEN_EARLIER is one of these two.
int none_yet(int place) { return UNFILLED; }
int from_last_round(int place) { return read_earlier(in_image(place), 0).x; }

// Each place goes through all the choices before its own.
int choice() {
    for (int i = 0; i < BIT_TEXELS; ++i) { gone[i] = ivec4(0); }
    int own = CHOSEN_EARLIER(cell.x);
    bool is_open = own == UNFILLED && is_candidate(128 * first_texel);
    int places = is_open ? cell.x : 0;
    int place = 0;
    for (; place < places && CHOSEN_EARLIER(place) >= 0; ++place) { keep(CHOSEN_EARLIER(place)); }
    int end = min(128 * (first_texel + BIT_TEXELS), overlaps_size.y);
    int number = first_left();
    for (; place < places && number < end; ++place) {
        keep(number);
        number = first_left();
    }
    return is_open && number < end && is_candidate(min(number, end - 1)) ? number : own;
}

void keep_best() { write_y(ivec4(choice())); }

// Where the list is longer than what is compared, its last candidate tells that there were more.
void keep_last() {
    int number = choice();
    bool were_more = candidates_size.x > overlaps_size.y && is_candidate(candidates_size.x - 1);
    number = number < 0 && were_more ? UNKNOWN : number;
    write_y(ivec4(number));
    write_y2(ivec4(number < 0 ? number : read_candidates(in_image(max(number, 0)), 0).y));
}

// For a blend, a row for each place: the set of those that its candidate is the first to drop.
ivec4 dropped_from(int place) {
    int number = read_chosen(in_image(place), 0).x;
    return read_overlaps(ivec4(cell.x, max(number, 0), 0, cell.w), 0) * int(number >= 0);
}

void claim_members() {
    ivec4 own = dropped_from(cell.y);
    for (int place = 0; place < cell.y && own != ivec4(0); ++place) { own &= ~dropped_from(place); }
    write_y(own);
}

// EXTRAS_OF is one of these two.
vec4 no_extras(int anchor, int g) { return vec4(0.0); }
vec4 given_extras(int anchor, int g) { return read_extras(in_image(anchor), clamp(g, 0, extras_groups - 1)); }

// The fragment's group of a candidate's row. Its extras start in the middle of a texel.
vec4 row_of(int number) {
    if (group == 0) { return read_corners(in_image(number), 0); }
    ivec4 candidate = read_candidates(in_image(number), 0);
    int anchor = max(candidate.y, 0);
    return vec4(group == 1 ? vec2(intBitsToFloat(candidate.x), candidate.z) : EXTRAS_OF(anchor, group - 2).zw,
                EXTRAS_OF(anchor, group - 1).xy);
}

// It sums how far each member is from the kept one, which so stays exact if it has none.
vec4 blended_row(int kept_number) {
    vec4 own = row_of(kept_number);
    float best = intBitsToFloat(read_candidates(in_image(kept_number), 0).x);
    vec4 sum = vec4(0.0);
    float weights = 1.0;
    for (int word = kept_number >> 5; word < (corners_size.x + 31) >> 5; ++word) {
        int left = read_members(ivec4(word >> 2, cell.x, 0, cell.w), 0)[word & 3];
        for (; left != 0; left &= left - 1) {
            int number = 32 * word + lowest_bits(ivec4(left)).x;
            ivec4 member = read_candidates(in_image(min(number, corners_size.x - 1)), 0);
            if (number >= corners_size.x || member.y < 0) { break; }
            float weight = intBitsToFloat(member.x) == best ? 1.0 : intBitsToFloat(member.x) / best;
            if (number > kept_number) {
                sum += weight * (row_of(number) - own);
                weights += weight;
            }
        }
    }
    return select(own + sum / weights, own, bvec4(group == 1, group == 1, false, false));
}

// KEPT_ROW is one of those two.
void give_detections() {
    int number = read_chosen(cell, 0).x;
    vec4 row = vec4(0.0);
    if (number >= 0) {
        row = KEPT_ROW(number);
    } else if (group == 1) {
        row.xy = vec2(number == UNKNOWN ? not_a_number() : -infinity(), number);
    }
    write_y(row);
}
