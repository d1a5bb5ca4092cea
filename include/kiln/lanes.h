/* The vector operations that CPU kernels are written in. Programs do not use it. Like abi.h, it only ever grows.
 *
 * A gang is as many iterations as a vector register has 32-bit lanes, and each name begins with that number:
 * kiln_v4_ for SSE2 and NEON, kiln_v8_ for AVX2, kiln_v16_ for AVX-512. KILN_LANES_4, _8 and _16 say which exist.
 *
 * A lane whose mask is off may hold anything. No operation traps on that, or touches memory for it. */
#ifndef KILN_LANES_H
#define KILN_LANES_H

#pragma GCC system_header

#include "abi.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define KILN_V_IS_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define KILN_V_IS_SANITIZED
#endif

/* The sum of the widths to build for. Unoptimised vectors are slow to compile and to run, and sanitizers see neither
 * masks nor gathers. */
#ifndef KILN_LANE_WIDTHS
#if defined(__OPTIMIZE__) && !defined(KILN_V_IS_SANITIZED)
#define KILN_LANE_WIDTHS (4 + 8 + 16)
#else
#define KILN_LANE_WIDTHS 0
#endif
#endif

#if (__GNUC__ >= 12 || __clang_major__ >= 14) && defined(__LP64__)
#if defined(__x86_64__) && defined(__SSE2__)
#define KILN_BUILT_LANES ((KILN_LANE_WIDTHS) & 28)
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#define KILN_BUILT_LANES ((KILN_LANE_WIDTHS) & 4)
#endif
#endif
#ifndef KILN_BUILT_LANES
#define KILN_BUILT_LANES 0
#endif

#define KILN_V_PASTE(lanes_, name_) kiln_v##lanes_##name_
#define KILN_V_NAME(lanes_, name_) KILN_V_PASTE(lanes_, name_)
/* The underscore keeps the user's macros away from these names. */
#define KILN_V(name_) KILN_V_NAME(KILN_V_LANES, name_)
#define KILN_V_INLINE static __inline__ __attribute__((__always_inline__, __unused__)) KILN_V_TARGET
#define KILN_V_OUT_OF_LINE static __attribute__((__noinline__, __unused__)) KILN_V_TARGET
#define KILN_V_RARE static __inline__ __attribute__((__cold__, __unused__)) KILN_V_TARGET

#ifdef __x86_64__
#define KILN_V_REGISTER "+v"
#else
#define KILN_V_REGISTER "+w"
#endif

#if KILN_BUILT_LANES
/* For uniform values, at any width. The compiler cannot fuse what has been rounded with what follows. */
#define KILN_V_SCALARS(type_)                                                                                          \
    static __inline__ __attribute__((__always_inline__, __unused__)) type_ kiln_v_rounded_##type_(type_ a_) {          \
        __asm__("" : KILN_V_REGISTER(a_));                                                                             \
        return a_;                                                                                                     \
    }                                                                                                                  \
    static __inline__ __attribute__((__always_inline__, __unused__)) type_ kiln_v_multiply_add_##type_(                \
        type_ a_, type_ b_, type_ c_) {                                                                                \
        return a_ * b_ + c_;                                                                                           \
    }
KILN_V_SCALARS(float)
KILN_V_SCALARS(double)
#endif

#if KILN_BUILT_LANES & 4
#define KILN_LANES_4
#define KILN_IF_LANES_4(text_) text_
#define KILN_TARGET_4
#include "lanes/four.h"
#else
#define KILN_IF_LANES_4(text_)
#endif

#if KILN_BUILT_LANES & 8
#define KILN_LANES_8
#define KILN_IF_LANES_8(text_) text_
#define KILN_TARGET_8 __attribute__((__target__("avx2,fma")))
#include "lanes/avx2.h"
#else
#define KILN_IF_LANES_8(text_)
#endif

#if KILN_BUILT_LANES & 16
#define KILN_LANES_16
#define KILN_IF_LANES_16(text_) text_
#ifdef __clang__
#define KILN_TARGET_16 __attribute__((__target__("avx512f,avx512vl,avx512dq,avx512bw,fma"), __min_vector_width__(512)))
#else
#define KILN_TARGET_16 __attribute__((__target__("avx512f,avx512vl,avx512dq,avx512bw,fma")))
#endif
#include "lanes/avx512.h"
#else
#define KILN_IF_LANES_16(text_)
#endif

#endif
