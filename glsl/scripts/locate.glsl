// From the words of accumulators/centroid.glsl and bounds.glsl to count, x, y, x1, y1, x2, y2.
void kernel() {
    ivec4 at = ivec4(0, 0, 0, cell.w);
    vec4 totals = read_sums(at, cell.x);
    vec4 least = read_corners(at, cell.x);
    bool is_found = totals.x > 0.0;
    vec2 mean = is_found ? totals.zw / totals.y : vec2(-1.0);
    vec4 box = is_found ? vec4(least.xy, 1.0 - least.zw) : vec4(0.0);
    write_y(group == 0 ? vec4(totals.x, mean, box.x) : box.yzww);
}
