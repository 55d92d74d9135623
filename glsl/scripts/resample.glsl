// Pillow's resize along one AXIS, which is 0 for the width. The image's `corner` is in the result's
// pixels, and each of those `steps` so far through the image.

// The tent, or Keys's cubic with a = -0.5.
vec4 weights_at(vec4 distances) {
    vec4 d = min(abs(distances), IS_CUBIC ? 2.0 : 1.0);
    if (!IS_CUBIC) { return 1.0 - d; }
    return select((1.5 * d - 2.5) * d * d + 1.0, ((2.5 - 0.5 * d) * d - 4.0) * d + 2.0, greaterThan(d, vec4(1.0)));
}

vec2 place_of(ivec2 pixel) { return (vec2(pixel) + 0.5 - corner) * steps; }

ivec4 on_axis(int number) { return AXIS == 0 ? ivec4(number, cell.yzw) : ivec4(cell.x, number, cell.zw); }

vec4 weighted(int pixel, float weight) {
    vec4 values = HAS_FINE_CODES ? read_unrounded_x(on_axis(pixel), group) : read_x(on_axis(pixel), group);
    values = HAS_ALPHA && AXIS == 0 ? premultiplied(values, x_channels) : values;
    // A pixel of weight 0 is left out, NaN or not.
    return ARE_FLOATS && weight == 0.0 ? vec4(0.0) : weight * values;
}

// The sum of the weights in the latest sum of taps.
float mass = 0.0;

// Of one pixel of the result. Its taps go to so many chunks in turn, four at a time.
vec4 sum_of_taps(int pixel, int chunk, int count) {
    float place = clamp(place_of(ivec2(pixel))[AXIS], 0.0, image[AXIS]);
    float width = max(steps[AXIS], 1.0);
    float reach = IS_CUBIC ? 2.0 * width : width;
    int last = min(int(ceil(place + reach - 1.5)), x_size[AXIS] - 1);
    vec4 sum = vec4(0.0);
    for (int i = int(max(place - reach + 0.5, 0.0)) + 4 * chunk; i <= last; i += 4 * count) {
        ivec4 taps = min(i + LANES, last);
        vec4 weights = weights_at((vec4(taps) + 0.5 - place) / width) * vec4(equal(taps, i + LANES));
        // One by one: if only some lanes are stored, NVIDIA's compiler gets a sum of the four wrong.
        sum += weighted(taps.x, weights.x);
        sum += weighted(taps.y, weights.y);
        sum += weighted(taps.z, weights.z);
        sum += weighted(taps.w, weights.w);
        mass += dot(weights, vec4(1.0));
    }
    return sum;
}

void write_mean(vec4 sum) {
    vec4 mean = SATURATES ? clamp(sum / mass, 0.0, 255.0) : sum / mass;
    bool is_inside = !FILLS || is_within(place_of(cell.xy), image, 0.0);
    write_y(converted(select(HAS_ALPHA ? premultiplied(fill, x_channels) : fill, mean, bvec4(is_inside))));
}

void resample() { write_mean(sum_of_taps(cell[AXIS], 0, 1)); }

void resample_chunk() {
    int pixel = long_quotient(cell[AXIS], chunks);
    write_y(sum_of_taps(pixel, cell[AXIS] - pixel * chunks, chunks));
    write_y2(vec4(mass));
}

void add_chunks() {
    vec4 sum = vec4(0.0);
    for (int chunk = 0; chunk < chunks; ++chunk) {
        sum += read_x(on_axis(cell[AXIS] * chunks + chunk), group);
        mass += read_masses(on_axis(cell[AXIS] * chunks + chunk), group).x;
    }
    write_mean(sum);
}
