/* The accesses that are written alike for every width. Included once for each. Any address may be unaligned. */
#ifndef KILN_V_HAS_CELLS
#define KILN_V_HAS_CELLS
typedef kiln_u8 kiln_v_cell8 __attribute__((__may_alias__));
typedef kiln_u16 kiln_v_cell16 __attribute__((__may_alias__, __aligned__(1)));
typedef kiln_u32 kiln_v_cell32 __attribute__((__may_alias__, __aligned__(1)));
typedef kiln_u64 kiln_v_cell64 __attribute__((__may_alias__, __aligned__(1)));
#endif

/* A whole gang's lanes. */
#define KILN_V_GANG_8 KILN_V(_raw8)
#define KILN_V_GANG_16 KILN_V(_raw16)
#define KILN_V_GANG_32 KILN_I32
#define KILN_V_GANG_64 KILN_I64
#define KILN_V_LANE(size_, of_) ((kiln_v_cell##size_ *)&(of_))[lane_]

/* `load` and `store` move one register, which is half a gang of 64-bit lanes. A scatter goes in the lanes' order. */
#define KILN_V_ACCESSES(size_)                                                                                         \
    typedef KILN_V(_raw##size_) KILN_V(_stored##size_) __attribute__((__may_alias__, __aligned__(1)));                 \
    KILN_V_DEFINE(KILN_V(_raw##size_), _load_##size_, (const char *at_), *(const KILN_V(_stored##size_) *)at_)         \
    KILN_V_INLINE void KILN_V(_store_##size_)(char *at_, KILN_V(_raw##size_) a_) {                                     \
        *(KILN_V(_stored##size_) *)at_ = a_;                                                                           \
    }                                                                                                                  \
    KILN_V_INLINE void KILN_V(_scatter_##size_)(KILN_I64 at_, KILN_V_GANG_##size_ a_, KILN_MASK m_) {                  \
        unsigned bits_, lane_;                                                                                         \
        KILN_V_EACH_LANE(m_) * (kiln_v_cell##size_ *)KILN_V_LANE(64, at_) = KILN_V_LANE(size_, a_);                    \
    }
KILN_V_ACCESSES(8)
KILN_V_ACCESSES(16)
KILN_V_ACCESSES(32)
KILN_V_ACCESSES(64)

/* Stores a register past the cache, unless its address has any of the bits `unfit_`. It goes in pieces of 16 bytes,
 * which is all the alignment that malloc gives; the processor puts whole lines together from them. */
#define KILN_V_PIECE(a_, at_) __builtin_shufflevector(a_, a_, KILN_V_WORD(at_), KILN_V_WORD(at_ + 1))
#define KILN_V_WORD(at_) (at_) % (KILN_V_LANES / 2)
#ifdef __clang__
#define KILN_V_BYPASS(at_, piece_) __builtin_nontemporal_store(piece_, at_)
#else
#define KILN_V_BYPASS __builtin_ia32_movntdq
#endif
KILN_V_INLINE void KILN_V(_bypass_64)(char *at_, KILN_R64 a_, kiln_u64 unfit_) {
#ifdef __x86_64__
    typedef long long piece_ __attribute__((__vector_size__(16), __may_alias__));
    if (!((kiln_u64)at_ & unfit_)) {
        KILN_V_BYPASS((piece_ *)at_, (piece_)KILN_V_PIECE(a_, 0));
        if (KILN_V_LANES > 4)
            KILN_V_BYPASS((piece_ *)at_ + 1, (piece_)KILN_V_PIECE(a_, 2));
        if (KILN_V_LANES > 8) {
            KILN_V_BYPASS((piece_ *)at_ + 2, (piece_)KILN_V_PIECE(a_, 4));
            KILN_V_BYPASS((piece_ *)at_ + 3, (piece_)KILN_V_PIECE(a_, 6));
        }
        return;
    }
#endif
    KILN_V(_store_64)(at_, a_);
}
KILN_V_INLINE void KILN_V(_bypass_32)(char *at_, KILN_I32 a_, kiln_u64 unfit_) {
    KILN_V(_bypass_64)(at_, (KILN_R64)a_, unfit_);
}

#define KILN_V_GATHER_BY_LANE(linkage_, name_, size_)                                                                  \
    linkage_ KILN_V_GANG_##size_ KILN_V(name_##size_)(KILN_I64 at_, KILN_MASK m_) {                                    \
        KILN_V_GANG_##size_ a_ = {0};                                                                                  \
        unsigned bits_, lane_;                                                                                         \
        KILN_V_EACH_LANE(m_) KILN_V_LANE(size_, a_) = *(const kiln_v_cell##size_ *)KILN_V_LANE(64, at_);               \
        return a_;                                                                                                     \
    }
KILN_V_GATHER_BY_LANE(KILN_V_INLINE, _gather_, 8)
KILN_V_GATHER_BY_LANE(KILN_V_INLINE, _gather_, 16)

/* For gangs whose lanes are all on. Single loads and stores are as quick as most processors' gathers. */
#define KILN_V_WHOLE_8(f_)                                                                                             \
    (KILN_V_GANG_8) { KILN_V_EACH(f_) }
#define KILN_V_WHOLE_16(f_)                                                                                            \
    (KILN_V_GANG_16) { KILN_V_EACH(f_) }
#define KILN_V_WHOLE_32(f_)                                                                                            \
    (KILN_I32) { KILN_V_EACH(f_) }
#define KILN_V_WHOLE_64(f_)                                                                                            \
    (KILN_I64) {                                                                                                       \
        {KILN_V_EACH_LOW(f_)}, { KILN_V_EACH_HIGH(f_) }                                                                \
    }
#define KILN_V_VALUE_8(lane_) a_[lane_]
#define KILN_V_VALUE_16(lane_) a_[lane_]
#define KILN_V_VALUE_32(lane_) a_[lane_]
#define KILN_V_VALUE_64(lane_) KILN_V(_lane_i64)(a_, lane_)
#define KILN_V_STRIDED(lane_) *(cell_ *)(at_ + (lane_) * stride_)
#define KILN_V_PICKED(lane_)                                                                                           \
    *(cell_ *)(table_ + scale_ * (is_signed_ ? (kiln_i64)(int)index_[lane_] : (kiln_i64)index_[lane_]))
#define KILN_V_PUT_8(lane_) KILN_V_STRIDED(lane_) = KILN_V_VALUE_8(lane_)
#define KILN_V_PUT_16(lane_) KILN_V_STRIDED(lane_) = KILN_V_VALUE_16(lane_)
#define KILN_V_PUT_32(lane_) KILN_V_STRIDED(lane_) = KILN_V_VALUE_32(lane_)
#define KILN_V_PUT_64(lane_) KILN_V_STRIDED(lane_) = KILN_V_VALUE_64(lane_)
#define KILN_V_BY_LANE(size_)                                                                                          \
    KILN_V_INLINE KILN_V_GANG_##size_ KILN_V(_strided_load_##size_)(const char *at_, kiln_i64 stride_) {               \
        typedef const kiln_v_cell##size_ cell_;                                                                        \
        return KILN_V_WHOLE_##size_(KILN_V_STRIDED);                                                                   \
    }                                                                                                                  \
    KILN_V_INLINE KILN_V_GANG_##size_ KILN_V(_pick_##size_)(const char *table_, kiln_i64 scale_, KILN_I32 index_,      \
                                                            int is_signed_) {                                          \
        typedef const kiln_v_cell##size_ cell_;                                                                        \
        return KILN_V_WHOLE_##size_(KILN_V_PICKED);                                                                    \
    }                                                                                                                  \
    KILN_V_INLINE void KILN_V(_strided_store_##size_)(char *at_, kiln_i64 stride_, KILN_V_GANG_##size_ a_) {           \
        typedef kiln_v_cell##size_ cell_;                                                                              \
        KILN_V_EACH(KILN_V_PUT_##size_);                                                                               \
    }                                                                                                                  \
    KILN_V_GATHER_BY_LANE(KILN_V_RARE, _rare_gather_, size_)                                                           \
    KILN_V_RARE void KILN_V(_rare_scatter_##size_)(KILN_I64 at_, KILN_V_GANG_##size_ a_, KILN_MASK m_) {               \
        KILN_V(_scatter_##size_)(at_, a_, m_);                                                                         \
    }
KILN_V_BY_LANE(8)
KILN_V_BY_LANE(16)
KILN_V_BY_LANE(32)
KILN_V_BY_LANE(64)

/* An array of gangs holds an array for each lane. */
#define KILN_V_OWN(size_) ((kiln_v_cell##size_ *)array_)[index_[lane_] * KILN_V_LANES + lane_]
#define KILN_V_OWN_ARRAYS(size_)                                                                                       \
    KILN_V_INLINE KILN_V_GANG_##size_ KILN_V(_own_load_##size_)(void *array_, KILN_I32 index_, KILN_MASK m_) {         \
        KILN_V_GANG_##size_ a_ = {0};                                                                                  \
        unsigned bits_, lane_;                                                                                         \
        KILN_V_EACH_LANE(m_) KILN_V_LANE(size_, a_) = KILN_V_OWN(size_);                                               \
        return a_;                                                                                                     \
    }                                                                                                                  \
    KILN_V_INLINE void KILN_V(_own_store_##size_)(void *array_, KILN_I32 index_, KILN_V_GANG_##size_ a_,               \
                                                  KILN_MASK m_) {                                                      \
        unsigned bits_, lane_;                                                                                         \
        KILN_V_EACH_LANE(m_) KILN_V_OWN(size_) = KILN_V_LANE(size_, a_);                                               \
    }
KILN_V_OWN_ARRAYS(32)
KILN_V_OWN_ARRAYS(64)

/* For sizes that the processor cannot mask. Lanes that are off load zero, here and everywhere. */
#define KILN_V_MASKED_BY_LANE(size_)                                                                                   \
    KILN_V_OUT_OF_LINE void KILN_V(_copy_some_##size_)(void *to_, const void *from_, KILN_MASK m_) {                   \
        unsigned bits_, lane_;                                                                                         \
        KILN_V_EACH_LANE(m_)((kiln_v_cell##size_ *)to_)[lane_] = ((const kiln_v_cell##size_ *)from_)[lane_];           \
    }                                                                                                                  \
    typedef struct __attribute__((__packed__, __may_alias__)) {                                                        \
        KILN_V_GANG_##size_ lanes_;                                                                                    \
    } KILN_V(_gang##size_);                                                                                            \
    KILN_V_INLINE KILN_V_GANG_##size_ KILN_V(_masked_load_##size_)(const char *at_, KILN_MASK m_) {                    \
        if (__builtin_expect(!KILN_V(_all)(m_), 0)) {                                                                  \
            KILN_V_GANG_##size_ some_ = {0};                                                                           \
            KILN_V(_copy_some_##size_)(&some_, at_, m_);                                                               \
            return some_;                                                                                              \
        }                                                                                                              \
        return ((const KILN_V(_gang##size_) *)at_)->lanes_;                                                            \
    }                                                                                                                  \
    KILN_V_INLINE void KILN_V(_masked_store_##size_)(char *at_, KILN_V_GANG_##size_ a_, KILN_MASK m_) {                \
        if (__builtin_expect(!KILN_V(_all)(m_), 0)) {                                                                  \
            KILN_V_GANG_##size_ some_ = a_;                                                                            \
            KILN_V(_copy_some_##size_)(at_, &some_, m_);                                                               \
        } else {                                                                                                       \
            ((KILN_V(_gang##size_) *)at_)->lanes_ = a_;                                                                \
        }                                                                                                              \
    }
