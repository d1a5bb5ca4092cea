/* Gangs of eight, on AVX2 with FMA. */
#define KILN_V_LANES 8
#define KILN_V_TARGET KILN_TARGET_8
#define KILN_V_EACH_LOW(f_) f_(0), f_(1), f_(2), f_(3)
#define KILN_V_EACH_HIGH(f_) f_(4), f_(5), f_(6), f_(7)
#define KILN_V_HALF(m_, half_) __builtin_shufflevector(m_, m_, 4 * half_, 4 * half_ + 1, 4 * half_ + 2, 4 * half_ + 3)
#ifdef __clang__
#define KILN_V_WIDEN(m_, half_) (KILN_S32) __builtin_convertvector(KILN_V_HALF(m_, half_), KILN_H64)
#else
#define KILN_V_WIDEN(m_, half_) (KILN_S32) __builtin_ia32_pmovsxdq256(KILN_V_HALF(m_, half_))
#endif
#define KILN_V_BLEND(m_, a_, b_) ((KILN_I32)__builtin_ia32_blendvps256((KILN_F32)(b_), (KILN_F32)(a_), (KILN_F32)(m_)))
#define KILN_V_SQRT_F32(x_) __asm__("vsqrtps %0, %0" : "+x"(x_))
#define KILN_V_SQRT_F64(x_) __asm__("vsqrtpd %0, %0" : "+x"(x_))
#define KILN_V_ROUND_F32 __builtin_ia32_roundps256
#define KILN_V_ROUND_F64 __builtin_ia32_roundpd256

#include "types.h"

#define KILN_V_PICK_TWO(choice_)                                                                                       \
    (KILN_I32) __builtin_ia32_permdi256((KILN_H64)__builtin_ia32_shufps256((KILN_F32)a_, (KILN_F32)b_, choice_), 0xd8)
/* Every other lane of two registers, from lane 0 or 1 of each. The second starts no earlier than the first. */
KILN_V_DEFINE(KILN_I32, _every_other, (KILN_I32 a_, KILN_I32 b_, int from_a_, int from_b_),
              from_a_   ? KILN_V_PICK_TWO(0xdd)
              : from_b_ ? KILN_V_PICK_TWO(0xd8)
                        : KILN_V_PICK_TWO(0x88))
KILN_V_DEFINE(KILN_S32, _evens, (KILN_S32 a_, KILN_S32 b_), (KILN_S32)KILN_V_PICK_TWO(0x88))

#include "vector_masks.h"

KILN_V_DEFINE(unsigned, _bits, (KILN_MASK m_), __builtin_ia32_movmskps256((KILN_F32)m_))

#if __has_builtin(__builtin_elementwise_fma)
#define KILN_V_FMA(builtin_) __builtin_elementwise_fma(a_, b_, c_)
#else
#define KILN_V_FMA(builtin_) builtin_(a_, b_, c_)
#endif
KILN_V_DEFINE(KILN_F32, _multiply_add_f32, (KILN_F32 a_, KILN_F32 b_, KILN_F32 c_),
              KILN_V_FMA(__builtin_ia32_vfmaddps256))
KILN_V_DEFINE(KILN_D64, _multiply_add_half, (KILN_D64 a_, KILN_D64 b_, KILN_D64 c_),
              KILN_V_FMA(__builtin_ia32_vfmaddpd256))

#include "arithmetic.h"

#include "memory.h"

KILN_V_MASKED_BY_LANE(8)
KILN_V_MASKED_BY_LANE(16)

KILN_V_DEFINE(KILN_I32, _masked_load_32, (const char *at_, KILN_MASK m_),
              (KILN_I32)__builtin_ia32_maskloadd256((const KILN_S32 *)at_, m_))
KILN_V_DEFINE(KILN_I64, _masked_load_64, (const char *at_, KILN_MASK m_),
              (KILN_I64){(KILN_R64)__builtin_ia32_maskloadd256((const KILN_S32 *)at_, KILN_V(_low_mask)(m_)),
                         (KILN_R64)__builtin_ia32_maskloadd256((const KILN_S32 *)at_ + 1, KILN_V(_high_mask)(m_))})

/* A masked store takes AMD's processors some twenty times as long as a plain one. */
KILN_V_INLINE void KILN_V(_masked_store_32)(char *at_, KILN_I32 a_, KILN_MASK m_) {
    if (KILN_V(_all)(m_))
        KILN_V(_store_32)(at_, a_);
    else
        __builtin_ia32_maskstored256((KILN_S32 *)at_, m_, (KILN_S32)a_);
}

KILN_V_INLINE void KILN_V(_masked_store_64)(char *at_, KILN_I64 a_, KILN_MASK m_) {
    KILN_V(_masked_store_32)(at_, (KILN_I32)a_.low_, KILN_V(_low_mask)(m_));
    KILN_V(_masked_store_32)(at_ + 32, (KILN_I32)a_.high_, KILN_V(_high_mask)(m_));
}

#ifdef __clang__
#define KILN_V_GATHER(in_gcc_, in_clang_) __builtin_ia32_gather##in_clang_
#else
#define KILN_V_GATHER(in_gcc_, in_clang_) __builtin_ia32_gather##in_gcc_
#endif
#define KILN_V_GATHER_32(half_, ...)                                                                                   \
    KILN_V_GATHER(div4si256, q_d256)                                                                                   \
    ((KILN_V(_half_s32)){0}, 0, (KILN_H64)at_.half_, __builtin_shufflevector(m_, m_, __VA_ARGS__), 1)
#define KILN_V_GATHER_64(half_, mask_)                                                                                 \
    (KILN_R64) KILN_V_GATHER(div4di, q_q256)((KILN_H64){0}, 0, (KILN_H64)at_.half_, (KILN_H64)KILN_V(mask_)(m_), 1)

KILN_V_DEFINE(KILN_I32, _look_up_32, (const char *table_, KILN_I32 index_, KILN_MASK m_),
              (KILN_I32)KILN_V_GATHER(siv8si, d_d256)((KILN_S32){0}, (const int *)table_, (KILN_S32)index_, m_, 4))
KILN_V_DEFINE(KILN_I32, _gather_32, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I32)__builtin_shufflevector(KILN_V_GATHER_32(low_, KILN_V_LOW),
                                                KILN_V_GATHER_32(high_, KILN_V_HIGH), KILN_V_LOW, KILN_V_HIGH))
KILN_V_DEFINE(KILN_I64, _gather_64, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I64){KILN_V_GATHER_64(low_, _low_mask), KILN_V_GATHER_64(high_, _high_mask)})

#include "end.h"
