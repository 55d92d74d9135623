Values neutral() { return Values(LOWEST); }
Values load(Values x) { return x; }
Values combine(Values a, Values b) { return max(a, b); }
Values finish(Values combined, vec4 count) { return combined; }
