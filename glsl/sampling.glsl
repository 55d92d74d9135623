// Where the samples of a grid lie in an image, and which pixels they blend. A `grid` is its count of
// samples across and down, and the reciprocals of those. `centre` is that of one of them, from the
// grid's own centre. A placement gives x, y, and 0 if the sample has no position, or else 1.

// A GPU's quotient may be off in its last bits, even where it could be exact.
vec2 per_sample(vec2 lengths, vec4 grid) {
    vec2 estimate = lengths * grid.zw;
    return estimate + (lengths - estimate * grid.xy) * grid.zw;
}

// The cosine and the sine. A driver's own may be off by 2^-11. The quarter turns are taken off in
// three parts, of which the first two have exact products, and Taylor's series do the rest.
vec2 direction_of(float angle) {
    float quarters = floor(angle * 0.63661977 + 0.5);
    float rest = angle - quarters * quarter_turn.x - quarters * quarter_turn.y - quarters * quarter_turn.z;
    float square = rest * rest;
    vec2 series = vec2(1.0 / 40320.0, 1.0 / 362880.0);
    series = series * square - vec2(1.0 / 720.0, 1.0 / 5040.0);
    series = series * square + vec2(1.0 / 24.0, 1.0 / 120.0);
    series = series * square - vec2(1.0 / 2.0, 1.0 / 6.0);
    series = (series * square + 1.0) * vec2(1.0, rest);
    int quadrant = int(quarters);
    series = (quadrant & 1) == 0 ? series : vec2(-series.y, series.x);
    return (quadrant & 2) == 0 ? series : -series;
}

// `fit` counts as `Fit` does.
vec3 in_upright(vec4 rect, vec2 heading, vec2 centre, vec4 grid, int fit) {
    vec2 cell_sides = per_sample(rect.zw, grid);
    vec2 sizes = abs(cell_sides);
    float side = fit == 1 ? max(sizes.x, sizes.y) : min(sizes.x, sizes.y);
    vec2 away = centre * (fit == 0 ? cell_sides : side * sign(cell_sides));
    bool is_placed = all(bvec3(all(is_finite(rect)), rect.z != 0.0, rect.w != 0.0));
    return vec3(rect.xy + away.x * heading + away.y * vec2(-heading.y, heading.x), is_placed);
}

vec3 in_rect(vec4 rect, float angle, vec2 centre, vec4 grid, int fit) {
    vec3 place = in_upright(rect, direction_of(angle), centre, grid, fit);
    return vec3(place.xy, is_finite(vec4(angle)).x ? place.z : 0.0);
}

vec3 in_box(vec4 box, vec2 centre, vec4 grid, int fit) {
    return in_upright(vec4(0.5 * box.xy + 0.5 * box.zw, box.zw - box.xy), vec2(1, 0), centre, grid, fit);
}

// RoIAlign's older form has the centres of pixels at whole numbers, and no box below one pixel.
vec4 legacy_box(vec4 box) { return vec4(box.xy, max(box.zw, box.xy + 1.0)) + 0.5; }

float times_row(vec3 numbers, vec2 centre, vec4 grid) {
    return dot(per_sample(numbers.xy, grid), centre + 0.5 * grid.xy) + numbers.z;
}

vec3 by_affine(vec3 to_x, vec3 to_y, vec2 centre, vec4 grid) {
    return vec3(times_row(to_x, centre, grid), times_row(to_y, centre, grid),
                all(both(is_finite(to_x.xyzz), is_finite(to_y.xyzz))));
}

vec3 by_projection(vec3 to_x, vec3 to_y, vec3 to_divisor, vec2 centre, vec4 grid) {
    vec3 place = by_affine(to_x, to_y, centre, grid);
    float divisor = times_row(to_divisor, centre, grid);
    return vec3(place.xy / divisor, all(bvec2(all(is_finite(to_divisor.xyzz)), divisor > 0.0)) ? place.z : 0.0);
}

bool is_within(vec2 place, vec2 image_sides, float margin) {
    return all(lessThanEqual(vec4(vec2(-margin), place), vec4(place, image_sides + margin)));
}

