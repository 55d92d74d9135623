struct Window { int taps; int stride; int dilation; int before; int inputs; int outputs; };

// `count` coordinates from `first`, `step` apart, on an axis of `size`.
struct Span { int first; int step; int count; int size; };

int tap(Span s, int i) { return s.first + i * s.step; }
int nearest(Span s, int i) { return clamp(tap(s, i), 0, s.size - 1); }
bool inside(Span s, int i) { return uint(tap(s, i)) < uint(s.size); }

// Steps that cover `length`. Unsigned, as division of negative integers is undefined.
int steps_over(int length, int step) {
    return int((uint(max(length, 0)) + uint(step - 1)) / uint(step));
}

Span all_taps(Window w, int o) {
    return Span(o * w.stride - w.before, w.dilation, w.taps, w.inputs);
}

Span real_taps(Window w, int o) {
    Span s = all_taps(w, o);
    int skipped = steps_over(-s.first, s.step);
    int end = min(s.count, steps_over(s.size - s.first, s.step));
    return Span(tap(s, skipped), s.step, end - skipped, s.size);
}

// Every `chunks`th tap, so that neighbouring fragments read neighbouring texels.
Span chunk_of(Span s, int chunk, int chunks) {
    return Span(tap(s, chunk), s.step * chunks, steps_over(s.count - chunk, chunks), s.size);
}
