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

// A row for each candidate: the set of itself and those that it drops.
void find_overlaps() {
    vec4 box = read_corners(in_image(cell.y), 0);
    int its_class = read_candidates(in_image(cell.y), 0).z;
    ivec4 bits = ivec4(0);
    // Those before it are settled by the time that it is kept.
    for (int bit = cell.x < cell.y >> 7 ? 32 : 0; bit < 32; ++bit) {
        ivec4 others = 128 * cell.x + 32 * LANES + bit;
        ivec4 dropped = ivec4(drops(box, its_class, others.x), drops(box, its_class, others.y),
                              drops(box, its_class, others.z), drops(box, its_class, others.w));
        bits |= (dropped | ivec4(equal(others, cell.yyyy))) << bit;
    }
    write_y(bits);
}

// Of the set that is not gone, or a number past all if none is left.
int first_left(ivec4 gone[BIT_TEXELS]) {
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
    return min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
}

// Each place goes through all the choices before its own.
void keep_best() {
    ivec4 gone[BIT_TEXELS] = ivec4[BIT_TEXELS](NO_BITS);
    int number = 0;
    for (int place = 0; place < cell.x && number < candidates_size.x; ++place) {
        for (int i = 0; i < BIT_TEXELS; ++i) { gone[i] |= read_overlaps(ivec4(i, number, 0, cell.w), 0); }
        number = first_left(gone);
    }
    int anchor = read_candidates(in_image(min(number, candidates_size.x - 1)), 0).y;
    bool is_found = number < candidates_size.x && anchor >= 0;
    write_y(ivec4(is_found ? number : -1));
    write_y2(ivec4(is_found ? anchor : -1));
}

void give_detections() {
    int number = read_chosen(cell, 0).x;
    ivec4 at = in_image(max(number, 0));
    ivec4 candidate = number < 0 ? no_entry().xyyy : read_candidates(at, 0);
    vec4 box = number < 0 ? vec4(0.0) : read_corners(at, 0);
    write_y(group == 0 ? box : vec4(intBitsToFloat(candidate.x), candidate.z, 0, 0));
}
