/* Gangs of sixteen, on AVX-512 with its VL, DQ and BW parts. A mask has one bit for each lane. */
#define KILN_V_LANES 16
#define KILN_V_TARGET KILN_TARGET_16
#define KILN_V_EACH_LOW(f_) f_(0), f_(1), f_(2), f_(3), f_(4), f_(5), f_(6), f_(7)
#define KILN_V_EACH_HIGH(f_) f_(8), f_(9), f_(10), f_(11), f_(12), f_(13), f_(14), f_(15)
#define KILN_V_SQRT_F32(x_) __asm__("vsqrtps %0, %0" : "+v"(x_))
#define KILN_V_SQRT_F64(x_) __asm__("vsqrtpd %0, %0" : "+v"(x_))
#define KILN_V_CURRENT_ROUNDING 4
#define KILN_V_ROUND_F32(x_, mode_) __builtin_ia32_rndscaleps_mask(x_, mode_, x_, -1, KILN_V_CURRENT_ROUNDING)
#define KILN_V_ROUND_F64(x_, mode_) __builtin_ia32_rndscalepd_mask(x_, mode_, x_, -1, KILN_V_CURRENT_ROUNDING)

#include "types.h"

/* The lower halves of two registers' 64-bit lanes. */
KILN_V_DEFINE(KILN_S32, _evens, (KILN_S32 a_, KILN_S32 b_),
              __builtin_shufflevector(a_, b_, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30))

typedef unsigned short KILN_MASK;
KILN_V_VECTOR(char, 16, _chars)
KILN_V_VECTOR(short, 16, _shorts)

KILN_V_DEFINE(KILN_MASK, _splat_mask, (_Bool a_), -(int)a_)
KILN_V_DEFINE(KILN_MASK, _first, (kiln_i64 count_), count_ >= 16 ? 0xffff : count_ > 0 ? (1u << count_) - 1 : 0)
KILN_V_DEFINE(unsigned, _bits, (KILN_MASK m_), m_)
KILN_V_DEFINE(unsigned char, _low_mask, (KILN_MASK m_), m_)
KILN_V_DEFINE(unsigned char, _high_mask, (KILN_MASK m_), __builtin_ia32_kshiftrihi(m_, 8))

