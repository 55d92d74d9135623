Values neutral() { return Values(HIGHEST); }
Values load(Values x) { return x; }
Values combine(Values a, Values b) { return min(a, b); }
Values finish(Values combined, vec4 count) { return combined; }
