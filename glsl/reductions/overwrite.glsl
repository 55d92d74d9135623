// Every pair of values ties, so the indexed accumulator's tie rule alone decides.
Values neutral() { return Values(0); }
Values load(Values x) { return x; }
Values combine(Values a, Values b) { return a; }
Values finish(Values combined, vec4 count) { return combined; }
