Acc merge_lanes(Acc a) {
    Acc pairs = merge(a, rotate(a));
    return merge(pairs, rotate(rotate(pairs)));
}