// The last step holds even what a NaN converts to.
ivec2 pixel_at(vec2 whole, ivec2 image_sides) {
    return ivec2(min(uvec2(ivec2(whole)), uvec2(image_sides - 1)));
}

ivec2 nearest_pixel(vec2 place, ivec2 image_sides) {
    return pixel_at(clamp(place, vec2(0.0), vec2(image_sides)), image_sides);
}

// The pixels around a position, as x1, y1, x2, y2, and the shares of x2 and y2. One of weight 0 is
// never among them: the other is there twice, by halves, which spares even an infinity.
ivec4 pixels_around(vec2 place, ivec2 image_sides, inout vec2 shares) {
    vec2 between = clamp(place - 0.5, vec2(0.0), vec2(image_sides - 1));
    ivec2 first_pixel = pixel_at(between, image_sides);
    shares = between - vec2(first_pixel);
    bvec2 are_two = greaterThan(shares, vec2(0.0));
    shares = vec2(are_two.x ? shares.x : 0.5, are_two.y ? shares.y : 0.5);
    return ivec4(first_pixel, min(first_pixel + ivec2(are_two), image_sides - 1));
}

// Without the `abs`, Mesa sees a `mix`, and may compute a + (b - a) * t, which is NaN for infinities.
vec4 blend(vec4 top_left, vec4 top_right, vec4 bottom_left, vec4 bottom_right, vec2 shares) {
    vec2 others = abs(1.0 - shares);
    return others.y * (others.x * top_left + shares.x * top_right) +
           shares.y * (others.x * bottom_left + shares.x * bottom_right);
}

vec4 between(vec4 one, vec4 other, float share) { return one + (other - one) * share; }

// A gather's lanes are bottom left, bottom right, top right and top left.
float blend_gathered(vec4 codes, vec2 shares) {
    vec4 in_rows = between(codes.wxwx, codes.zyzy, shares.x);
    return between(in_rows.xxxx, in_rows.yyyy, shares.y).x;
}

// Two pixels share a sample of chroma on an axis, unless they are apart.
vec4 for_each_pixel(vec4 samples, bvec2 are_apart) {
    samples = select(samples.xxww, samples, are_apart.xxxx);
    return select(samples.wzzw, samples, are_apart.yyyy);
}

// Each pixel is rounded and saturated before it is blended.
vec4 blend_as_rgb(vec4 lumas, vec4 us, vec4 vs, vec2 shares, vec2 in_luma, bool is_full_range) {
    vec4 bottom_left = rgb_of(lumas.x, vec2(us.x, vs.x), in_luma, is_full_range);
    vec4 bottom_right = rgb_of(lumas.y, vec2(us.y, vs.y), in_luma, is_full_range);
    vec4 top_right = rgb_of(lumas.z, vec2(us.z, vs.z), in_luma, is_full_range);
    vec4 top_left = rgb_of(lumas.w, vec2(us.w, vs.w), in_luma, is_full_range);
    return between(between(top_left, top_right, shares.x), between(bottom_left, bottom_right, shares.x), shares.y);
}

// The last of 2 or 4 channels is alpha.
vec4 premultiplied(vec4 colour, int channels) {
    vec4 factors = alpha_weights(colour, ALL, channels);
    return select(vec4(0.0), colour * factors, greaterThan(factors, vec4(0.0)));
}

vec4 unpremultiplied(vec4 colour, int channels) {
    vec4 factors = alpha_weights(colour, ALL, channels);
    return select(vec4(0.0), colour / factors, greaterThan(factors, vec4(0.0)));
}

// Whether a pool's box counts, and which image it is of. `image` is its number as given.
bool is_sound_box(vec4 box, bool may_be_reversed) {
    return all(bvec2(all(both(is_finite(box), lessThanEqual(abs(box), vec4(32767.0)))),
                     any(bvec2(may_be_reversed, all(lessThan(box.xy, box.zw))))));
}

bool is_image_number(float given, int images) {
    return all(bvec4(is_finite(vec4(given)).x, given >= 0.0, given < float(images), given == floor(given)));
}
