/* Between lanes of 32 bits and the 8 or 16 that memory has. Included once for each width.
 * Left to itself, gcc converts in halves and quarters, and takes several times as long. */
#if KILN_V_LANES == 16 && !defined(__clang__)
#define KILN_V_EXTEND(name_, from_, via_, kind_)                                                                       \
    KILN_V_DEFINE(KILN_I32, name_, (KILN_V(from_) a_),                                                                 \
                  (KILN_I32)__builtin_ia32_pmov##kind_##512_mask((KILN_V(via_))a_, (KILN_S32){0}, -1))
KILN_V_EXTEND(_raw8_to_u32, _raw8, _chars, zxbd)
KILN_V_EXTEND(_raw8_to_i32, _raw8, _chars, sxbd)
KILN_V_EXTEND(_raw16_to_u32, _raw16, _shorts, zxwd)
KILN_V_EXTEND(_raw16_to_i32, _raw16, _shorts, sxwd)
KILN_V_DEFINE(KILN_V(_raw8), _i32_to_raw8, (KILN_I32 a_),
              (KILN_V(_raw8))__builtin_ia32_pmovdb512_mask((KILN_S32)a_, (KILN_V(_chars)){0}, -1))
#elif KILN_V_LANES == 8 && !defined(__clang__)
KILN_V_VECTOR(char, 16, _half_chars)
KILN_V_VECTOR(char, 32, _chars)
KILN_V_VECTOR(short, 8, _shorts)
KILN_V_VECTOR(long long, 2, _two_longs)
#define KILN_V_EXTEND(name_, from_, kind_, value_)                                                                     \
    KILN_V_DEFINE(KILN_I32, name_, (KILN_V(from_) a_), (KILN_I32)__builtin_ia32_pmov##kind_##256(value_))
KILN_V_EXTEND(_raw8_to_u32, _raw8, zxbd, (KILN_V(_half_chars))(KILN_V(_two_longs)){(long long)a_})
KILN_V_EXTEND(_raw8_to_i32, _raw8, sxbd, (KILN_V(_half_chars))(KILN_V(_two_longs)){(long long)a_})
KILN_V_EXTEND(_raw16_to_u32, _raw16, zxwd, (KILN_V(_shorts))a_)
KILN_V_EXTEND(_raw16_to_i32, _raw16, sxwd, (KILN_V(_shorts))a_)
KILN_V_INLINE KILN_V(_raw8) KILN_V(_i32_to_raw8)(KILN_I32 a_) {
    KILN_S32 packed_ =
        (KILN_S32)__builtin_ia32_pshufb256((KILN_V(_chars))a_, (KILN_V(_chars))KILN_V(_splat_i32)(0x0c080400));
    return (KILN_V(_raw8))((KILN_H64)__builtin_ia32_permvarsi256(packed_, (KILN_S32){0, 4}))[0];
}
#else
#if KILN_V_LANES == 4 && !defined(__clang__)
KILN_V_VECTOR(char, 16, _chars)
KILN_V_VECTOR(short, 8, _shorts)
KILN_V_DEFINE(KILN_I32, _with_zeros, (KILN_V(_shorts) a_),
              (KILN_I32)__builtin_shufflevector(a_, (KILN_V(_shorts)){0}, 0, 8, 1, 9, 2, 10, 3, 11))
KILN_V_DEFINE(KILN_I32, _raw8_to_u32, (KILN_V(_raw8) a_),
              KILN_V(_with_zeros)((KILN_V(_shorts))__builtin_shufflevector((KILN_V(_chars))(KILN_I32){(kiln_u32)a_},
                                                                           (KILN_V(_chars)){0}, 0, 16, 1, 17, 2, 18, 3,
                                                                           19, 4, 20, 5, 21, 6, 22, 7, 23)))
KILN_V_DEFINE(KILN_I32, _raw16_to_u32, (KILN_V(_raw16) a_),
              KILN_V(_with_zeros)((KILN_V(_shorts))(KILN_R64){(kiln_u64)a_}))
#else
KILN_V_TO_32(_raw8_to_u32, KILN_V(_raw8), KILN_I32, KILN_I32, a_)
KILN_V_TO_32(_raw16_to_u32, KILN_V(_raw16), KILN_I32, KILN_I32, a_)
#endif
KILN_V_DEFINE(KILN_I32, _raw8_to_i32, (KILN_V(_raw8) a_),
              KILN_V(_shift_right_i32_by)(KILN_V(_raw8_to_u32)(a_) << 24, 24))
KILN_V_DEFINE(KILN_I32, _raw16_to_i32, (KILN_V(_raw16) a_),
              KILN_V(_shift_right_i32_by)(KILN_V(_raw16_to_u32)(a_) << 16, 16))
/* gcc would convert bytes one by one, but for the step through 16 bits. */
KILN_V_TO_32(_i32_to_raw8, KILN_I32, KILN_V(_raw8), KILN_V(_raw8), __builtin_convertvector(a_, KILN_V(_raw16)))
#endif
KILN_V_TO_32(_i32_to_raw16, KILN_I32, KILN_V(_raw16), KILN_V(_raw16), a_)
#undef KILN_V_EXTEND
