// A row for each box: its image, and then an entry for each cell that each pass writes, along w and
// then along h. glsl/bin_table.glsl has their format.

// The axis at hand.
float low = 0.0;
float high = 0.0;
int pixels = 0;
int bin_count = 0;
int first_cell_count = 0;

// What TAPS_OF says of its bin, besides the first tap and the count.
vec2 edges = vec2(0.0);
int bin_samples = 0;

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

// A GPU's quotient may be off in its last bits, even where it could be exact.
float divide(float a, float b) {
    float estimate = a / b;
    return estimate + (a - estimate * b) / b;
}

ivec2 clipped(int first, int end) {
    first = clamp(first, 0, pixels);
    return ivec2(first, clamp(end, first, pixels) - first);
}

// TAPS_OF is one of these three.

ivec2 cells_of(int bin) {
    vec2 rounded = round_away(vec4(low, high, 0.0, 0.0)).xy;
    int start = int(ROUNDED ? rounded.x : floor(low));
    int size = max((ROUNDED ? int(rounded.y) + 1 : int(ceil(high))) - start, 1);
    ivec3 span = adaptive_taps(bin, size, bin_count);
    ivec2 taps = clipped(start + span.x, start + span.x + span.z);
    edges = vec2(0, taps.y);
    return taps;
}

ivec2 area_of(int bin) {
    float begin = low + divide(float(bin) * (high - low), float(bin_count));
    float end = low + divide(float(bin + 1) * (high - low), float(bin_count));
    // Rounding must not leave a thin bin with nothing.
    end = begin >= 0.0 ? max(end, max(intBitsToFloat(floatBitsToInt(begin) + 1), 2e-38)) : end;
    // Only at 0 can it be so thin that its area underflows. A mean there is that of the pixel.
    bool is_first_pixel = AVERAGES && end > 0.0 && end < 1.0;
    edges = is_first_pixel ? vec2(0, 1) : clamp(vec2(begin, end), 0.0, float(pixels));
    return clipped(int(edges.x), int(ceil(edges.y)));
}

// Here `edges` are the first sample, and the step to the next.
ivec2 pixels_under(int bin) {
    float size = LEGACY ? max(high - low, 1.0) : high - low;
    float parts = float(bin_count);
    float count = ceil(size / parts);
    count += count * parts < size ? 1.0 : (count - 1.0) * parts >= size ? -1.0 : 0.0;
    count = max(count, 1.0);
    float first = low + divide((float(bin) * count + 0.5) * size, parts * count);
    edges = vec2(LEGACY ? first : first - 0.5, count > 1.0 ? divide(size, parts * count) : 1.0);
    bin_samples = int(count);
    float last = edges.x + float(bin_samples - 1) * edges.y;
    return clipped(int(clamp(edges.x, 0.0, float(pixels - 1))), int(max(last, 0.0)) + 2);
}

// The first tap of the box, and the size of its first chunks.
int origin = 0;
int first_bits = 0;

// A small box has cells to spare, and shorter chunks keep a pass from waiting on a few fragments.
void measure_box() {
    origin = TAPS_OF(0).x;
    ivec2 last = TAPS_OF(bin_count - 1);
    int cells = last.x + last.y - origin + overlap * bin_count;
    int spare = cells <= first_cell_count >> 2 ? 2 : cells <= first_cell_count >> 1 ? 1 : 0;
    first_bits = max(chunk_bits - spare, 1);
}

int bits_at(int level) { return level == 0 ? first_bits : chunk_bits; }

// A bin's cells at a level. They are numbered from the box's start, with room between bins.
ivec2 cells_at(int level, int bin) {
    ivec2 run = TAPS_OF(bin) + ivec2(overlap * bin - origin, 0);
    for (int i = 0; i < level; ++i) {
        run = ivec2(bin, 0) + ((run + ivec2(0, (1 << bits_at(i)) - 1)) >> bits_at(i));
    }
    return run;
}

ivec4 entry_for(int level, int written) {
    measure_box();
    int bin = written;
    int skipped = 0;
    if (level < last_level) {
        bin = 0;
        for (int end = bin_count; end - bin > 1;) {
            int middle = (bin + end) >> 1;
            if (cells_at(level + 1, middle).x <= written) { bin = middle; } else { end = middle; }
        }
        skipped = (written - cells_at(level + 1, bin).x) << bits_at(level);
    }
    ivec2 run = cells_at(level, bin);
    run.x += level == 0 ? origin - overlap * bin : 0;
    int count = clamp(run.y - skipped, 0, level < last_level ? 1 << bits_at(level) : MOST_TAPS);
    return make_entry(run.x + skipped, count, bin_samples > 0 ? bin_samples : bin, edges);
}

void kernel() {
    int number = 0;
    vec4 box = READ_BOX(number);
    int level = 0;
    int column = cell.x - 1;
    ivec2 cells = last_level > 0 ? bins + (first_cells >> chunk_bits) : bins;
    while (level < last_level && column >= cells.x + cells.y) {
        column -= cells.x + cells.y;
        cells = ++level < last_level ? bins + (cells >> chunk_bits) : bins;
    }
    bool is_down = column >= cells.x;
    low = is_down ? box.y : box.x;
    high = is_down ? box.w : box.z;
    pixels = is_down ? image.y : image.x;
    bin_count = is_down ? bins.y : bins.x;
    first_cell_count = is_down ? first_cells.y : first_cells.x;
    bin_samples = 0;
    bool is_entry = cell.x > 0 && number >= 0;
    write_y(is_entry ? entry_for(level, is_down ? column - cells.x : column)
                     : ivec4(max(number, 0), 0, 0, 0));
}