#define KILN_V_COMPARISON(name_, code_)                                                                                \
    KILN_V_DEFINE(KILN_MASK, name_##_i32, (KILN_I32 a_, KILN_I32 b_),                                                  \
                  __builtin_ia32_cmpd512_mask((KILN_S32)a_, (KILN_S32)b_, code_, -1))                                  \
    KILN_V_DEFINE(KILN_MASK, name_##_u32, (KILN_I32 a_, KILN_I32 b_),                                                  \
                  __builtin_ia32_ucmpd512_mask((KILN_S32)a_, (KILN_S32)b_, code_, -1))                                 \
    KILN_V_DEFINE(KILN_MASK, name_##_f32, (KILN_F32 a_, KILN_F32 b_),                                                  \
                  __builtin_ia32_cmpps512_mask(a_, b_, code_, -1, KILN_V_CURRENT_ROUNDING))                            \
    KILN_V_COMPARE_HALVES(name_##_i64, KILN_I64, KILN_H64, __builtin_ia32_cmpq512_mask, code_, -1)                     \
    KILN_V_COMPARE_HALVES(name_##_u64, KILN_I64, KILN_H64, __builtin_ia32_ucmpq512_mask, code_, -1)                    \
    KILN_V_COMPARE_HALVES(name_##_f64, KILN_F64, KILN_D64, __builtin_ia32_cmppd512_mask, code_, -1,                    \
                          KILN_V_CURRENT_ROUNDING)
#define KILN_V_COMPARE_HALVES(name_, type_, half_, builtin_, ...)                                                      \
    KILN_V_DEFINE(KILN_MASK, name_, (type_ a_, type_ b_),                                                              \
                  __builtin_ia32_kunpckhi(builtin_((half_)a_.high_, (half_)b_.high_, __VA_ARGS__),                     \
                                          builtin_((half_)a_.low_, (half_)b_.low_, __VA_ARGS__)))
KILN_V_COMPARISON(_equal, 0)
KILN_V_COMPARISON(_less, 1)
KILN_V_COMPARISON(_at_most, 2)
#undef KILN_V_COMPARISON

#ifdef __clang__
#define KILN_V_SELECT(kind_, type_) __builtin_ia32_select##kind_##_512(m_, (type_)a_, (type_)b_)
#else
#define KILN_V_SELECT(kind_, type_) __builtin_ia32_blendm##kind_##_512_mask((type_)b_, (type_)a_, m_)
#endif
KILN_V_DEFINE(KILN_I32, _select_i32, (KILN_MASK m_, KILN_I32 a_, KILN_I32 b_), (KILN_I32)KILN_V_SELECT(d, KILN_S32))
KILN_V_DEFINE(KILN_F32, _select_f32, (KILN_MASK m_, KILN_F32 a_, KILN_F32 b_), KILN_V_SELECT(ps, KILN_F32))
KILN_V_DEFINE(KILN_R64, _select_half, (unsigned char m_, KILN_R64 a_, KILN_R64 b_),
              (KILN_R64)KILN_V_SELECT(q, KILN_H64))

KILN_V_DEFINE(KILN_F32, _multiply_add_f32, (KILN_F32 a_, KILN_F32 b_, KILN_F32 c_),
              __builtin_ia32_vfmaddps512_mask(a_, b_, c_, -1, KILN_V_CURRENT_ROUNDING))
KILN_V_DEFINE(KILN_D64, _multiply_add_half, (KILN_D64 a_, KILN_D64 b_, KILN_D64 c_),
              __builtin_ia32_vfmaddpd512_mask(a_, b_, c_, -1, KILN_V_CURRENT_ROUNDING))

#include "arithmetic.h"

#include "memory.h"

#define KILN_V_MASKED(bits_, suffix_, type_)                                                                           \
    KILN_V_DEFINE(KILN_V(_raw##bits_), _masked_load_##bits_, (const char *at_, KILN_MASK m_),                          \
                  (KILN_V(_raw##bits_))__builtin_ia32_loaddqu##suffix_((const void *)at_, (type_){0}, m_))             \
    KILN_V_INLINE void KILN_V(_masked_store_##bits_)(char *at_, KILN_V(_raw##bits_) a_, KILN_MASK m_) {                \
        __builtin_ia32_storedqu##suffix_((void *)at_, (type_)a_, m_);                                                  \
    }
KILN_V_MASKED(8, qi128_mask, KILN_V(_chars))
KILN_V_MASKED(16, hi256_mask, KILN_V(_shorts))
KILN_V_MASKED(32, si512_mask, KILN_S32)

#define KILN_V_LOAD_HALF(at_, mask_)                                                                                   \
    (KILN_R64) __builtin_ia32_loaddqudi512_mask((const void *)(at_), (KILN_H64){0}, KILN_V(mask_)(m_))
KILN_V_DEFINE(KILN_I64, _masked_load_64, (const char *at_, KILN_MASK m_),
              (KILN_I64){KILN_V_LOAD_HALF(at_, _low_mask), KILN_V_LOAD_HALF(at_ + 64, _high_mask)})

KILN_V_INLINE void KILN_V(_masked_store_64)(char *at_, KILN_I64 a_, KILN_MASK m_) {
    __builtin_ia32_storedqudi512_mask((void *)at_, (KILN_H64)a_.low_, KILN_V(_low_mask)(m_));
    __builtin_ia32_storedqudi512_mask((void *)(at_ + 64), (KILN_H64)a_.high_, KILN_V(_high_mask)(m_));
}

#define KILN_V_GATHER_HALF(kind_, type_, half_, mask_)                                                                 \
    __builtin_ia32_gatherdiv##kind_((type_){0}, 0, (KILN_H64)at_.half_, KILN_V(mask_)(m_), 1)
KILN_V_DEFINE(KILN_I32, _look_up_32, (const char *table_, KILN_I32 index_, KILN_MASK m_),
              (KILN_I32)__builtin_ia32_gathersiv16si((KILN_S32){0}, table_, (KILN_S32)index_, m_, 4))
KILN_V_DEFINE(KILN_I32, _gather_32, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I32)__builtin_shufflevector(KILN_V_GATHER_HALF(16si, KILN_V(_half_s32), low_, _low_mask),
                                                KILN_V_GATHER_HALF(16si, KILN_V(_half_s32), high_, _high_mask),
                                                KILN_V_LOW, KILN_V_HIGH))
KILN_V_DEFINE(KILN_I64, _gather_64, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I64){(KILN_R64)KILN_V_GATHER_HALF(8di, KILN_H64, low_, _low_mask),
                         (KILN_R64)KILN_V_GATHER_HALF(8di, KILN_H64, high_, _high_mask)})

#include "end.h"
