/* One lane of each SSE and AVX instruction on floats. The estimates of 1/x and 1/sqrt(x) are better than a CPU's. */

/* For each predicate, four bits say whether it holds for less, equal, greater and unordered. */
static inline int holds(_Bool is_unordered, _Bool is_less, _Bool is_equal, int predicate) {
    unsigned outcomes = predicate & 8 ? 0xf4650b9a : 0x7ced8312;
    return outcomes >> (4 * (predicate & 7) + (is_unordered ? 3 : is_less ? 0 : is_equal ? 1 : 2)) & 1;
}

static inline int holds_f32(float a, float b, int predicate) {
    return holds(__builtin_isunordered(a, b), a < b, a == b, predicate);
}
static inline int holds_f64(double a, double b, int predicate) {
    return holds(__builtin_isunordered(a, b), a < b, a == b, predicate);
}

static inline float round_f32(float x, int mode) {
    mode = mode & 4 ? 0 : mode & 3;
    return mode == 0   ? __builtin_rintf(x)
           : mode == 1 ? __builtin_floorf(x)
           : mode == 2 ? __builtin_ceilf(x)
                       : __builtin_truncf(x);
}

static inline double round_f64(double x, int mode) {
    mode = mode & 4 ? 0 : mode & 3;
    return mode == 0   ? __builtin_rint(x)
           : mode == 1 ? __builtin_floor(x)
           : mode == 2 ? __builtin_ceil(x)
                       : __builtin_trunc(x);
}

int kiln_op_x86_holds_f32(float a, float b, int predicate) { return holds_f32(a, b, predicate); }
int kiln_op_x86_holds_f64(double a, double b, int predicate) { return holds_f64(a, b, predicate); }
int kiln_op_x86_compare_f32(float a, float b, int predicate) { return -holds_f32(a, b, predicate); }
long kiln_op_x86_compare_f64(double a, double b, int predicate) { return -holds_f64(a, b, predicate); }
float kiln_op_x86_min_f32(float a, float b) { return __builtin_isless(a, b) ? a : b; }
double kiln_op_x86_min_f64(double a, double b) { return __builtin_isless(a, b) ? a : b; }
float kiln_op_x86_max_f32(float a, float b) { return __builtin_isgreater(a, b) ? a : b; }
double kiln_op_x86_max_f64(double a, double b) { return __builtin_isgreater(a, b) ? a : b; }
float kiln_op_x86_sqrt_f32(float x) { return __builtin_sqrtf(x); }
double kiln_op_x86_sqrt_f64(double x) { return __builtin_sqrt(x); }
float kiln_op_x86_reciprocal(float x) { return 1 / x; }
float kiln_op_x86_reciprocal_root(float x) { return 1 / __builtin_sqrtf(x); }
float kiln_op_x86_round_f32(float x, int mode) { return round_f32(x, mode); }
double kiln_op_x86_round_f64(double x, int mode) { return round_f64(x, mode); }
float kiln_op_x86_add_f32(float a, float b, int adds) { return adds ? a + b : a - b; }
double kiln_op_x86_add_f64(double a, double b, int adds) { return adds ? a + b : a - b; }
float kiln_op_x86_fused_f32(float a, float b, float c, int adds) { return __builtin_fmaf(a, b, adds ? c : -c); }
double kiln_op_x86_fused_f64(double a, double b, double c, int adds) { return __builtin_fma(a, b, adds ? c : -c); }
float kiln_op_x86_narrow(double x) { return (float)x; }

/* What does not fit gives the least integer. */
int kiln_op_x86_to_int_f32(float x, int mode) {
    return __builtin_isless(__builtin_fabsf(x), 0x1p31f) ? (int)round_f32(x, mode) : -__INT_MAX__ - 1;
}

int kiln_op_x86_to_int_f64(double x, int mode) {
    x = round_f64(x, mode);
    return __builtin_isless(__builtin_fabs(x), 0x1p31) ? (int)x : -__INT_MAX__ - 1;
}

long kiln_op_x86_to_long_f32(float x, int mode) {
    return __builtin_isless(__builtin_fabsf(x), 0x1p63f) ? (long)round_f32(x, mode) : -__LONG_MAX__ - 1;
}

long kiln_op_x86_to_long_f64(double x, int mode) {
    return __builtin_isless(__builtin_fabs(x), 0x1p63) ? (long)round_f64(x, mode) : -__LONG_MAX__ - 1;
}
