/* Masks where the processor has no registers for them: a lane is all ones or all zeros. Included once for each width.
 */
typedef KILN_S32 KILN_MASK;

KILN_V_DEFINE(KILN_MASK, _splat_mask, (_Bool a_), (KILN_MASK){0} - (int)a_)
KILN_V_DEFINE(KILN_MASK, _first, (kiln_i64 count_),
              (KILN_S32){KILN_V_LOW, KILN_V_HIGH} <
                  (count_ < KILN_V_LANES ? count_ < 0 ? 0 : (int)count_ : KILN_V_LANES))

#define KILN_V_COMPARISON(name_, op_)                                                                                  \
    KILN_V_DEFINE(KILN_MASK, name_##_i32, (KILN_I32 a_, KILN_I32 b_), (KILN_S32)a_ op_(KILN_S32) b_)                   \
    KILN_V_DEFINE(KILN_MASK, name_##_u32, (KILN_I32 a_, KILN_I32 b_), a_ op_ b_)                                       \
    KILN_V_DEFINE(KILN_MASK, name_##_f32, (KILN_F32 a_, KILN_F32 b_), a_ op_ b_)                                       \
    KILN_V_COMPARISON_64(name_##_i64, KILN_I64, KILN_H64, op_)                                                         \
    KILN_V_COMPARISON_64(name_##_u64, KILN_I64, KILN_R64, op_)                                                         \
    KILN_V_COMPARISON_64(name_##_f64, KILN_F64, KILN_D64, op_)
#define KILN_V_COMPARISON_64(name_, type_, half_, op_)                                                                 \
    KILN_V_DEFINE(KILN_MASK, name_, (type_ a_, type_ b_),                                                              \
                  KILN_V(_evens)((KILN_S32)((half_)a_.low_ op_(half_) b_.low_),                                        \
                                 (KILN_S32)((half_)a_.high_ op_(half_) b_.high_)))
KILN_V_COMPARISON(_less, <)
KILN_V_COMPARISON(_at_most, <=)
KILN_V_COMPARISON(_equal, ==)
#undef KILN_V_COMPARISON

KILN_V_DEFINE(KILN_MASK, _low_mask, (KILN_MASK m_), KILN_V_WIDEN(m_, 0))
KILN_V_DEFINE(KILN_MASK, _high_mask, (KILN_MASK m_), KILN_V_WIDEN(m_, 1))
KILN_V_DEFINE(KILN_I32, _select_i32, (KILN_MASK m_, KILN_I32 a_, KILN_I32 b_), KILN_V_BLEND(m_, a_, b_))
KILN_V_DEFINE(KILN_R64, _select_half, (KILN_MASK m_, KILN_R64 a_, KILN_R64 b_),
              (KILN_R64)KILN_V_BLEND(m_, (KILN_I32)a_, (KILN_I32)b_))
KILN_V_DEFINE(KILN_F32, _select_f32, (KILN_MASK m_, KILN_F32 a_, KILN_F32 b_),
              (KILN_F32)KILN_V_BLEND(m_, (KILN_I32)a_, (KILN_I32)b_))

#undef KILN_V_WIDEN
#undef KILN_V_BLEND
