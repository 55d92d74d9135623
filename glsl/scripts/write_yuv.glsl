// From RGB to the planes of a 4:2:0 frame, by the inverse of `rgb_of`. SHARES are those of red and blue
// in luma.

float grey_of(vec3 rgb) { return dot(rgb, vec3(SHARES.x, 1.0 - SHARES.x - SHARES.y, SHARES.y)); }

void write_luma() {
    float grey = grey_of(read_x(cell, 0).rgb);
    write_y(vec4(floor((IS_FULL_RANGE ? grey : grey * (219.0 / 255.0) + 16.0) + 0.5)));
}

// In the order of the planes. At an odd side, the pixels that exist count twice, which leaves their mean.
vec2 chroma() {
    ivec4 first = ivec4(2 * cell.xy, cell.zw);
    ivec4 last = ivec4(min(first.xy + 1, x_size.xy - 1), cell.zw);
    vec3 sum = read_x(first, 0).rgb + read_x(ivec4(last.x, first.yzw), 0).rgb +
               read_x(ivec4(first.x, last.yzw), 0).rgb + read_x(last, 0).rgb;
    vec2 gains = (IS_FULL_RANGE ? 1.0 : 224.0 / 255.0) / (8.0 * (1.0 - SHARES));
    vec2 v_and_u = floor((sum.rb - grey_of(sum)) * gains + 128.5);
    return IS_V_FIRST ? v_and_u : v_and_u.yx;
}

void write_chroma() { write_y(chroma().xyxy); }

void write_chroma_planes() {
    vec2 both_planes = chroma();
    write_y(both_planes.xxxx);
    write_y2(both_planes.yyyy);
}
