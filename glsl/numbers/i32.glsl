// Floats would round an i32.
#define Value int
#define Values ivec4
#define HIGHEST 0x7fffffff
#define LOWEST ~0x7fffffff
#define choose pick
#define is_no_number(x) bvec4(false)
