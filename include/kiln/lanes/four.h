/* Gangs of four, on what every x86-64 and AArch64 processor has. Neither has masked or gathering accesses. */
#define KILN_V_LANES 4
#define KILN_V_TARGET KILN_TARGET_4
#define KILN_V_EACH_LOW(f_) f_(0), f_(1)
#define KILN_V_EACH_HIGH(f_) f_(2), f_(3)
#define KILN_V_WIDEN(m_, half_) __builtin_shufflevector(m_, m_, 2 * half_, 2 * half_, 2 * half_ + 1, 2 * half_ + 1)
#define KILN_V_BLEND(m_, a_, b_) (((KILN_I32)(m_) & (a_)) | (~(KILN_I32)(m_) & (b_)))

#include "types.h"

/* The lower halves of two registers' 64-bit lanes. */
KILN_V_DEFINE(KILN_S32, _evens, (KILN_S32 a_, KILN_S32 b_), __builtin_shufflevector(a_, b_, 0, 2, 4, 6))

#include "vector_masks.h"

#ifdef __x86_64__
KILN_V_DEFINE(unsigned, _bits, (KILN_MASK m_), __builtin_ia32_movmskps((KILN_F32)m_))
#define KILN_V_SQRT(suffix_, x_) __asm__("sqrt" suffix_ " %0, %0" : "+x"(x_))
#define KILN_V_SQRT_F32(x_) KILN_V_SQRT("ps", x_)
#define KILN_V_SQRT_F64(x_) KILN_V_SQRT("pd", x_)
#else
KILN_V_INLINE unsigned KILN_V(_bits)(KILN_MASK m_) {
    m_ &= (KILN_MASK){1, 2, 4, 8};
    __asm__("addv %s0, %0.4s" : "+w"(m_));
    return m_[0];
}
#define KILN_V_SQRT_F32(x_) __asm__("fsqrt %0.4s, %0.4s" : "+w"(x_))
#define KILN_V_SQRT_F64(x_) __asm__("fsqrt %0.2d, %0.2d" : "+w"(x_))
#endif

/* Where the compiler's target has a fused instruction, it will use it here. */
KILN_V_DEFINE(KILN_F32, _multiply_add_f32, (KILN_F32 a_, KILN_F32 b_, KILN_F32 c_), a_ *b_ + c_)
KILN_V_DEFINE(KILN_D64, _multiply_add_half, (KILN_D64 a_, KILN_D64 b_, KILN_D64 c_), a_ *b_ + c_)

#include "arithmetic.h"

#include "memory.h"

KILN_V_MASKED_BY_LANE(8)
KILN_V_MASKED_BY_LANE(16)
KILN_V_MASKED_BY_LANE(32)
KILN_V_MASKED_BY_LANE(64)

#define KILN_V_GATHERED(type_, at_, lane_) (KILN_V(_bits)(m_) >> lane_ & 1 ? *(const type_ *)(at_) : 0)
KILN_V_DEFINE(KILN_I32, _gather_32, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I32){KILN_V_GATHERED(kiln_v_cell32, at_.low_[0], 0), KILN_V_GATHERED(kiln_v_cell32, at_.low_[1], 1),
                         KILN_V_GATHERED(kiln_v_cell32, at_.high_[0], 2),
                         KILN_V_GATHERED(kiln_v_cell32, at_.high_[1], 3)})
KILN_V_DEFINE(KILN_I64, _gather_64, (KILN_I64 at_, KILN_MASK m_),
              (KILN_I64){
                  {KILN_V_GATHERED(kiln_v_cell64, at_.low_[0], 0), KILN_V_GATHERED(kiln_v_cell64, at_.low_[1], 1)},
                  {KILN_V_GATHERED(kiln_v_cell64, at_.high_[0], 2), KILN_V_GATHERED(kiln_v_cell64, at_.high_[1], 3)}})
#define KILN_V_LOOKED_UP(lane_) KILN_V_GATHERED(kiln_v_cell32, table_ + 4 * (kiln_i64)(int)index_[lane_], lane_)
KILN_V_DEFINE(KILN_I32, _look_up_32, (const char *table_, KILN_I32 index_, KILN_MASK m_),
              (KILN_I32){KILN_V_LOOKED_UP(0), KILN_V_LOOKED_UP(1), KILN_V_LOOKED_UP(2), KILN_V_LOOKED_UP(3)})

#include "end.h"
