// Every dtype but i32 is computed as floats, which hold its codes exactly.
#define Value float
#define Values vec4
