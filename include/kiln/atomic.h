/* Atomic operations on 32- and 64-bit integers, and on float and double where they have a meaning.
 *
 * Each gives the old value, and orders no other access. kiln_atomic_cas stores `desired` if it finds the bits of
 * `expected`. */
#ifndef KILN_ATOMIC_H
#define KILN_ATOMIC_H

#include "marks.h"

#if defined(__KILN__) && !defined(KILN_GENERATED)

#define KILN_ATOMIC_OVERLOAD(type)                                                                                     \
    __attribute__((overloadable)) type kiln_mark_atomic(int, volatile type *, type, type);
KILN_FOR_EACH_WORD_TYPE(KILN_ATOMIC_OVERLOAD)
#undef KILN_ATOMIC_OVERLOAD

#define KILN_ATOMIC(operation, pointer, value, expected)                                                               \
    kiln_mark_atomic(operation, pointer, (__typeof__(+*(pointer)))(value), (__typeof__(+*(pointer)))(expected))
#define kiln_atomic_add(pointer, value) KILN_ATOMIC(0, pointer, value, 0)
#define kiln_atomic_min(pointer, value) KILN_ATOMIC(1, pointer, value, 0)
#define kiln_atomic_max(pointer, value) KILN_ATOMIC(2, pointer, value, 0)
#define kiln_atomic_and(pointer, value) KILN_ATOMIC(3, pointer, value, sizeof(~*(pointer)))
#define kiln_atomic_or(pointer, value) KILN_ATOMIC(4, pointer, value, sizeof(~*(pointer)))
#define kiln_atomic_xor(pointer, value) KILN_ATOMIC(5, pointer, value, sizeof(~*(pointer)))
#define kiln_atomic_exchange(pointer, value) KILN_ATOMIC(6, pointer, value, 0)
#define kiln_atomic_cas(pointer, expected, desired) KILN_ATOMIC(7, pointer, desired, expected)

#else

#ifdef __clang__
#define KILN_ATOMIC_OLD(old)                                                                                           \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wunused-value\"")                            \
        old _Pragma("clang diagnostic pop")
#else
#define KILN_ATOMIC_OLD(old) old
#endif

/* Each use has variables of its own, since uses may nest. */
#define KILN_ATOMIC(pointer, value, expected, next) KILN_ATOMIC_NUMBERED(pointer, value, expected, next, __COUNTER__)
#define KILN_ATOMIC_NUMBERED(pointer, value, expected, next, n) KILN_ATOMIC_NAMED(pointer, value, expected, next, n)
#define KILN_ATOMIC_NAMED(pointer, value, expected, next, n)                                                           \
    __extension__({                                                                                                    \
        __typeof__(+*(pointer)) kiln_old##n, kiln_next##n, kiln_if##n, kiln_value##n;                                  \
        __typeof__(&*(pointer)) kiln_at##n;                                                                            \
        kiln_value##n = (__typeof__(kiln_old##n))(value);                                                              \
        kiln_if##n = (__typeof__(kiln_old##n))(expected);                                                              \
        kiln_at##n = (pointer);                                                                                        \
        (void)kiln_if##n;                                                                                              \
        __atomic_load(kiln_at##n, &kiln_old##n, __ATOMIC_RELAXED);                                                     \
        do                                                                                                             \
            kiln_next##n = next(kiln_old##n, kiln_value##n, kiln_if##n);                                               \
        while (!__atomic_compare_exchange(kiln_at##n, &kiln_old##n, &kiln_next##n, 1, __ATOMIC_RELAXED,                \
                                          __ATOMIC_RELAXED));                                                          \
        KILN_ATOMIC_OLD(kiln_old##n);                                                                                  \
    })

/* Integers are added as unsigned ones, which wrap. */
#define KILN_ATOMIC_SUM(old, value, expected)                                                                          \
    ((__typeof__(old))1 / 2 > 0 ? (__typeof__(old))((old) + (value))                                                   \
                                : (__typeof__(old))((__UINT64_TYPE__)(old) + (__UINT64_TYPE__)(value)))
#define KILN_ATOMIC_LEAST(old, value, expected) ((value) < (old) ? (value) : (old))
#define KILN_ATOMIC_MOST(old, value, expected) ((value) > (old) ? (value) : (old))
#define KILN_ATOMIC_AND(old, value, expected) ((old) & (value))
#define KILN_ATOMIC_OR(old, value, expected) ((old) | (value))
#define KILN_ATOMIC_XOR(old, value, expected) ((old) ^ (value))
#define KILN_ATOMIC_NEW(old, value, expected) (value)
#define KILN_ATOMIC_NEW_IF(old, value, expected) (__builtin_memcmp(&(old), &(expected), sizeof(old)) ? (old) : (value))

#define kiln_atomic_add(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_SUM)
#define kiln_atomic_min(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_LEAST)
#define kiln_atomic_max(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_MOST)
#define kiln_atomic_and(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_AND)
#define kiln_atomic_or(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_OR)
#define kiln_atomic_xor(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_XOR)
#define kiln_atomic_exchange(pointer, value) KILN_ATOMIC(pointer, value, 0, KILN_ATOMIC_NEW)
#define kiln_atomic_cas(pointer, expected, desired) KILN_ATOMIC(pointer, desired, expected, KILN_ATOMIC_NEW_IF)

#endif

#endif
