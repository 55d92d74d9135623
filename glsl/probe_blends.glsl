// Gives a blend of x at each of the coordinates that `places` has as bits, in 1024ths of a code.
out ivec4 y;

void main() {
    vec2 place = intBitsToFloat(texelFetch(places, ivec2(gl_FragCoord.xy), 0).xy);
    y = ivec4(textureLod(x, place, 0.0) * (255.0 * 1024.0) + 0.5);
}
