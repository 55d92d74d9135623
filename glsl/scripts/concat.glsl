// READ_AT_PLACE chooses the input that has a `place` of the joined axis, and reads it there. That axis
// is ALONG, or else the result's CHANNELS.

void join_texels() {
    int place = CHANNELS > 0 ? 4 * group : sum_of(cell * ALONG);
    write_y(READ_AT_PLACE);
}

Value joined_lane(int lane) {
    int place = min(4 * group + lane, CHANNELS - 1);
    return READ_AT_PLACE;
}

void join_lanes() { write_y(Values(joined_lane(0), joined_lane(1), joined_lane(2), joined_lane(3))); }
