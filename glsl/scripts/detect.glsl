// Greedy non-maximum suppression. A candidate is its score as bits, its anchor and its class, and a
// set of candidates has a bit for each.

ivec4 in_image(int number) { return ivec4(number, 0, 0, cell.w); }

void list_anchors() {
    ivec4 at = in_image(min(listed_number(), scores_size.x - 1));
    float score = read_scores(at, 0).x;
    bool is_sound = at.x == listed_number() && read_classes(at, 0).x >= 0 && all(is_finite(read_boxes(at, 0)));
    write_y(entry_if(is_sound && score > threshold, score, at.x));
}

void gather_candidates() {
    ivec4 entry = best_entry(cell.x, 0);
    ivec4 at = in_image(max(entry.y, 0));
    vec4 box = read_boxes(at, 0);
    write_y(CENTRED ? vec4(box.xy - 0.5 * box.zw, box.xy + 0.5 * box.zw) : box);
    write_y2(ivec4(entry.xy, read_classes(at, 0).x, 0));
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

// Or a number past the block, if none is left.
int first_left() {
    ivec4 left = ivec4(1);
    int start = 128 * BIT_TEXELS;
    for (int i = BIT_TEXELS - 1; i >= 0; --i) {
        bool has_any = gone[i] != ivec4(-1);
        left = pick(left, ~gone[i], bvec4(has_any));
        start += int(has_any) * (128 * i - start);
    }
    // The exponents of the lowest bits.
    ivec4 numbers = start + 32 * LANES + (floatBitsToInt(vec4(uvec4(left & -left))) >> 23) - 127;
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

void give_detections() {
    int number = read_chosen(cell, 0).x;
    ivec4 at = in_image(max(number, 0));
    ivec4 candidate = read_candidates(at, 0);
    vec4 box = number < 0 ? vec4(0.0) : read_corners(at, 0);
    float no_score = number == UNKNOWN ? not_a_number() : -infinity();
    vec2 score_and_class = number < 0 ? vec2(no_score, number) : vec2(intBitsToFloat(candidate.x), candidate.z);
    write_y(group == 0 ? box : vec4(score_and_class, 0, 0));
}
