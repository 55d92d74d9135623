// The position of each lane of a cell. `steps` is for (n, d, h, w).
ivec4 position_of(Cell c, ivec4 steps, int channel_step) {
    return c.n * steps.x + c.d * steps.y + c.h * steps.z + c.w * steps.w +
           (4 * c.g + LANES) * channel_step;
}

// Recounts a plane position from `start`, the (d, h, w) at which a window of `extent` begins.
ivec4 within_window(ivec4 position, ivec4 steps, ivec3 start, ivec3 extent) {
    ivec4 d = position / steps.y;
    ivec4 h = (position - d * steps.y) / steps.z;
    ivec4 w = position - d * steps.y - h * steps.z;
    return ((d - start.x) * extent.y + (h - start.y)) * extent.z + (w - start.z);
}
