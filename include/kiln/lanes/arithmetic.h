/* What is written alike for every width: arithmetic and conversions. Included once for each.
 * Kernels use C's own operators for + - * & | ^ ~ on 32-bit lanes, and for / on floats. */
KILN_V_DEFINE(_Bool, _any, (KILN_MASK m_), KILN_V(_bits)(m_) != 0)
KILN_V_DEFINE(_Bool, _all, (KILN_MASK m_), KILN_V(_bits)(m_) == (1u << KILN_V_LANES) - 1)
KILN_V_DEFINE(KILN_MASK, _select_mask, (KILN_MASK m_, KILN_MASK a_, KILN_MASK b_), (m_ & a_) | (~m_ & b_))

KILN_V_DEFINE(KILN_I32, _splat_i32, (kiln_u32 a_), (KILN_I32){0} + a_)
KILN_V_DEFINE(KILN_I64, _splat_i64, (kiln_u64 a_), (KILN_I64){(KILN_R64){0} + a_, (KILN_R64){0} + a_})
#define KILN_V_SAME(lane_) a_
KILN_V_DEFINE(KILN_F32, _splat_f32, (float a_), (KILN_F32){KILN_V_EACH(KILN_V_SAME)})
KILN_V_DEFINE(KILN_D64, _splat_half, (double a_), (KILN_D64){KILN_V_EACH_LOW(KILN_V_SAME)})
KILN_V_DEFINE(KILN_F64, _splat_f64, (double a_), (KILN_F64){KILN_V(_splat_half)(a_), KILN_V(_splat_half)(a_)})

/* first, first + step, and so on. */
KILN_V_DEFINE(KILN_I32, _ramp_i32, (kiln_u32 first_, kiln_u32 step_),
              (KILN_I32){KILN_V_LOW, KILN_V_HIGH} * step_ + first_)
KILN_V_DEFINE(KILN_I64, _ramp_i64, (kiln_u64 first_, kiln_u64 step_),
              (KILN_I64){(KILN_R64){KILN_V_LOW} * step_ + first_, (KILN_R64){KILN_V_HIGH} * step_ + first_})

KILN_V_DEFINE(KILN_I32, _bits_f32, (KILN_F32 a_), (KILN_I32)a_)
KILN_V_DEFINE(KILN_F32, _from_bits_f32, (KILN_I32 a_), (KILN_F32)a_)
KILN_V_DEFINE(KILN_I64, _bits_f64, (KILN_F64 a_), (KILN_I64){(KILN_R64)a_.low_, (KILN_R64)a_.high_})
KILN_V_DEFINE(KILN_F64, _from_bits_f64, (KILN_I64 a_), (KILN_F64){(KILN_D64)a_.low_, (KILN_D64)a_.high_})
KILN_V_DEFINE(KILN_R64, _low, (KILN_I64 a_), a_.low_)
KILN_V_DEFINE(KILN_R64, _high, (KILN_I64 a_), a_.high_)
KILN_V_DEFINE(KILN_I64, _join, (KILN_R64 low_, KILN_R64 high_), (KILN_I64){low_, high_})

KILN_V_DEFINE(KILN_I64, _select_i64, (KILN_MASK m_, KILN_I64 a_, KILN_I64 b_),
              (KILN_I64){KILN_V(_select_half)(KILN_V(_low_mask)(m_), a_.low_, b_.low_),
                         KILN_V(_select_half)(KILN_V(_high_mask)(m_), a_.high_, b_.high_)})
KILN_V_DEFINE(KILN_F64, _select_f64, (KILN_MASK m_, KILN_F64 a_, KILN_F64 b_),
              KILN_V(_from_bits_f64)(KILN_V(_select_i64)(m_, KILN_V(_bits_f64)(a_), KILN_V(_bits_f64)(b_))))

#define KILN_V_BINARY_64(type_, name_, op_)                                                                            \
    KILN_V_DEFINE(type_, name_, (type_ a_, type_ b_), (type_){a_.low_ op_ b_.low_, a_.high_ op_ b_.high_})
