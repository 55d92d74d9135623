// Lays the four lanes of x end to end. `starts` are where the last three begin.
void kernel() {
    int along = VERTICAL ? cell.y : cell.x;
    bvec3 past = greaterThanEqual(ivec3(along), starts);
    along -= past.z ? starts.z : past.y ? starts.y : past.x ? starts.x : 0;
    ivec4 at = VERTICAL ? ivec4(cell.x, along, cell.zw) : ivec4(along, cell.yzw);
    Values lanes = read_unrounded_x(at, 0);
    write_y(Values(rounded_x(past.z ? lanes.w : past.y ? lanes.z : past.x ? lanes.y : lanes.x)));
}
