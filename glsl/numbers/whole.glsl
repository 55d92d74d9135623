// Floats would round an i32.
#define Value int
#define Values ivec4