KILN_V_BINARY_64(KILN_I64, _add_i64, +)
KILN_V_BINARY_64(KILN_I64, _subtract_i64, -)
KILN_V_BINARY_64(KILN_I64, _multiply_i64, *)
KILN_V_BINARY_64(KILN_I64, _and_i64, &)
KILN_V_BINARY_64(KILN_I64, _or_i64, |)
KILN_V_BINARY_64(KILN_I64, _xor_i64, ^)
KILN_V_BINARY_64(KILN_F64, _add_f64, +)
KILN_V_BINARY_64(KILN_F64, _subtract_f64, -)
KILN_V_BINARY_64(KILN_F64, _multiply_f64, *)
KILN_V_BINARY_64(KILN_F64, _divide_f64, /)
KILN_V_UNARY_64(KILN_I64, _negate_i64, -)
KILN_V_UNARY_64(KILN_I64, _complement_i64, ~)
KILN_V_UNARY_64(KILN_F64, _negate_f64, -)
KILN_V_DEFINE(KILN_F64, _multiply_add_f64, (KILN_F64 a_, KILN_F64 b_, KILN_F64 c_),
              (KILN_F64){KILN_V(_multiply_add_half)(a_.low_, b_.low_, c_.low_),
                         KILN_V(_multiply_add_half)(a_.high_, b_.high_, c_.high_)})

#if KILN_V_LANES > 4
KILN_V_DEFINE(KILN_F32, _product_error_f32, (KILN_F32 a_, KILN_F32 b_, KILN_F32 product_),
              KILN_V(_multiply_add_f32)(a_, b_, -product_))
KILN_V_DEFINE(KILN_F64, _product_error_f64, (KILN_F64 a_, KILN_F64 b_, KILN_F64 product_),
              KILN_V(_multiply_add_f64)(a_, b_, KILN_V(_negate_f64)(product_)))
#endif

