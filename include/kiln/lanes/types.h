/* The types of one width of gang. Included once for each.
 *
 * Integers are unsigned, so that they wrap, and narrower ones are held extended to 32 bits. A 64-bit value takes two
 * registers: gcc keeps a vector in memory if it is wider than one. The `raw` types are lanes as memory has them. */
#define KILN_V_VECTOR(element_, lanes_, name_)                                                                         \
    typedef element_ KILN_V(name_) __attribute__((__vector_size__(sizeof(element_) * (lanes_))));

KILN_V_VECTOR(kiln_u32, KILN_V_LANES, _i32)
KILN_V_VECTOR(int, KILN_V_LANES, _s32)
KILN_V_VECTOR(float, KILN_V_LANES, _f32)
KILN_V_VECTOR(kiln_u8, KILN_V_LANES, _raw8)
KILN_V_VECTOR(kiln_u16, KILN_V_LANES, _raw16)
KILN_V_VECTOR(kiln_u32, KILN_V_LANES, _raw32)
KILN_V_VECTOR(unsigned long long, KILN_V_LANES / 2, _raw64)
KILN_V_VECTOR(long long, KILN_V_LANES / 2, _half_s64)
KILN_V_VECTOR(double, KILN_V_LANES / 2, _half_f64)
KILN_V_VECTOR(int, KILN_V_LANES / 2, _half_s32)
KILN_V_VECTOR(unsigned long long, KILN_V_LANES, _whole_i64)
KILN_V_VECTOR(long long, KILN_V_LANES, _whole_s64)
KILN_V_VECTOR(double, KILN_V_LANES, _whole_f64)

typedef struct {
    KILN_V(_raw64) low_, high_;
} KILN_V(_i64);

typedef struct {
    KILN_V(_half_f64) low_, high_;
} KILN_V(_f64);

/* Short for the above, within these headers. */
#define KILN_I32 KILN_V(_i32)
#define KILN_S32 KILN_V(_s32)
#define KILN_F32 KILN_V(_f32)
#define KILN_I64 KILN_V(_i64)
#define KILN_F64 KILN_V(_f64)
#define KILN_R64 KILN_V(_raw64)
#define KILN_H64 KILN_V(_half_s64)
#define KILN_D64 KILN_V(_half_f64)
#define KILN_MASK KILN_V(_mask)

/* Lists with something for each lane, and of the lanes' numbers. */
#define KILN_V_EACH(f_) KILN_V_EACH_LOW(f_), KILN_V_EACH_HIGH(f_)
#define KILN_V_NUMBER(lane_) lane_
#define KILN_V_LOW KILN_V_EACH_LOW(KILN_V_NUMBER)
#define KILN_V_HIGH KILN_V_EACH_HIGH(KILN_V_NUMBER)

#define KILN_V_DEFINE(result_, name_, parameters_, ...)                                                                \
    KILN_V_INLINE result_ KILN_V(name_) parameters_ { return __VA_ARGS__; }
/* A function of 64-bit lanes, from what it does to one register of them. */
#define KILN_V_UNARY_64(type_, name_, half_)                                                                           \
    KILN_V_DEFINE(type_, name_, (type_ a_), (type_){half_(a_.low_), half_(a_.high_)})
#define KILN_V_EACH_LANE(mask_)                                                                                        \
    for (bits_ = KILN_V(_bits)(mask_); bits_ && (lane_ = __builtin_ctz(bits_), 1); bits_ &= bits_ - 1)
