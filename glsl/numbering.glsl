// The position of each lane of a texel. `steps` is for (w, h, d, n).
ivec4 positions_at(ivec4 at, int g, ivec4 steps, int channel_step) {
    ivec4 terms = at * steps;
    return terms.x + terms.y + terms.z + terms.w + (4 * g + LANES) * channel_step;
}

// Recounts plane positions from `start`, the (w, h, d) at which a window of `extent` begins.
ivec4 within_window(ivec4 positions, ivec4 steps, ivec3 start, ivec3 extent) {
    ivec4 d = positions / steps.z;
    ivec4 h = (positions - d * steps.z) / steps.y;
    ivec4 w = positions - d * steps.z - h * steps.y;
    return ((d - start.z) * extent.y + (h - start.y)) * extent.x + (w - start.x);
}
