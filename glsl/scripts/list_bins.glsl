// Lists the taps of every cell of a box's passes, in the format of glsl/bin_table.glsl. A box has a
// row: its image, and then for each pass an entry for each cell along w, and for each along h.
//
// A pass reads a run for each bin, of pixels or of the cells of the pass before, and cuts it into
// chunks of a power of two. A bin's cells are numbered from its start in the box over that length,
// plus one spare cell for each bin before it. So a small box fills only the first few.

// READ_BOX is one of these two. It gives (x1, y1, x2, y2), and -1 for an image that is none.

vec4 full_image(inout int number) {
    number = cell.w;
    return vec4(0, 0, image.xy);
}

float box_number(int index) {
    int channel = 0;
    ivec4 at = element_at(index, boxes_size, boxes_channels, true, channel);
    return lane_of(read_boxes(at, channel >> 2), channel);
}

vec4 read_box(inout int number) {
    int columns = boxes_channels > 1 ? boxes_channels : boxes_size.x;
    int end = (cell.w + 1) * columns;
    float given = columns == 5 ? box_number(end - 5) : 0.0;
    vec4 box = box_scale.xyxy * vec4(box_number(end - 4), box_number(end - 3),
                                     box_number(end - 2), box_number(end - 1));
    bool is_sound = is_sound_box(box, ROUNDED || LEGACY);
    number = is_sound && is_image_number(given, image.z) ? int(given) : -1;
    return is_sound ? box : vec4(0.0);
}

// A run is its first element and its length.
ivec2 pixels_of(vec4 side, int bin) {
    vec2 edges = vec2(0.0);
    int samples = 0;
    return TAPS_OF(side, bin, edges, samples);
}

// From the box's first pixel, and with the bins moved apart, since they may share some.
ivec2 spread_pixels_of(vec4 side, int bin) {
    return pixels_of(side, bin) + ivec2(overlap * bin - pixels_of(side, 0).x, 0);
}

// The log of the first pass's chunks. A small box has cells to spare, and shorter chunks keep a pass
// from waiting on a few fragments.
int first_bits_for(vec4 side) {
    ivec2 last = spread_pixels_of(side, int(side.w) - 1);
    int room = int(side.z) + overlap * int(side.w);
    int spare = 0;
    while (spare < most_spare_bits && last.x + last.y + overlap <= room >> (spare + 1)) { ++spare; }
    return chunk_bits.x - spare;
}

// The cells that the passes before `pass` leave of a bin.
ivec2 run_for(int pass, vec4 side, int bin, int first_bits) {
    ivec2 run = spread_pixels_of(side, bin);
    for (int i = 0; i < pass; ++i) {
        int bits = i == 0 ? first_bits : chunk_bits.y;
        run = ivec2(bin, 0) + ((run + ivec2(0, (1 << bits) - 1)) >> bits);
    }
    return run;
}

// The last whose cells start at or before the one that is written.
int bin_with(int written, int pass, vec4 side, int first_bits) {
    int bin = 0;
    for (int end = int(side.w); end - bin > 1;) {
        int middle = (bin + end) >> 1;
        if (run_for(pass + 1, side, middle, first_bits).x <= written) { bin = middle; } else { end = middle; }
    }
    return bin;
}

ivec4 entry_for(int written, int pass, vec4 side) {
    int first_bits = first_bits_for(side);
    int bits = pass == 0 ? first_bits : chunk_bits.y;
    bool is_last = pass == last_pass;
    int bin = is_last ? written : bin_with(written, pass, side, first_bits);
    int skipped = is_last ? 0 : (written - run_for(pass + 1, side, bin, first_bits).x) << bits;

    vec2 edges = vec2(0.0);
    int samples = 0;
    ivec2 run = TAPS_OF(side, bin, edges, samples);
    run = pass == 0 ? run : run_for(pass, side, bin, first_bits);
    int count = clamp(run.y - skipped, 0, is_last ? MOST_TAPS : 1 << bits);
    return make_entry(run.x + skipped, count, samples > 0 ? samples : bin, edges);
}

void kernel() {
    int number = 0;
    vec4 box = READ_BOX(number);
    int pass = 0;
    int column = cell.x - 1;
    ivec2 cells = last_pass > 0 ? bins + ((image.xy + overlap * bins) >> chunk_bits.x) : bins;
    while (pass < last_pass && column >= cells.x + cells.y) {
        column -= cells.x + cells.y;
        cells = ++pass < last_pass ? bins + (cells >> chunk_bits.y) : bins;
    }
    bool is_down = column >= cells.x;
    vec4 side = is_down ? vec4(box.yw, image.y, bins.y) : vec4(box.xz, image.x, bins.x);
    bool is_entry = cell.x > 0 && number >= 0;
    write_y(is_entry ? entry_for(is_down ? column - cells.x : column, pass, side)
                     : ivec4(max(number, 0), 0, 0, 0));
}
