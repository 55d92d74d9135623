// Every dtype but i32 is computed as floats, which hold its codes exactly.
#define Value float
#define Values vec4
#define HIGHEST infinity()
#define LOWEST -infinity()
#define choose select
#define is_no_number is_nan