/* Each shift takes a count for each lane, and its `_by` form one for all. */
#define KILN_V_SHIFT(name_, op_, as_32_, as_64_)                                                                       \
    KILN_V_DEFINE(KILN_I32, name_##32, (KILN_I32 a_, KILN_I32 n_), (KILN_I32)((as_32_)a_ op_(as_32_)(n_ & 31)))        \
    KILN_V_DEFINE(KILN_I32, name_##32_by, (KILN_I32 a_, int n_), (KILN_I32)((as_32_)a_ op_(n_ & 31)))                  \
    KILN_V_DEFINE(KILN_I64, name_##64, (KILN_I64 a_, KILN_I64 n_),                                                     \
                  (KILN_I64){(KILN_R64)((as_64_)a_.low_ op_(as_64_)(n_.low_ & 63)),                                    \
                             (KILN_R64)((as_64_)a_.high_ op_(as_64_)(n_.high_ & 63))})                                 \
    KILN_V_DEFINE(KILN_I64, name_##64_by, (KILN_I64 a_, int n_),                                                       \
                  (KILN_I64){(KILN_R64)((as_64_)a_.low_ op_(n_ & 63)), (KILN_R64)((as_64_)a_.high_ op_(n_ & 63))})
KILN_V_SHIFT(_shift_left_i, <<, KILN_I32, KILN_R64)
KILN_V_SHIFT(_shift_right_i, >>, KILN_S32, KILN_H64)
KILN_V_SHIFT(_shift_right_u, >>, KILN_I32, KILN_R64)

/* A value that has been rounded as written: the compiler can no longer fuse or reassociate through it. */
#define KILN_V_THROUGH(type_, name_, statement_)                                                                       \
    KILN_V_INLINE type_ KILN_V(name_)(type_ a_) {                                                                      \
        statement_;                                                                                                    \
        return a_;                                                                                                     \
    }
#define KILN_V_HIDE(x_) __asm__("" : KILN_V_REGISTER(x_))
KILN_V_THROUGH(KILN_F32, _rounded_f32, KILN_V_HIDE(a_))
KILN_V_THROUGH(KILN_F64, _rounded_f64, KILN_V_HIDE(a_.low_); KILN_V_HIDE(a_.high_))
KILN_V_THROUGH(KILN_F32, _sqrt_f32, KILN_V_SQRT_F32(a_))
KILN_V_THROUGH(KILN_F64, _sqrt_f64, KILN_V_SQRT_F64(a_.low_); KILN_V_SQRT_F64(a_.high_))

#ifdef KILN_V_ROUND_F32
#define KILN_V_ROUNDING(name_, mode_)                                                                                  \
    KILN_V_DEFINE(KILN_F32, name_##_f32, (KILN_F32 a_), KILN_V_ROUND_F32(a_, mode_))                                   \
    KILN_V_DEFINE(KILN_F64, name_##_f64, (KILN_F64 a_),                                                                \
                  (KILN_F64){KILN_V_ROUND_F64(a_.low_, mode_), KILN_V_ROUND_F64(a_.high_, mode_)})
KILN_V_ROUNDING(_floor, 9)
KILN_V_ROUNDING(_ceil, 10)
KILN_V_ROUNDING(_trunc, 11)
KILN_V_ROUNDING(_rint, 12)
#endif

/* gcc widens a whole register in fewer steps than its two halves. */
#define KILN_V_TO_64(name_, from_, to_, via_, value_)                                                                  \
    KILN_V_INLINE to_ KILN_V(name_)(from_ a_) {                                                                        \
        union {                                                                                                        \
            KILN_V(via_) whole_;                                                                                       \
            to_ halves_;                                                                                               \
        } result_;                                                                                                     \
        result_.whole_ = __builtin_convertvector(value_, KILN_V(via_));                                                \
        return result_.halves_;                                                                                        \
    }
#define KILN_V_TO_32(name_, from_, to_, via_, value_)                                                                  \
    KILN_V_DEFINE(to_, name_, (from_ a_), (to_) __builtin_convertvector(value_, via_))
#define KILN_V_FROM_64(name_, from_, to_, via_, half_)                                                                 \
    KILN_V_DEFINE(to_, name_, (from_ a_),                                                                              \
                  (to_)__builtin_shufflevector(__builtin_convertvector((half_)a_.low_, KILN_V(via_)),                  \
                                               __builtin_convertvector((half_)a_.high_, KILN_V(via_)), KILN_V_LOW,     \
                                               KILN_V_HIGH))
#define KILN_V_WITHIN_64(name_, from_, to_, from_half_, via_, to_half_)                                                \
    KILN_V_DEFINE(to_, name_, (from_ a_),                                                                              \
                  (to_){(to_half_) __builtin_convertvector((from_half_)a_.low_, via_),                                 \
                        (to_half_) __builtin_convertvector((from_half_)a_.high_, via_)})
KILN_V_VECTOR(kiln_u32, KILN_V_LANES / 2, _half_i32)
KILN_V_VECTOR(float, KILN_V_LANES / 2, _half_f32)

KILN_V_TO_32(_i32_to_f32, KILN_I32, KILN_F32, KILN_F32, (KILN_S32)a_)
KILN_V_TO_32(_u32_to_f32, KILN_I32, KILN_F32, KILN_F32, a_)
KILN_V_TO_32(_f32_to_i32, KILN_F32, KILN_I32, KILN_S32, a_)
KILN_V_TO_32(_f32_to_u32, KILN_F32, KILN_I32, KILN_I32, a_)
KILN_V_TO_64(_i32_to_i64, KILN_I32, KILN_I64, _whole_s64, (KILN_S32)a_)
KILN_V_TO_64(_u32_to_i64, KILN_I32, KILN_I64, _whole_i64, a_)
KILN_V_TO_64(_f32_to_i64, KILN_F32, KILN_I64, _whole_s64, a_)
KILN_V_TO_64(_f32_to_u64, KILN_F32, KILN_I64, _whole_i64, a_)
KILN_V_TO_64(_i32_to_f64, KILN_I32, KILN_F64, _whole_f64, (KILN_S32)a_)
KILN_V_TO_64(_u32_to_f64, KILN_I32, KILN_F64, _whole_f64, a_)
KILN_V_TO_64(_f32_to_f64, KILN_F32, KILN_F64, _whole_f64, a_)
KILN_V_DEFINE(KILN_I32, _i64_to_i32, (KILN_I64 a_), (KILN_I32)KILN_V(_evens)((KILN_S32)a_.low_, (KILN_S32)a_.high_))
KILN_V_FROM_64(_f64_to_i32, KILN_F64, KILN_I32, _half_s32, KILN_D64)
KILN_V_FROM_64(_f64_to_u32, KILN_F64, KILN_I32, _half_i32, KILN_D64)
KILN_V_FROM_64(_f64_to_f32, KILN_F64, KILN_F32, _half_f32, KILN_D64)
KILN_V_WITHIN_64(_f64_to_i64, KILN_F64, KILN_I64, KILN_D64, KILN_H64, KILN_R64)
KILN_V_WITHIN_64(_f64_to_u64, KILN_F64, KILN_I64, KILN_D64, KILN_R64, KILN_R64)

#if KILN_V_LANES == 16 || !defined(__x86_64__)
KILN_V_FROM_64(_i64_to_f32, KILN_I64, KILN_F32, _half_f32, KILN_H64)
KILN_V_FROM_64(_u64_to_f32, KILN_I64, KILN_F32, _half_f32, KILN_R64)
KILN_V_WITHIN_64(_i64_to_f64, KILN_I64, KILN_F64, KILN_H64, KILN_D64, KILN_D64)
KILN_V_WITHIN_64(_u64_to_f64, KILN_I64, KILN_F64, KILN_R64, KILN_D64, KILN_D64)
#else
/* Each half of the integer becomes the fraction of a double, and only their sum rounds. `sign_` is 0 or 2^63. */
KILN_V_INLINE KILN_D64 KILN_V(_long_to_double)(KILN_R64 a_, kiln_u64 sign_) {
    KILN_D64 upper_ = (KILN_D64)((a_ ^ sign_) >> 32 | 0x4530000000000000) - (0x1p84 + 0x1p52 + (double)sign_);
    KILN_V_HIDE(upper_);
    return upper_ + (KILN_D64)((a_ & 0xffffffff) | 0x4330000000000000);
}
/* What a double has no room for is kept as one sticky bit, so that a float is rounded only once. */
KILN_V_DEFINE(KILN_R64, _sticky, (KILN_R64 a_, kiln_u64 sign_),
              KILN_V(_select_half)((KILN_MASK)((a_ + (sign_ >> 11)) >> 53 == 0), a_,
                                   (a_ | ((a_ & 0x7ff) + 0x7ff)) & ~0x7ffull))
#define KILN_V_FROM_LONG(kind_, sign_)                                                                                 \
    KILN_V_DEFINE(KILN_F64, _##kind_##_to_f64, (KILN_I64 a_),                                                          \
                  (KILN_F64){KILN_V(_long_to_double)(a_.low_, sign_), KILN_V(_long_to_double)(a_.high_, sign_)})       \
    KILN_V_DEFINE(KILN_F32, _##kind_##_to_f32, (KILN_I64 a_),                                                          \
                  KILN_V(_f64_to_f32)(KILN_V(_##kind_##_to_f64)(                                                       \
                      (KILN_I64){KILN_V(_sticky)(a_.low_, sign_), KILN_V(_sticky)(a_.high_, sign_)})))
KILN_V_FROM_LONG(i64, 1ull << 63)
KILN_V_FROM_LONG(u64, 0)
#endif

#include "narrow.h"

/* The `_by` forms are for a positive constant, which the compiler multiplies by. Otherwise 32-bit lanes are divided as
 * doubles, which is exact. A remainder is worked out from the quotient. */
#define KILN_V_DIVISION(kind_, scalar_32_, as_32_, scalar_64_, as_64_, traps_)                                         \
    KILN_V_DEFINE(KILN_I32, _divide_##kind_##32_by, (KILN_I32 a_, scalar_32_ b_), (KILN_I32)((as_32_)a_ / b_))         \
    KILN_V_DEFINE(KILN_I64, _divide_##kind_##64_by, (KILN_I64 a_, scalar_64_ b_),                                      \
                  (KILN_I64){(KILN_R64)((as_64_)a_.low_ / b_), (KILN_R64)((as_64_)a_.high_ / b_)})                     \
    KILN_V_INLINE KILN_I32 KILN_V(_divide_##kind_##32)(KILN_I32 a_, KILN_I32 b_) {                                     \
        KILN_F64 divisor_ = KILN_V(_rounded_f64)(KILN_V(_##kind_##32_to_f64)(b_));                                     \
        return KILN_V(_f64_to_##kind_##32)(KILN_V(_divide_f64)(KILN_V(_##kind_##32_to_f64)(a_), divisor_));            \
    }                                                                                                                  \
    KILN_V_OUT_OF_LINE KILN_R64 KILN_V(_divide_##kind_##_half)(KILN_R64 a_, KILN_R64 b_) {                             \
        int lane_;                                                                                                     \
        for (lane_ = 0; lane_ < KILN_V_LANES / 2; lane_++)                                                             \
            a_[lane_] = traps_ ? -a_[lane_] : (scalar_64_)a_[lane_] / (scalar_64_)b_[lane_];                           \
        return a_;                                                                                                     \
    }                                                                                                                  \
    KILN_V_DEFINE(KILN_I64, _divide_##kind_##64, (KILN_I64 a_, KILN_I64 b_),                                           \
                  (KILN_I64){KILN_V(_divide_##kind_##_half)(a_.low_, b_.low_),                                         \
                             KILN_V(_divide_##kind_##_half)(a_.high_, b_.high_)})
KILN_V_DIVISION(i, int, KILN_S32, long long, KILN_H64, b_[lane_] + 1 <= 1)
KILN_V_DIVISION(u, unsigned, KILN_I32, unsigned long long, KILN_R64, b_[lane_] == 0)

#define KILN_V_REMAINDER(kind_, type_, divisor_, product_)                                                             \
    KILN_V_DEFINE(type_, _remainder##kind_, (type_ a_, divisor_ b_), product_(KILN_V(_divide##kind_)(a_, b_)))
#define KILN_V_REST_32(quotient_) a_ - quotient_ *b_
#define KILN_V_REST_64(quotient_) KILN_V(_subtract_i64)(a_, KILN_V(_multiply_i64)(quotient_, b_))
#define KILN_V_REST_64_BY(quotient_) KILN_V(_subtract_i64)(a_, KILN_V(_multiply_i64)(quotient_, KILN_V(_splat_i64)(b_)))
KILN_V_REMAINDER(_i32, KILN_I32, KILN_I32, KILN_V_REST_32)
KILN_V_REMAINDER(_u32, KILN_I32, KILN_I32, KILN_V_REST_32)
KILN_V_REMAINDER(_i32_by, KILN_I32, kiln_u32, KILN_V_REST_32)
KILN_V_REMAINDER(_u32_by, KILN_I32, kiln_u32, KILN_V_REST_32)
KILN_V_REMAINDER(_i64, KILN_I64, KILN_I64, KILN_V_REST_64)
KILN_V_REMAINDER(_u64, KILN_I64, KILN_I64, KILN_V_REST_64)
KILN_V_REMAINDER(_i64_by, KILN_I64, kiln_u64, KILN_V_REST_64_BY)
KILN_V_REMAINDER(_u64_by, KILN_I64, kiln_u64, KILN_V_REST_64_BY)

KILN_V_DEFINE(KILN_F32, _fabs_f32, (KILN_F32 a_), (KILN_F32)((KILN_I32)a_ &__INT32_MAX__))
#define KILN_V_MAGNITUDE(a_) (KILN_D64)((KILN_R64)a_ & __INT64_MAX__)
KILN_V_UNARY_64(KILN_F64, _fabs_f64, KILN_V_MAGNITUDE)

/* As on other devices, a NaN gives way to a number, and -0 is less than 0. */
#define KILN_V_EXTREME(name_, kind_, type_, lesser_, greater_, tie_)                                                   \
    KILN_V_DEFINE(                                                                                                     \
        type_, name_##kind_, (type_ a_, type_ b_),                                                                     \
        KILN_V(_select##kind_)(                                                                                        \
            KILN_V(_equal##kind_)(a_, b_),                                                                             \
            KILN_V(_from_bits##kind_)(tie_(KILN_V(_bits##kind_)(a_), KILN_V(_bits##kind_)(b_))),                       \
            KILN_V(_select##kind_)(KILN_V(_less##kind_)(lesser_, greater_) | ~KILN_V(_equal##kind_)(a_, a_), b_, a_)))
#define KILN_V_OR(a_, b_) (a_ | b_)
#define KILN_V_AND(a_, b_) (a_ & b_)
KILN_V_EXTREME(_fmin, _f32, KILN_F32, b_, a_, KILN_V_OR)
KILN_V_EXTREME(_fmax, _f32, KILN_F32, a_, b_, KILN_V_AND)
KILN_V_EXTREME(_fmin, _f64, KILN_F64, b_, a_, KILN_V(_or_i64))
KILN_V_EXTREME(_fmax, _f64, KILN_F64, a_, b_, KILN_V(_and_i64))

/* Each lane takes the value of the one whose number differs by the bit `by_`, which is a constant. */
#define KILN_V_SWAPPED(lane_) a_[(lane_) ^ by_]
KILN_V_DEFINE(KILN_I32, _swap_i32, (KILN_I32 a_, int by_), (KILN_I32){KILN_V_EACH(KILN_V_SWAPPED)})
KILN_V_DEFINE(KILN_F32, _swap_f32, (KILN_F32 a_, int by_), (KILN_F32){KILN_V_EACH(KILN_V_SWAPPED)})
KILN_V_DEFINE(KILN_R64, _swap_half, (KILN_R64 a_, int by_), (KILN_R64){KILN_V_EACH_LOW(KILN_V_SWAPPED)})
KILN_V_DEFINE(KILN_I64, _swap_i64, (KILN_I64 a_, int by_),
              by_ == KILN_V_LANES / 2 ? (KILN_I64){a_.high_, a_.low_}
                                      : (KILN_I64){KILN_V(_swap_half)(a_.low_, by_), KILN_V(_swap_half)(a_.high_, by_)})
KILN_V_DEFINE(KILN_F64, _swap_f64, (KILN_F64 a_, int by_),
              KILN_V(_from_bits_f64)(KILN_V(_swap_i64)(KILN_V(_bits_f64)(a_), by_)))

KILN_V_DEFINE(kiln_u32, _lane_i32, (KILN_I32 a_, int lane_), a_[lane_])
KILN_V_DEFINE(float, _lane_f32, (KILN_F32 a_, int lane_), a_[lane_])
#define KILN_V_LANE_64 lane_ < KILN_V_LANES / 2 ? a_.low_[lane_] : a_.high_[lane_ - KILN_V_LANES / 2]
KILN_V_DEFINE(kiln_u64, _lane_i64, (KILN_I64 a_, int lane_), KILN_V_LANE_64)
KILN_V_DEFINE(double, _lane_f64, (KILN_F64 a_, int lane_), KILN_V_LANE_64)
