// Gives the errors of a driver's blends, in 1024ths of a code. A row of fragments tries each 256th of
// the way between two texels: across, then down, and then only halves on both axes. Every other row
// is early by a 1024th of a texel, and the rest late, as the rounding of a coordinate can make them.
out ivec4 y;

vec4 codes_at(int column, int row) { return roundEven(255.0 * texelFetch(x, ivec2(column, row), 0)); }

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 size = textureSize(x, 0);
    int column = size.x - 2 - texel.x % 61;
    vec2 axes = vec2(texel.y / 2 != 1, texel.y / 2 != 0);
    vec2 shares = axes * (texel.y < 4 ? float(texel.x) / 256.0 : 0.5);
    vec2 place = vec2(column, 0) + shares + 0.5 + axes * (texel.y % 2 == 0 ? -1.0 : 1.0) / 1024.0;
    vec4 upper = codes_at(column, 0) + shares.x * (codes_at(column + 1, 0) - codes_at(column, 0));
    vec4 lower = codes_at(column, 1) + shares.x * (codes_at(column + 1, 1) - codes_at(column, 1));
    vec4 blended = 255.0 * textureLod(x, place / vec2(size), 0.0);
    y = ivec4(1024.0 * abs(upper + shares.y * (lower - upper) - blended));
}
